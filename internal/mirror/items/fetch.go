package items

import (
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/commits"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

const (
	itemWork = 30
	// typicalEvents stands in for a timeline's length, which GitHub does not tell reliably.
	typicalEvents = 10
	// maxFalseAlarms is how many timelines may prove whole before suspects are reread five at a time.
	maxFalseAlarms = 10
	// itemTimeouts is how often an item may time out by itself before its lists are read apart.
	itemTimeouts = 2
)

// itemOptional is what GitHub may withhold from an item that is whole otherwise.
var itemOptional = slices.Concat([]string{"requestedReviewer", "fromRepository", "issueType", "prevIssueType", "project"}, commitFields, linkFields)

// itemOrRowOptional adds any row of any list.
var itemOrRowOptional = slices.Concat(itemOptional, []string{"nodes"})

// commitFields need the Contents permission, whose lack shows as a gap in the list of commits.
var commitFields = []string{"mergeCommit", "commit", "beforeCommit", "afterCommit", "closer"}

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
	Author, MergedBy                                 *stream.Actor
	IsDraft                                          bool
	BaseRefName, HeadRefName                         string
	Additions, Deletions, ChangedFiles               int
	MergeCommit                                      commits.Object

	Labels         *batch.Page[stream.Named]
	Assignees      *batch.Page[stream.Actor]
	Comments       *batch.Page[commentNode]
	ReviewRequests *batch.Page[requestNode]
	Reviews        *batch.Page[reviewNode]
	Commits        *batch.Page[struct{ Commit commits.Node }]
	TimelineItems  *batch.Page[eventNode]
}

type commentNode struct {
	ID, Body, Path, AuthorAssociation string
	CreatedAt, UpdatedAt              time.Time
	Author                            *stream.Actor
	ReplyTo                           stream.Reference
}

type requestNode struct {
	ID                string
	RequestedReviewer *stream.Actor
}

type reviewNode struct {
	ID, Body, State, AuthorAssociation string
	SubmittedAt                        time.Time
	Author                             *stream.Actor
	CommentCount                       stream.Count
	Comments                           *batch.Page[commentNode]
}

// fetch reads one item. Nothing of it is stored until each of its lists is here, or has been given up.
type fetch struct {
	pass     *pass
	listed   *stub
	parts    partSet
	node     itemNode
	answer   batch.Answer // the one that gave node
	withheld []string
	short    []shortList
	before   storedItem // set if the stored copy has a short list
	drains   *stream.Job
	failure  error
	isRetry  bool
	// isApart reads the item with no list, and then each list by itself, so that one that fails costs no other.
	isApart bool
	// linksOnly reads just the lists of links, to compare their ids with the stored ones.
	linksOnly bool
}

func (p *pass) fetch(s *stub) {
	f := &fetch{pass: p, listed: s, before: p.short[s.ID]}
	f.isApart = strings.Contains(f.before.Fingerprint, failedList)
	delete(p.short, s.ID)
	p.env.Sink.Note(stream.Difference(p.known[s.ID].Fingerprint != "", true), p.nameOf(s.Number), p.kind.stream)
	accepted := p.env.Sink.OfferFetch(func(e *stream.Estimate) { e.Add(p.kind.stream, 1, f.share()) })
	if !accepted {
		p.task.Advance(1)
		return
	}
	p.work.Add()
	p.env.Queue.Add(f.ask())
}

// compareLinks fetches an item that is current in all else if one of its links has replaced another.
func (p *pass) compareLinks(s *stub) {
	if !p.env.Sink.OfferListing(nil) {
		return
	}
	p.work.Add()
	p.env.Queue.Add((&fetch{pass: p, listed: s, linksOnly: true}).ask())
}

func (f *fetch) linkSets() []linkSet {
	return f.pass.kind.linkSets(&f.node.linkStub, &f.node.linkPages, f.parts)
}

func (f *fetch) fingerprint(parts partSet) string {
	return f.node.fingerprint(parts) + linkWords(f.linkSets(), true)
}

// ask leaves out the lists that are known to be empty, since each would be charged for.
func (f *fetch) ask() batch.Ask {
	f.parts = f.pass.parts()
	ask := batch.Ask{
		ID: f.listed.ID, Fragments: f.pass.kind.fragment(""), First: batch.MaxPage, Work: itemWork,
		Args: []batch.Arg{f.timeline().arg}, Done: f.take,
	}
	if f.isApart {
		return ask
	}
	ask.MaxTimeouts = itemTimeouts
	lists := f.pass.kind.listsOf(f.listed).all()
	if f.linksOnly {
		ask.Fragments, ask.Work, ask.Args, lists = f.pass.kind.fragment("Stub"), stubWork, nil, nil
	}
	for _, set := range f.pass.kind.linkSets(&f.listed.linkStub, &linkPages{}, f.parts) {
		lists = append(lists, set.list)
	}
	for _, l := range lists {
		if l.size > 0 {
			ask.Fragments, ask.Work = append(ask.Fragments, l.fragment), ask.Work+min(l.size, batch.MaxPage)
		}
	}
	return ask
}

// share is the part of a request that listing and fetching the item would take.
func (f *fetch) share() float64 {
	ask := f.ask()
	inline := max(0, f.listed.TotalCommentsCount-f.listed.CommentCount.TotalCount)
	commentedReviews := min(f.listed.ReviewCount.TotalCount, inline)
	return max(f.pass.env.Queue.Library().Share(&ask, commentedReviews), batch.WorkShare(ask.Work+stubWork+inline))
}

