package usage

import (
	"errors"
	"fmt"
)

// Field says where a mistake was made, so that a form can show it beside that field.
type Field struct {
	// Name is the parameter's, which is the same as a flag and in a URL.
	Name string
	// Typed is the value at fault, which may be one of several. Suggestion, if set, can take its place.
	Typed, Suggestion string
	// InForm replaces a message whose advice only a command line can follow.
	InForm string
}

type fieldError struct {
	error
	field Field
}

func (e fieldError) Unwrap() error { return e.error }

// Errorf formats a usage error about the field.
func (f Field) Errorf(format string, args ...any) error {
	return Mark(fieldError{fmt.Errorf(format, args...), f})
}

// FieldOf gives the field that err is about, or the zero Field.
func FieldOf(err error) Field {
	var found fieldError
	errors.As(err, &found)
	return found.field
}

// InField names the parameter that a usage error is about. Any other error stays as it is.
func InField(name string, err error) error {
	if !Is(err) {
		return err
	}
	field := FieldOf(err)
	field.Name = name
	return fieldError{err, field}
}
