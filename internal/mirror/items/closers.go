package items

import (
	"cmp"
	"context"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// The values of events.closer_type that are not GitHub's type names. Null means that the closer was not read.
const (
	noCloser     = "none"
	hiddenCloser = "hidden"
)

// closerNode is what closed a pull request. It is empty if someone did so by hand.
type closerNode struct {
	Type    string `json:"__typename"`
	ID, OID string
}

func (c closerNode) reference() string { return cmp.Or(c.OID, c.ID) }

// noteClosers completes the events of a pull request. A closer that may be withheld stays null, so that a stored one is kept.
func noteClosers(events []eventRow, isWithheld bool) {
	for i, e := range events {
		if e.Type == "ClosedEvent" && !isWithheld {
			events[i].CloserType = cmp.Or(e.CloserType, noCloser)
		}
	}
}

// markHiddenClosers records that the closers which these pull requests still lack were asked for.
func markHiddenClosers(b *warehouse.Batch, items []string) {
	if len(items) > 0 {
		b.Exec("UPDATE events SET closer_type = ? WHERE type = 'ClosedEvent' AND closer_type IS NULL AND item_id IN (SELECT unnest(?::VARCHAR[]))",
			hiddenCloser, items)
	}
}

// unreadClose is a closing event that an older version stored without its closer.
type unreadClose struct {
	storedItem
	EventID string `db:"event_id"`
}

// loadUnreadCloses finds those of unmerged pull requests. No figure depends on the others.
func (r *reader) loadUnreadCloses(lease *warehouse.Lease) error {
	closes, err := warehouse.Select[unreadClose](r.env.Ctx, lease, `SELECT p.id, p.repository_id, p.number, p.fingerprint, e.id AS event_id
		FROM events e JOIN pull_requests p ON p.id = e.item_id WHERE e.type = 'ClosedEvent' AND e.closer_type IS NULL AND p.state = 'CLOSED'`)
	for _, unread := range closes {
		if p := r.passes[stream.Key{ID: unread.RepositoryID, Stream: pullsName}]; p != nil {
			p.unreadCloses = append(p.unreadCloses, unread)
		}
	}
	return err
}

// readClosers looks the events up by id. That reads no connection, so it costs far less than fetching their pull requests.
func (p *pass) readClosers() {
	closes := p.unreadCloses
	p.unreadCloses = nil
	p.work.Add()
	defer p.work.Done()
	if !p.env.Sink.OfferFetch(func(e *stream.Estimate) { e.AddRows(pullsName, len(closes), stream.LookupWork) }) {
		return
	}
	for _, unread := range closes {
		ask := stream.Ask(unread.EventID, "ClosedBy", stream.LookupWork)
		ask.Done = func(answer batch.Answer) error {
			p.takeCloser(unread, answer)
			p.work.Done()
			return nil
		}
		p.work.Add()
		p.env.Queue.Add(ask)
	}
}

func (p *pass) takeCloser(unread unreadClose, answer batch.Answer) {
	var event struct{ Closer closerNode }
	withheld, err := answer.Decode(&event, "closer")
	if err != nil {
		p.refetch(unread.storedItem) // a fetch finds out what became of the event, or records a gap
		return
	}
	if len(withheld) > 0 {
		event.Closer.Type = hiddenCloser
	}
	p.env.Sink.Write(func(c *stream.Changes) {
		found := stream.HookOf[closerChanges](c)
		found.items, found.events = append(found.items, unread.ID), append(found.events, unread.EventID)
		found.types = append(found.types, cmp.Or(event.Closer.Type, noCloser))
		found.references = append(found.references, event.Closer.reference())
	})
}

// closerChanges are the closers that a commit adds to stored events, as lists of equal length.
type closerChanges struct{ items, events, types, references []string }

func (c *closerChanges) Steps() (before, after []stream.Step) { return nil, []stream.Step{c.store} }

func (c *closerChanges) store(ctx context.Context, lease *warehouse.Lease, _ *stream.Tally) error {
	_, err := lease.Exec(ctx, `UPDATE events SET closer_type = found.type, closer_id = nullif(found.reference, '')
		FROM (SELECT unnest(?::VARCHAR[]) AS id, unnest(?::VARCHAR[]) AS type, unnest(?::VARCHAR[]) AS reference) found
		WHERE events.id = found.id AND closer_type IS NULL`, c.events, c.types, c.references)
	if err != nil {
		return err
	}
	return lease.RefreshItems(ctx, "SELECT DISTINCT unnest(?::VARCHAR[])", c.items)
}
