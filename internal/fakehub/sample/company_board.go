package sample

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// stage is how far a ticket has come. Each board has its own column for it.
type stage int

const (
	filed stage = iota
	planned
	started
	inReview
	finished
)

// workflow is a board with its column for each stage.
type workflow struct {
	*world.Board
	columns []string
}

func (c *company) setUpBoards() {
	c.automation = c.AddActor(world.Bot, "github-project-automation")
	c.setUpBoard("Delivery", "api web cli sdk-js", "Backlog", "Ready", "In Progress", "In Review", "Done")
	c.setUpBoard("Apps and data", "mobile pipeline", "📋 Todo", "📋 Todo", "🚧 In progress", "👀 In review", "✅ Done")
}

func (c *company) setUpBoard(title, repositories string, columns ...string) {
	b := c.AddBoard(c.org, title, columns...)
	c.AddField(b, "Priority", world.SingleSelectField, "P0", "P1", "P2")
	c.AddField(b, "Estimate", world.NumberField)
	c.AddField(b, "Sprint", world.IterationField)
	for t := c.start; t.Before(c.end.Add(world.IterationDays * day)); t = t.Add(world.IterationDays * day) {
		c.OptionNamed(b.Field("Sprint"), c.sprint(t))
	}
	for name := range strings.FieldsSeq(repositories) {
		p := choose.Find(c.products, func(p *product) bool { return p.name == name })
		p.workflow, b.Repositories = &workflow{b, columns}, append(b.Repositories, p.repository)
		c.scatter(1, func() {
			c.MoveCard(c.AddDraftCard(b, c.colleague(p, nil), c.phrase(p, wishTitles)), nil, columns[filed])
		})
	}
	c.scatter(1, func() { c.AddDraftCard(b, nil, "From a partner's repository").Redacted = true })
}

func (c *company) sprint(t time.Time) string {
	return fmt.Sprintf("Sprint %d", 1+t.Sub(c.start.Truncate(day))/(world.IterationDays*day))
}

// track puts most tickets on their product's board.
func (t *ticket) track(by *world.Actor) {
	if t.product.workflow == nil || t.chance(0.1) {
		return
	}
	t.card = t.AddCard(t.product.workflow.Board, t.issue, by)
	t.SetField(t.card, "Priority", favourite(t.random, []string{"P2", "P1", "P2", "P0"}))
	t.reach(filed, t.automation)
}

// reach moves the ticket's card, if it has one. A few moves leave no event.
func (t *ticket) reach(s stage, by *world.Actor) {
	if t.card == nil {
		return
	}
	move := func() { t.MoveCard(t.card, by, t.product.workflow.columns[s]) }
	t.card.Archived = false
	if t.chance(0.01) {
		t.WithoutEvents(move)
	} else {
		move()
	}
	switch s {
	case planned:
		t.SetField(t.card, "Estimate", favourite(t.random, []string{"2", "3", "1", "5", "8"}))
	case started:
		t.SetField(t.card, "Sprint", t.sprint(t.Now))
	case finished:
		t.at(t.Now.Add(30*day), func() { t.card.Archived = !t.issue.IsOpen() })
	default:
	}
}

func (t *ticket) untrack(by *world.Actor) {
	if t.card != nil {
		t.RemoveCard(t.card, by)
		t.card = nil
	}
}

// split breaks a ticket into sub-issues, and finishes it when the last of them closes.
func (t *ticket) split() {
	left := 2 + t.random.IntN(4)
	for range left {
		child := t.fileTicket(t.product, t.owner, t.part)
		child.depth = t.depth + 1
		t.AddLink(world.Link{From: t.issue, Kind: world.ParentOf, To: child.issue}, t.owner)
		child.waiting = append(child.waiting, func() {
			left--
			if left == 0 {
				t.after(t.issue, 2*time.Hour, t.finish)
			}
		})
	}
}

// block makes a ticket wait for a new one, often another team's. Half the links stay once they no longer matter.
func (t *ticket) block() {
	p := choose.If(t.chance(0.5), t.anyProduct(), t.product)
	blocker := t.fileTicket(p, t.owner, t.company.part(p))
	l := world.Link{From: t.issue, Kind: world.BlockedBy, To: blocker.issue}
	t.AddLink(l, t.owner)
	blocker.waiting = append(blocker.waiting, func() {
		t.after(t.issue, 2*time.Hour, func() {
			if t.chance(0.5) {
				t.RemoveLink(l, t.owner)
			}
			t.after(t.issue, workday, t.submit)
		})
	})
}

// original finds an earlier issue with the same title, or returns nil.
func (t *ticket) original() *world.Item {
	issues := t.product.repository.Issues
	return choose.Find(issues[:slices.Index(issues, t.issue)], func(it *world.Item) bool { return it.Title == t.issue.Title })
}
