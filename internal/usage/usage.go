// Package usage marks an error as a mistake in what the user asked for: a flag, the config or a URL.
// A command exits 2 for one, and the dashboard answers 400.
package usage

import (
	"errors"
	"fmt"
)

type mistakeError struct{ error }

func (e mistakeError) Unwrap() error { return e.error }

// Mark makes err a usage error. Nil stays nil.
func Mark(err error) error {
	if err == nil {
		return nil
	}
	return mistakeError{err}
}

// Errorf formats a usage error.
func Errorf(format string, args ...any) error { return Mark(fmt.Errorf(format, args...)) }

// Is reports whether err is a usage error, or wraps one.
func Is(err error) bool { return errors.As(err, &mistakeError{}) }
