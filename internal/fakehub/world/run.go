package world

import (
	"cmp"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// Workflow is a workflow of GitHub Actions.
type Workflow struct {
	Node
	Repository *Repository
	Name       string
	CreatedAt  time.Time
	Deleted    bool // its file is gone: it is in no list, but its runs are

	lastNumber int
}

// Run is a workflow run, with all its attempts.
type Run struct {
	Node
	Workflow             *Workflow
	Suite                *CheckSuite
	Number, Attempt      int
	Title, Event, Branch string
	Name                 string // the workflow's, unless that sets run-name
	FromFork             bool
	Commit               *Commit
	Actor, RerunBy       *Actor
	Conclusion           string // empty while it runs
	CreatedAt, UpdatedAt time.Time
	AttemptStartedAt     time.Time
	Jobs                 []*Job // of all attempts, oldest first
}

// CheckSuite is the way to a run's jobs in GraphQL.
type CheckSuite struct {
	Node
	Run *Run
}

// Job is a job as one attempt lists it.
type Job struct {
	Node
	Run                    *Run
	Attempt                int
	Name, Conclusion       string
	StartedAt, CompletedAt time.Time
	Relisted               bool // it ran in an earlier attempt, whose times it shows
}

// JobResult says how a job goes.
type JobResult struct {
	Name, Conclusion string
	Takes            time.Duration
}

// WorkflowNamed finds a repository's workflow, or creates it.
func (w *World) WorkflowNamed(r *Repository, name string) *Workflow {
	flow := choose.Find(r.Workflows, func(f *Workflow) bool { return f.Name == name })
	if flow == nil {
		flow = &Workflow{Node: w.newNode("W"), Repository: r, Name: name, CreatedAt: w.Now}
		r.Workflows = append(r.Workflows, flow)
	}
	return flow
}

// StartRun starts the named workflow, with no job yet, for a push of a commit to the default branch.
func (w *World) StartRun(commit *Commit, by *Actor, workflow string) *Run {
	r := commit.Repository
	flow := w.WorkflowNamed(r, workflow)
	flow.lastNumber++
	run := &Run{
		Node: w.newNode("WFR"), Workflow: flow, Number: flow.lastNumber, Attempt: 1, Name: workflow, Title: commit.Headline(),
		Event: "push", Branch: r.DefaultBranch, Commit: commit, Actor: by, CreatedAt: w.Now, UpdatedAt: w.Now, AttemptStartedAt: w.Now,
	}
	run.Suite = &CheckSuite{Node: w.newNode("CS"), Run: run}
	r.Runs = append(r.Runs, run)
	return run
}

// StartJob starts a job in a run's present attempt.
func (w *World) StartJob(run *Run, name string) *Job {
	job := &Job{Node: w.newNode("CR"), Run: run, Attempt: run.Attempt, Name: name, StartedAt: w.Now}
	run.Jobs, run.UpdatedAt = append(run.Jobs, job), w.Now
	return job
}

// FinishJob ends a job. Its run goes on until FinishRun.
func (w *World) FinishJob(job *Job, conclusion string) {
	job.Conclusion, job.CompletedAt, job.Run.UpdatedAt = conclusion, w.Now, w.Now
}

// FinishRun ends a run's present attempt, and the jobs that are still going, with a conclusion.
func (w *World) FinishRun(run *Run, conclusion string) {
	for _, job := range run.Jobs {
		if job.Conclusion == "" {
			w.FinishJob(job, conclusion)
		}
	}
	run.Conclusion, run.UpdatedAt = conclusion, w.Now
}

// RunJobs runs jobs side by side, and moves the world's time to the end of the last.
// The run then ends as the first job that neither succeeded nor was skipped, or else in success.
func (w *World) RunJobs(run *Run, results ...JobResult) {
	var longest time.Duration
	var trouble string
	for _, result := range results {
		job := w.StartJob(run, result.Name)
		job.Conclusion, job.CompletedAt = result.Conclusion, w.Now.Add(result.Takes).Truncate(time.Second)
		longest = max(longest, result.Takes)
		if job.needsRerun() {
			trouble = cmp.Or(trouble, job.Conclusion)
		}
	}
	w.Advance(longest)
	w.FinishRun(run, cmp.Or(trouble, Success))
}

func (j *Job) needsRerun() bool { return j.Conclusion != Success && j.Conclusion != Skipped }

// Rerun starts a run's next attempt, with no job yet. The run keeps its id and its place in the list.
func (w *World) Rerun(run *Run, by *Actor) {
	run.Attempt++
	run.Conclusion, run.RerunBy, run.UpdatedAt, run.AttemptStartedAt = "", by, w.Now, w.Now
}

// RerunFailedJobs starts a next attempt that lists the jobs that passed again, under new ids
// and with their first times. It returns the names of the others, which are the caller's to run.
func (w *World) RerunFailedJobs(run *Run, by *Actor) (failed []string) {
	before := run.LatestJobs()
	w.Rerun(run, by)
	for _, job := range before {
		if job.needsRerun() {
			failed = append(failed, job.Name)
			continue
		}
		again := *job
		again.Node, again.Attempt, again.Relisted = w.newNode("CR"), run.Attempt, true
		run.Jobs = append(run.Jobs, &again)
	}
	return failed
}

// DeleteRun removes a run with its jobs.
func (w *World) DeleteRun(run *Run) {
	r := run.Workflow.Repository
	r.Runs = choose.Without(r.Runs, run)
}

// LatestJobs lists the jobs of the present attempt.
func (run *Run) LatestJobs() []*Job {
	return choose.Filter(run.Jobs, func(j *Job) bool { return j.Attempt == run.Attempt })
}

// IsKept tells whether GitHub still has the run at the given time.
func (run *Run) IsKept(now time.Time) bool {
	return now.Sub(run.CreatedAt) <= cmp.Or(run.Workflow.Repository.RunRetention, Retention)
}
