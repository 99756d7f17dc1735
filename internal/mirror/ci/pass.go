package ci

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// overlap is how far a listing reaches back into the last one, since a run may be listed some time after its creation.
const overlap = time.Hour

// pass is one sync's reading of one repository: probe, prepare, read and finish.
type pass struct {
	*reader
	repo    *stream.Repository
	covered stream.Covered
	// The mark's ResumeFrom is how far back runs were asked for, which retention may keep the coverage from reaching.
	last, mark stream.Mark
	// listsAll is set if the listing goes back as far as runs are wanted, and not only to the last pass.
	listsAll, refetches bool

	// newest is the first page of all runs, or nil if it has not changed.
	newest *runPage
	// changed has the stored runs that must be read again.
	changed   []runRow
	workflows map[int64]string
	retention time.Duration
	stored    map[string]runRow
	listed    map[string]bool
	// oldest is the creation of the oldest run that was listed, or the start of the sync.
	oldest time.Time

	areChecksRefused bool
	unreadJobs       stream.Holes
}

func newPass(r *reader, repo *stream.Repository) *pass {
	p := &pass{reader: r, repo: repo, retention: schema.Retention, listed: map[string]bool{}, oldest: r.env.StartedAt}
	p.covered, p.last = r.env.Coverage.Of(repo.Key(name))
	p.mark = p.last
	since := repo.Spans[name].Since
	if p.covered.To.IsZero() || since.Before(p.last.ResumeFrom) {
		p.mark.ResumeFrom, p.listsAll = since, true
	}
	p.refetches = r.env.Refetch || (p.last.Fingerprint != "" && !strings.HasPrefix(p.last.Fingerprint, version+" "))
	p.listsAll = p.listsAll || p.refetches || r.env.Full || p.covered.To.After(r.env.StartedAt)
	return p
}

func (p *pass) path(rest string) string { return "/repos/" + p.repo.Name + "/actions/" + rest }

// step gives a job that goes on to next, unless it fails.
func (p *pass) step(next func()) (job *stream.Job) {
	job = stream.NewJob(p.env.Queue, func() {
		if job.Err != nil {
			p.env.Coverage.Fail(p.repo, name, job.Err)
		} else {
			next()
		}
	})
	return job
}

var (
	errNoList = errors.New("GitHub's answer has no list of runs")
	// errNoActions stands for a 404, which cannot mean a missing repository: this sync has just listed it.
	errNoActions = errors.New("GitHub serves no workflow runs for it; if Actions is switched off on this server, sync `--with none`")
)

// probe asks what has changed. An unchanged first page is free, and the look-ups share other streams' requests.
func (p *pass) probe() {
	job := p.step(p.prepare)
	defer job.Done()
	request := github.RESTRequest{Path: p.path(fmt.Sprintf("runs?per_page=%d", cmp.Or(p.env.Queue.SampleRows(), batch.MaxPage)))}
	if !p.listsAll {
		request.ETag = strings.TrimPrefix(p.last.Fingerprint, version+" ")
	}
	get(job, batch.Call{RESTRequest: request}, func(page *runPage, response *github.RESTResponse, err error) {
		switch {
		case stream.IsNotFound(err):
			job.Fail(errNoActions)
		case err != nil:
			job.Fail(err)
		case response.Status == http.StatusNotModified:
		case page.Runs == nil:
			job.Fail(errNoList)
		default:
			p.newest, p.mark.Fingerprint, p.mark.Total = page, version+" "+response.ETag, page.Total
		}
	})
	if p.listsAll {
		return
	}
	for _, run := range p.unsettled[p.repo.ID] {
		stream.LookUpFor(job, stream.Ask(run.ID, "RunAttempt", stream.LookupWork), func(now *struct{ RunAttempt int }, err error) {
			// Where the token or the server cannot tell the attempt, the listing does.
			isSame := err == nil && now.RunAttempt == run.Attempt && run.Conclusion != "" && run.JobCount != nil
			if !isSame && !stream.IsNotFound(err) {
				p.changed = append(p.changed, run)
			}
		})
	}
}

// prepare reads what it takes to make rows of runs, if there are any to make.
func (p *pass) prepare() {
	if len(p.changed) == 0 && (p.newest == nil || len(p.newest.Runs) == 0) {
		p.finish()
		return
	}
	job := p.step(p.read)
	defer job.Done()
	p.readWorkflows(job)
	p.readRetention(job)
}

// read lists the new runs and the changed ones, and stores those that differ.
func (p *pass) read() {
	job := p.step(p.finish)
	defer job.Done()
	wanted := period{p.mark.ResumeFrom, p.env.StartedAt}
	if !p.listsAll {
		wanted.from = stream.Later(wanted.from, p.covered.To.Add(-overlap))
	}
	if err := p.loadStored(wanted.from); err != nil {
		p.err = err
		job.Fail(err)
		return
	}
	if p.newest != nil {
		p.take(job, p.newest.Runs)
		isEnough := len(p.newest.Runs) >= p.newest.Total || p.oldest.Before(wanted.from) || p.env.Queue.SampleRows() > 0
		if !isEnough {
			p.list(job, wanted)
		}
		p.newest.Runs = nil
	}
	p.listChanged(job)
}

func (p *pass) finish() {
	p.recordUnreadJobs()
	p.env.Coverage.Cover(p.repo.Key(name), p.coverageStart(), true, p.mark)
}
