package items

import (
	"slices"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// list is one of an item's connections.
type list struct {
	fragment, field string
	size            int
}

// leadsElsewhere reports whether a row can be withheld because of another item that it names.
func (l list) leadsElsewhere() bool {
	return l.field == "timelineItems" || slices.Contains(linkFields, l.field)
}

// itemLists are an item's lists with the sizes that its stub gives.
type itemLists struct{ labels, assignees, comments, requests, reviews, commits, timeline list }

func (k *itemKind) listsOf(s *stub) itemLists {
	return itemLists{
		labels:    list{"Labels", "labels", s.LabelCount.TotalCount},
		assignees: list{"Assignees", "assignees", s.AssigneeCount.TotalCount},
		comments:  list{k.prefix + "Comments", "comments", s.CommentCount.TotalCount},
		requests:  list{"ReviewRequests", "reviewRequests", s.RequestCount.TotalCount},
		reviews:   list{"Reviews", "reviews", s.ReviewCount.TotalCount},
		commits:   list{"PullCommits", "commits", s.CommitCount.TotalCount},
		timeline:  list{k.prefix + "Timeline", "timelineItems", typicalEvents},
	}
}

func (l itemLists) all() []list {
	return []list{l.labels, l.assignees, l.comments, l.requests, l.reviews, l.commits, l.timeline}
}

// drain reads what is left of a list, whether or not its first page is here, then calls whole.
func drain[T any](f *fetch, id string, l list, page **batch.Page[T], key func(*T) string, whole func()) {
	wasAsked := *page != nil
	if !wasAsked {
		*page = &batch.Page[T]{Nodes: []*T{}}
	}
	got := *page
	complete := func() {
		got.Nodes = stream.Distinct(got.Nodes, key)
		if whole != nil {
			whole()
		}
	}
	switch {
	case got.Nodes == nil || (!got.IsWhole() && (!l.leadsElsewhere() || len(f.withheld) == 0)):
		f.drains.Fail(batch.ErrHole)
	case got.PageInfo.HasNextPage || (!wasAsked && l.size > 0):
		rest := walkList[T](f, id, l, got.PageInfo.EndCursor, l.size-len(got.Nodes))
		stream.Collect(f.drains, rest, func(nodes []*T, withheld []string) {
			got.Nodes, f.withheld = append(got.Nodes, nodes...), append(f.withheld, withheld...)
			complete()
		})
	default:
		complete()
	}
}

func walkList[T any](f *fetch, id string, l list, after string, expected int) batch.Walk[T] {
	optional := itemOptional
	if l.leadsElsewhere() {
		optional = append(slices.Clip(optional), "nodes")
	}
	return batch.Walk[T]{
		Ask: batch.Ask{
			ID: id, Fragments: []string{l.fragment}, After: after, Work: 1, Urgent: true,
			Args: []batch.Arg{f.timeline().arg},
		},
		Path: []string{l.field}, Expected: expected, Optional: optional,
	}
}
