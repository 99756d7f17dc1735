package cli

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/ledger"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Scripts rely on these exit codes.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitIncomplete  = 3
	exitNoToken     = 4
	exitInterrupted = 130
)

type incompleteError struct{ error }

func (e incompleteError) Unwrap() error { return e.error }

// incomplete marks an error after which what was done is kept.
func incomplete(err error) error { return incompleteError{err} }

// withWhatIsKept adds to the error that stopped a collector what became of its work.
func withWhatIsKept(stopped error, nextRun string) error {
	if is[warehouse.UnsavedError](stopped) {
		return fmt.Errorf("%w\nWhat was fetched since the last successful write is not stored, and %s fetches it again", stopped, nextRun)
	}
	return fmt.Errorf("%w\nWhat was fetched is kept, and %s goes on from there", stopped, nextRun)
}

func is[T error](err error) bool {
	_, found := errors.AsType[T](err)
	return found
}

// outcome chooses the exit code for a command's error, and what to say about it.
func outcome(ctx context.Context, err error) (code int, message string) {
	switch {
	case err == nil:
		return exitDone, ""
	case ctx.Err() != nil && is[warehouse.UnsavedError](err):
		return exitInterrupted, "interrupted\nWhat was fetched since the last successful write is not stored, and the next run fetches it again"
	case ctx.Err() != nil: // whatever the error: an interrupted query or request words it in its own way
		return exitInterrupted, "interrupted"
	case is[closedOutputError](err):
		return exitDone, ""
	case errors.Is(err, github.ErrNoToken), errors.Is(err, github.ErrBadToken):
		return exitNoToken, err.Error()
	case usage.Is(err), errors.Is(err, ledger.ErrNotSynced):
		return exitUsage, err.Error()
	case is[incompleteError](err), is[*github.QuotaError](err):
		return exitIncomplete, err.Error()
	default:
		return exitFailed, err.Error()
	}
}

// closedOutputError means that the reader of the results has seen enough, as head does. It is a kind of its
// own because a broken connection to GitHub is an EPIPE too.
type closedOutputError struct{ error }

func outputError(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return closedOutputError{err}
	}
	return err
}
