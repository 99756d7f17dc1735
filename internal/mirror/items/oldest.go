package items

import (
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
)

const (
	// longListing is the length from which a first listing is read from both ends. That costs up to two pages more.
	longListing = 1000
	// maxOldest leaves most of a limited quota to the newest items.
	maxOldest = 10_000
)

// oldestFirst is a listing from the old end. A page has to wait for the one before it, and the items
// of one page are too few to keep all connections busy.
type oldestFirst struct {
	ids      map[string]bool
	readUpTo time.Time // the update time of its last row
	hasEnded bool
}

// listOldest starts reading from the old end, if the listing is long and nothing of it is stored. If that fails, the listing
// from the top reads on. An item that changes before either has met it jumps to the top, where a second listing finds it.
func (p *pass) listOldest() *oldestFirst {
	oldest := &oldestFirst{ids: map[string]bool{}}
	if !p.listsAll() || !p.trustsOrder() || len(p.known) > 0 || p.isToppingUp || p.total < longListing {
		return oldest
	}
	p.work.Add()
	walk := p.walk("OldestList", p.total)
	walk.Ask.First = batch.MaxPage * 3 / 4 // so that it fits in one request with the first page from the top
	walk.OnPage = func(page *batch.Page[stub], _ []string) (bool, error) {
		for _, s := range page.Nodes {
			if s != nil && !oldest.hasEnded {
				oldest.hasEnded = p.seen[s.ID] && !oldest.ids[s.ID]
				oldest.ids[s.ID], oldest.readUpTo = true, s.UpdatedAt
				p.consider(s)
			}
		}
		return !oldest.hasEnded && len(oldest.ids) < maxOldest && len(p.seen) < p.total, nil
	}
	walk.OnEnd = func(error) error {
		p.work.Done()
		return nil
	}
	walk.Start(p.env.Queue)
	return oldest
}

// hasReached reports whether it has read all that lies below this page from the top. It must have passed
// the last row's second, since the two directions may not order the rows of one second as mirror images.
func (o *oldestFirst) hasReached(page []*stub) bool {
	if len(page) == 0 {
		return false
	}
	last := page[len(page)-1]
	return o.ids[last.ID] && last.UpdatedAt.Before(o.readUpTo)
}
