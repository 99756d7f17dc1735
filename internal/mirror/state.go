package mirror

import (
	"context"
	"errors"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// streamKey names one stream of one repository, or of another subject of a gap.
type streamKey struct {
	ID     string `db:"id"`
	Stream string `db:"stream"`
}

// coverage is a row of the coverage table. The zero value means that no pass has finished.
type coverage struct {
	RepositoryID string    `db:"repository_id"`
	Stream       string    `db:"stream"`
	From         time.Time `db:"covered_from,null"`
	To           time.Time `db:"covered_to"`
	IncludesOpen bool      `db:"includes_open"`
}

// reaches reports whether the coverage goes back as far as since.
func (c coverage) reaches(since time.Time) bool { return !c.To.IsZero() && !since.Before(c.From) }

// widened gives where the coverage starts once it also goes back to since.
func (c coverage) widened(since time.Time) time.Time {
	if c.reaches(since) {
		return c.From
	}
	return since
}

// mark is a row of the sync_marks table.
type mark struct {
	RepositoryID  string    `db:"repository_id"`
	Stream        string    `db:"stream"`
	Fingerprint   string    `db:"fingerprint,null"`
	Total         int       `db:"total"`
	HighestNumber int       `db:"highest_number"`
	ResumeOID     string    `db:"resume_oid,null"`
	ResumeCursor  string    `db:"resume_cursor,null"`
	ResumeFrom    time.Time `db:"resume_from,null"`
}

var (
	coverageScope = scope("coverage", "repository_id", "stream")
	markScope     = scope("sync_marks", "repository_id", "stream")
)

// state is the warehouse as a sync found it, apart from the items.
type state struct {
	targets       []*target
	repositories  map[string]repositoryRow
	coverage      map[streamKey]coverage
	marks         map[streamKey]mark
	gaps          map[streamKey]streamKey
	actors        map[string]actorRow
	boards        map[string]boardRow
	labels        map[string]repositoryLabelRow
	forgotten     map[string]string // ids of repositories, by themselves
	orgsWithTeams map[string]string
}

// read runs fn on the warehouse, unless there is none yet.
func (r *run) read(fn func(*warehouse.Lease) error) error {
	if err := r.store.warehouse.Read(r.ctx, fn); !errors.Is(err, warehouse.ErrMissing) {
		return err
	}
	return nil
}

func (r *run) loadState() error {
	s := &r.stored
	*s = state{
		repositories: map[string]repositoryRow{}, coverage: map[streamKey]coverage{}, marks: map[streamKey]mark{}, gaps: map[streamKey]streamKey{},
		actors: map[string]actorRow{}, labels: map[string]repositoryLabelRow{}, boards: map[string]boardRow{},
		forgotten: map[string]string{}, orgsWithTeams: map[string]string{},
	}
	itself := func(id string) string { return id }
	return r.read(func(lease *warehouse.Lease) error {
		targets, err := warehouse.Select[target](r.ctx, lease, "FROM targets ORDER BY lower(name)")
		for i := range targets {
			s.targets = append(s.targets, &targets[i])
		}
		return errors.Join(err,
			index(r.ctx, lease, "FROM repositories", s.repositories, func(row repositoryRow) string { return row.ID }),
			index(r.ctx, lease, "FROM coverage", s.coverage, func(c coverage) streamKey { return streamKey{c.RepositoryID, c.Stream} }),
			index(r.ctx, lease, "FROM sync_marks", s.marks, func(m mark) streamKey { return streamKey{m.RepositoryID, m.Stream} }),
			index(r.ctx, lease, "SELECT subject_id AS id, stream FROM gaps", s.gaps, func(key streamKey) streamKey { return key }),
			index(r.ctx, lease, "FROM actors", s.actors, func(row actorRow) string { return row.ID }),
			index(r.ctx, lease, "FROM boards", s.boards, func(row boardRow) string { return row.ID }),
			index(r.ctx, lease, "FROM labels", s.labels, func(row repositoryLabelRow) string { return row.ID }),
			index(r.ctx, lease, "SELECT id FROM forgotten_repositories", s.forgotten, itself),
			index(r.ctx, lease, "SELECT DISTINCT org_id FROM teams", s.orgsWithTeams, itself),
		)
	})
}

func index[K comparable, T any](ctx context.Context, lease *warehouse.Lease, query string, into map[K]T, key func(T) K) error {
	rows, err := warehouse.Select[T](ctx, lease, query)
	for _, row := range rows {
		into[key(row)] = row
	}
	return err
}

// cover records that a stream's pass has finished.
func (r *run) cover(key streamKey, from time.Time, includesOpen bool, seen mark) {
	r.setGaps(key)
	r.endStream(key)
	covered := coverage{key.ID, key.Stream, from, r.startedAt, includesOpen || from.IsZero()}
	r.stored.coverage[key] = covered
	r.write(func(c *changes) {
		warehouse.Replace(&c.Batch, coverageScope, []string{key.ID, key.Stream}, covered)
		r.setMark(c, key, seen)
	})
}

func (r *run) setMark(c *changes, key streamKey, seen mark) {
	seen.RepositoryID, seen.Stream = key.ID, key.Stream
	r.stored.marks[key] = seen
	warehouse.Replace(&c.Batch, markScope, []string{key.ID, key.Stream}, seen)
}
