package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Engine runs a query on one snapshot of the data.
type Engine interface {
	Table(ctx context.Context, query string, args ...any) (*table.Table, error)
}

// Published is one source's copy in ClickHouse.
type Published interface {
	Engine
	// Relation gives what to write after FROM to read the source's rows of a table.
	Relation(name string) string
	Has(ctx context.Context, name string) (bool, error)
	UnfinishedShards() []string
	// IsOlder reports whether an older hubtally published one of the shards.
	IsOlder() bool
}

// Read gives the state of a warehouse, from a lease that is open on it.
func Read(ctx context.Context, w *warehouse.Warehouse, lease Engine) (*State, error) {
	r := &reader{ctx: ctx, engine: lease, relation: func(name string) string { return name }, isCurrent: true}
	s, err := r.read()
	if err != nil {
		return nil, err
	}
	s.LastRun.IsRunning = s.LastRun.IsRunning && w.Running("sync")
	for _, row := range r.rows("shard", "collector", "") {
		s.shard = row.Text("shard")
	}
	return s, r.err
}

// ReadPublished gives the state of a copy in ClickHouse, which an older hubtally may have written.
func ReadPublished(ctx context.Context, source Published) (*State, error) {
	isCurrent, err := source.Has(ctx, "unsynced_streams")
	if err != nil {
		return nil, err
	}
	r := &reader{ctx: ctx, engine: source, relation: source.Relation, isCurrent: isCurrent}
	s, err := r.read()
	s.LastRun.IsRunning, s.unpublished, s.isOlderCopy = false, source.UnfinishedShards(), source.IsOlder()
	return s, err
}

// reader keeps its first error. Its SQL suits both engines, and takes * where an older copy lacks a column.
type reader struct {
	ctx      context.Context
	engine   Engine
	relation func(name string) string
	// isCurrent is false for a copy from before unsynced_streams and the causes of runs.
	isCurrent bool
	err       error
}

func (r *reader) rows(columns, from, clauses string) []table.Record {
	if r.err != nil {
		return nil
	}
	result, err := r.engine.Table(r.ctx, "SELECT "+columns+" FROM "+r.relation(from)+" "+clauses)
	if err != nil {
		r.err = fmt.Errorf("reading %s: %w", from, err)
		return nil
	}
	return result.Records()
}

func (r *reader) read() (*State, error) {
	s := &State{byID: map[string]*Repository{}}
	ownerIDs := r.readRepositories(s)
	r.readGaps(s)
	s.refused = refusalsIn(s.gaps)
	r.readRuns(s)
	r.readUnlisted(s, ownerIDs)
	return s, r.err
}

// readRepositories also gives the owners that were listed. A repository that is itself a target is no sign of that.
func (r *reader) readRepositories(s *State) (ownerIDs map[string]bool) {
	ownerIDs, isTarget := map[string]bool{}, map[string]bool{}
	var named []string
	for _, row := range r.rows("*", "targets", "") {
		isTarget[row.Text("id")] = true
		s.hasSince = s.hasSince || row.Text("since") != ""
		named = slices.Concat(named, listIn(row, "with_streams"), listIn(row, "only_streams"))
	}
	for _, row := range r.rows("id, name, owner_id, is_archived, created_at, gone_at", "repositories", "ORDER BY lower(name), id") {
		one := &Repository{
			ID: row.Text("id"), Name: row.Text("name"),
			CreatedAt: timeIn(row, "created_at"), GoneAt: timeIn(row, "gone_at"), Covered: map[string]Coverage{}, leftOut: map[string]string{},
		}
		switch {
		case !one.GoneAt.IsZero():
			one.leaveOut("it was deleted, or is hidden from the token")
		case !r.isCurrent && isTrue(row, "is_archived"): // such a copy cannot tell whether --skip-archived applies
			one.leaveOut("it is archived")
		}
		s.Repositories, s.byID[one.ID] = append(s.Repositories, one), one
		if !isTarget[one.ID] {
			ownerIDs[row.Text("owner_id")] = true
		}
	}
	for _, row := range r.rows("repository_id, stream, covered_from, covered_to, includes_open", "coverage", "") {
		if one := s.byID[row.Text("repository_id")]; one != nil {
			span := Span{timeIn(row, "covered_from"), timeIn(row, "covered_to")}
			one.Covered[row.Text("stream")] = Coverage{span, isTrue(row, "includes_open")}
		}
	}
	if r.isCurrent {
		r.readUnsynced(s)
	}
	streams := Streams()
	for _, one := range s.Repositories {
		one.leaveOutUntried(streams, named)
	}
	return ownerIDs
}

