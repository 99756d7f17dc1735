package mirror

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
)

// itemProbe tells whether anything has moved among a repository's pull requests or issues.
type itemProbe struct {
	Items   batch.Page[struct{ UpdatedAt time.Time }]
	Open    count
	Enabled *bool
}

// isOff reports whether the repository has switched such items off, which hides them all and deletes none.
func (probe *itemProbe) isOff() bool {
	return probe.Enabled != nil && !*probe.Enabled && probe.Items.TotalCount == 0
}

func (p *pass) probe(take func(*itemProbe) error) {
	p.queue.Add(batch.Ask{ID: p.repo.ID, Fragments: p.kind.fragment("Probe"), Work: probeWork, Done: func(answer batch.Answer) error {
		var probe itemProbe
		if _, err := answer.Decode(&probe, "nodes"); err != nil {
			p.broke = err
			p.work.done()
			return nil
		}
		return take(&probe)
	}})
}

func (p *pass) takeProbe(probe *itemProbe) error {
	p.total, p.open = probe.Items.TotalCount, probe.Open.TotalCount
	if probe.isOff() {
		p.work.done()
		return nil
	}
	if p.relisting || !p.stored.coverage[p.key].IncludesOpen {
		p.listOpen()
	}
	if newest := probe.Items.Nodes; p.total == 0 || (len(newest) > 0 && newest[0] != nil && newest[0].UpdatedAt.Before(p.floor)) {
		return p.afterListing(nil)
	}
	if p.relisting && p.floor.IsZero() {
		p.announced = p.total
		p.task.AddTotal(p.total)
	}
	p.list()
	return nil
}

// list reads stubs, the latest updated first, down to the floor.
func (p *pass) list() {
	walk := p.walk("List", p.total)
	if !p.relisting {
		walk.Ask.First = firstRecentPage
	}
	highestBefore, isFirstPage := p.stored.marks[p.key].HighestNumber, true
	walk.OnPage = func(page *batch.Page[stub], _ []string) (bool, error) {
		if isFirstPage {
			p.total, isFirstPage = page.TotalCount, false
		}
		if p.result.Estimate != nil && p.floor.IsZero() && len(p.known) == 0 {
			p.extrapolate(page)
			return false, nil
		}
		for _, s := range p.readable(page) {
			if s.UpdatedAt.Before(p.floor) {
				return false, nil
			}
			if s.Number > highestBefore {
				p.arrivals++
			}
			p.consider(s)
		}
		return !p.isToppingUp || len(p.seen) < p.total, nil
	}
	walk.OnEnd = p.afterListing
	walk.Start(p.queue)
}

// listOpen reads the open items, if they are wanted however old they are.
func (p *pass) listOpen() {
	if !p.hasOpen || p.from.IsZero() || p.open == 0 {
		return
	}
	p.work.add()
	walk := p.walk("OpenList", p.open)
	walk.OnPage = func(page *batch.Page[stub], _ []string) (bool, error) {
		for _, s := range p.readable(page) {
			p.consider(s)
		}
		return true, nil
	}
	walk.OnEnd = func(broke error) error {
		p.broke = cmp.Or(p.broke, broke)
		p.work.done()
		return nil
	}
	walk.Start(p.queue)
}

func (p *pass) walk(fragment string, expected int) batch.Walk[stub] {
	return batch.Walk[stub]{
		Ask:  batch.Ask{ID: p.repo.ID, Fragments: p.kind.fragment(fragment), Work: stubWork},
		Path: []string{"items"}, Expected: expected, Optional: []string{"nodes"},
	}
}

// readable gives a page's rows without those that GitHub withheld, which it counts.
func (p *pass) readable(page *batch.Page[stub]) (stubs []*stub) {
	for _, s := range page.Nodes {
		if s != nil {
			stubs = append(stubs, s)
		}
	}
	p.unlisted += len(page.Nodes) - len(stubs)
	return stubs
}

// afterListing looks for what a listing cannot show: silent changes, and items that left.
func (p *pass) afterListing(broke error) error {
	expected := p.stored.marks[p.key].Total + p.arrivals
	listedAll := p.relisting && p.floor.IsZero() && p.result.Estimate == nil
	switch {
	case broke != nil:
		p.broke = fmt.Errorf("listing its %s: %w", p.kind.stream, broke)
	case !p.relisting && p.total > expected:
		// Items have appeared with old times, as after an import.
		p.relisting, p.floor = true, p.from
		if err := p.loadItems([]*pass{p}); err != nil {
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
		p.recheckUnseen()
		if !p.relisting && p.total < expected {
			if err := p.huntDeleted(); err != nil {
				return err
			}
		}
	}
	p.task.AddTotal(-p.announced)
	p.announced = 0
	p.work.done()
	return nil
}

// reportUnlisted keeps a gap for the items that GitHub counts and does not list. It has a key
// of its own, since only a later relisting can tell that they have appeared.
func (p *pass) reportUnlisted() {
	key := streamKey{p.repo.ID + " list", p.kind.stream}
	if p.unlisted > 0 {
		p.setGaps(key, Gap{
			Subject: p.repo.Name, RepositoryID: p.repo.ID, Reason: fmt.Sprintf("GitHub counts %d more than it lists", p.unlisted),
			Remedy: "they may be hidden as spam; `hubtally sync --full` looks again",
		})
	} else if p.relisting {
		p.setGaps(key)
	}
}
