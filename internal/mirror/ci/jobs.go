package ci

import (
	"fmt"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// jobsWork is the work of one run's jobs, which lets 100 runs fill a request.
const jobsWork = 30

// jobRow is also a check run as GraphQL gives it.
type jobRow struct {
	ID          string    `db:"id"`
	RunID       string    `db:"run_id"`
	Name        string    `db:"name"`
	Conclusion  string    `db:"conclusion,null"`
	StartedAt   time.Time `db:"started_at,null"`
	CompletedAt time.Time `db:"completed_at,null"`
}

type jobPage struct {
	Jobs []struct {
		restReference
		Name, Conclusion string
		StartedAt        time.Time `json:"started_at"`
		CompletedAt      time.Time `json:"completed_at"`
	}
}

// fetchJobs reads the jobs of all a run's attempts from its check suite, or through REST if that fails.
func (p *pass) fetchJobs(job *stream.Job, run runNode, done func([]jobRow, error)) {
	if p.areChecksRefused || run.SuiteID == "" {
		p.getJobs(job, run, done)
		return
	}
	job.Add()
	walk := batch.Walk[jobRow]{Ask: stream.Ask(run.SuiteID, "SuiteJobs", 1), Path: []string{"checkRuns"}, Expected: jobsWork}
	walk.Ask.Urgent, walk.Ask.MaxTimeouts = true, 2
	walk.Collect(job.Queue, func(all *batch.Page[jobRow], _ []string, listErr error) error {
		defer job.Done()
		if listErr == nil && len(all.Nodes) >= all.TotalCount {
			done(distinctJobs(run, all.Nodes), nil)
			return nil
		}
		if batch.IsForbidden(listErr) && !p.areChecksRefused {
			p.areChecksRefused = true
			p.env.Tracker.Warn("the token cannot read checks, so each workflow run's jobs take a REST call; " +
				"a classic token, or an App with the Checks permission, reads 100 runs for a point")
		}
		p.getJobs(job, run, done)
		return nil
	})
}

func (p *pass) getJobs(job *stream.Job, run runNode, done func([]jobRow, error)) {
	getPages(job, p.path(fmt.Sprintf("runs/%d/jobs?filter=all&per_page=%d", run.ID, batch.MaxPage)), func(pages []*jobPage, err error) {
		var jobs []*jobRow
		for _, page := range pages {
			for _, j := range page.Jobs {
				jobs = append(jobs, &jobRow{ID: j.NodeID, Name: j.Name, Conclusion: strings.ToUpper(j.Conclusion), StartedAt: j.StartedAt, CompletedAt: j.CompletedAt})
			}
		}
		done(distinctJobs(run, jobs), err)
	})
}

// distinctJobs drops the finished jobs that a re-run lists again, under new ids but with their first times.
func distinctJobs(run runNode, jobs []*jobRow) (rows []jobRow) {
	for _, j := range stream.Distinct(jobs, func(j *jobRow) string {
		if run.Attempt <= 1 || j.CompletedAt.IsZero() {
			return j.ID
		}
		return fmt.Sprintf("%q %s %d %d", j.Name, j.Conclusion, j.StartedAt.Unix(), j.CompletedAt.Unix())
	}) {
		j.RunID = run.NodeID
		rows = append(rows, *j)
	}
	return rows
}

// recordUnreadJobs keeps a gap while runs are stored without their jobs.
func (p *pass) recordUnreadJobs() {
	var gaps []stream.Gap
	if p.unreadJobs.Any() {
		gap := stream.ListGap(p.repo.Name, p.repo.ID, p.unreadJobs.Cause)
		if stream.IsNotFound(p.unreadJobs.Cause) {
			gap = stream.Gap{Subject: p.repo.Name, RepositoryID: p.repo.ID, Reason: batch.ErrNotFound.Error(), Remedy: stream.AskedAgain}
		}
		gap.Reason = fmt.Sprintf("the jobs of %s of its workflow runs are unread: %s", termtext.Number(p.unreadJobs.Rows), gap.Reason)
		gaps = append(gaps, gap)
	}
	lost := 0
	for _, run := range p.unsettled[p.repo.ID] {
		if run.JobCount == nil && !p.listed[run.ID] {
			lost++
		}
	}
	if lost > 0 {
		gaps = append(gaps, stream.Gap{
			Subject: p.repo.Name, RepositoryID: p.repo.ID, Remedy: "none: the runs themselves stay",
			Reason: fmt.Sprintf("GitHub discarded %s of its workflow runs before their jobs were read", termtext.Number(lost)),
		})
	}
	for i := range gaps {
		gaps[i].MissingFrom = []string{"workflow_jobs"}
	}
	p.env.Gaps.Set(stream.Key{ID: p.repo.ID + " jobs", Stream: name}, gaps...)
}