func (f *fetch) take(answer batch.Answer) error {
	n := &f.node
	*n, f.short, f.answer = itemNode{}, nil, answer
	f.withheld, f.failure = answer.Decode(n, itemOrRowOptional...)
	if f.failure != nil && !concernsItem(f.failure) && !f.isApart && !f.linksOnly {
		f.isApart = true
		f.pass.env.Queue.Add(f.ask())
		return nil
	}
	if f.failure != nil || n.ID != f.listed.ID || n.Repository.ID != f.pass.repo.ID {
		f.finish()
		return nil
	}
	f.drains = stream.NewJob(f.pass.env.Queue, f.checkTimeline)
	for _, set := range f.linkSets() {
		if set.page != nil {
			drain(f, n.ID, set.list, set.page, func(end *stream.Linked) string { return end.ID }, nil)
		}
	}
	if f.linksOnly {
		f.drains.Done()
		return nil
	}
	lists := f.pass.kind.listsOf(&n.stub)
	drain(f, n.ID, lists.labels, &n.Labels, func(label *stream.Named) string { return label.Name }, nil)
	drain(f, n.ID, lists.assignees, &n.Assignees, func(a *stream.Actor) string { return a.ID }, nil)
	drain(f, n.ID, lists.comments, &n.Comments, commentID, nil)
	drain(f, n.ID, lists.requests, &n.ReviewRequests, func(q *requestNode) string { return q.ID }, nil)
	drain(f, n.ID, lists.commits, &n.Commits, func(c *struct{ Commit commits.Node }) string { return c.Commit.OID }, nil)
	drain(f, n.ID, lists.timeline, &n.TimelineItems, eventID, func() { countHoles(n.TimelineItems.Nodes) })
	drain(f, n.ID, lists.reviews, &n.Reviews, reviewID, func() {
		for _, review := range stream.Distinct(slices.Clone(n.Reviews.Nodes), reviewID) {
			drain(f, review.ID, inlineComments(review.CommentCount.TotalCount), &review.Comments, commentID, nil)
		}
	})
	f.drains.Done()
	return nil
}

func commentID(c *commentNode) string { return c.ID }
func reviewID(r *reviewNode) string   { return r.ID }
func eventID(e *eventNode) string     { return e.ID }

// checkTimeline reads a timeline that looks short again, away from the others.
// Old and imported items often lack events for good, so what comes back is accepted.
func (f *fetch) checkTimeline() {
	f.failure = f.drains.Err
	if f.failure != nil || f.linksOnly || f.isShort("events") || !f.node.timelineLooksShort() {
		f.finish()
		return
	}
	timeline := f.pass.kind.listsOf(f.listed).timeline
	walk := walkList[eventNode](f, f.node.ID, timeline, "", typicalEvents)
	walk.Ask.MaxTimelines = 1
	if f.pass.falseAlarms >= maxFalseAlarms {
		walk.Ask.MaxTimelines = 5
	}
	walk.Collect(f.pass.env.Queue, func(all *batch.Page[eventNode], withheld []string, listErr error) error {
		f.noteHoles(timeline, stream.Holes{Cause: listErr}.Plus(stream.FindHoles(all, timeline.optional()...)))
		countHoles(all.Nodes)
		all.Nodes = stream.Distinct(all.Nodes, eventID)
		if len(all.Nodes) > len(f.node.TimelineItems.Nodes) {
			f.pass.env.Queue.DistrustTimelines()
			f.node.TimelineItems, f.withheld = all, append(f.withheld, withheld...)
		} else {
			f.pass.falseAlarms++
		}
		if concernsItem(listErr) {
			f.failure = listErr
		}
		f.finish()
		return nil
	})
}

func (f *fetch) finish() {
	n := &f.node
	if f.linksOnly {
		if f.failure != nil || !holds(f.pass.known[f.listed.ID].Fingerprint, f.fingerprint(f.parts)) {
			f.pass.task.AddTotal(1)
			f.pass.fetch(f.listed)
		}
		f.pass.work.Done()
		return
	}
	// A feature that was lost meanwhile may be missing from the answer, and the fingerprint would claim it.
	if f.parts != f.pass.parts() {
		f.pass.env.Queue.Add(f.ask())
		return
	}
	// A review deleted under a drain, or a scope found missing, is cured by starting over.
	if !f.isRetry {
		lackedScope := f.pass.env.Features.DisableOnScopeError(f.failure)
		if lackedScope || (stream.IsNotFound(f.failure) && n.ID != "") {
			f.isRetry = true
			f.pass.env.Queue.Add(f.ask())
			return
		}
	}
	switch {
	case stream.IsNotFound(f.failure) && n.ID == "":
		f.pass.suspects = append(f.pass.suspects, f.listed.ID)
	case f.failure != nil:
		f.pass.postpone(f.listed.ID, f.listed.Number, f.failure)
	case n.ID != f.listed.ID || n.Repository.ID != f.pass.repo.ID:
		f.pass.moved(f.listed.ID, &n.stub)
	default:
		f.save()
	}
	f.pass.task.Advance(1)
	f.pass.work.Done()
}
