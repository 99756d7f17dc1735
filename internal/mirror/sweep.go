package mirror

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const cardWork = 25

// cardOptional is what GitHub may withhold from a card: its item, or any of its values.
var cardOptional = []string{"content", "fieldValues"}

// sweep reads every card of one board. No filter can be trusted to give all that changed.
type sweep struct {
	*run
	board    boardRow
	stored   map[string]*card
	seen     map[string]bool
	suspects []*card // those that GitHub did not find
	work     *countdown
	broke    error
	rounds   int
}

func (r *run) loadCards() error {
	ids := slices.Collect(maps.Keys(r.boards.sweeps))
	const ofBoards = " WHERE board_id IN (SELECT unnest(?::VARCHAR[]))"
	return r.read(func(lease *warehouse.Lease) error {
		rows, err := warehouse.Select[cardRow](r.ctx, lease, "FROM cards"+ofBoards, ids)
		if err != nil {
			return err
		}
		for _, row := range rows {
			r.boards.sweeps[row.BoardID].stored[row.ID] = &card{cardRow: row}
		}
		r.boards.lostCards = map[string]string{}
		const lost = "SELECT card_id FROM card_changes WHERE card_id NOT IN (SELECT id FROM cards) GROUP BY card_id HAVING NOT bool_or(change = 'removed')"
		if err := index(r.ctx, lease, lost, r.boards.lostCards, func(id string) string { return id }); err != nil {
			return err
		}
		values, err := warehouse.Select[cardValueRow](r.ctx, lease, "FROM card_values"+ofBoards, ids)
		for _, value := range values {
			if c := r.boards.sweeps[value.BoardID].stored[value.CardID]; c != nil {
				c.values = append(c.values, value)
			}
		}
		return err
	})
}

func (s *sweep) start() {
	s.work = newCountdown(s.finish)
	s.listFields()
	s.listCards()
}

func (s *sweep) listCards() {
	fragment, task := "AllCards", s.tracker.Task(Boards)
	if !s.has(archivedCardsFeature) {
		fragment = "Cards"
	}
	s.rounds++
	isFirstPage := s.rounds == 1
	batch.Walk[cardNode]{
		Ask:  batch.Ask{ID: s.board.ID, Fragments: []string{fragment}, Work: cardWork},
		Path: []string{"items"}, Expected: len(s.stored), Optional: []string{"nodes"},
		OnPage: func(page *batch.Page[cardNode], _ []string) (bool, error) {
			if s.board.CardCount = page.TotalCount; isFirstPage {
				task.AddTotal(page.TotalCount)
				isFirstPage = false
			}
			if s.result.Estimate != nil {
				s.result.Estimate.addRows(Boards, page.TotalCount, cardWork)
				return false, nil
			}
			for _, node := range page.Nodes {
				if node != nil {
					s.take(node)
				}
			}
			return s.rounds == 1 || len(s.seen) < page.TotalCount, nil
		},
		OnEnd: func(broke error) error {
			switch s.broke = cmp.Or(s.broke, broke); {
			case broke != nil || s.result.Estimate != nil:
			case len(s.seen) < s.board.CardCount && s.rounds == 1:
				s.listCards() // a card dragged past the cursor is skipped
				return nil
			default:
				s.lookUpUnseen()
			}
			s.work.done()
			return nil
		},
	}.Start(s.queue)
}

func (s *sweep) lookUpUnseen() {
	for id, old := range s.stored {
		if s.seen[id] {
			continue
		}
		s.work.add()
		s.queue.Add(batch.Ask{ID: id, Fragments: []string{"CardByID"}, Work: cardWork, Done: func(answer batch.Answer) error {
			defer s.work.done()
			var node cardNode
			switch _, err := answer.Decode(&node, cardOptional...); {
			case isNotFound(err):
				s.suspects = append(s.suspects, old)
			case err != nil:
				s.broke = err
			default:
				s.take(&node)
			}
			return nil
		}})
	}
}

