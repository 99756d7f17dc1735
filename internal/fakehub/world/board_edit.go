package world

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// No method in this file moves an item's updatedAt.

// AddBoard creates a board with the built-in fields and the given columns, or Todo, In Progress and Done.
func (w *World) AddBoard(owner Owner, title string, columns ...string) *Board {
	b := &Board{Node: w.newNode("PVT"), Owner: owner, Number: 1, Title: title, CreatedAt: w.Now}
	for _, other := range w.Boards {
		if other.Owner == owner {
			b.Number = other.Number + 1
		}
	}
	w.AddField(b, "Title", TitleField)
	w.AddField(b, "Assignees", AssigneesField)
	w.AddField(b, StatusField, SingleSelectField, choose.If(len(columns) > 0, columns, []string{"Todo", "In Progress", "Done"})...)
	w.AddField(b, "Labels", LabelsField)
	w.AddField(b, "Linked pull requests", LinkedPullsField)
	w.AddField(b, "Milestone", MilestoneField)
	w.AddField(b, "Repository", RepositoryField)
	w.AddField(b, "Reviewers", ReviewersField)
	w.Boards = append(w.Boards, b)
	return b
}

// DeleteBoard removes a board with its cards. Its events stay, with no project.
func (w *World) DeleteBoard(b *Board) {
	w.Boards = choose.Without(w.Boards, b)
	for _, it := range w.Items() {
		for _, e := range it.Events {
			e.Board = choose.If(e.Board == b, nil, e.Board)
		}
	}
}

// AddField adds a field with the given options. Iterations follow each other from today.
func (w *World) AddField(b *Board, name string, kind FieldType, options ...string) *Field {
	f := &Field{Node: w.newNode("PVTF"), Board: b, Name: name, Type: kind, CreatedAt: w.Now}
	for _, option := range options {
		w.OptionNamed(f, option)
	}
	b.Fields, b.UpdatedAt = append(b.Fields, f), w.Now
	return f
}

// OptionNamed finds a field's option, and creates it if need be.
func (w *World) OptionNamed(f *Field, name string) *Option {
	option := choose.Find(f.Options, func(o *Option) bool { return o.Name == name })
	if option == nil {
		option = &Option{ID: fmt.Sprintf("%08x", w.newNode("").DatabaseID), Name: name}
		if f.Type == IterationField {
			option.Start = f.CreatedAt.Truncate(24*time.Hour).AddDate(0, 0, IterationDays*len(f.Options))
		}
		f.Options = append(f.Options, option)
	}
	return option
}

func (w *World) newCard(b *Board, by *Actor) *Card {
	card := &Card{Node: w.newNode("PVTI"), Board: b, Creator: by, CreatedAt: w.Now, UpdatedAt: w.Now}
	b.Cards = append(b.Cards, card)
	return card
}

// addCardEvent writes an event on a card's item. A draft has no timeline.
func (w *World) addCardEvent(card *Card, by *Actor, e Event) {
	e.Board = card.Board
	if card.Item != nil {
		w.addEvent(card.Item, by, e)
	}
}

// AddCard puts an item on a board, with no status, or returns the card that it has there.
func (w *World) AddCard(b *Board, it *Item, by *Actor) *Card {
	card := b.Card(it)
	if card == nil {
		card = w.newCard(b, by)
		card.Item = it
		w.addCardEvent(card, by, Event{Type: "AddedToProjectV2Event"})
	}
	return card
}

// AddDraftCard puts a draft issue on a board.
func (w *World) AddDraftCard(b *Board, by *Actor, title string) *Card {
	card := w.newCard(b, by)
	card.Draft = &DraftIssue{Node: w.newNode("DI"), Card: card, Title: title}
	return card
}

// ConvertDraftCard turns a draft into an issue. The card keeps its id and values.
func (w *World) ConvertDraftCard(card *Card, by *Actor, r *Repository) *Item {
	it := w.OpenIssue(r, by, card.Draft.Title)
	it.Body = card.Draft.Body
	card.Item, card.Draft, card.UpdatedAt = it, nil, w.Now
	w.addCardEvent(card, by, Event{Type: "ConvertedFromDraftEvent"})
	return it
}

// MoveCard sets a card's status. A move by a Bot counts as automated.
func (w *World) MoveCard(card *Card, by *Actor, status string) {
	if previous := card.Status(); previous != status {
		w.SetField(card, StatusField, status)
		w.addCardEvent(card, by, Event{Type: "ProjectV2ItemStatusChangedEvent", Previous: previous, Current: status})
	}
}

// SetField sets a card's value, with no event; "" clears it. value is text, a number, a
// date, or the name of an option, created if need be. Several options are split by ", ".
func (w *World) SetField(card *Card, field, value string) {
	old := card.Value(field)
	if old.String() == value {
		return
	}
	card.Values, card.UpdatedAt = choose.Without(card.Values, old), w.Now
	if value == "" {
		return
	}
	v := &FieldValue{Node: w.newNode("PVTFV"), Card: card, Field: card.Board.Field(field), CreatedAt: w.Now, UpdatedAt: w.Now}
	if old != nil {
		v.Node, v.CreatedAt = old.Node, old.CreatedAt
	}
	switch v.Field.Type {
	case TextField, DateField:
		v.Text = value
	case NumberField:
		number, err := strconv.ParseFloat(value, 64)
		if err != nil {
			panic("fakehub: the field " + field + " needs a number, not " + value)
		}
		v.Number = number
	default:
		for _, name := range choose.If(v.Field.Type == MultiSelectField, strings.Split(value, ", "), []string{value}) {
			v.Options = append(v.Options, w.OptionNamed(v.Field, name))
		}
	}
	card.Values = append(card.Values, v)
}

// String is the value as SetField takes it, and "" for nil.
func (v *FieldValue) String() string {
	switch {
	case v == nil:
		return ""
	case v.Field.Type == NumberField:
		return strconv.FormatFloat(v.Number, 'f', -1, 64)
	}
	names := make([]string, len(v.Options))
	for i, option := range v.Options {
		names[i] = option.Name
	}
	return v.Text + strings.Join(names, ", ")
}

// DragCard gives a card another position, from 0, which can make a sweep skip or repeat a card.
func (w *World) DragCard(card *Card, position int) {
	card.Board.Cards = slices.Insert(choose.Without(card.Board.Cards, card), position, card)
}

// RemoveCard takes a card off its board. There is no status event for it.
func (w *World) RemoveCard(card *Card, by *Actor) {
	card.Board.Cards = choose.Without(card.Board.Cards, card)
	w.addCardEvent(card, by, Event{Type: "RemovedFromProjectV2Event"})
}

// WithoutEvents runs change and drops the events that it writes, as GitHub sometimes does.
func (w *World) WithoutEvents(change func()) {
	before := w.losingEvents
	w.losingEvents = true
	change()
	w.losingEvents = before
}
