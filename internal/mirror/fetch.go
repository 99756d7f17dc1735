package mirror

import (
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
)

const (
	itemWork = 30
	// typicalEvents stands in for a timeline's length, which GitHub does not tell reliably.
	typicalEvents = 10
	// maxFalseAlarms is how many timelines may prove whole before suspects are reread five at a time.
	maxFalseAlarms = 10
)

// itemOptional is what GitHub may withhold from an item that is whole otherwise.
var itemOptional = []string{"requestedReviewer", "fromRepository", "issueType", "prevIssueType"}

// itemNode is an issue or a pull request with all its lists.
type itemNode struct {
	stub
	Title, Body, URL, AuthorAssociation, StateReason string
	CreatedAt, ClosedAt, MergedAt                    time.Time
	Author, MergedBy                                 *actorNode
	IsDraft                                          bool
	BaseRefName, HeadRefName                         string
	Additions, Deletions, ChangedFiles               int
	MergeCommit                                      gitObject

	Labels         *batch.Page[named]
	Assignees      *batch.Page[actorNode]
	Comments       *batch.Page[commentNode]
	ReviewRequests *batch.Page[requestNode]
	Reviews        *batch.Page[reviewNode]
	Commits        *batch.Page[struct{ Commit commitNode }]
	TimelineItems  *batch.Page[eventNode]
}

type commentNode struct {
	ID, Body, Path, AuthorAssociation string
	CreatedAt, UpdatedAt              time.Time
	Author                            *actorNode
	ReplyTo                           reference
}

type requestNode struct {
	ID                string
	RequestedReviewer *actorNode
}

type reviewNode struct {
	ID, Body, State, AuthorAssociation string
	SubmittedAt                        time.Time
	Author                             *actorNode
	CommentCount                       count
	Comments                           *batch.Page[commentNode]
}

