package items

import (
	"errors"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// listTimeouts lets a page shrink to a few rows before its list is given up.
const listTimeouts = 5

// list is one of an item's connections.
type list struct {
	fragment, field string
	size            int
	noun, table     string // what a gap calls its rows, and where they are stored
}

// itemLists are an item's lists with the sizes that its stub gives.
type itemLists struct{ labels, assignees, comments, requests, reviews, commits, timeline list }

func (k *itemKind) listsOf(s *stub) itemLists {
	return itemLists{
		labels:    list{"Labels", "labels", s.LabelCount.TotalCount, "labels", "item_labels"},
		assignees: list{"Assignees", "assignees", s.AssigneeCount.TotalCount, "assignees", "item_assignees"},
		comments:  list{k.prefix + "Comments", "comments", s.CommentCount.TotalCount, "comments", "comments"},
		requests:  list{"ReviewRequests", "reviewRequests", s.RequestCount.TotalCount, "review requests", "review_requests"},
		reviews:   list{"Reviews", "reviews", s.ReviewCount.TotalCount, "reviews", "reviews"},
		commits:   list{"PullCommits", "commits", s.CommitCount.TotalCount, "commits", "pull_request_commits"},
		timeline:  list{k.prefix + "Timeline", "timelineItems", typicalEvents, "timeline's events", "events"},
	}
}

func (l itemLists) all() []list {
	return []list{l.labels, l.assignees, l.comments, l.requests, l.reviews, l.commits, l.timeline}
}

func inlineComments(size int) list {
	return list{"InlineComments", "comments", size, "inline comments", "review_comments"}
}

// optional gives the fields whose refusal is no hole in the list, as it is dealt with field by field.
func (l list) optional() []string {
	if l.field == "commits" {
		return nil // a row is nothing but its commit
	}
	return itemOptional
}

// drain reads what is left of a list, whether or not its first page is here, and notes what it lacks.
// It calls read, if set, while the holes are still in their places.
func drain[T any](f *fetch, id string, l list, page **batch.Page[T], key func(*T) string, read func()) {
	wasAsked := *page != nil
	if !wasAsked {
		*page = &batch.Page[T]{}
	}
	got := *page
	complete := func(listErr error) {
		f.noteHoles(l, stream.Holes{Cause: listErr}.Plus(stream.FindHoles(got, l.optional()...)))
		if read != nil {
			read()
		}
		got.Nodes = stream.Distinct(got.Nodes, key)
	}
	if wasAsked {
		got.Explain(f.answer, l.field)
	}
	isDoubted := wasAsked && (got.Blanks > 0 || (got.Nodes == nil && len(got.Refusals) == 0))
	if isDoubted {
		*got = batch.Page[T]{}
	}
	if !isDoubted && !got.PageInfo.HasNextPage && (wasAsked || l.size == 0) {
		complete(nil)
		return
	}
	rest := walkList[T](f, id, l, got.PageInfo.EndCursor, l.size-len(got.Nodes))
	rest.IsRepeat = isDoubted
	rest.Ask.IsLast = read == nil && rest.Expected <= batch.MaxPage
	f.drains.Add()
	rest.Collect(f.pass.env.Queue, func(all *batch.Page[T], withheld []string, listErr error) error {
		if concernsItem(listErr) {
			f.drains.Fail(listErr)
		}
		got.Append(all)
		f.withheld = append(f.withheld, withheld...)
		complete(listErr)
		f.drains.Done()
		return nil
	})
}

// concernsItem reports whether a failure is no single list's: the item is gone or barred, or the query cannot run.
func concernsItem(err error) bool {
	field, _ := errors.AsType[*batch.FieldError](err)
	isBarred := batch.IsForbidden(err) && (field.SAML || github.MentionsAllowList(field.Message) || len(field.Path) == 0)
	return isBarred || stream.IsNotFound(err) || batch.IsUnsupported(err)
}

func walkList[T any](f *fetch, id string, l list, after string, expected int) batch.Walk[T] {
	ask := batch.Ask{
		ID: id, Fragments: []string{l.fragment}, After: after, Work: 1, Urgent: true, Args: []batch.Arg{f.timeline().arg},
		MaxTimeouts: listTimeouts, Alone: f.isApart && l.field == "timelineItems",
	}
	if f.before.lacks(failedList, l) && !f.pass.env.Refetch {
		ask.First, ask.MaxTimeouts, ask.Alone = retryPage, 1, true
	}
	return batch.Walk[T]{Ask: ask, Path: []string{l.field}, Expected: expected, Optional: itemOrRowOptional}
}
