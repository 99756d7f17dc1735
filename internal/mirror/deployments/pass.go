package deployments

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// pass brings one repository's deployments up to date.
type pass struct {
	*reader
	repo    *stream.Repository
	covered stream.Covered
	// mark is stored with every page. It says that all deployments from ResumeFrom to NewestUpdate are stored, except those
	// below ResumeCursor. Its Fingerprint has no digest until the pass ends, so a stopped one is never taken for current.
	mark stream.Mark
	// from is how far back deployments are listed.
	from time.Time

	// What the probe found.
	total      int
	hasNewHead bool
	moved      []string // unfinished deployments that have a new status

	known map[string]storedDeployment // the stored ones, and those that this pass has met
	met   map[string]bool
	head  string // the fingerprint of the listing's first page
	holes stream.Holes
	tally stream.Tally
}

func newPass(r *reader, repo *stream.Repository) *pass {
	p := &pass{reader: r, repo: repo, from: repo.Spans[name].Since, met: map[string]bool{}}
	p.covered, p.mark = r.env.Coverage.Of(repo.Key(name))
	if p.mark.Fingerprint != "" && p.mark.ResumeFrom.Before(p.from) {
		p.from = p.mark.ResumeFrom
	}
	return p
}

func (p *pass) holesKey() stream.Key { return stream.ListKey(p.repo.ID, name) }

func (p *pass) start() {
	startsOver := p.env.Full || !strings.HasPrefix(p.mark.Fingerprint, version+" ") || p.from.Before(p.mark.ResumeFrom)
	switch {
	case p.total == 0:
		p.env.Gaps.Set(p.holesKey())
		p.head, p.mark.Total = fingerprint(nil), 0
		p.finish()
	case !startsOver && !p.hasNewHead && len(p.moved) == 0:
		p.head = p.mark.Fingerprint
		p.finish()
	case p.env.Sink.OfferListing(func(e *stream.Estimate) { p.estimate(e, startsOver) }):
		p.read(startsOver)
	}
}

func (p *pass) read(startsOver bool) {
	known, err := p.storedOf(p.repo)
	if err != nil {
		p.err = cmp.Or(p.err, fmt.Errorf("read the stored deployments of %s: %w", p.repo.Name, err))
		return
	}
	p.known, p.mark.Fingerprint = known, version+" unfinished"
	if startsOver {
		p.listAll()
	} else {
		p.catchUp()
	}
}

// lookUpOlder fetches the stored deployments that may have changed below where the listing stopped, and ends the pass.
func (p *pass) lookUpOlder() {
	var job *stream.Job
	var nodes []*deploymentNode
	job = stream.NewJob(p.env.Queue, func() {
		if job.Err != nil {
			p.env.Coverage.Fail(p.repo, name, job.Err)
			return
		}
		p.save(nodes)
		p.finish()
	})
	for _, id := range slices.Concat(p.moved, p.perhapsReplaced()) {
		if p.met[id] {
			continue
		}
		stream.LookUpFor(job, stream.Ask(id, "DeploymentFields", deploymentWork), func(n *deploymentNode, err error) {
			if err == nil {
				nodes = append(nodes, n)
				p.drain(job, n)
			} else if !stream.IsNotFound(err) {
				job.Fail(err)
			}
		})
	}
	job.Done()
}

func (p *pass) finish() {
	if p.tally.New > 0 {
		p.env.Sink.Note(stream.Missing, p.repo.Name, fmt.Sprintf("deployments (%d)", p.tally.New))
	}
	if p.tally.Changed > 0 {
		p.env.Sink.Note(stream.Stale, p.repo.Name, fmt.Sprintf("deployments (%d)", p.tally.Changed))
	}
	p.mark.Fingerprint, p.mark.ResumeFrom, p.mark.ResumeCursor = p.head, p.from, ""
	p.env.Coverage.Cover(p.repo.Key(name), stream.Later(p.from, p.mark.ExpiredBefore), true, p.mark)
}

// estimate adds a pass's cost. GitHub cannot count deployments since a date, so they are taken to be evenly spread.
func (p *pass) estimate(e *stream.Estimate, startsOver bool) {
	add := func(wanted int) {
		rows := max(0, p.total-p.mark.Total) + len(p.moved)
		if startsOver {
			rows = wanted
		} else if p.mark.ResumeCursor != "" {
			rows = max(rows, wanted-p.storedCounts[p.repo.ID])
		}
		e.Add(name, rows, float64(rows)/batch.MaxPage)
	}
	if p.from.IsZero() {
		add(p.total)
		return
	}
	ask := stream.Ask(p.repo.ID, "OldestDeployment", stream.LookupWork)
	stream.LookUp(p.env.Queue, ask, func(found *struct{ Deployments batch.Page[deploymentNode] }, _ error) {
		share, now := 1.0, p.env.StartedAt
		if oldest := found.Deployments.Nodes; len(oldest) > 0 && oldest[0] != nil && oldest[0].CreatedAt.Before(p.from) {
			share = max(0, now.Sub(p.from).Hours()) / max(1, now.Sub(oldest[0].CreatedAt).Hours())
		}
		add(int(math.Ceil(float64(p.total) * share)))
	})
}
