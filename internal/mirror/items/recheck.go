package items

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/boards"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// storedItem is what a pass needs to know of an item in the warehouse.
type storedItem struct {
	ID           string `db:"id"`
	RepositoryID string `db:"repository_id"`
	Number       int    `db:"number"`
	Fingerprint  string `db:"fingerprint"`
	IsPending    bool   `db:"is_pending"`
	IsOpen       bool   `db:"is_open"`
	// LinkTypes has the type of each link of an open item.
	LinkTypes []string `db:"link_types"`
}

//go:embed known.sql
var knownItemsSQL string

// loadItems fills each pass's known items: all for a relisting, and otherwise the open ones and
// those that its listing may meet unchanged. Pending ones include those that only a card names so far.
func loadItems(ctx context.Context, lease *warehouse.Lease, passes ...*pass) error {
	for _, kind := range itemKinds {
		var ids, floors, withBoards []string
		known := map[string]map[string]storedItem{} // by repository
		for _, p := range passes {
			if p.kind != kind {
				continue
			}
			if p.repo.ReadAhead[boards.Name] {
				withBoards = append(withBoards, p.repo.ID)
			}
			floor := p.floor.Format(time.DateTime)
			if p.relisting {
				floor = "-infinity"
			}
			ids, floors, known[p.repo.ID] = append(ids, p.repo.ID), append(floors, floor), p.known
		}
		items, err := warehouse.Select[storedItem](ctx, lease, fmt.Sprintf(knownItemsSQL, kind.table),
			ids, floors, kind.stream, withBoards, kind.cardType)
		if err != nil {
			return err
		}
		for _, item := range items {
			// An item that is both stored and pending comes twice.
			other := known[item.RepositoryID][item.ID]
			item.Fingerprint, item.IsPending = cmp.Or(other.Fingerprint, item.Fingerprint), other.IsPending || item.IsPending
			item.Number = cmp.Or(other.Number, item.Number)
			known[item.RepositoryID][item.ID] = item
		}
	}
	return nil
}

// recheckAsk reads an item's stub, and the lists in which it had links, whose comparison then needs no other request.
func (p *pass) recheckAsk(item storedItem) batch.Ask {
	ask := stream.Ask(item.ID, p.stubFragment("Stub"), stubWork+min(len(item.LinkTypes), batch.MaxPage))
	for _, set := range p.kind.linkSets(&linkStub{}, &linkPages{}, p.parts()) {
		if set.page != nil && slices.Contains(item.LinkTypes, set.linkType) {
			ask.Fragments = append(ask.Fragments, set.fragment)
		}
	}
	return ask
}

func (p *pass) recheck(item storedItem) {
	p.lookUp(item, p.recheckAsk(item), func(found *linkedStub) { p.considerWith(&found.stub, &found.linkPages) })
}

// huntDeleted looks every stored item up, for when GitHub counts fewer than it should.
// That takes a fifteenth of the requests that a listing would.
func (p *pass) huntDeleted() error {
	p.hasHunted = true
	items, err := stream.Select[storedItem](p.env, "SELECT id, number FROM "+p.kind.table+" WHERE repository_id = ?", p.repo.ID)
	for _, item := range items {
		if _, isRechecked := p.known[item.ID]; !p.seen[item.ID] && !isRechecked {
			p.lookUp(item, stream.Ask(item.ID, "Whereabouts", stream.LookupWork), func(*linkedStub) {})
		}
	}
	return err
}

// linkedStub is a stub with those lists of links that were asked for.
type linkedStub struct {
	stub
	linkPages
}

// lookUp asks for a stored item, and calls found if it is still in this repository.
func (p *pass) lookUp(item storedItem, ask batch.Ask, found func(*linkedStub)) {
	stream.LookUpFor(p.work, ask, func(s *linkedStub, err error) {
		switch {
		case stream.IsNotFound(err):
			p.suspects = append(p.suspects, item.ID)
			p.census.set(item.Number, false)
		case err != nil && len(ask.Fragments) > 1: // a list of links may be to blame, and a fetch can do without it
			ask.Fragments = ask.Fragments[:1]
			p.lookUp(item, ask, found)
		case err != nil:
			p.postpone(item.ID, item.Number, err)
		case s.ID != item.ID || s.Repository.ID != p.repo.ID:
			p.moved(item.ID, &s.stub)
			p.census.set(item.Number, false)
		default:
			found(s)
		}
	}, stubOptional...)
}

// moved handles a transfer. GitHub may keep the id or answer the old one with a new.
func (p *pass) moved(id string, now *stub) {
	there := p.passes[stream.Key{ID: now.Repository.ID, Stream: p.kind.stream}]
	if there == nil || now.ID != id {
		p.deleteItem(id)
	} else if !there.seen[id] {
		there.recheck(storedItem{ID: id, Number: now.Number})
	}
}

// confirmDeleted deletes the suspects if their repository is still readable: GitHub would
// not find them either if the token had lost it in the meantime.
func (p *pass) confirmDeleted() {
	suspects := p.suspects
	p.suspects = nil
	p.work.Add()
	p.probe(func(probe *itemProbe) error {
		if !probe.isOff() {
			for _, id := range suspects {
				p.deleteItem(id)
			}
		}
		p.work.Done()
		return nil
	})
}
