package fakehub

import (
	"cmp"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

type restNode struct {
	ID     int64  `json:"id"`
	NodeID string `json:"node_id"`
}

func newRESTNode(n world.Node) restNode { return restNode{n.DatabaseID, n.ID} }

type restWorkflow struct {
	restNode
	Name      string    `json:"name"`
	Path      string    `json:"path"`
	State     string    `json:"state"`
	CreatedAt time.Time `json:"created_at"`
}

func newRESTWorkflow(f *world.Workflow) restWorkflow {
	return restWorkflow{newRESTNode(f.Node), f.Name, workflowPath(f), strings.ToLower(workflowState(f)), f.CreatedAt}
}

func workflowPath(f *world.Workflow) string {
	return ".github/workflows/" + strings.ReplaceAll(strings.ToLower(f.Name), " ", "-") + ".yml"
}

type restActor struct {
	restNode
	restAccount
}

func newRESTActor(a *world.Actor) restActor {
	a = cmp.Or(a, ghost)
	return restActor{newRESTNode(a.Node), restAccount{a.Login + choose.If(a.Kind == world.Bot, "[bot]", ""), string(a.Kind)}}
}

type restRepositoryName struct {
	restNode
	FullName string `json:"full_name"`
}

type restRun struct {
	restNode
	Name            string             `json:"name"`
	Title           string             `json:"display_title"`
	Path            string             `json:"path"`
	WorkflowID      int64              `json:"workflow_id"`
	SuiteID         int64              `json:"check_suite_id"`
	SuiteNodeID     string             `json:"check_suite_node_id"`
	Number          int                `json:"run_number"`
	Attempt         int                `json:"run_attempt"`
	Event           string             `json:"event"`
	Branch          string             `json:"head_branch"`
	SHA             string             `json:"head_sha"`
	Status          string             `json:"status"`
	Conclusion      *string            `json:"conclusion"`
	HTMLURL         string             `json:"html_url"`
	Actor           restActor          `json:"actor"`
	TriggeringActor restActor          `json:"triggering_actor"`
	Repository      restRepositoryName `json:"repository"`
	HeadRepository  restRepositoryName `json:"head_repository"`
	CreatedAt       time.Time          `json:"created_at"`
	UpdatedAt       time.Time          `json:"updated_at"`
	StartedAt       time.Time          `json:"run_started_at"`
}

func newRESTRun(run *world.Run) restRun {
	r := run.Workflow.Repository
	home := restRepositoryName{newRESTNode(r.Node), r.FullName()}
	fork := restRepositoryName{restNode{1, "R_fork"}, "fork/" + r.Name}
	return restRun{
		restNode: newRESTNode(run.Node), Name: run.Name, Title: run.Title, Path: workflowPath(run.Workflow),
		WorkflowID: run.Workflow.DatabaseID, SuiteID: run.Suite.DatabaseID, SuiteNodeID: run.Suite.ID,
		Number: run.Number, Attempt: run.Attempt, Event: run.Event, Branch: run.Branch, SHA: run.Commit.OID,
		Status: strings.ToLower(runStatus(run)), Conclusion: orNull(strings.ToLower(run.Conclusion)), HTMLURL: runURL(run),
		Actor: newRESTActor(run.Actor), TriggeringActor: newRESTActor(choose.If(run.Attempt > 1, run.RerunBy, run.Actor)),
		Repository: home, HeadRepository: choose.If(run.FromFork, fork, home),
		CreatedAt: run.CreatedAt, UpdatedAt: run.UpdatedAt, StartedAt: run.AttemptStartedAt,
	}
}

type restJob struct {
	restNode
	RunID       int64      `json:"run_id"`
	Attempt     int        `json:"run_attempt"`
	Name        string     `json:"name"`
	Status      string     `json:"status"`
	Conclusion  *string    `json:"conclusion"`
	StartedAt   *time.Time `json:"started_at"`
	CompletedAt *time.Time `json:"completed_at"`
}

func newRESTJob(j *world.Job) restJob {
	return restJob{
		restNode: newRESTNode(j.Node), RunID: j.Run.DatabaseID, Attempt: j.Attempt, Name: j.Name, Status: strings.ToLower(jobStatus(j)),
		Conclusion: orNull(strings.ToLower(j.Conclusion)), StartedAt: orNull(j.StartedAt), CompletedAt: orNull(j.CompletedAt),
	}
}

func orNull[T comparable](v T) *T {
	var zero T
	return choose.If(v == zero, nil, &v)
}
