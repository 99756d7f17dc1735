package boards

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const cardWork = 25

// cardOptional is what GitHub may withhold from a card: its item, or any of its values.
var cardOptional = []string{"content", "fieldValues"}

// sweep reads every card of one board. No filter can be trusted to give all that changed.
type sweep struct {
	*reader
	board      boardRow
	stored     map[string]*card
	seen       map[string]bool
	suspects   []*card // those that GitHub did not find
	work       *stream.Job
	rounds     int
	valueHoles stream.Holes // in the cards' values
	fieldHoles stream.Holes
	isDeclined bool // the sink wanted no more than the number of cards
}

func (r *reader) loadCards(lease *warehouse.Lease) error {
	ids := slices.Collect(maps.Keys(r.sweeps))
	const ofBoards = " WHERE board_id IN (SELECT unnest(?::VARCHAR[]))"
	rows, cardsErr := warehouse.Select[cardRow](r.env.Ctx, lease, "FROM cards"+ofBoards, ids)
	for _, row := range rows {
		r.sweeps[row.BoardID].stored[row.ID] = &card{cardRow: row}
	}
	values, valuesErr := warehouse.Select[cardValueRow](r.env.Ctx, lease, "FROM card_values"+ofBoards, ids)
	for _, value := range values {
		if c := r.sweeps[value.BoardID].stored[value.CardID]; c != nil {
			c.values = append(c.values, value)
		}
	}
	const lost = "SELECT card_id FROM card_changes WHERE card_id NOT IN (SELECT id FROM cards) GROUP BY card_id HAVING NOT bool_or(change = 'removed')"
	return cmp.Or(cardsErr, valuesErr, stream.Index(r.env.Ctx, lease, lost, r.lostCards, func(id string) string { return id }))
}

func (s *sweep) listCards() {
	fragment, task := "AllCards", s.env.Tracker.Task(Name)
	if !s.env.Features.Has(archivedCardsFeature) {
		fragment = "Cards"
	}
	s.rounds++
	isFirstPage := s.rounds == 1
	batch.Walk[cardNode]{
		Ask:  stream.Ask(s.board.ID, fragment, cardWork),
		Path: []string{"items"}, Expected: len(s.stored), Optional: []string{"nodes"},
		OnPage: func(page *batch.Page[cardNode], _ []string) (bool, error) {
			s.board.CardCount = page.TotalCount
			if isFirstPage {
				task.AddTotal(page.TotalCount)
				isFirstPage = false
			}
			s.isDeclined = !s.env.Sink.OfferListing(func(e *stream.Estimate) { e.AddRows(Name, page.TotalCount, cardWork) })
			if s.isDeclined {
				return false, nil
			}
			for _, node := range page.Nodes {
				if node != nil {
					s.take(node)
				}
			}
			return s.rounds == 1 || len(s.seen) < page.TotalCount, nil
		},
		OnEnd: func(listErr error) error {
			s.work.Fail(listErr)
			switch {
			case listErr != nil || s.isDeclined:
			case len(s.seen) < s.board.CardCount && s.rounds == 1:
				s.listCards() // a card dragged past the cursor is skipped
				return nil
			default:
				s.lookUpUnseen()
			}
			s.work.Done()
			return nil
		},
	}.Start(s.env.Queue)
}

func (s *sweep) lookUpUnseen() {
	for id, old := range s.stored {
		if s.seen[id] {
			continue
		}
		stream.LookUpFor(s.work, stream.Ask(id, "CardByID", cardWork), func(node *cardNode, err error) {
			switch {
			case stream.IsNotFound(err):
				s.suspects = append(s.suspects, old)
			case err != nil:
				s.work.Fail(err)
			default:
				s.take(node)
			}
		}, cardOptional...)
	}
}

// ownsCard reports whether a card falls to this collector.
func (s *sweep) ownsCard(c *card) bool {
	if c.RepositoryID == "" {
		return s.env.Share.IsFirst()
	}
	return s.env.Share.Owns(c.RepositoryID)
}

