package ci

import (
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

const (
	// listCap is the most runs that GitHub gives for one filter.
	listCap = 1000
	// runsPerSlice leaves room under the cap for busier stretches.
	runsPerSlice = 750
)

// beforeActions is earlier than any run.
var beforeActions = time.Date(2018, time.January, 1, 0, 0, 0, 0, time.UTC)

type runPage struct {
	Total int       `json:"total_count"`
	Runs  []runNode `json:"workflow_runs"`
}

// period is a span of whole seconds that includes both its ends, as GitHub's filter does.
type period struct{ from, to time.Time }

func (s period) has(t time.Time) bool { return !t.Before(s.from) && !t.After(s.to) }

// split cuts a period of at least two seconds, which holds so many runs, into slices that are likely to be under the cap.
func (s period) split(runs int) (parts []period) {
	// Few repositories have runs from before the default retention, so even slices of a longer period would be mostly empty.
	if recent := s.to.Add(-schema.Retention); s.from.Before(recent.Add(-schema.Retention)) {
		return []period{{recent, s.to}, {s.from, recent.Add(-time.Second)}}
	}
	seconds := int(s.to.Unix()-s.from.Unix()) + 1
	count := min(seconds, runs/runsPerSlice+1)
	edge := func(i int) time.Time { return s.from.Add(time.Duration(seconds*i/count) * time.Second) }
	for i := count; i > 0; i-- {
		parts = append(parts, period{edge(i - 1), edge(i).Add(-time.Second)})
	}
	return parts
}

func (p *pass) getRuns(job *stream.Job, s period, page int, take func(*runPage)) {
	created := url.QueryEscape(s.from.UTC().Format(time.RFC3339) + ".." + s.to.UTC().Format(time.RFC3339))
	path := p.path(fmt.Sprintf("runs?per_page=%d&page=%d&created=%s", batch.MaxPage, page, created))
	get(job, batch.Call{RESTRequest: github.RESTRequest{Path: path}}, func(got *runPage, _ *github.RESTResponse, err error) {
		if err == nil && got.Runs == nil {
			err = errNoList
		}
		job.Fail(err)
		if job.Err == nil {
			take(got)
		}
	})
}

// list takes the runs that were created in a period.
func (p *pass) list(job *stream.Job, s period) {
	s.from = stream.Later(s.from, beforeActions)
	p.getRuns(job, s, 1, func(first *runPage) {
		p.take(job, first.Runs)
		if len(first.Runs) >= first.Total {
			return
		}
		accepted := p.env.Sink.OfferListing(func(e *stream.Estimate) {
			unseen := max(0, first.Total-p.knownIn(s))
			e.Add(name, unseen, float64(first.Total)/batch.MaxPage+batch.WorkShare(unseen*jobsWork))
		})
		switch {
		case !accepted:
		case first.Total > listCap && s.to.Sub(s.from) >= time.Second:
			for _, part := range s.split(first.Total) {
				p.list(job, part)
			}
		default:
			p.recordCap(s, first.Total)
			found := map[string]bool{}
			for _, run := range first.Runs {
				found[run.NodeID] = true
			}
			p.listPages(job, s, 2, min(first.Total, listCap), found)
		}
	})
}

// listPages reads a slice's pages at once. A run that is deleted meanwhile moves another
// to an earlier page, so a slice that falls short is read again until that finds nothing new.
func (p *pass) listPages(job *stream.Job, s period, firstPage, total int, found map[string]bool) {
	before := len(found)
	job.Add()
	var pages *stream.Job
	pages = stream.NewJob(job.Queue, func() {
		job.Fail(pages.Err)
		if job.Err == nil && len(found) < total && len(found) > before {
			p.listPages(job, s, 1, total, found)
		}
		job.Done()
	})
	for page := firstPage; (page-1)*batch.MaxPage < total; page++ {
		p.getRuns(pages, s, page, func(got *runPage) {
			for _, run := range got.Runs {
				found[run.NodeID] = true
			}
			p.take(job, got.Runs)
		})
	}
	pages.Done()
}

// recordCap keeps a gap for a single second with more runs than GitHub lists. It stays, as no later listing can fill it.
func (p *pass) recordCap(s period, total int) {
	if total <= listCap {
		return
	}
	at := s.from.UTC().Format(time.RFC3339)
	p.env.Gaps.Set(stream.Key{ID: p.repo.ID + " cap " + at, Stream: name}, stream.Gap{
		Subject: p.repo.Name, RepositoryID: p.repo.ID, Remedy: "none: that is GitHub's cap",
		Reason: fmt.Sprintf("GitHub lists only %s of the %s workflow runs created at %s", termtext.Number(listCap), termtext.Number(total), at),
	})
}

// listChanged lists the changed runs that the first page lacks: each by its second, or all in one period if that takes fewer calls.
func (p *pass) listChanged(job *stream.Job) {
	var times []time.Time
	for _, run := range p.changed {
		if !p.listed[run.ID] {
			times = append(times, run.CreatedAt)
		}
	}
	if len(times) == 0 {
		return
	}
	slices.SortFunc(times, time.Time.Compare)
	times = slices.CompactFunc(times, time.Time.Equal)
	if all := (period{times[0], times[len(times)-1]}); p.knownIn(all)/batch.MaxPage+1 < len(times) {
		p.list(job, all)
		return
	}
	for _, at := range times {
		p.list(job, period{at, at})
	}
}

// knownIn counts the runs of a period that are stored, or that this pass has offered to fetch.
func (p *pass) knownIn(s period) (runs int) {
	for _, run := range p.stored {
		if s.has(run.CreatedAt) {
			runs++
		}
	}
	return runs
}
