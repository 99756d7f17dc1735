// Package warehouse keeps hubtally's DuckDB file: its format, its locks, and
// the short leases through which everything reads and writes it.
package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// DefaultWait is how long a lease waits for another program to close the file.
const DefaultWait = 30 * time.Second

// Options says where a warehouse is and how to wait for it.
type Options struct {
	Path string
	// Wait limits the wait for another program. Zero means DefaultWait.
	Wait time.Duration
	// Notify, if set, is told when a wait is long enough to notice.
	Notify func(message string)
	// WaitingFor, if set, is told again and again during such a wait who has the file, and "" at its end.
	WaitingFor func(holder string)
	// Command, such as "hubtally sql", is what those who wait for this one are told. It must hold no arguments.
	Command string
}

// Warehouse names a file and holds nothing open between leases. It is safe for
// concurrent use.
type Warehouse struct {
	path       string
	wait       time.Duration
	command    string
	notify     func(string)
	waitingFor func(string)
	// heldUp is called when a write has to create the file, and again and again while it waits for a long lease.
	heldUp   func()
	settings *Settings
	first    func(*Lease) error
	job      *job
	// interrupted, once closed, cuts short the waits of a write whose own context lives on.
	interrupted <-chan struct{}
	// writesLittle says that each write is small enough to be saved in limited memory.
	writesLittle bool
}

// New touches nothing on disk.
func New(opts Options) *Warehouse {
	w := &Warehouse{
		path: opts.Path, wait: cmp.Or(opts.Wait, DefaultWait), command: cmp.Or(opts.Command, "hubtally"),
		notify: opts.Notify, waitingFor: opts.WaitingFor, heldUp: func() {},
	}
	if w.notify == nil {
		w.notify = func(string) {}
	}
	if w.waitingFor == nil {
		w.waitingFor = func(string) {}
	}
	return w
}

// Path returns the path as it was given.
func (w *Warehouse) Path() string { return w.path }

// Read runs fn on one read-only snapshot. Writers wait for it, so fn should
// gather its result and leave printing for later. It must not start another lease.
func (w *Warehouse) Read(ctx context.Context, fn func(*Lease) error) error {
	return w.upgrading(ctx, func() error { return w.read(ctx, w.onSameFile(ctx, w.prepared(ctx, fn))) })
}

func (w *Warehouse) read(ctx context.Context, fn func(*Lease) error) error {
	file, err := w.existingFile()
	if err != nil {
		return err
	}
	h := handleFor(file)
	db := h.joinWriter()
	if db == nil {
		unlock, err := w.lockShared(ctx, file)
		if err != nil {
			return err
		}
		defer unlock()
		w.clearLeftovers(file)
		err = w.whileHeld(ctx, func() (err error) {
			db, err = h.openForReader(ctx, file)
			return err
		})
		if err != nil {
			return w.explain(err)
		}
	}
	defer h.leave()
	return diagnose(file, db.snapshot(ctx, fn))
}

// upgrading runs read, and once more after migrating if the format was old.
func (w *Warehouse) upgrading(ctx context.Context, read func() error) error {
	if err := read(); !errors.Is(err, errOutdated) {
		return err
	}
	if err := w.explain(w.exclusively(ctx, func(string, *handle) error { return nil })); err != nil {
		return fmt.Errorf("upgrade the warehouse's format: %w", err)
	}
	return read()
}

// Write runs fn in one transaction, which is on disk when Write returns nil.
// It creates and migrates the file as needed. fn must not start another Write.
func (w *Warehouse) Write(ctx context.Context, fn func(*Lease) error) error {
	return w.explain(w.exclusively(ctx, func(_ string, h *handle) error {
		if w.writesLittle {
			if err := h.db.spareCores(ctx); err != nil {
				return err
			}
		}
		if err := h.db.seal(ctx); err != nil {
			return err
		}
		return w.save(ctx, h.db, func(l *Lease) error {
			h.admitReaders()
			defer h.drainReaders()
			return fn(l)
		})
	}))
}

