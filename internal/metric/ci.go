package metric

import "slices"

var ciListed = []string{"repository", "workflow", "number", "title", "branch", "event", "author", "created_at", "outcome", "url"}

// The models of CI. Measures are declared on CIRuns, and read CIJobs in its place when a query is about jobs.
var (
	CIRuns = &Model{Name: "ci_runs", Streams: []string{"ci"}, Listed: ciListed, tables: []string{"workflow_runs", "workflow_jobs"}, rowsFrom: "workflow_runs"}
	CIJobs = &Model{Name: "ci_jobs", Streams: CIRuns.Streams, Listed: slices.Replace(slices.Clone(ciListed), 1, 2, "job"), tables: CIRuns.tables}
)

// IsAboutJobs reports whether the query filters or groups by job.
func (q *Query) IsAboutJobs() bool { return q.IsPer("job") || q.resolved["job"] != nil }

// ModelRead gives the model whose rows stand for m's in this query.
func (q *Query) ModelRead(m *Model) *Model {
	if m == CIRuns && q.IsAboutJobs() {
		return CIJobs
	}
	return m
}

// isAnyJob takes a job with its workflow, or by its name alone in any workflow.
func isAnyJob(q *Query, _ *Source, jobs []string) string {
	if jobs == nil {
		return ""
	}
	return q.SQL.Among("job", jobs) + " OR " + q.SQL.Among("job_name", jobs)
}
