package fakehub

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func defineChecks(r registry) {
	type suite = *world.CheckSuite
	define(r, "Workflow", fields[*world.Workflow]{
		"name":                func(_ *call, f *world.Workflow) any { return f.Name },
		"state":               func(_ *call, f *world.Workflow) any { return workflowState(f) },
		"createdAt updatedAt": func(_ *call, f *world.Workflow) any { return f.CreatedAt },
	})
	define(r, "WorkflowRun", fields[*world.Run]{
		"workflow":     func(_ *call, run *world.Run) any { return run.Workflow },
		"checkSuite":   func(_ *call, run *world.Run) any { return run.Suite },
		"runNumber":    func(_ *call, run *world.Run) any { return run.Number },
		"runAttempt":   func(_ *call, run *world.Run) any { return run.Attempt },
		"event":        func(_ *call, run *world.Run) any { return run.Event },
		"displayTitle": func(_ *call, run *world.Run) any { return run.Title },
		"url":          func(_ *call, run *world.Run) any { return runURL(run) },
		"createdAt":    func(_ *call, run *world.Run) any { return run.CreatedAt },
		"updatedAt":    func(_ *call, run *world.Run) any { return run.UpdatedAt },
	})
	define(r, "CheckSuite", fields[suite]{
		"workflowRun": func(_ *call, s suite) any { return s.Run },
		"repository":  func(_ *call, s suite) any { return s.Run.Workflow.Repository },
		"commit":      func(_ *call, s suite) any { return s.Run.Commit },
		"status":      func(_ *call, s suite) any { return runStatus(s.Run) },
		"conclusion":  func(_ *call, s suite) any { return optional(s.Run.Conclusion) },
		"createdAt":   func(_ *call, s suite) any { return s.Run.CreatedAt },
		"updatedAt":   func(_ *call, s suite) any { return s.Run.UpdatedAt },
		"checkRuns":   listCheckRuns,
	})
	define(r, "CheckRun", fields[*world.Job]{
		"name":        func(_ *call, j *world.Job) any { return j.Name },
		"status":      func(_ *call, j *world.Job) any { return jobStatus(j) },
		"conclusion":  func(_ *call, j *world.Job) any { return optional(j.Conclusion) },
		"startedAt":   func(_ *call, j *world.Job) any { return j.StartedAt },
		"completedAt": func(_ *call, j *world.Job) any { return j.CompletedAt },
		"checkSuite":  func(_ *call, j *world.Job) any { return j.Run.Suite },
	})
}

func listCheckRuns(c *call, s *world.CheckSuite) any {
	filterBy := c.args.input("filterBy")
	for name := range filterBy {
		if name != "checkType" {
			c.refuse("filterBy." + name)
		}
	}
	return byID(c, choose.If(filterBy.text("checkType") == "ALL", s.Run.Jobs, s.Run.LatestJobs()))
}

// runOf gives the run that an object is part of, if there is one.
func runOf(object any) *world.Run {
	switch v := object.(type) {
	case *world.Run:
		return v
	case *world.CheckSuite:
		return v.Run
	case *world.Job:
		return v.Run
	}
	return nil
}

// isExpired tells whether GitHub has discarded an object for its age.
func isExpired(object any, now time.Time) bool {
	run := runOf(object)
	return run != nil && !run.IsKept(now)
}

const completed = "COMPLETED"

func runStatus(run *world.Run) string {
	if run.Conclusion != "" {
		return completed
	}
	return choose.If(len(run.LatestJobs()) == 0, world.Queued, world.InProgress)
}

func jobStatus(j *world.Job) string {
	return choose.If(j.Conclusion == "", world.InProgress, completed)
}

func workflowState(f *world.Workflow) string { return choose.If(f.Deleted, "DELETED", "ACTIVE") }

func runURL(run *world.Run) string {
	return fmt.Sprintf("%s%s/actions/runs/%d", world.WebRoot, run.Workflow.Repository.FullName(), run.DatabaseID)
}