// exclusively runs fn with the file open for writing and in the present format.
func (w *Warehouse) exclusively(ctx context.Context, fn func(file string, h *handle) error) error {
	file, err := w.writableFile()
	if err != nil {
		return err
	}
	h := handleFor(file)
	var unlock func()
	// The lock is given up between tries, so that reading goes on while another program has the file open read-only.
	err = w.whileHeld(ctx, func() (err error) {
		unlock, err = w.lockExclusive(ctx, file)
		if err != nil {
			return err
		}
		if err := w.openLocked(ctx, file, h); err != nil {
			unlock()
			return err
		}
		return nil
	})
	if err != nil {
		return err
	}
	defer unlock()
	defer h.leave()
	for _, notice := range h.db.notices {
		w.notify(notice)
	}
	return fn(file, h)
}

// openLocked opens the file for the holder of the exclusive lock, and first creates it if need be.
func (w *Warehouse) openLocked(ctx context.Context, file string, h *handle) error {
	w.clearLeftovers(file)
	// The wait for the lock may have been long.
	if err := w.checkPresent(file); err != nil {
		return err
	}
	if isMissing(file) {
		w.heldUp()
		if err := create(ctx, file); err != nil {
			return err
		}
	}
	return h.openForWriter(ctx, file)
}

// file resolves links, so that every name for one file shares its locks.
func (w *Warehouse) file() (string, error) {
	if w.path == "" {
		return "", errors.New("the warehouse path is empty: name a file with --db")
	}
	file, err := filepath.Abs(w.path)
	if err != nil {
		return "", err
	}
	// EvalSymlinks alone fails on a link whose target is yet to be created.
	const maxLinks = 40
	for range maxLinks {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
			file = filepath.Join(dir, filepath.Base(file))
		}
		target, err := os.Readlink(file)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(file), target)
		}
		file = target
	}
	// DuckDB takes a question mark for the start of a URL's query, and misplaces its log.
	if strings.Contains(strings.TrimPrefix(file, filepath.VolumeName(file)), "?") {
		return "", fmt.Errorf("DuckDB cannot keep a file at %s, as the path has a question mark: %s", file, chooseAnother)
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file: name a file, such as hubtally.duckdb, with --db", w.path)
	}
	return file, w.checkPresent(file)
}

func (w *Warehouse) existingFile() (string, error) {
	file, err := w.file()
	if err == nil && isMissing(file) {
		err = fmt.Errorf("%w at %s: run `hubtally sync OWNER` to fill one, or name another with --db, such as the one that `hubtally demo` makes", ErrMissing, w.path)
	}
	return file, err
}

func (w *Warehouse) writableFile() (string, error) {
	file, err := w.file()
	if err != nil {
		return "", err
	}
	return file, os.MkdirAll(filepath.Dir(file), 0o700)
}

// isMissing counts an empty file, as mktemp leaves one, as no file.
func isMissing(file string) bool {
	info, err := os.Stat(file)
	return errors.Is(err, os.ErrNotExist) || err == nil && info.Size() == 0
}

// WriteFrom is Write with another DuckDB file attached read-only, as the catalog "source".
func (w *Warehouse) WriteFrom(ctx context.Context, source string, fn func(*Lease) error) error {
	// DuckDB would take a relative name such as md:x for an extension's.
	file, err := filepath.Abs(source)
	if err != nil {
		return err
	}
	if err := checkSignature(file); errors.Is(err, ErrRefused) {
		return refuse(source, "it is not a DuckDB database; name one")
	} else if err != nil {
		return fmt.Errorf("cannot read %s: check the path (%w)", source, err)
	}
	if w.isFile(file) {
		return refuse(source, "it is the warehouse itself; name another file")
	}
	return w.explain(w.exclusively(ctx, func(_ string, h *handle) error {
		if err := h.db.attach(ctx, file, "source", "READ_ONLY"); err != nil {
			return fmt.Errorf("cannot open %s: let any program that writes to it finish, or use a sound copy (%w)", source, err)
		}
		if err := h.db.seal(ctx); err != nil {
			return err
		}
		return w.save(ctx, h.db, fn)
	}))
}

func (w *Warehouse) isFile(path string) bool {
	own, ownErr := os.Stat(w.path)
	other, otherErr := os.Stat(path)
	return ownErr == nil && otherErr == nil && os.SameFile(own, other)
}
