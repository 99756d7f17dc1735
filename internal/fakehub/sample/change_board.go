package sample

import (
	"slices"
	"strconv"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

const mostBoards = 3

func onBoard(change func(*scene, *world.Board)) func(*scene) string {
	return func(s *scene) string {
		b := choose.Random(s.random, s.Boards)
		if b == nil {
			return ""
		}
		change(s, b)
		return b.Path()
	}
}

func onCard(fits func(*world.Card) bool, change func(*scene, *world.Card)) func(*scene) string {
	return func(s *scene) string {
		b := choose.Random(s.random, s.Boards)
		if b == nil || !slices.ContainsFunc(b.Cards, fits) {
			return ""
		}
		card := choose.Random(s.random, choose.Filter(b.Cards, fits))
		change(s, card)
		return b.Path() + " " + card.ID
	}
}

func boardChanges() []changeKind {
	anyCard := func(*world.Card) bool { return true }
	move := func(s *scene, card *world.Card) {
		columns := choose.Filter(card.Board.Field(world.StatusField).Options, func(o *world.Option) bool { return o.Name != card.Status() })
		if len(columns) == 0 {
			columns = []*world.Option{{Name: s.fresh("Column")}}
		}
		s.MoveCard(card, s.author(), choose.Random(s.random, columns).Name)
	}
	add := changeKind{"add card", false, func(s *scene) string {
		b := choose.Random(s.random, s.Boards)
		it := choose.Random(s.random, choose.Filter(s.repository.Items(), func(it *world.Item) bool { return b != nil && b.Card(it) == nil }))
		if it == nil {
			return ""
		}
		card := s.AddCard(b, it, s.by)
		move(s, card)
		return b.Path() + " " + card.ID
	}}
	return []changeKind{
		{"add board", false, func(s *scene) string {
			if len(s.Boards) >= mostBoards {
				return ""
			}
			b := s.AddBoard(s.repository.Owner, s.text())
			b.Repositories = []*world.Repository{s.repository}
			return b.Path()
		}},
		add, add, add,
		{"add draft card", false, onBoard(func(s *scene, b *world.Board) { move(s, s.AddDraftCard(b, s.by, s.text())) })},
		{"rename column", false, onBoard(func(s *scene, b *world.Board) {
			choose.Random(s.random, b.Field(world.StatusField).Options).Name = s.fresh("Column")
		})},
		{"convert draft card", false, onCard(func(card *world.Card) bool { return card.Draft != nil }, func(s *scene, card *world.Card) {
			s.ConvertDraftCard(card, s.by, s.repository)
		})},
		{"move card", false, onCard(anyCard, move)},
		{"move card with no event", false, onCard(anyCard, func(s *scene, card *world.Card) { s.WithoutEvents(func() { move(s, card) }) })},
		{"set field", false, onCard(anyCard, (*scene).setAnyField)},
		{"drag card", false, onCard(anyCard, func(s *scene, card *world.Card) { s.DragCard(card, s.random.IntN(len(card.Board.Cards))) })},
		{"toggle archived card", false, onCard(anyCard, func(_ *scene, card *world.Card) { card.Archived = !card.Archived })},
		// A card that comes and goes between two syncs leaves only events behind.
		{"remove card", true, onCard(anyCard, func(s *scene, card *world.Card) { s.RemoveCard(card, s.by) })},
		{"remove card with no event", true, onCard(anyCard, func(s *scene, card *world.Card) { s.WithoutEvents(func() { s.RemoveCard(card, s.by) }) })},
	}
}

func (s *scene) setAnyField(card *world.Card) {
	kind := choose.Random(s.random, []world.FieldType{world.TextField, world.NumberField, world.DateField, world.SingleSelectField, world.MultiSelectField, world.IterationField})
	name := "Custom " + kind.ValueKind()
	if card.Board.Field(name) == nil {
		s.AddField(card.Board, name, kind)
	}
	values := map[world.FieldType][]string{
		world.TextField:         {s.text()},
		world.NumberField:       {"0", strconv.Itoa(s.random.IntN(9)) + ".5"},
		world.DateField:         {s.Now.Format(time.DateOnly)},
		world.SingleSelectField: {"Low", "High"},
		world.MultiSelectField:  {"Red", "Red, Green"},
		world.IterationField:    {"Sprint 1", "Sprint 2"},
	}[kind]
	s.SetField(card, name, choose.RandomExcept(s.random, append(values, ""), card.Value(name).String()))
}

// Every change to a link is silent for at least one of its ends.
func linkChanges() []changeKind {
	add := func(kind world.LinkKind, from, to func(*world.Item) bool) func(*scene) string {
		return func(s *scene) string {
			return s.link(choose.Random(s.random, choose.Filter(s.repository.Items(), from)), kind, to)
		}
	}
	return []changeKind{
		{"add sub-issue", true, add(world.ParentOf, isIssue, isIssue)},
		{"add blocker", true, add(world.BlockedBy, isIssue, isIssue)},
		{"mark duplicate", true, add(world.DuplicateOf, isIssue, isIssue)},
		{"add closing keyword", true, add(world.Closes, isPull, isIssue)},
		{"connect on the issue", true, add(world.ConnectedTo, isIssue, isPull)},
		{"connect on the pull request", true, add(world.ConnectedTo, isPull, isIssue)},
		{"remove link", true, func(s *scene) string {
			if len(s.Links) == 0 {
				return ""
			}
			l := choose.Random(s.random, s.Links)
			s.RemoveLink(l, s.by)
			return l.String()
		}},
		{"replace link", true, func(s *scene) string {
			if len(s.Links) == 0 {
				return ""
			}
			old := choose.Random(s.random, s.Links)
			added := s.link(old.From, old.Kind, choose.If(old.To.IsPull, isPull, isIssue))
			if added != "" {
				s.RemoveLink(old, s.by)
			}
			return added
		}},
	}
}

// link joins from to an item that fits, in any repository. Issues link only to newer ones, which rules out cycles.
func (s *scene) link(from *world.Item, kind world.LinkKind, fits func(*world.Item) bool) string {
	if from == nil {
		return ""
	}
	l := world.Link{From: from, Kind: kind}
	taken := world.OtherEnds(s.Links, from, func(old world.Link) bool { return old.Kind == kind })
	l.To = choose.RandomExcept(s.random, choose.Filter(s.Items(), func(to *world.Item) bool {
		return fits(to) && (l.IsClosing() || to.CreatedAt.After(from.CreatedAt))
	}), taken...)
	if l.To == nil {
		return ""
	}
	s.AddLink(l, s.by)
	return l.String()
}
