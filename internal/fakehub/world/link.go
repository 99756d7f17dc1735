package world

import (
	"slices"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// LinkKind says how a link's From relates to its To.
type LinkKind string

// The kinds of link.
const (
	ParentOf    LinkKind = "is the parent of"
	BlockedBy   LinkKind = "is blocked by"
	DuplicateOf LinkKind = "is a duplicate of"
	// Closes is a keyword in the body of From, a pull request. It writes no event.
	Closes LinkKind = "closes"
	// ConnectedTo is made by hand between an issue and a pull request, either way round.
	// Only From gets its events.
	ConnectedTo LinkKind = "is connected to"
)

// Link joins two items.
type Link struct {
	From *Item
	Kind LinkKind
	To   *Item
}

func (l Link) String() string {
	return l.From.Reference() + " " + string(l.Kind) + " " + l.To.Reference()
}

// AddLink links two items, in place of an issue's earlier parent or original. No
// updatedAt moves, except that of a pull request whose body gains a keyword.
func (w *World) AddLink(l Link, by *Actor) {
	if slices.Contains(w.Links, l) {
		return
	}
	for _, old := range w.Links {
		if old.Kind == l.Kind && (l.Kind == ParentOf && old.To == l.To || l.Kind == DuplicateOf && old.From == l.From) {
			w.RemoveLink(old, by)
		}
	}
	w.Links = append(w.Links, l)
	w.addLinkEvents(l, by, true)
}

// RemoveLink undoes AddLink.
func (w *World) RemoveLink(l Link, by *Actor) {
	if slices.Contains(w.Links, l) {
		w.Links = choose.Without(w.Links, l)
		w.addLinkEvents(l, by, false)
	}
}

func (w *World) addLinkEvents(l Link, by *Actor, added bool) {
	suffix := choose.If(added, "AddedEvent", "RemovedEvent")
	var onFrom, onTo string
	switch l.Kind {
	case ParentOf:
		onFrom, onTo = "SubIssue"+suffix, "ParentIssue"+suffix
	case BlockedBy:
		onFrom, onTo = "BlockedBy"+suffix, "Blocking"+suffix
	case DuplicateOf:
		onFrom = choose.If(added, "MarkedAsDuplicateEvent", "UnmarkedAsDuplicateEvent")
		onTo = onFrom
	case ConnectedTo:
		onFrom = choose.If(added, "ConnectedEvent", "DisconnectedEvent")
	case Closes:
		l.From.UpdatedAt = w.Now
		return
	}
	w.addEvent(l.From, by, Event{Type: onFrom, Other: l.To})
	if onTo != "" {
		w.addEvent(l.To, by, Event{Type: onTo, Other: l.From, Incoming: true})
	}
}

// OtherEnds lists what an item is joined to by the links that fit, each once.
func OtherEnds(links []Link, it *Item, fits func(Link) bool) (ends []*Item) {
	for _, l := range links {
		if end := choose.If(l.From == it, l.To, l.From); (l.From == it || l.To == it) && fits(l) && !slices.Contains(ends, end) {
			ends = append(ends, end)
		}
	}
	return ends
}

// IsClosing reports whether merging the link's pull request closes its issue.
func (l Link) IsClosing() bool { return l.Kind == Closes || l.Kind == ConnectedTo }

// IsConnection reports whether the event makes or undoes a ConnectedTo link.
func (e *Event) IsConnection() bool {
	return e.Type == "ConnectedEvent" || e.Type == "DisconnectedEvent"
}

// replaceReferences makes links, cards and events follow the items that successor replaces, or drop those that it makes nil.
func (w *World) replaceReferences(successor func(*Item) *Item) {
	for i, l := range w.Links {
		w.Links[i] = Link{From: successor(l.From), Kind: l.Kind, To: successor(l.To)}
	}
	w.Links = choose.Filter(w.Links, func(l Link) bool { return l.From != nil && l.To != nil })
	for _, b := range w.Boards {
		for _, card := range b.Cards {
			if card.Item != nil {
				card.Item = successor(card.Item)
			}
		}
		b.Cards = choose.Filter(b.Cards, func(card *Card) bool { return card.Item != nil || card.Draft != nil })
	}
	for _, it := range w.Items() {
		for _, e := range it.Events {
			if e.Other != nil {
				e.Other = successor(e.Other)
			}
		}
		// The schema gives these no way to lack an end.
		it.Events = slices.DeleteFunc(it.Events, func(e *Event) bool { return e.IsConnection() && e.Other == nil })
	}
}
