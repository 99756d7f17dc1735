// Package batch turns many small questions into few GraphQL requests.
//
// Callers add asks to a Queue: one node, or one root field, with the fragments to read.
// The queue packs them into requests that cost one point, halves a request that is too
// heavy, and hands each ask its own part of the answer.
package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/github"
)

// MaxPage is the most rows that GitHub gives in a page, and the most ids that it takes in a list.
const MaxPage = 100

// Ask is one question about one node or root field.
type Ask struct {
	// ID names the node. Without it, Fragments is one fragment on Query that has one field.
	ID        string
	Fragments []string
	// First and After fill $first and $after. First is MaxPage if unset, and shrinks after timeouts.
	First int
	After string
	// Args fills the fragments' other variables. One that is left out is null.
	Args []Arg
	// Work estimates how hard the answer is to build, in plain rows such as comments.
	Work int
	// MaxTimelines, if set, limits how many timelines may share the request.
	MaxTimelines int
	// MaxTimeouts, if set, gives the ask up once it has timed out so often in a request of its own.
	// It is for a caller that can do without the answer, and spares it minutes of retries.
	MaxTimeouts int
	// Alone keeps an ask that is likely to fail out of other asks' requests.
	Alone bool
	// Urgent asks go first. It is for those that finish something held in memory.
	Urgent bool
	// IsLast says that the answer is unlikely to lead to further asks, so that no request waits for it to be filled.
	IsLast bool
	// Done receives the answer. Calls never overlap, and may add asks. An error ends the run.
	Done func(Answer) error

	maxPeers int // most asks in its request; 0 until a request with it has failed
	repeats  int // answers so far that had a fault in them
	halvings int // of First, after timeouts
	rowWork  int // Work for one row, if it is a page of a walk
	timeouts int // of requests that held nothing else
}

// Arg is a typed GraphQL variable.
type Arg struct {
	Name, Type string
	value      json.RawMessage
}

// Text makes a variable of a scalar or enum type.
func Text(name, graphQLType, value string) Arg {
	return Arg{name, graphQLType, encode(value)}
}

// List makes a variable that lists scalars or enum values.
func List(name, elementType string, values []string) Arg {
	return Arg{name, "[" + elementType + "!]!", encode(values)}
}

func encode[T string | []string | int](value T) json.RawMessage {
	text, _ := json.Marshal(value) //nolint:errchkjson // these types always encode
	return text
}

// Answer is what GitHub said to one ask.
type Answer struct {
	// Data is set unless Err is.
	Data json.RawMessage
	// Errors explain the nulls inside Data. Their paths start below the node.
	Errors []github.GraphQLError
	Err    error
	// First is the page size that was sent in the end.
	First int
}

// ErrNotFound means that GitHub says the node does not exist, or hides it from this token.
var ErrNotFound = errors.New("GitHub does not find it")

// FieldError is an error that GitHub put in place of a value.
type FieldError struct{ github.GraphQLError }

func (e *FieldError) Error() string { return e.Explained() }

// IsForbidden reports whether GitHub withheld a value from this token.
func IsForbidden(err error) bool {
	field, ok := errors.AsType[*FieldError](err)
	return ok && field.Type == "FORBIDDEN"
}

// isFault reports whether the error may go away on asking again, as a refusal would not.
func isFault(e github.GraphQLError) bool { return e.Type != "FORBIDDEN" && e.Type != "NOT_FOUND" }

// Decode unpacks a whole answer. GitHub may withhold the optional fields, and the names
// of those that it did withhold are returned. Any other error in the answer fails it.
func (a Answer) Decode(into any, optional ...string) (withheld []string, err error) {
	if a.Err != nil {
		return nil, a.Err
	}
	for _, e := range a.Errors {
		at := slices.IndexFunc(optional, func(field string) bool { return slices.Contains(e.Path, field) })
		if at < 0 || isFault(e) {
			return nil, fmt.Errorf("%s: %w", strings.Join(e.Path, "."), &FieldError{e})
		}
		withheld = append(withheld, optional[at])
	}
	if err := github.Unmarshal(a.Data, into); err != nil {
		return nil, fmt.Errorf("GitHub's answer has an unexpected shape: %w", err)
	}
	return withheld, nil
}
