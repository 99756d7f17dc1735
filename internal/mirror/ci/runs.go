package ci

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

type restReference struct {
	NodeID string `json:"node_id"`
}

type runNode struct {
	restReference
	ID         int64
	WorkflowID int64  `json:"workflow_id"`
	SuiteID    string `json:"check_suite_node_id"`
	Number     int    `json:"run_number"`
	Attempt    int    `json:"run_attempt"`
	Title      string `json:"display_title"`
	URL        string `json:"html_url"`
	Branch     string `json:"head_branch"`
	CommitOID  string `json:"head_sha"`

	Path, Event, Status, Conclusion string

	CreatedAt      time.Time `json:"created_at"`
	Repository     restReference
	HeadRepository restReference `json:"head_repository"`
	Actor          struct {
		restReference
		Login, Type string
	}
}

type runRow struct {
	ID           string    `db:"id"`
	RepositoryID string    `db:"repository_id"`
	Workflow     string    `db:"workflow"`
	WorkflowID   int64     `db:"workflow_id"`
	Number       int       `db:"number"`
	Title        string    `db:"title"`
	URL          string    `db:"url"`
	Event        string    `db:"event"`
	Branch       string    `db:"branch,null"`
	IsFromFork   bool      `db:"is_from_fork"`
	CommitOID    string    `db:"commit_oid"`
	AuthorID     string    `db:"author_id,null"`
	Attempt      int       `db:"attempt"`
	Conclusion   string    `db:"conclusion,null"`
	JobCount     *int      `db:"job_count"`
	CreatedAt    time.Time `db:"created_at"`
}

// storedSQL gives no job_count for a run that has lost jobs, so that they are fetched again.
const storedSQL = `SELECT run.* REPLACE (CASE WHEN (SELECT count(*) FROM workflow_jobs WHERE run_id = run.id) >= job_count THEN job_count END AS job_count)
	FROM workflow_runs run WHERE repository_id = ? AND created_at >= ?`

// loadStored reads the stored runs that the pass may meet: those since from, on the first page, or changed.
func (p *pass) loadStored(from time.Time) error {
	for _, run := range p.changed {
		from = stream.Earlier(from, run.CreatedAt)
	}
	if p.newest != nil {
		for _, run := range p.newest.Runs {
			from = stream.Earlier(from, run.CreatedAt)
		}
	}
	rows, err := stream.Select[runRow](p.env, storedSQL, p.repo.ID, from)
	p.stored = make(map[string]runRow, len(rows))
	for _, row := range rows {
		p.stored[row.ID] = row
	}
	return err
}

// readWorkflows reads the workflows' names, which a run does not give, and puts stored runs under the present ones.
func (p *pass) readWorkflows(job *stream.Job) {
	type workflowPage struct {
		Workflows []struct {
			ID   int64
			Name string
		}
	}
	p.workflows = map[int64]string{}
	getPages(job, p.path(fmt.Sprintf("workflows?per_page=%d", batch.MaxPage)), func(pages []*workflowPage, err error) {
		job.Fail(err)
		for _, page := range pages {
			for _, workflow := range page.Workflows {
				p.workflows[workflow.ID] = workflow.Name
			}
		}
		p.env.Sink.Write(func(c *stream.Changes) { stream.HookOf[tidying](c).rename(p.repo.ID, p.workflows) })
	})
}

func (p *pass) row(n runNode, old runRow) runRow {
	row := runRow{
		ID: n.NodeID, RepositoryID: p.repo.ID, WorkflowID: n.WorkflowID, Number: n.Number, Title: warehouse.StorableText(n.Title), URL: n.URL, Event: n.Event,
		Branch: n.Branch, CommitOID: n.CommitOID, AuthorID: p.author(n), Attempt: max(1, n.Attempt), JobCount: old.JobCount, CreatedAt: n.CreatedAt.UTC(),
		// A workflow that is no longer listed keeps its last name, or else goes by its file's.
		Workflow: cmp.Or(p.workflows[n.WorkflowID], old.Workflow, path.Base(n.Path)),
		// A fork that was deleted leaves no head repository.
		IsFromFork: n.HeadRepository != n.Repository,
	}
	if n.Status == "completed" {
		row.Conclusion = strings.ToUpper(n.Conclusion)
	}
	return row
}

// author leaves a known account as it is, since REST gives some bots another login than GraphQL does.
func (p *pass) author(n runNode) string {
	if n.Actor.Login == "ghost" {
		return ""
	}
	if _, isKnown := p.env.Accounts.ByID[n.Actor.NodeID]; isKnown {
		return n.Actor.NodeID
	}
	return p.env.Accounts.Record(&stream.Actor{Kind: n.Actor.Type, ID: n.Actor.NodeID, Login: n.Actor.Login})
}

// take stores the listed runs that differ from the stored ones.
func (p *pass) take(job *stream.Job, runs []runNode) {
	for _, n := range runs {
		if n.NodeID == "" || p.listed[n.NodeID] {
			continue
		}
		p.listed[n.NodeID], p.oldest = true, stream.Earlier(p.oldest, n.CreatedAt)
		if _, isStored := p.stored[n.NodeID]; isStored || !n.CreatedAt.Before(p.mark.ResumeFrom) {
			p.update(job, n)
		}
	}
}

func (p *pass) update(job *stream.Job, n runNode) {
	old, isStored := p.stored[n.NodeID]
	row := p.row(n, old)
	p.stored[row.ID] = row
	problem, differs := stream.Difference(isStored, true), row != old
	subject := fmt.Sprintf("%s run %d", p.repo.Name, n.ID)
	switch {
	case differs:
		p.env.Sink.Note(problem, subject, name)
	case old.JobCount == nil:
		p.env.Sink.Note(stream.Missing, subject, "jobs")
	}
	// A workflow's new name reaches all its runs, listed or not, and counts as a change of none.
	old.Workflow = row.Workflow
	differs = row != old
	save := func(jobs []jobRow) {
		p.repo.IsTouched = true
		p.env.Sink.Write(func(c *stream.Changes) {
			stream.Put(c, stream.Scope("workflow_runs", "id"), row.ID, row)
			// Jobs that GitHub has discarded stay, so a stored run's are merged.
			stream.Merge(c, stream.Scope("workflow_jobs", "id"), jobs, func(j jobRow) []string { return []string{j.ID} })
			if isStored && row.Attempt > 1 {
				stream.HookOf[tidying](c).dropRepeats(row.ID)
			}
			if differs {
				c.Tally.Count(problem)
			}
		})
	}
	hasSameJobs := old.JobCount != nil && row.Conclusion != "" && row.Conclusion == old.Conclusion && row.Attempt == old.Attempt
	if hasSameJobs && !p.refetches {
		if differs {
			save(nil)
		}
		return
	}
	accepted := p.env.Sink.OfferFetch(func(e *stream.Estimate) { e.AddRows(name, 1, jobsWork) })
	if !accepted {
		return
	}
	task := p.env.Tracker.Task(name)
	task.AddTotal(1)
	p.fetchJobs(job, n, func(jobs []jobRow, err error) {
		task.Advance(1)
		row.JobCount = new(len(jobs))
		if err != nil {
			row.JobCount = nil
			p.unreadJobs = p.unreadJobs.Plus(stream.Holes{Rows: 1, Cause: err})
		}
		save(jobs)
	})
}
