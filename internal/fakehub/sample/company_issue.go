package sample

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

type issueKind struct {
	name, label, titles, pullTitles string
	pickup                          time.Duration // typical working time until someone starts
}

func issueKinds() []issueKind {
	bug := issueKind{"Bug", "bug", bugTitles, fixTitles, workday}
	feature := issueKind{"Feature", "enhancement", wishTitles, featureTitles, 6 * workday}
	return []issueKind{bug, bug, feature, feature, {"Task", "chore", choreTitles, choreTitles, 4 * workday}}
}

// ticket is an issue on its way to being closed.
type ticket struct {
	*company
	product *product
	issue   *world.Item
	kind    issueKind
	part    string
	owner   *world.Actor
	card    *world.Card // nil off the board
	depth   int         // among sub-issues
	waiting []func()    // for the issue to close
}

func (c *company) fileIssue(p *product) {
	author := c.colleague(p, nil)
	if !p.repository.Private && c.chance(0.6) {
		author = choose.Random(c.random, c.outsiders)
	}
	c.fileTicket(p, author, c.part(p))
}

func (c *company) fileTicket(p *product, author *world.Actor, part string) *ticket {
	t := &ticket{company: c, product: p, kind: choose.Random(c.random, issueKinds()), part: part}
	t.issue = c.OpenIssue(p.repository, author, c.phraseAbout(t.part, t.kind.titles))
	t.issue.Body, t.issue.Reactions = c.line(issueBodies), int(c.longTail(choose.If(p.repository.Private, 0.4, 1.5), 1.2))
	c.after(t.issue, 3*time.Hour, t.triage)
	c.community.receive(t)
	return t
}

func (t *ticket) triage() {
	it, by := t.issue, t.colleague(t.product, t.issue.Author)
	if t.elapsed() > 0.3 { // issue types came in part-way
		t.SetType(it, by, t.kind.name)
	}
	if it.Type == nil || t.chance(0.6) {
		t.Label(it, by, t.kind.label)
	}
	if t.chance(0.75) {
		t.discuss(by)
	}
	if t.chance(0.3) {
		t.SetMilestone(it, by, fmt.Sprintf("%d Q%d", t.Now.Year(), (t.Now.Month()+2)/3))
	}
	if original := t.original(); original != nil && t.chance(0.12) {
		t.AddLink(world.Link{From: it, Kind: world.DuplicateOf, To: original}, by)
		t.closeAs(by, "DUPLICATE")
		return
	}
	t.track(by)
	if t.chance(0.08) {
		t.after(it, 4*workday, func() {
			t.untrack(by)
			t.closeAs(by, "NOT_PLANNED")
		})
		return
	}
	t.after(it, choose.If(len(t.waiting) == 0 && t.chance(0.12), 120*workday, t.kind.pickup/2), func() {
		t.reach(planned, by)
		t.after(it, t.kind.pickup/2, t.begin)
	})
}

func (t *ticket) closeAs(by *world.Actor, reason string) {
	t.CloseAs(t.issue, by, reason)
	for _, resume := range t.waiting {
		resume()
	}
	t.waiting = nil
}

func (t *ticket) discuss(by *world.Actor) {
	t.Comment(t.issue, by, t.line(issueRemarks))
	if t.chance(0.45) {
		t.after(t.issue, 4*time.Hour, func() { t.discuss(t.colleague(t.product, by)) })
	}
}

func (t *ticket) begin() {
	previous := t.owner
	t.owner = t.colleague(t.product, previous)
	t.Unassign(t.issue, t.owner, previous)
	if t.chance(0.9) {
		t.Assign(t.issue, t.owner, t.owner)
	}
	t.reach(started, t.owner)
	switch {
	case t.kind.name == "Feature" && previous == nil && t.depth < 2 && t.chance(0.16):
		t.split()
	case t.chance(0.08):
		t.after(t.issue, 3*time.Hour, t.block)
	default:
		t.after(t.issue, workday, choose.If(t.chance(0.8), t.submit, t.finish))
	}
}

func (t *ticket) submit() {
	fix := t.propose(t.product, t.owner, t.part, t.kind.pullTitles)
	if t.chance(0.8) {
		fix.pull.Body += fmt.Sprintf("\n\nCloses #%d", t.issue.Number)
		t.AddLink(world.Link{From: fix.pull, Kind: world.Closes, To: t.issue}, t.owner)
	} else {
		t.AddLink(choose.If(t.chance(0.5), world.Link{From: fix.pull, Kind: world.ConnectedTo, To: t.issue}, world.Link{From: t.issue, Kind: world.ConnectedTo, To: fix.pull}), t.owner)
	}
	t.reach(inReview, t.owner)
	fix.onMerge = t.finish
	fix.onGiveUp = func() {
		t.reach(planned, t.owner)
		t.after(t.issue, t.kind.pickup, t.begin)
	}
}

func (t *ticket) finish() {
	t.closeAs(t.owner, "COMPLETED")
	t.reach(finished, t.automation)
	if t.chance(0.06) {
		t.after(t.issue, 3*workday, func() {
			by := t.colleague(t.product, t.owner)
			t.Comment(t.issue, by, "This is not quite done yet.")
			t.Reopen(t.issue, by)
			t.reach(planned, by)
			t.after(t.issue, workday, t.begin)
		})
	}
}
