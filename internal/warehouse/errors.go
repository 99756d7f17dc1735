package warehouse

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"

	"github.com/duckdb/duckdb-go/v2"
)

var (
	// ErrMissing means that there is no warehouse file yet.
	ErrMissing = errors.New("no warehouse")
	// ErrHeld means that another process kept the file for the whole wait.
	ErrHeld = errors.New("the warehouse is in use")
	// ErrRefused means that the file is not one that this run may use.
	ErrRefused = errors.New("refusing to use")

	errOutdated = errors.New("the warehouse has an older format")
)

func refuse(file, reason string) error {
	return fmt.Errorf("%w %s: %s", ErrRefused, file, reason)
}

// DuckDB passes on the system's errors only as text.
var (
	diskFull  = regexp.MustCompile(`(?i)no space left|not enough space|disk quota exceeded|file too large`)
	forbidden = regexp.MustCompile(`(?i)permission denied|read-only file system|access is denied|operation not permitted`)
)

// explain adds the next step to a failure of the disk. Other errors pass unchanged.
func (w *Warehouse) explain(err error) error {
	var fromDuckDB *duckdb.Error
	var fromSystem *fs.PathError
	switch {
	case !errors.As(err, &fromDuckDB) && !errors.As(err, &fromSystem):
		return err
	case diskFull.MatchString(err.Error()):
		return fmt.Errorf("no room on the disk for %s: free some space and run this again; what was stored before is safe (%w)", w.path, err)
	case forbidden.MatchString(err.Error()):
		return fmt.Errorf("cannot use %s: the file or its folder is read-only or someone else's; change the permissions, or name another file with --db (%w)", w.path, err)
	}
	return err
}