func (r *reader) readUnsynced(s *State) {
	for _, row := range r.rows("repository_id, stream, reason", "unsynced_streams", "") {
		if one := s.byID[row.Text("repository_id")]; one != nil && one.GoneAt.IsZero() {
			one.leftOut[row.Text("stream")] = row.Text("reason")
		}
	}
}

func (r *reader) readGaps(s *State) {
	for _, row := range r.rows("*", "gaps", "ORDER BY is_retryable DESC, subject, stream, reason") {
		gap := Gap{
			Subject: row.Text("subject"), Stream: row.Text("stream"), Reason: row.Text("reason"), Remedy: row.Text("remedy"),
			SubjectID: row.Text("subject_id"), RepositoryID: row.Text("repository_id"), IsRetryable: isTrue(row, "is_retryable"),
			NoticedAt: timeIn(row, "noticed_at"), MissingFrom: listIn(row, "missing_from"),
		}
		if !s.hasLapsed(gap) {
			s.gaps = append(s.gaps, gap)
		}
	}
	slices.SortStableFunc(s.gaps, func(a, b Gap) int { return cmp.Compare(a.rank(), b.rank()) })
}

// recentRuns is how far back a stated quota is looked for.
const recentRuns = 20

func (r *reader) readRuns(s *State) {
	runs := r.rows("*", "runs", fmt.Sprint("ORDER BY id DESC LIMIT ", recentRuns))
	for _, run := range slices.Backward(runs) {
		if limit, isStated := run.Get("quota_limit").(int64); isStated {
			s.Quota.Limit = limit
			s.Quota.Remaining, _ = run.Get("quota_remaining").(int64)
		}
		outcome := run.Text("outcome")
		s.LastRun = Run{IsRunning: outcome == "", HasFailed: outcome == "failed", IsComplete: outcome == "complete", Cause: run.Text("cause")}
		s.LastRun.ID, _ = run.Get("id").(int64)
		// Only the quota both stops a run and leaves it incomplete.
		if outcome == "incomplete" && s.LastRun.Cause != "" {
			s.LastRun.WaitUntil = timeIn(run, "quota_reset_at")
		}
	}
}

// readUnlisted finds the owners with no sign of a listing, for which no sync has reached its end either.
func (r *reader) readUnlisted(s *State, ownerIDs map[string]bool) {
	for _, row := range r.rows("DISTINCT id, name", "targets", "WHERE kind <> 'Repository' ORDER BY name") {
		if !ownerIDs[row.Text("id")] && !s.HasGap(cmp.Or(row.Text("id"), strings.ToLower(row.Text("name"))), everyStream) {
			s.unlisted = append(s.unlisted, row.Text("name"))
		}
	}
	if len(s.unlisted) == 0 {
		return
	}
	reachedEnd := "WHERE outcome = 'complete'"
	if r.isCurrent {
		reachedEnd += " OR (outcome = 'incomplete' AND cause IS NULL)"
	}
	for _, run := range r.rows("DISTINCT targets", "runs", reachedEnd) {
		s.unlisted = slices.DeleteFunc(s.unlisted, func(owner string) bool { return slices.Contains(listIn(run, "targets"), owner) })
	}
}

// isTrue reads a boolean, which ClickHouse gives as a number.
func isTrue(row table.Record, column string) bool {
	return row.Get(column) == true || row.Get(column) == int64(1)
}

func timeIn(row table.Record, column string) time.Time {
	moment, _ := row.Get(column).(time.Time)
	return moment
}

func listIn(row table.Record, column string) (texts []string) {
	entries, _ := row.Get(column).([]any)
	for _, entry := range entries {
		texts = append(texts, fmt.Sprint(entry))
	}
	return texts
}
