package fakehub

import (
	"slices"
	"strconv"
	"time"
)

const mostBoards = 3

func onBoard(change func(*scene, *Board)) func(*scene) string {
	return func(s *scene) string {
		b := pick(s.random, s.Boards)
		if b == nil {
			return ""
		}
		change(s, b)
		return b.path()
	}
}

func onCard(fits func(*Card) bool, change func(*scene, *Card)) func(*scene) string {
	return func(s *scene) string {
		b := pick(s.random, s.Boards)
		if b == nil || !slices.ContainsFunc(b.Cards, fits) {
			return ""
		}
		card := pick(s.random, filter(b.Cards, fits))
		change(s, card)
		return b.path() + " " + card.ID
	}
}

func boardChanges() []changeKind {
	anyCard := func(*Card) bool { return true }
	move := func(s *scene, card *Card) {
		columns := filter(card.Board.Field(statusField).Options, func(o *Option) bool { return o.Name != card.Status() })
		if len(columns) == 0 {
			columns = []*Option{{Name: s.fresh("Column")}}
		}
		s.MoveCard(card, s.author(), pick(s.random, columns).Name)
	}
	add := changeKind{"add card", false, func(s *scene) string {
		b := pick(s.random, s.Boards)
		it := pick(s.random, filter(s.repository.Items(), func(it *Item) bool { return b != nil && b.Card(it) == nil }))
		if it == nil {
			return ""
		}
		card := s.AddCard(b, it, s.by)
		move(s, card)
		return b.path() + " " + card.ID
	}}
	return []changeKind{
		{"add board", false, func(s *scene) string {
			if len(s.Boards) >= mostBoards {
				return ""
			}
			b := s.AddBoard(s.repository.Owner, s.text())
			b.Repositories = []*Repository{s.repository}
			return b.path()
		}},
		add, add, add,
		{"add draft card", false, onBoard(func(s *scene, b *Board) { move(s, s.AddDraftCard(b, s.by, s.text())) })},
		{"rename column", false, onBoard(func(s *scene, b *Board) { pick(s.random, b.Field(statusField).Options).Name = s.fresh("Column") })},
		{"convert draft card", false, onCard(func(card *Card) bool { return card.Draft != nil }, func(s *scene, card *Card) {
			s.ConvertDraftCard(card, s.by, s.repository)
		})},
		{"move card", false, onCard(anyCard, move)},
		{"move card with no event", false, onCard(anyCard, func(s *scene, card *Card) { s.WithoutEvents(func() { move(s, card) }) })},
		{"set field", false, onCard(anyCard, (*scene).setAnyField)},
		{"drag card", false, onCard(anyCard, func(s *scene, card *Card) { s.DragCard(card, s.random.IntN(len(card.Board.Cards))) })},
		{"toggle archived card", false, onCard(anyCard, func(_ *scene, card *Card) { card.Archived = !card.Archived })},
		// A card that comes and goes between two syncs leaves only events behind.
		{"remove card", true, onCard(anyCard, func(s *scene, card *Card) { s.RemoveCard(card, s.by) })},
		{"remove card with no event", true, onCard(anyCard, func(s *scene, card *Card) { s.WithoutEvents(func() { s.RemoveCard(card, s.by) }) })},
	}
}

func (s *scene) setAnyField(card *Card) {
	kind := pick(s.random, []FieldType{TextField, NumberField, DateField, SingleSelectField, MultiSelectField, IterationField})
	name := "Custom " + valueKinds[kind]
	if card.Board.Field(name) == nil {
		s.AddField(card.Board, name, kind)
	}
	values := map[FieldType][]string{
		TextField:         {s.text()},
		NumberField:       {"0", strconv.Itoa(s.random.IntN(9)) + ".5"},
		DateField:         {s.Now.Format(time.DateOnly)},
		SingleSelectField: {"Low", "High"},
		MultiSelectField:  {"Red", "Red, Green"},
		IterationField:    {"Sprint 1", "Sprint 2"},
	}[kind]
	s.SetField(card, name, pickOther(s.random, append(values, ""), card.Value(name).String()))
}

// Every change to a link is silent for at least one of its ends.
func linkChanges() []changeKind {
	add := func(kind LinkKind, from, to func(*Item) bool) func(*scene) string {
		return func(s *scene) string {
			return s.link(pick(s.random, filter(s.repository.Items(), from)), kind, to)
		}
	}
	return []changeKind{
		{"add sub-issue", true, add(ParentOf, isIssue, isIssue)},
		{"add blocker", true, add(BlockedBy, isIssue, isIssue)},
		{"mark duplicate", true, add(DuplicateOf, isIssue, isIssue)},
		{"add closing keyword", true, add(Closes, isPull, isIssue)},
		{"connect on the issue", true, add(ConnectedTo, isIssue, isPull)},
		{"connect on the pull request", true, add(ConnectedTo, isPull, isIssue)},
		{"remove link", true, func(s *scene) string {
			if len(s.Links) == 0 {
				return ""
			}
			l := pick(s.random, s.Links)
			s.RemoveLink(l, s.by)
			return l.String()
		}},
		{"replace link", true, func(s *scene) string {
			if len(s.Links) == 0 {
				return ""
			}
			old := pick(s.random, s.Links)
			added := s.link(old.From, old.Kind, either(old.To.IsPull, isPull, isIssue))
			if added != "" {
				s.RemoveLink(old, s.by)
			}
			return added
		}},
	}
}

// link joins from to an item that fits, in any repository. Issues link only to newer ones, which rules out cycles.
func (s *scene) link(from *Item, kind LinkKind, fits func(*Item) bool) string {
	if from == nil {
		return ""
	}
	l := Link{From: from, Kind: kind}
	taken := otherEnds(s.Links, from, func(old Link) bool { return old.Kind == kind })
	l.To = pickOther(s.random, filter(s.items(), func(to *Item) bool {
		return fits(to) && (l.closing() || to.CreatedAt.After(from.CreatedAt))
	}), taken...)
	if l.To == nil {
		return ""
	}
	s.AddLink(l, s.by)
	return l.String()
}
