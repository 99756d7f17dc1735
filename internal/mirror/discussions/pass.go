package discussions

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

const (
	// overlap allows for a change that GitHub lists a little after the time that it gives it.
	overlap = 10 * time.Minute
	// typicalConnections is what a discussion costs: its labels, its comments, and the replies to two of them.
	typicalConnections = 4
)

// pass brings one repository's discussions up to date. Each is stored whole, and the mark only at the end,
// so the pass after a stopped one lists the same again and fetches what is left.
type pass struct {
	*reader
	repo    *stream.Repository
	covered stream.Covered
	last    stream.Mark
	span    stream.Span // what is wanted, together with what is covered
	// isThorough fetches every discussion and compares its rows, as no fingerprint shows an edit to a reply.
	isThorough bool
	// estimate is set in a dry run, which counts discussions instead of fetching them.
	estimate *stream.Estimate

	// What the probe found.
	total int
	head  []*probed

	stored          map[string]storedDiscussion
	listed, fetched map[string]bool
	// revived counts the discussions from before the span that this pass has stored for the first time.
	revived                int
	listHoles, threadHoles stream.Holes
}

func newPass(r *reader, repo *stream.Repository) *pass {
	p := &pass{reader: r, repo: repo, isThorough: r.env.Full || r.env.Refetch, listed: map[string]bool{}, fetched: map[string]bool{}}
	p.covered, p.last = r.env.Coverage.Of(repo.Key(name))
	wanted := repo.Spans[name]
	p.span = stream.Span{Since: p.covered.Widened(wanted.Since), Open: wanted.Open || p.covered.IncludesOpen}
	return p
}

func (p *pass) start() {
	isWider := !p.covered.Reaches(p.span.Since) || (p.span.Open && !p.covered.IncludesOpen)
	startsOver := p.isThorough || isWider || !strings.HasPrefix(p.last.Fingerprint, version+" ")
	switch {
	case p.total == 0 && !p.hasStored[p.repo.ID]:
		p.finish(0)
	case !startsOver && p.total == p.last.Total && headFingerprint(p.head) == p.last.Fingerprint:
		p.finish(p.last.Unstored)
	case p.env.Sink.OfferListing(func(e *stream.Estimate) { p.foretell(e, startsOver) }):
		p.read(startsOver)
	}
}

// foretell adds a pass's cost. Unless all are wanted, only a listing can tell how many are.
func (p *pass) foretell(e *stream.Estimate, startsOver bool) {
	p.estimate = e
	if p.span.Since.IsZero() && (p.isThorough || !p.hasStored[p.repo.ID]) {
		p.addCost(p.total)
		return
	}
	p.read(startsOver)
}

func (p *pass) addCost(discussions int) {
	p.estimate.Add(name, discussions, float64(discussions)*(1.0/batch.MaxPage+typicalConnections/150.0))
}

func (p *pass) read(startsOver bool) {
	if err := p.loadStored(); err != nil {
		p.err = cmp.Or(p.err, fmt.Errorf("read the stored discussions of %s: %w", p.repo.Name, err))
		return
	}
	if startsOver {
		p.listAll()
	} else {
		p.catchUp()
	}
}

// step runs the pieces that begin adds, and then next, unless one of them has failed.
func (p *pass) step(begin func(*stream.Job), next func()) {
	var job *stream.Job
	job = stream.NewJob(p.env.Queue, func() {
		if job.Err != nil {
			p.env.Coverage.Fail(p.repo, name, job.Err)
			return
		}
		next()
	})
	begin(job)
	job.Done()
}

// catchUp reads what has changed since the last pass. It lists all only if GitHub's count shows that
// a discussion has left, or has arrived with an old date, as one that was an issue may.
func (p *pass) catchUp() {
	p.step(func(job *stream.Job) {
		for _, n := range p.head {
			if n == nil {
				continue
			}
			if old, isStored := p.stored[n.ID]; isStored && old.Fingerprint != n.fingerprintWith(n.Latest.Nodes) {
				p.fetch(job, &n.stub)
			}
		}
		for _, id := range slices.Sorted(maps.Keys(p.stored)) {
			if p.stored[id].Fingerprint == "" {
				p.fetch(job, &stub{ID: id})
			}
		}
		p.list(job, "Discussions", stream.Later(p.span.Since, p.last.NewestUpdate.Add(-overlap)), shortPage)
	}, func() {
		if p.estimate == nil && p.unstored() != p.last.Unstored-p.revived {
			p.listAll()
		} else {
			p.finish(p.unstored())
		}
	})
}

// listAll reads the whole span. A stored discussion that no list has is asked for by id, as only that proves it gone.
func (p *pass) listAll() {
	p.listHoles = stream.Holes{}
	p.step(func(job *stream.Job) {
		p.list(job, "Discussions", p.span.Since, batch.MaxPage)
		if p.span.Open && !p.span.Since.IsZero() {
			p.list(job, "OpenDiscussions", time.Time{}, batch.MaxPage)
		}
	}, func() {
		p.step(func(job *stream.Job) {
			if len(p.listed) >= batch.MaxPage {
				// One that was updated meanwhile has moved to a page that was already read.
				p.list(job, "Discussions", p.env.StartedAt, shortPage)
			}
			for _, id := range slices.Sorted(maps.Keys(p.stored)) {
				if !p.listed[id] {
					p.fetch(job, &stub{ID: id})
				}
			}
		}, func() { p.finish(p.unstored()) })
	})
}

// unstored is how many more discussions GitHub counts than are stored.
func (p *pass) unstored() int { return p.total - len(p.stored) }

func (p *pass) finish(unstored int) {
	mark := stream.Mark{Fingerprint: headFingerprint(p.head), Total: p.total, Unstored: unstored}
	if len(p.head) > 0 && p.head[0] != nil {
		mark.NewestUpdate = stream.Earlier(p.head[0].UpdatedAt, p.env.StartedAt)
	}
	// A fingerprint that no probe gives makes the next pass ask for the holes again.
	if p.listHoles.Any() {
		mark.Fingerprint = ""
	} else if p.threadHoles.Any() {
		mark.Fingerprint = version + " holes"
	}
	p.recordHoles()
	p.env.Coverage.Cover(p.repo.Key(name), p.span.Since, p.span.Open, mark)
}

func (p *pass) recordHoles() {
	var gaps []stream.Gap
	if holes := p.listHoles.Plus(p.threadHoles); holes.Any() {
		gaps = append(gaps, holes.Gap(p.repo.Name, p.repo.ID, "discussions or their comments", "discussions", "discussion_comments"))
	}
	p.env.Gaps.Set(stream.ListKey(p.repo.ID, name), gaps...)
}