// take stores a card unless the stored copy is current.
func (s *sweep) take(node *cardNode) {
	if s.seen[node.ID] {
		return
	}
	s.seen[node.ID] = true
	s.tracker.Task(Boards).Advance(1)
	old, fresh := s.stored[node.ID], node.card(s.board.ID)
	switch {
	case s.run.stored.forgotten[fresh.RepositoryID] != "":
	case old != nil && old.Type != "REDACTED" && node.isEmptied():
		// What the token may no longer see overwrites nothing.
	case !s.ownsCard(fresh):
		// A draft that became an issue, or a transferred one, is another shard's now. It has not left the board.
		if old != nil {
			s.write(func(c *changes) {
				c.remove(cardScope, old.ID)
				c.remove(cardValueScope, old.ID)
				c.Exec("DELETE FROM card_changes WHERE card_id = ?", old.ID)
			})
		}
	case old != nil && old.Fingerprint == fresh.Fingerprint && len(old.values) >= old.ValueCount && !s.request.Refetch:
		// No fingerprint shows an entry of a list that was renamed, or that replaced another.
		if s.request.Full {
			s.fillLists(node, fresh, func() {
				if len(changesBetween(old, fresh, s.startedAt)) > 0 {
					s.save(old, fresh)
				}
			})
		}
	default:
		s.fillLists(node, fresh, func() { s.save(old, fresh) })
	}
}

// fillLists adds the values that are lists, such as labels, and then calls whole.
func (s *sweep) fillLists(node *cardNode, c *card, whole func()) {
	lists := newCountdown(whole)
	for _, value := range node.FieldValues.Nodes {
		fragment, size := value.list()
		if size == 0 {
			continue
		}
		lists.add()
		s.work.add()
		batch.Walk[entryNode]{
			Ask: batch.Ask{
				ID: node.ID, Fragments: []string{fragment}, Args: []batch.Arg{batch.Text("field", "String!", value.Field.Name)}, Work: 2, Urgent: true,
			},
			Path: []string{"fieldValueByName", "entries"}, Expected: size, Optional: []string{"nodes"},
		}.Collect(s.queue, func(all *batch.Page[entryNode], _ []string, broke error) error {
			defer s.work.done()
			if broke != nil {
				s.broke = broke
				return nil
			}
			for _, entry := range all.Nodes {
				if text := entry.text(); text != "" && s.run.stored.forgotten[entry.Repository.ID] == "" {
					c.values = append(c.values, cardValueRow{CardID: c.ID, BoardID: c.BoardID, FieldID: value.Field.ID, Field: value.Field.Name, Value: text})
				}
			}
			lists.done()
			return nil
		})
	}
	lists.done()
}

func (s *sweep) finish() {
	key := streamKey{s.board.ID, Boards}
	switch {
	case len(s.suspects) > 0:
		s.confirmRemoved()
	case s.broke != nil:
		s.explains(s.broke)
		s.setGaps(key, streamGap(s.board.name(), "", s.broke))
	default:
		s.board.SweptAt = s.startedAt
		s.saveBoard(s.board)
		if s.setGaps(key); len(s.seen) < s.board.CardCount && s.result.Estimate == nil {
			s.setGaps(key, Gap{Subject: s.board.name(), Reason: "GitHub counts more cards than it lists", Remedy: "each sync looks again"})
		}
	}
}

// confirmRemoved removes the suspects if their board is still readable.
func (s *sweep) confirmRemoved() {
	suspects := s.suspects
	s.suspects = nil
	s.work.add()
	s.queue.Add(batch.Ask{ID: s.board.ID, Fragments: []string{"BoardByID"}, Work: boardWork, Done: func(answer batch.Answer) error {
		defer s.work.done()
		if _, err := answer.Decode(&boardNode{}); err != nil {
			s.broke = err
			return nil
		}
		for _, old := range suspects {
			s.save(old, nil)
		}
		return nil
	}})
}
