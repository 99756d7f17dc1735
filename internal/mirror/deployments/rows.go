package deployments

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// deletedAccount is the login that stands in for a deleted creator, since that field cannot be null.
const deletedAccount = "ghost"

type deploymentNode struct {
	ID, State, Environment, CommitOID, Task string
	LatestStatus                            stream.Reference
	CreatedAt                               time.Time
	Creator                                 *stream.Actor
	Statuses                                batch.Page[statusNode]
}

type statusNode struct {
	ID, State string
	CreatedAt time.Time
}

// Row is a row of the deployments table.
type Row struct {
	ID           string    `db:"id"`
	RepositoryID string    `db:"repository_id"`
	Environment  string    `db:"environment,null"`
	CommitOID    string    `db:"commit_oid"`
	Task         string    `db:"task,null"`
	State        string    `db:"state,null"`
	AuthorID     string    `db:"author_id,null"`
	CreatedAt    time.Time `db:"created_at"`
}

type statusRow struct {
	ID           string    `db:"id"`
	DeploymentID string    `db:"deployment_id"`
	State        string    `db:"state"`
	CreatedAt    time.Time `db:"created_at"`
}

func (s statusRow) key() string { return fmt.Sprintf("<%s %s %d>", s.ID, s.State, s.CreatedAt.Unix()) }

// drain reads the rest of a deployment's statuses, as a piece of a job.
func (p *pass) drain(job *stream.Job, n *deploymentNode) {
	for _, status := range n.Statuses.Nodes {
		if status == nil {
			p.holes.Rows++
		}
	}
	if !n.Statuses.PageInfo.HasNextPage {
		return
	}
	ask := stream.Ask(n.ID, "DeploymentStatuses", statusWork)
	ask.After, ask.Urgent = n.Statuses.PageInfo.EndCursor, true
	stream.CollectRest(job, batch.Walk[statusNode]{Ask: ask, Path: []string{"statuses"}}, func(rest []*statusNode, holes stream.Holes) {
		n.Statuses.Nodes, p.holes = append(n.Statuses.Nodes, rest...), p.holes.Plus(holes)
	})
}

// save writes the deployments that differ, each with its statuses, in one commit with the mark.
func (p *pass) save(nodes []*deploymentNode) {
	var rows []Row
	var statuses []statusRow
	var tally stream.Tally
	for _, n := range nodes {
		if p.met[n.ID] {
			continue
		}
		if n.Creator != nil && n.Creator.Login == deletedAccount {
			n.Creator = nil
		}
		old, isStored := p.known[n.ID]
		// What GitHub has lost of a deployment does not replace what is stored.
		row := Row{
			n.ID, p.repo.ID, cmp.Or(n.Environment, old.Environment), n.CommitOID, cmp.Or(n.Task, old.Task), cmp.Or(n.State, old.State),
			cmp.Or(p.env.Accounts.Record(n.Creator), old.AuthorID), n.CreatedAt,
		}
		own := statusRows(n)
		differs := row != old.Row || slices.ContainsFunc(own, func(s statusRow) bool { return !old.has(s) })
		if differs {
			tally.Count(stream.Difference(isStored, true))
		}
		if differs && (!isStored || old.isUnfinished()) {
			p.noteExpiry(row, isStored)
		}
		if differs || p.env.Refetch {
			rows, statuses = append(rows, row), append(statuses, own...)
		}
		p.met[n.ID], p.known[n.ID] = true, storedDeployment{Row: row}
	}
	if p.holes.Any() {
		gap := p.holes.Gap(p.repo.Name, p.repo.ID, "deployments or their statuses", "deployments", "deployment_statuses")
		gap.Remedy = "`hubtally sync --full` asks again"
		p.env.Gaps.Set(p.holesKey(), gap)
	}
	p.tally = p.tally.Plus(tally)
	p.repo.IsTouched = p.repo.IsTouched || len(rows) > 0
	p.env.Sink.Write(func(c *stream.Changes) {
		stream.Merge(c, stream.Scope("deployments", "id"), rows, func(row Row) []string { return []string{row.ID} })
		stream.Merge(c, stream.Scope("deployment_statuses", "id"), statuses, func(row statusRow) []string { return []string{row.ID} })
		c.Tally = c.Tally.Plus(tally)
		p.env.Coverage.SetMark(c, p.repo.Key(name), p.mark)
	})
	p.env.Tracker.Task(name).Advance(len(rows))
}

func statusRows(n *deploymentNode) (rows []statusRow) {
	for _, status := range stream.Distinct(n.Statuses.Nodes, func(s *statusNode) string { return s.ID }) {
		rows = append(rows, statusRow{status.ID, n.ID, status.State, status.CreatedAt})
	}
	return rows
}

// noteExpiry moves the start of the coverage past a deployment whose statuses may have been discarded before they were read.
func (p *pass) noteExpiry(row Row, isStored bool) {
	keptFrom := p.env.StartedAt.Add(-schema.Retention)
	if !row.CreatedAt.Before(keptFrom) || (isStored && p.covered.To.After(keptFrom)) {
		return
	}
	// One from before the coverage, which a wider --since brings, takes nothing from it.
	if row.CreatedAt.Before(p.covered.From) && p.covered.From.Before(keptFrom) {
		keptFrom = p.covered.From
	}
	p.mark.ExpiredBefore = stream.Later(p.mark.ExpiredBefore, keptFrom)
}
