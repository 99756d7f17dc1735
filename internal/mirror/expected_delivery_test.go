package mirror

import (
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func expectDeployments(ts tables, w *world.World) {
	for _, r := range w.Repositories {
		for _, d := range r.Deployments {
			ts.add("deployments", row{
				"id": d.ID, "repository_id": r.ID, "environment": d.Environment, "commit_oid": d.Commit.OID, "task": d.Task,
				"state": d.State(), "author_id": idOf(d.Creator), "created_at": d.CreatedAt,
			})
			for _, s := range d.Statuses {
				ts.add("deployment_statuses", row{"id": s.ID, "deployment_id": d.ID, "state": s.State, "created_at": s.CreatedAt})
			}
		}
	}
}

func expectRuns(ts tables, w *world.World) {
	for _, r := range w.Repositories {
		for _, run := range r.Runs {
			jobs := slices.DeleteFunc(slices.Clone(run.Jobs), func(job *world.Job) bool { return job.Relisted })
			ts.add("workflow_runs", row{
				"workflow_id": run.Workflow.DatabaseID, "job_count": len(jobs),
				"id": run.ID, "repository_id": r.ID, "workflow": run.Workflow.Name, "number": run.Number, "title": run.Title,
				"url":   fmt.Sprintf("https://github.com/%s/actions/runs/%d", r.FullName(), run.DatabaseID),
				"event": run.Event, "branch": run.Branch, "is_from_fork": run.FromFork, "commit_oid": run.Commit.OID,
				"author_id": idOf(run.Actor), "attempt": run.Attempt, "conclusion": orNull(run.Conclusion), "created_at": run.CreatedAt,
			})
			for _, job := range jobs {
				ts.add("workflow_jobs", row{
					"id": job.ID, "run_id": run.ID, "name": job.Name, "conclusion": orNull(job.Conclusion),
					"started_at": job.StartedAt, "completed_at": job.CompletedAt,
				})
			}
		}
	}
}

// discardedIDs gives the statuses and runs that the server has let go by now.
func discardedIDs(w *world.World) (ids []string) {
	for _, r := range w.Repositories {
		for _, d := range r.Deployments {
			kept := d.KeptStatuses(w.Now)
			for _, s := range d.Statuses {
				if !slices.Contains(kept, s) {
					ids = append(ids, s.ID)
				}
			}
		}
		for _, run := range r.Runs {
			if !run.IsKept(w.Now) {
				ids = append(ids, run.ID)
			}
		}
	}
	return ids
}

// excuseUnavailable expects no run unless ci is on, and a discarded row only if a sync came in time for it.
// That such a row then stays is for testDiscarded to show.
func (g *rig) excuseUnavailable(wanted, got tables) {
	g.t.Helper()
	const asksForCI = "SELECT name FROM targets WHERE list_contains(with_streams || only_streams, 'ci')"
	if len(wanted["workflow_runs"]) > 0 && len(g.query(asksForCI)) == 0 {
		empty("workflow_runs", "workflow_jobs")(wanted)
	}
	stored := got.ids("deployment_statuses", "workflow_runs")
	g.hub.Edit(func(w *world.World) {
		wanted.drop(slices.DeleteFunc(discardedIDs(w), func(id string) bool { return slices.Contains(stored, id) })...)
	})
}
