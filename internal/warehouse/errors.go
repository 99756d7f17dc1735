package warehouse

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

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
	endOfFile = regexp.MustCompile(`Could not read enough bytes from file "(.*?)": `)
	forbidden = regexp.MustCompile(`(?i)permission denied|read-only file system|access is denied|operation not permitted`)
)

// explain adds the next step to a failure of the disk, the file or memory. Other errors pass unchanged.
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
	return diagnose(w.path, err)
}

// diagnosedError is DuckDB's error under its cause and remedy.
type diagnosedError struct {
	cause string
	err   error
}

func (e diagnosedError) Unwrap() error { return e.err }

// Error leaves out DuckDB's further lines, which advise settings that hubtally does not offer.
func (e diagnosedError) Error() string {
	detail, _, _ := strings.Cut(e.err.Error(), "\n")
	return e.cause + " (" + detail + ")"
}

func diagnose(file string, err error) error {
	if cause := causeOf(file, err); cause != "" {
		return diagnosedError{cause, err}
	}
	return err
}

// causeOf words a failure that any lease can meet, or returns "".
func causeOf(file string, err error) string {
	failure, isFromDuckDB := errors.AsType[*duckdb.Error](err)
	if !isFromDuckDB {
		return ""
	}
	says := func(text string) bool { return strings.Contains(failure.Msg, text) }
	shortRead := endOfFile.FindStringSubmatch(failure.Msg)
	const restore = "restore a whole copy, or move it away and sync again"
	switch {
	case says("Out of Memory Error") || says("could not allocate block") || says("failed to pin block") || says("bad_alloc"):
		return fmt.Sprintf("too little memory to work on %s, which is unharmed: free some, or raise this process's or container's limit", file)
	case says("replaying WAL"):
		return fmt.Sprintf("the log %s does not fit %s, as happens when a backup is restored beside it: move the log away and run this again",
			logPath(file), file)
	case shortRead != nil:
		return fmt.Sprintf("%s is truncated, as by a copy or a download that did not finish: %s", shortRead[1], restore)
	case says("Corrupt database file"):
		return fmt.Sprintf("%s is damaged: %s", file, restore)
	// hubtally declares no keys, so these are the user's.
	case says("Violates foreign key constraint"):
		return "a foreign key of yours keeps hubtally from replacing or deleting a row, so this write changed nothing: " +
			"in a DuckDB client, make your table again without the key"
	case says("Duplicate key") || says("PRIMARY KEY or UNIQUE constraint violation"):
		return "a unique index or key of yours refuses one of hubtally's rows, so this write changed nothing: drop it in a DuckDB client"
	}
	return ""
}
