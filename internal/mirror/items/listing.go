package items

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// itemProbe tells whether anything has moved among a repository's pull requests or issues.
type itemProbe struct {
	Items   batch.Page[struct{ UpdatedAt time.Time }]
	Open    stream.Count
	Enabled *bool
}

// isOff reports whether the repository has switched such items off, which hides them all and deletes none.
func (probe *itemProbe) isOff() bool {
	return probe.Enabled != nil && !*probe.Enabled && probe.Items.TotalCount == 0
}

// newestUpdate gives the latest time among the rows, since the first may be out of its place. It is zero if there are none.
func (probe *itemProbe) newestUpdate() (newest time.Time) {
	for _, row := range probe.Items.Nodes {
		if row != nil && row.UpdatedAt.After(newest) {
			newest = row.UpdatedAt
		}
	}
	return newest
}

func (k *itemKind) probeAsk(repo *stream.Repository) batch.Ask {
	return stream.Ask(repo.ID, k.prefix+"Probe", stream.ProbeWork)
}

func (p *pass) probe(take func(*itemProbe) error) {
	ask := p.kind.probeAsk(p.repo)
	ask.Done = func(answer batch.Answer) error {
		var probe itemProbe
		if _, err := answer.Decode(&probe, "nodes"); err != nil {
			p.work.Fail(err)
			p.work.Done()
			return nil
		}
		return take(&probe)
	}
	p.env.Queue.Add(ask)
}

func (p *pass) takeProbe(probe *itemProbe) error {
	p.total, p.open, p.newestUpdate = probe.Items.TotalCount, probe.Open.TotalCount, probe.newestUpdate()
	if probe.isOff() {
		p.work.Done()
		return nil
	}
	if covered, _ := p.env.Coverage.Of(p.key); p.relisting || !covered.IncludesOpen {
		p.listOpen()
	}
	isAllOld := probe.Items.IsWhole() && !p.newestUpdate.IsZero() && p.newestUpdate.Before(p.floor)
	if p.total == 0 || (isAllOld && p.trustsOrder()) {
		return p.afterListing(nil)
	}
	if p.relisting && p.floor.IsZero() {
		p.announced = p.total
		p.task.AddTotal(p.total)
	}
	p.list()
	return nil
}

// trustsOrder is false for a verification, which lists to the end: it could not find what a sync's shortcut skips by taking it too.
func (p *pass) trustsOrder() bool { return !p.env.Sink.DoubtsStored() }

// listsAll reports whether the listing is to reach every item. A dry run reads only a first page.
func (p *pass) listsAll() bool {
	return p.relisting && p.floor.IsZero() && p.env.Sink.OfferListing(nil)
}

// list reads stubs, the latest updated first, until enough rows lie below the floor.
func (p *pass) list() {
	walk := p.listing(p.total)
	_, last := p.env.Coverage.Of(p.key)
	isFirstPage, oldInARow := true, 0
	nullsAmongOld := 0 // they are old too, unless a newer row follows
	oldest := p.listOldest()
	walk.OnPage = func(page *batch.Page[stub], _ []string) (bool, error) {
		if isFirstPage {
			p.total, isFirstPage = page.TotalCount, false
		}
		if p.floor.IsZero() && len(p.known) == 0 {
			accepted := p.env.Sink.OfferListing(func(e *stream.Estimate) { p.extrapolate(e, page) })
			if !accepted {
				return false, nil
			}
		}
		stubs := p.readable(page)
		for _, s := range page.Nodes {
			switch {
			case s == nil && oldInARow == 0:
				p.unlisted++
			case s == nil:
				nullsAmongOld++
			case s.UpdatedAt.Before(p.floor):
				oldInARow++
			default:
				p.unlisted += nullsAmongOld
				oldInARow, nullsAmongOld = 0, 0
				if s.Number > last.HighestNumber {
					p.arrivals++
				}
				p.consider(s)
			}
		}
		if oldest.hasReached(stubs) {
			return false, nil
		}
		if p.hasSeenEnough(oldInARow, len(stubs)) {
			return false, nil
		}
		return !p.isToppingUp || len(p.seen) < p.total, nil
	}
	walk.OnEnd = func(listErr error) error {
		oldest.hasEnded = true
		return p.afterListing(listErr)
	}
	walk.Start(p.env.Queue)
}

func (p *pass) listing(expected int) batch.Walk[stub] {
	walk := p.walk("List", expected)
	if !p.relisting {
		walk.Ask.First = firstRecentPage
	}
	return walk
}

// hasSeenEnough reports whether so many old rows in a row end a listing. One proves nothing, as the order is not strict.
// It takes a whole page of them, except that a listing that has found no change needs no more than a probe does.
func (p *pass) hasSeenEnough(oldInARow, pageRows int) bool {
	isIdle := !p.relisting && !p.hasNews
	return oldInARow >= fewestOldRows && (oldInARow >= pageRows || isIdle) && p.trustsOrder()
}

