package ci

import (
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// tidying is what a commit does once for all the runs and workflows that it met.
type tidying struct {
	rerunIDs []string
	// These three are the columns of one list of workflows.
	repositoryIDs, names []string
	workflowIDs          []int64
}

// rename puts stored runs under their workflows' present names, or a change of name would split a workflow's figures.
func (t *tidying) rename(repositoryID string, workflows map[int64]string) {
	for id, workflow := range workflows {
		t.repositoryIDs, t.workflowIDs, t.names = append(t.repositoryIDs, repositoryID), append(t.workflowIDs, id), append(t.names, workflow)
	}
}

// dropRepeats removes a run's jobs that an earlier sync stored under the id of another attempt.
func (t *tidying) dropRepeats(runID string) { t.rerunIDs = append(t.rerunIDs, runID) }

// Steps implements stream.Hook.
func (t *tidying) Steps() (before, after []stream.Step) {
	var b warehouse.Batch
	if len(t.names) > 0 {
		b.Exec(`UPDATE workflow_runs run SET workflow = present.name
			FROM (SELECT unnest(?::VARCHAR[]) AS repository_id, unnest(?::BIGINT[]) AS id, unnest(?::VARCHAR[]) AS name) present
			WHERE run.repository_id = present.repository_id AND run.workflow_id = present.id AND run.workflow <> present.name`,
			t.repositoryIDs, t.workflowIDs, t.names)
	}
	if len(t.rerunIDs) > 0 {
		b.Exec(`DELETE FROM workflow_jobs WHERE id IN (
			SELECT id FROM workflow_jobs WHERE run_id IN (SELECT unnest(?::VARCHAR[])) AND completed_at IS NOT NULL
			QUALIFY id <> min(id) OVER (PARTITION BY run_id, name, conclusion, started_at, completed_at))`, t.rerunIDs)
	}
	return nil, []stream.Step{stream.StepOf(&b)}
}
