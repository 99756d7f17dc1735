package warehouse

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
)

// ErrReplaced means that the file is not the one that a job began with.
var ErrReplaced = errors.New("was moved, deleted or replaced while in use")

func replaced(path string) error {
	return fmt.Errorf("%s %w, so nothing more was written: put it back or name its new place with --db, and run this again", path, ErrReplaced)
}

// job is a run of leases, each of which builds on what the earlier ones read and wrote.
type job struct {
	name string
	// known is the file as the job last saw it, or nil before it has seen one.
	known atomic.Pointer[fileMark]
}

// fileMark tells a warehouse from any other, and from an earlier copy of itself. The file system cannot:
// `cp` keeps a file's identity, and `forget` changes it.
type fileMark struct {
	Collector string `db:"id"`
	Commits   int64  `db:"commits"`
}

// ForJob returns the same warehouse for one run of a job, such as "sync". Its leases fail once the file is
// gone or another has taken its place, and its writes refuse a user's column in the job's tables.
func (w *Warehouse) ForJob(name string) *Warehouse {
	view := *w
	view.job = &job{name: name}
	return &view
}

// checkPresent keeps a job from taking a lost file for a new warehouse.
func (w *Warehouse) checkPresent(file string) error {
	if w.job != nil && w.job.known.Load() != nil && isMissing(file) {
		return replaced(w.path)
	}
	return nil
}

func (j *job) readMark(ctx context.Context, l *Lease) (fileMark, error) {
	return First[fileMark](ctx, l, "SELECT id, (SELECT commits FROM job_commits WHERE job = ?) AS commits FROM collector", j.name)
}

// onSameFile has a job's read check the file first.
func (w *Warehouse) onSameFile(ctx context.Context, fn func(*Lease) error) func(*Lease) error {
	if w.job == nil {
		return fn
	}
	// Taken before the snapshot, which may then be later, but never earlier.
	known := w.job.known.Load()
	return func(l *Lease) error {
		found, err := w.job.readMark(ctx, l)
		if err != nil {
			return err
		}
		if known != nil && (found.Collector != known.Collector || found.Commits < known.Commits) {
			return replaced(w.path)
		}
		w.job.known.CompareAndSwap(nil, &found)
		return fn(l)
	}
}

// save runs fn in a transaction and puts it on disk. A job's write is checked and counted.
func (w *Warehouse) save(ctx context.Context, db *database, fn func(*Lease) error) error {
	var mark fileMark
	err := db.transact(ctx, func(l *Lease) (err error) {
		err = l.loadIndexes(ctx)
		if err == nil && w.job != nil {
			mark, err = w.beginJobWrite(ctx, l)
		}
		if err != nil {
			return err
		}
		return fn(l)
	})
	if err == nil && w.writesLittle {
		db.limitMemory(ctx)
	}
	if err == nil {
		err = db.checkpoint(ctx)
	}
	if err == nil && w.job != nil {
		w.job.known.Store(&mark)
	}
	return err
}

// beginJobWrite returns the mark that the file has once the write is saved.
func (w *Warehouse) beginJobWrite(ctx context.Context, l *Lease) (fileMark, error) {
	mark, err := w.job.readMark(ctx, l)
	if err != nil {
		return mark, err
	}
	if known := w.job.known.Load(); known != nil && *known != mark {
		return mark, replaced(w.path)
	}
	if err := w.refuseAddedColumns(ctx, l); err != nil {
		return mark, err
	}
	mark.Commits++
	count := "UPDATE job_commits SET commits = $2 WHERE job = $1"
	if mark.Commits == 1 {
		count = "INSERT INTO job_commits VALUES ($1, $2)"
	}
	_, err = l.Exec(ctx, count, w.job.name, mark.Commits)
	return mark, err
}
