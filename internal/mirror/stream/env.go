package stream

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Env is what a stream is given for one sync.
type Env struct {
	Ctx       context.Context
	Queue     *batch.Queue
	Warehouse *warehouse.Warehouse
	Tracker   *progress.Tracker
	Project   config.Project
	Share     Share
	Token     github.TokenKind
	// Upgrades is how many this hubtally knows. Each mark stores it.
	Upgrades int
	// StartedAt is by GitHub's clock, and before anything was listed.
	StartedAt time.Time
	// Full lists everything again. Refetch also trusts no fingerprint.
	Full, Refetch bool
	Repositories  []*Repository
	// Forgotten has the ids of the repositories of which nothing may be stored.
	Forgotten map[string]bool
	// HasDeletions is set by whoever finds an item or a repository deleted, which makes other items pending.
	HasDeletions bool

	Sink     Sink
	Features *Features
	Gaps     *Gaps
	Coverage *Coverage
	Accounts *Accounts
}

// Load sets Gaps, Coverage and Accounts from the warehouse. now is GitHub's clock.
func (e *Env) Load(now func() time.Time) error {
	e.Gaps = &Gaps{env: e, now: now, met: map[Key][]Gap{}, stored: map[Key]Key{}, warned: map[string]bool{}}
	e.Coverage = &Coverage{env: e, covered: map[Key]Covered{}, marks: map[Key]Mark{}, unfinished: map[string]map[string]bool{}}
	e.Accounts = &Accounts{env: e, ByID: map[string]Account{}}
	return e.Read(func(lease *warehouse.Lease) error {
		return errors.Join(
			Index(e.Ctx, lease, "SELECT subject_id AS id, stream FROM gaps", e.Gaps.stored, func(key Key) Key { return key }),
			Index(e.Ctx, lease, "FROM coverage", e.Coverage.covered, func(c Covered) Key { return Key{c.RepositoryID, c.Stream} }),
			Index(e.Ctx, lease, "FROM sync_marks", e.Coverage.marks, func(m Mark) Key { return Key{m.RepositoryID, m.Stream} }),
			Index(e.Ctx, lease, "FROM actors", e.Accounts.ByID, func(a Account) string { return a.ID }),
		)
	})
}

// Read runs fn on the warehouse, unless there is none yet, or this is a trial, which has none.
func (e *Env) Read(fn func(*warehouse.Lease) error) error {
	if e.Warehouse == nil {
		return nil
	}
	if err := e.Warehouse.Read(e.Ctx, fn); !errors.Is(err, warehouse.ErrMissing) {
		return err
	}
	return nil
}

// Select runs one query in a lease of its own.
func Select[T any](e *Env, query string, args ...any) (rows []T, err error) {
	err = e.Read(func(lease *warehouse.Lease) error {
		rows, err = warehouse.Select[T](e.Ctx, lease, query, args...)
		return err
	})
	return rows, err
}

// Index puts a query's rows into a map.
func Index[K comparable, T any](ctx context.Context, lease *warehouse.Lease, query string, into map[K]T, key func(T) K) error {
	rows, err := warehouse.Select[T](ctx, lease, query)
	for _, row := range rows {
		into[key(row)] = row
	}
	return err
}

// Target is an owner or a repository that the user named.
type Target struct {
	ID, Name                 string
	IsRepository, PublicOnly bool
}

// Repository is one that the sync reads, with what all its targets together want of it.
type Repository struct {
	ID, Name, OwnerID string
	CreatedAt         time.Time
	PushedAt          time.Time
	Spans             map[string]Span // by stream
	// ReadAhead has the streams of the first phase that left nothing of the repository unread.
	ReadAhead map[string]bool
	// WithoutBoards has its targets whose empty list of boards was believed.
	WithoutBoards []Target
	// IsTouched asks for the repository's data to be checked after the sync.
	IsTouched bool
}

// Wants reports whether a stream is on for the repository.
func (r *Repository) Wants(stream string) bool {
	_, wanted := r.Spans[stream]
	return wanted
}

// Key names one stream of the repository.
func (r *Repository) Key(stream string) Key { return Key{r.ID, stream} }

// Span is the history that a sync wants of one stream.
type Span struct {
	Since time.Time // zero for all
	Open  bool      // open items too, however old
}

// Share is the part of the repositories that falls to this collector.
type Share struct{ config.Shard }

// Owns reports whether a repository is in the share. Changing the formula would move repositories between warehouses.
func (s Share) Owns(repositoryID string) bool {
	digest := sha256.Sum256([]byte(repositoryID))
	return s.Has(binary.BigEndian.Uint64(digest[:]))
}

// IsFirst reports whether this collector keeps what belongs to no repository.
func (s Share) IsFirst() bool { return s.Index <= 1 }
