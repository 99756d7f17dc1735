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
var itemOptional = slices.Concat([]string{"requestedReviewer", "fromRepository", "issueType", "prevIssueType", "project"}, linkFields)

// linkFields lead to other items, which may lie where the token cannot read.
var linkFields = []string{
	"parent", "duplicateOf", "subIssues", "blockedBy", "blocking", "closing", "connected", "otherEnd", "source", "subject", "canonical", "duplicate",
}

// itemNode is an issue or a pull request with all its lists.
type itemNode struct {
	stub
	linkPages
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
	// linksOnly reads just the lists of links, to compare their ids with the stored ones.
	linksOnly bool
}

func (p *pass) fetch(s *stub) {
	f := &fetch{pass: p, listed: s}
	if p.find(difference(p.known[s.ID].Fingerprint != "", true), p.nameOf(s.Number), p.kind.stream); p.onlyLooks() {
		p.task.Advance(1)
		return
	}
	if p.result.Estimate != nil {
		p.result.Estimate.add(p.kind.stream, 1, f.share())
		p.task.Advance(1)
		return
	}
	p.work.add()
	p.queue.Add(f.ask())
}

// compareLinks fetches an item that is current in all else if one of its links has replaced another.
func (p *pass) compareLinks(s *stub) {
	p.work.add()
	p.queue.Add((&fetch{pass: p, listed: s, linksOnly: true}).ask())
}

func (f *fetch) linkSets() []linkSet {
	return f.kind.linkSets(&f.node.linkStub, &f.node.linkPages, f.parts)
}

func (f *fetch) fingerprint(parts partSet) string {
	return f.node.fingerprint(parts) + linkWords(f.linkSets(), true)
}

// ask leaves out the lists that are known to be empty, since each would be charged for.
func (f *fetch) ask() batch.Ask {
	f.parts = f.pass.parts()
	ask := batch.Ask{
		ID: f.listed.ID, Fragments: f.kind.fragment(""), First: batch.MaxPage, Work: itemWork,
		Args: []batch.Arg{f.timelineOf(f.kind, f.parts).arg}, Done: f.take,
	}
	lists := f.kind.listsOf(f.listed).all()
	if f.linksOnly {
		ask.Fragments, ask.Work, ask.Args, lists = f.kind.fragment("Stub"), stubWork, nil, nil
	}
	for _, set := range f.kind.linkSets(&f.listed.linkStub, &linkPages{}, f.parts) {
		lists = append(lists, set.list)
	}
	for _, l := range lists {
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
	for _, set := range f.linkSets() {
		if set.page != nil {
			drain(f, n.ID, set.list, set.page, func(end *linkedNode) string { return end.ID }, nil)
		}
	}
	if f.linksOnly {
		f.drains.done()
		return nil
	}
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

// checkTimeline reads a timeline that looks short again, away from the others.
// Old and imported items often lack events for good, so what comes back is accepted.
func (f *fetch) checkTimeline() {
	if f.failure != nil || f.linksOnly || !f.node.timelineLooksShort() {
		f.finish()
		return
	}
	walk := walkList[eventNode](f, f.node.ID, f.kind.listsOf(f.listed).timeline, "", typicalEvents)
	if walk.Ask.MaxTimelines = 1; f.falseAlarms >= maxFalseAlarms {
		walk.Ask.MaxTimelines = 5
	}
	walk.Collect(f.queue, func(all *batch.Page[eventNode], withheld []string, broke error) error {
		all.Nodes = distinct(slices.DeleteFunc(all.Nodes, func(e *eventNode) bool { return e == nil }), eventID)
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
	if f.linksOnly {
		if f.failure != nil || !holds(f.known[f.listed.ID].Fingerprint, f.fingerprint(f.parts)) {
			f.task.AddTotal(1)
			f.fetch(f.listed)
		}
		f.work.done()
		return
	}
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
