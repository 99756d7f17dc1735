package mirror

import (
	"cmp"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const lookupWork = 2

// storedItem is what a pass needs to know of an item in the warehouse.
type storedItem struct {
	ID           string `db:"id"`
	RepositoryID string `db:"repository_id"`
	Number       int    `db:"number"`
	Fingerprint  string `db:"fingerprint"`
	IsPending    bool   `db:"is_pending"`
}

// loadItems fills each pass's known items: all for a relisting, and otherwise the open ones and
// those that its listing may meet unchanged. Pending ones include those that only a card names so far.
func (r *run) loadItems(passes []*pass) error {
	return r.read(func(lease *warehouse.Lease) error {
		for _, kind := range itemKinds {
			var ids, floors, withBoards []string
			for _, p := range passes {
				if p.kind != kind {
					continue
				}
				if p.repo.wants(Boards) && r.boards.readFor(p.repo) {
					withBoards = append(withBoards, p.repo.ID)
				}
				floor := p.floor.Format("2006-01-02 15:04:05")
				if p.relisting {
					floor = "-infinity"
				}
				ids, floors = append(ids, p.repo.ID), append(floors, floor)
			}
			items, err := warehouse.Select[storedItem](r.ctx, lease, `
				WITH wanted AS (SELECT unnest($1::VARCHAR[]) AS repository_id, unnest($2::VARCHAR[])::TIMESTAMP AS floor)
				SELECT id, repository_id, number, fingerprint, false AS is_pending
				FROM `+kind.table+` JOIN wanted USING (repository_id) WHERE state = 'OPEN' OR updated_at >= floor
				UNION ALL
				SELECT item_id, repository_id, number, '', true
				FROM pending_items JOIN wanted USING (repository_id) WHERE stream = $3
				UNION ALL
				SELECT item_id, repository_id, number, '', true FROM cards
				WHERE repository_id IN (SELECT unnest($4::VARCHAR[])) AND type = $5 AND item_id NOT IN (SELECT id FROM `+kind.table+`)
				AND board_id IN (SELECT id FROM boards WHERE gone_at IS NULL)`,
				ids, floors, kind.stream, withBoards, kind.cardType)
			if err != nil {
				return err
			}
			for _, item := range items {
				if p := r.repositoryByID[item.RepositoryID].passes[kind]; p.known[item.ID].ID == "" {
					p.known[item.ID] = item
				} else {
					both := p.known[item.ID]
					both.Fingerprint, both.IsPending = cmp.Or(both.Fingerprint, item.Fingerprint), both.IsPending || item.IsPending
					p.known[item.ID] = both
				}
			}
		}
		return nil
	})
}

// recheckUnseen reads, by id, the stubs of the known items that the listing did not meet:
// the open and the pending ones, and those that have left their place.
func (p *pass) recheckUnseen() {
	for id, item := range p.known {
		if !p.seen[id] {
			p.recheck(item)
		}
	}
}

func (p *pass) recheck(item storedItem) {
	p.lookUp(item, p.kind.fragment("Stub"), stubWork, p.consider)
}

// huntDeleted looks every stored item up, for when GitHub counts fewer than it should.
// That takes a fifteenth of the requests that a listing would.
func (p *pass) huntDeleted() error {
	return p.read(func(lease *warehouse.Lease) error {
		items, err := warehouse.Select[storedItem](p.ctx, lease,
			"SELECT id, number FROM "+p.kind.table+" WHERE repository_id = ?", p.repo.ID)
		for _, item := range items {
			if _, isRechecked := p.known[item.ID]; !p.seen[item.ID] && !isRechecked {
				p.lookUp(item, []string{"Whereabouts"}, lookupWork, func(*stub) {})
			}
		}
		return err
	})
}

// lookUp asks for a stored item, and calls found if it is still in this repository.
func (p *pass) lookUp(item storedItem, fragments []string, work int, found func(*stub)) {
	p.work.add()
	p.queue.Add(batch.Ask{ID: item.ID, Fragments: fragments, Work: work, Done: func(answer batch.Answer) error {
		defer p.work.done()
		var s stub
		switch _, err := answer.Decode(&s, stubOptional...); {
		case isNotFound(err):
			p.suspects = append(p.suspects, item.ID)
		case err != nil:
			p.postpone(item.ID, item.Number, err)
		case s.ID != item.ID || s.Repository.ID != p.repo.ID:
			p.moved(item.ID, &s)
		default:
			found(&s)
		}
		return nil
	}})
}

// moved handles a transfer. GitHub may keep the id or answer the old one with a new.
func (p *pass) moved(id string, now *stub) {
	var there *pass
	if repo := p.repositoryByID[now.Repository.ID]; repo != nil && now.ID == id {
		there = repo.passes[p.kind]
	}
	if there == nil {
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
	p.work.add()
	p.probe(func(probe *itemProbe) error {
		if !probe.isOff() {
			for _, id := range suspects {
				p.deleteItem(id)
			}
		}
		p.work.done()
		return nil
	})
}