// take stores a card unless the stored copy is current.
func (s *sweep) take(node *cardNode) {
	if s.seen[node.ID] {
		return
	}
	s.seen[node.ID] = true
	s.env.Tracker.Task(Name).Advance(1)
	old, fresh := s.stored[node.ID], node.card(s.board.ID)
	if node.Content != nil && !node.FieldValues.IsWhole() && !s.env.Forgotten[fresh.RepositoryID] && s.ownsCard(fresh) {
		s.valueHoles.Rows++
	}
	switch {
	case s.env.Forgotten[fresh.RepositoryID]:
	case old != nil && old.Type != "REDACTED" && node.isEmptied():
		// What the token may no longer see overwrites nothing.
	case !s.ownsCard(fresh):
		// A draft that became an issue, or a transferred one, is another shard's now. It has not left the board.
		if old != nil {
			s.bearsOnItems = true
			s.env.Sink.Write(func(c *stream.Changes) {
				c.Remove(cardScope, old.ID)
				c.Remove(cardValueScope, old.ID)
				c.Exec("DELETE FROM card_changes WHERE card_id = ?", old.ID)
			})
		}
	case old != nil && old.Fingerprint == fresh.Fingerprint && len(old.values) >= old.ValueCount && !s.env.Refetch:
		// No fingerprint shows an entry of a list that was renamed, or that replaced another.
		if s.env.Full {
			s.fillLists(node, fresh, func() {
				if len(changesBetween(old, fresh, s.env.StartedAt)) > 0 {
					s.save(old, fresh)
				}
			})
		}
	default:
		s.fillLists(node, fresh, func() { s.save(old, fresh) })
	}
}

// fillLists adds the values that are lists, such as labels, and then calls whole. A list with a null in it leaves a stored card as it is.
func (s *sweep) fillLists(node *cardNode, c *card, whole func()) {
	hasHoles := false
	lists := stream.NewJob(s.env.Queue, func() {
		if hasHoles {
			c.Fingerprint = "" // so that the next sweep reads its lists again
		}
		if !hasHoles || s.stored[c.ID] == nil {
			whole()
		}
	})
	for _, value := range node.FieldValues.Nodes {
		fragment, size := value.list()
		if size == 0 {
			continue
		}
		lists.Add()
		walk := batch.Walk[entryNode]{
			Ask: batch.Ask{
				ID: node.ID, Fragments: []string{fragment}, Args: []batch.Arg{batch.Text("field", "String!", value.Field.Name)}, Work: 2, Urgent: true,
			},
			Path: []string{"fieldValueByName", "entries"}, Expected: size,
		}
		stream.CollectRest(s.work, walk, func(entries []*entryNode, holes stream.Holes) {
			// A refused entry is another repository's pull request or a team, which this token will never see.
			if holes.Any() && holes.Cause == nil {
				hasHoles, s.valueHoles = true, s.valueHoles.Plus(holes)
			}
			for _, entry := range entries {
				if text := entry.text(); text != "" && !s.env.Forgotten[entry.Repository.ID] {
					c.values = append(c.values, cardValueRow{CardID: c.ID, BoardID: c.BoardID, FieldID: value.Field.ID, Field: value.Field.Name, Value: text})
				}
			}
			lists.Done()
		})
	}
	lists.Done()
}

func (s *sweep) finish() {
	key := stream.Key{ID: s.board.ID, Stream: Name}
	switch {
	case len(s.suspects) > 0:
		s.confirmRemoved()
	case s.work.Err != nil:
		s.env.Features.DisableOnScopeError(s.work.Err)
		s.env.Gaps.Set(key, stream.ListGap(s.board.name(), "", s.work.Err))
	default:
		s.board.SweptAt = s.env.StartedAt
		s.board.save(s.env.Sink)
		s.env.Gaps.Set(key, s.shortfalls()...)
	}
}

// shortfalls are the gaps in a board that was swept to its end.
func (s *sweep) shortfalls() (gaps []stream.Gap) {
	if len(s.seen) < s.board.CardCount && !s.isDeclined {
		gaps = append(gaps, stream.Gap{Subject: s.board.name(), Reason: "GitHub counts more cards than it lists", Remedy: "each sync looks again"})
	}
	if s.valueHoles.Any() {
		gaps = append(gaps, s.valueHoles.Gap(s.board.name(), "", "cards' values", "cards", "card_values", "card_changes"))
	}
	if s.fieldHoles.Any() {
		gaps = append(gaps, s.fieldHoles.Gap(s.board.name(), "", "fields", "board_fields", "board_options"))
	}
	return gaps
}

// confirmRemoved removes the suspects if their board is still readable.
func (s *sweep) confirmRemoved() {
	suspects := s.suspects
	s.suspects = nil
	stream.LookUpFor(s.work, stream.Ask(s.board.ID, "BoardByID", boardWork), func(_ *boardNode, err error) {
		if err != nil {
			s.work.Fail(err)
			return
		}
		for _, old := range suspects {
			s.save(old, nil)
		}
	})
}
