package warehouse

import (
	"errors"
	"os"
	"sync"

	"github.com/hubtally/hubtally/internal/scratch"
)

// PublishJob is the claim that guards PublishDir.
const PublishJob = "publish"

// The folders beside a warehouse that hold copies of its rows.
const publishSuffix, draftSuffix = ".publish", ".hubtally-draft"

// PublishDir makes an empty folder beside the warehouse, for the holder of PublishJob.
func (w *Warehouse) PublishDir() (string, error) {
	file, err := w.existingFile()
	if err != nil {
		return "", err
	}
	dir := file + publishSuffix
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	return dir, os.Mkdir(dir, 0o700)
}

// clearLeftovers removes the copies of rows that killed commands left. The
// caller holds the lease lock, so no draft is in the making.
func (w *Warehouse) clearLeftovers(file string) {
	_ = os.RemoveAll(file + draftSuffix)
	// Held shared, the lock makes a publish that is starting wait instead of fail.
	claim := newLock(jobFile(file, PublishJob, "lock"), os.O_RDONLY)
	isFree, err := claim.TryRLock()
	if isFree || errors.Is(err, os.ErrNotExist) {
		_ = os.RemoveAll(file + publishSuffix)
		_ = os.RemoveAll(w.path + publishSuffix) // earlier releases put it beside a link
	}
	_ = claim.Unlock()
	sweepSpillsOnce()
}

// sweepSpills removes what DuckDB moved out of memory for queries that were killed.
func sweepSpills() { scratch.Sweep(os.TempDir()) }

// The system's temporary folder can be too large to list for every lease.
var sweepSpillsOnce = sync.OnceFunc(sweepSpills)
