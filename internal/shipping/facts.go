// Package shipping works out what counts as a repository's deployments, and which pull requests each one shipped.
// It only computes: the warehouse reads the facts for it, and stores what it gives.
package shipping

import (
	_ "embed"
	"time"
)

// Version is part of every fingerprint. Raise it when the same facts come to give other rows.
const Version = 1

// FactsSQL is a WITH clause that defines attempts, merged and ancestry, whose rows are the three types below.
//
//go:embed facts.sql
var FactsSQL string

// Attempt is a deployment, a release, a workflow run or a merge, whether or not it succeeded.
type Attempt struct {
	RepositoryID string `db:"repository_id"`
	Kind         string `db:"kind"`
	// Selector is its environment or workflow.
	Selector   string    `db:"selector"`
	ID         string    `db:"id"`
	Name       string    `db:"name"`
	URL        string    `db:"url"`
	Commit     string    `db:"commit_oid"`
	AuthorID   string    `db:"author_id"`
	DeployedAt time.Time `db:"deployed_at"`
	IsAssumed  bool      `db:"is_assumed"`
	FailedAt   time.Time `db:"failed_at"`
}

// Pull is a merged pull request. Its commit may be unknown.
type Pull struct {
	RepositoryID string    `db:"repository_id"`
	ID           string    `db:"id"`
	Commit       string    `db:"commit_oid"`
	MergedAt     time.Time `db:"merged_at"`
}

// Commit is a stored commit. Parents is nil if they have not been read.
type Commit struct {
	RepositoryID string    `db:"repository_id"`
	OID          string    `db:"oid"`
	Parents      []string  `db:"parent_oids"`
	CommittedAt  time.Time `db:"committed_at"`
}

// Facts are one repository's, in any order. Attempts are those of its source.
type Facts struct {
	Attempts []Attempt
	Pulls    []Pull
	Commits  []Commit
}

// Result has rows for the tables rollouts, shipments and failed_rollouts, which describe the columns.
type Result struct {
	Rollouts  []Rollout
	Shipments []Shipment
	Failures  []Failure
}

// Rollout is what counts as one deployment.
type Rollout struct {
	RepositoryID string    `db:"repository_id"`
	ID           string    `db:"id"`
	Position     int       `db:"position"`
	Name         string    `db:"name,null"`
	URL          string    `db:"url,null"`
	Commit       string    `db:"commit_oid,null"`
	AuthorID     string    `db:"author_id,null"`
	DeployedAt   time.Time `db:"deployed_at"`
	IsAssumed    bool      `db:"is_assumed"`
	IsRollback   bool      `db:"is_rollback"`
	IsTraced     bool      `db:"is_traced"`
}

// Shipment is a pull request that is out, or may be.
type Shipment struct {
	RepositoryID string `db:"repository_id"`
	PullID       string `db:"pull_request_id"`
	RolloutID    string `db:"rollout_id,null"`
	IsTraced     bool   `db:"is_traced"`
}

// Failure is an attempt that ended in failure or error.
type Failure struct {
	RepositoryID string    `db:"repository_id"`
	ID           string    `db:"id"`
	Name         string    `db:"name,null"`
	URL          string    `db:"url,null"`
	AuthorID     string    `db:"author_id,null"`
	FailedAt     time.Time `db:"failed_at"`
}