// list is one of an item's connections.
type list struct {
	fragment, field string
	size            int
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

// fetch reads one item whole. Nothing of it is stored until all of it is here.
type fetch struct {
	*pass
	listed   *stub
	parts    partSet
	node     itemNode
	withheld []string
	drains   *countdown
	failure  error
	isRetry  bool
}

func (p *pass) fetch(s *stub) {
	f := &fetch{pass: p, listed: s}
	if p.result.Estimate != nil {
		p.result.Estimate.add(p.kind.stream, 1, f.share())
		p.task.Advance(1)
		return
	}
	p.work.add()
	p.queue.Add(f.ask())
}

// ask leaves out the lists that are known to be empty, since each would be charged for.
func (f *fetch) ask() batch.Ask {
	f.parts = f.pass.parts()
	ask := batch.Ask{
		ID: f.listed.ID, Fragments: f.kind.fragment(""), First: batch.MaxPage, Work: itemWork,
		Args: []batch.Arg{f.timelineOf(f.kind, f.parts).arg}, Done: f.take,
	}
	for _, l := range f.kind.listsOf(f.listed).all() {
		if l.size > 0 {
			ask.Fragments, ask.Work = append(ask.Fragments, l.fragment), ask.Work+min(l.size, batch.MaxPage)
		}
	}
	return ask
}

func (f *fetch) take(answer batch.Answer) error {
	n := &f.node
	*n = itemNode{}
	f.withheld, f.failure = answer.Decode(n, itemOptional...)
	if f.failure != nil || n.ID != f.listed.ID || n.Repository.ID != f.repo.ID {
		f.finish()
		return nil
	}
	f.drains = newCountdown(f.checkTimeline)
	lists := f.kind.listsOf(&n.stub)
	drain(f, n.ID, lists.labels, &n.Labels, func(label *named) string { return label.Name }, nil)
	drain(f, n.ID, lists.assignees, &n.Assignees, func(a *actorNode) string { return a.ID }, nil)
	drain(f, n.ID, lists.comments, &n.Comments, commentID, nil)
	drain(f, n.ID, lists.requests, &n.ReviewRequests, func(q *requestNode) string { return q.ID }, nil)
	drain(f, n.ID, lists.commits, &n.Commits, func(c *struct{ Commit commitNode }) string { return c.Commit.OID }, nil)
	drain(f, n.ID, lists.timeline, &n.TimelineItems, eventID, nil)
	drain(f, n.ID, lists.reviews, &n.Reviews, func(review *reviewNode) string { return review.ID }, func() {
		for _, review := range n.Reviews.Nodes {
			drain(f, review.ID, list{"InlineComments", "comments", review.CommentCount.TotalCount}, &review.Comments, commentID, nil)
		}
	})
	f.drains.done()
	return nil
}

func commentID(c *commentNode) string { return c.ID }
func eventID(e *eventNode) string     { return e.ID }

// drain reads what is left of a list, whether or not its first page is here, then calls whole.
func drain[T any](f *fetch, id string, l list, page **batch.Page[T], key func(*T) string, whole func()) {
	wasAsked := *page != nil
	if !wasAsked {
		*page = &batch.Page[T]{Nodes: []*T{}}
	}
	got := *page
	complete := func() {
		got.Nodes = distinct(got.Nodes, key)
		if whole != nil {
			whole()
		}
	}
	switch {
	case got.Nodes == nil || !got.IsWhole():
		f.failure = batch.ErrHole
	case got.PageInfo.HasNextPage || (!wasAsked && l.size > 0):
		f.drains.add()
		walkList[T](f, id, l, got.PageInfo.EndCursor, l.size-len(got.Nodes)).Collect(f.queue, func(rest *batch.Page[T], withheld []string, broke error) error {
			defer f.drains.done()
			if broke != nil {
				f.failure = broke
				return nil
			}
			got.Nodes, f.withheld = append(got.Nodes, rest.Nodes...), append(f.withheld, withheld...)
			complete()
			return nil
		})
	default:
		complete()
	}
}

func walkList[T any](f *fetch, id string, l list, after string, expected int) batch.Walk[T] {
	return batch.Walk[T]{
		Ask: batch.Ask{
			ID: id, Fragments: []string{l.fragment}, After: after, Work: 1, Urgent: true,
			Args: []batch.Arg{f.timelineOf(f.kind, f.parts).arg},
		},
		Path: []string{l.field}, Expected: expected, Optional: itemOptional,
	}
}

// distinct drops the repeats that a list shifting between two pages causes.
func distinct[T any](nodes []*T, key func(*T) string) []*T {
	if len(nodes) < 2 {
		return nodes
	}
	seen := make(map[string]bool, len(nodes))
	return slices.DeleteFunc(nodes, func(node *T) bool {
		isRepeat := seen[key(node)]
		seen[key(node)] = true
		return isRepeat
	})
}

// checkTimeline reads a timeline that looks short again, away from the others.
// Old and imported items often lack events for good, so what comes back is accepted.
func (f *fetch) checkTimeline() {
	if f.failure != nil || !f.node.timelineLooksShort() {
		f.finish()
		return
	}
	walk := walkList[eventNode](f, f.node.ID, f.kind.listsOf(f.listed).timeline, "", typicalEvents)
	if walk.Ask.MaxTimelines = 1; f.falseAlarms >= maxFalseAlarms {
		walk.Ask.MaxTimelines = 5
	}
	walk.Collect(f.queue, func(all *batch.Page[eventNode], withheld []string, broke error) error {
		all.Nodes = distinct(all.Nodes, eventID)
		if len(all.Nodes) > len(f.node.TimelineItems.Nodes) {
			f.queue.DistrustTimelines()
			f.node.TimelineItems, f.withheld = all, append(f.withheld, withheld...)
		} else {
			f.falseAlarms++
		}
		f.failure = broke
		f.finish()
		return nil
	})
}

func (f *fetch) finish() {
	n := &f.node
	// A review deleted under a drain, or a scope found missing, is cured by starting over.
	if !f.isRetry && (f.explains(f.failure) || (isNotFound(f.failure) && n.ID != "")) {
		f.isRetry = true
		f.queue.Add(f.ask())
		return
	}
	switch {
	case isNotFound(f.failure) && n.ID == "":
		f.suspects = append(f.suspects, f.listed.ID)
	case f.failure != nil:
		f.postpone(f.listed.ID, f.listed.Number, f.failure)
	case n.ID != f.listed.ID || n.Repository.ID != f.repo.ID:
		f.moved(f.listed.ID, &n.stub)
	default:
		f.save()
	}
	f.task.Advance(1)
	f.work.done()
}
