package warehouse

import (
	"context"
	"errors"
	"sync"
)

// handles maps a resolved path to its *handle. DuckDB's file lock belongs to
// the process, so it cannot keep two opens in one process apart.
var handles sync.Map

var errOpenHere = errors.New("the file is open in another lease of this process")

// handle is this process's one open database for a file. It closes when the
// last lease leaves.
type handle struct {
	mu       sync.Mutex
	left     *sync.Cond
	db       *database
	leases   int
	writable bool
	// admitting is set while readers may join the writer.
	admitting bool
}

func handleFor(file string) *handle {
	fresh := &handle{}
	fresh.left = sync.NewCond(&fresh.mu)
	h, _ := handles.LoadOrStore(file, fresh)
	return h.(*handle)
}

// joinWriter returns the database of a write in progress, or nil.
func (h *handle) joinWriter() *database {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.admitting {
		return nil
	}
	h.leases++
	return h.db
}

func (h *handle) openForReader(ctx context.Context, file string) (*database, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.writable {
		return nil, errOpenHere
	}
	if h.db == nil {
		db, err := openReadOnly(ctx, file, "")
		if err != nil {
			return nil, err
		}
		h.db, db.readers = db, h
	}
	h.leases++
	return h.db, nil
}

// ifAlone runs fn if its caller has the only lease, and lets no other begin meanwhile.
func (h *handle) ifAlone(fn func() error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.leases > 1 {
		return nil
	}
	return fn()
}

func (h *handle) openForWriter(ctx context.Context, file string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.db != nil {
		return errOpenHere
	}
	db, err := openWritable(ctx, file)
	if err != nil {
		return err
	}
	h.db, h.leases, h.writable = db, 1, true
	return nil
}

func (h *handle) admitReaders() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.admitting = true
}

// drainReaders leaves the writer alone with the database: an older snapshot
// would block its checkpoint.
func (h *handle) drainReaders() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.admitting = false
	for h.leases > 1 {
		h.left.Wait()
	}
}

func (h *handle) leave() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.leases--
	if h.leases == 0 {
		h.db.close()
		h.db, h.writable = nil, false
	}
	h.left.Broadcast()
}