// extrapolate takes a first page for typical of a repository that is not stored yet.
func (p *pass) extrapolate(e *stream.Estimate, page *batch.Page[stub]) {
	var sample float64
	for _, s := range page.Nodes {
		if s != nil {
			sample += (&fetch{pass: p, listed: s}).share()
		}
	}
	e.Add(p.kind.stream, p.total, sample*float64(p.total)/float64(max(1, len(page.Nodes))))
}

// listOpen reads the open items, if they are wanted however old they are.
func (p *pass) listOpen() {
	if !p.hasOpen || p.from.IsZero() || p.open == 0 {
		return
	}
	p.work.Add()
	walk := p.walk("OpenList", p.open)
	walk.OnPage = func(page *batch.Page[stub], _ []string) (bool, error) {
		stubs := p.readable(page)
		p.unlisted += len(page.Nodes) - len(stubs)
		for _, s := range stubs {
			p.consider(s)
		}
		return true, nil
	}
	walk.OnEnd = func(listErr error) error {
		p.work.Fail(listErr)
		p.work.Done()
		return nil
	}
	walk.Start(p.env.Queue)
}

func (p *pass) walk(fragment string, expected int) batch.Walk[stub] {
	return stubWalk(p.repo, p.stubFragment(fragment), expected)
}

func stubWalk(repo *stream.Repository, fragment string, expected int) batch.Walk[stub] {
	return batch.Walk[stub]{
		Ask:  batch.Ask{ID: repo.ID, Fragments: []string{fragment}, Work: stubWork},
		Path: []string{"items"}, Expected: expected, Optional: []string{"nodes"},
	}
}

// readable gives a page's rows without those that GitHub withheld.
func (p *pass) readable(page *batch.Page[stub]) (stubs []*stub) {
	for _, s := range page.Nodes {
		if s != nil {
			stubs = append(stubs, s)
		}
	}
	// Nothing but refusals means that the token lacks the stream's permission, so the pass must not count as covered.
	if len(stubs) == 0 && len(p.seen) == 0 && len(page.Refusals) > 0 {
		p.work.Fail(page.Refusals[0].FieldError)
	}
	return stubs
}

// afterListing looks for what a listing cannot show: silent changes, and items that left.
func (p *pass) afterListing(listErr error) error {
	_, last := p.env.Coverage.Of(p.key)
	expected := last.Total + p.arrivals
	listedAll := p.listsAll()
	switch {
	case listErr != nil:
		p.work.Fail(fmt.Errorf("listing its %s: %w", p.kind.stream, listErr))
	case !p.relisting && (p.total > expected || p.metUnlisted()):
		// Items have appeared with old times, as after an import, or a gap may have closed.
		p.relisting, p.floor, p.unlisted = true, p.from, 0
		if err := p.env.Read(func(lease *warehouse.Lease) error { return loadItems(p.env.Ctx, lease, p) }); err != nil {
			return err
		}
		p.listOpen()
		p.list()
		return nil
	case listedAll && len(p.seen) < p.total && !p.isToppingUp:
		// Items that change during a long listing jump ahead of its cursor, to the top.
		p.isToppingUp = true
		p.list()
		return nil
	default:
		if listedAll {
			p.unlisted = max(0, p.total-len(p.seen))
		}
		// Known items that the listing did not meet are open or pending, or have left their place.
		for id, item := range p.known {
			if !p.seen[id] {
				p.recheck(item)
			}
		}
		if !p.relisting && (p.total < expected || p.unstored() < last.Unstored) {
			if err := p.huntDeleted(); err != nil {
				return err
			}
		}
	}
	p.task.AddTotal(-p.announced)
	p.announced = 0
	p.work.Done()
	return nil
}

func (p *pass) unlistedKey() stream.Key { return stream.ListKey(p.repo.ID, p.kind.stream) }

// metUnlisted reports whether the listing has shown an item that the last pass counted and could not list.
func (p *pass) metUnlisted() bool {
	_, last := p.env.Coverage.Of(p.key)
	return p.unlisted == 0 && p.unstored() < last.Unstored && p.env.Gaps.Has(p.unlistedKey())
}

// reportUnlisted keeps a gap for the items that GitHub counts and does not list. It has a key
// of its own, since only a later relisting can tell that they have appeared.
func (p *pass) reportUnlisted() {
	key := p.unlistedKey()
	if p.unlisted > 0 {
		p.env.Gaps.Set(key, stream.Gap{
			Subject: p.repo.Name, RepositoryID: p.repo.ID, Reason: fmt.Sprintf("GitHub counts %d more than it lists", p.unlisted),
			Remedy: "they may be hidden as spam; `hubtally sync --full` looks again",
		})
	} else if p.relisting {
		p.env.Gaps.Set(key)
	}
}
