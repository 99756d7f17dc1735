package world

import (
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// Retention is how long GitHub keeps workflow runs, and a deployment's statuses other than the newest.
const Retention = 90 * 24 * time.Hour

// States of deployment statuses, and conclusions of runs and jobs. Pending is a deployment's state too.
const (
	Success    = "SUCCESS"
	Failure    = "FAILURE"
	Errored    = "ERROR"
	Inactive   = "INACTIVE"
	Queued     = "QUEUED"
	InProgress = "IN_PROGRESS"
	Cancelled  = "CANCELLED"
	Skipped    = "SKIPPED"
	TimedOut   = "TIMED_OUT"
)

// Deployment is a request to put a commit in an environment.
type Deployment struct {
	Node
	Repository        *Repository
	Environment, Task string
	Commit            *Commit
	Creator           *Actor
	CreatedAt         time.Time
	Statuses          []*DeploymentStatus // oldest first, the expired ones too
	// Abandoned marks one that GitHub has stopped waiting for. It holds until a status comes.
	Abandoned bool
}

// DeploymentStatus is one report on a deployment's progress.
type DeploymentStatus struct {
	Node
	Deployment *Deployment
	State      string
	CreatedAt  time.Time
}

// StartDeployment creates a deployment with no status yet.
func (w *World) StartDeployment(commit *Commit, by *Actor, environment string) *Deployment {
	r := commit.Repository
	d := &Deployment{Node: w.newNode("DE"), Repository: r, Environment: environment, Task: "deploy", Commit: commit, Creator: by, CreatedAt: w.Now}
	r.Deployments = append(r.Deployments, d)
	return d
}

// SetDeploymentStatus adds a status. A success makes the environment's earlier successes inactive.
func (w *World) SetDeploymentStatus(d *Deployment, state string) {
	d.Statuses = append(d.Statuses, &DeploymentStatus{Node: w.newNode("DES"), Deployment: d, State: state, CreatedAt: w.Now})
	if state != Success {
		return
	}
	for _, other := range d.Repository.Deployments {
		if other.DatabaseID < d.DatabaseID && other.Environment == d.Environment && other.State() == "ACTIVE" {
			w.SetDeploymentStatus(other, Inactive)
		}
	}
}

// Deploy creates a deployment that succeeds at once.
func (w *World) Deploy(commit *Commit, by *Actor, environment string) *Deployment {
	d := w.StartDeployment(commit, by, environment)
	w.SetDeploymentStatus(d, Success)
	return d
}

// DeleteDeployment removes a deployment with its statuses.
func (w *World) DeleteDeployment(d *Deployment) {
	d.Repository.Deployments = choose.Without(d.Repository.Deployments, d)
}

// LatestStatus is nil before the first status.
func (d *Deployment) LatestStatus() *DeploymentStatus {
	if len(d.Statuses) == 0 {
		return nil
	}
	return d.Statuses[len(d.Statuses)-1]
}

// State follows the latest status, except that a success reads ACTIVE.
func (d *Deployment) State() string {
	latest := d.LatestStatus()
	if latest == nil {
		return choose.If(d.Abandoned, "ABANDONED", Pending)
	}
	return choose.If(latest.State == Success, "ACTIVE", latest.State)
}

// KeptStatuses lists the statuses that GitHub still has at the given time, oldest first.
func (d *Deployment) KeptStatuses(now time.Time) []*DeploymentStatus {
	return choose.Filter(d.Statuses, func(s *DeploymentStatus) bool {
		return s == d.LatestStatus() || now.Sub(s.CreatedAt) <= Retention
	})
}
