package stream

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Holes is what a list lacks. Such a list proves nothing gone, since any stored row may be one that it lacks.
type Holes struct {
	Rows int
	// Cause is the first refusal, or the failure that broke the list off. It is nil for rows that are null with no error.
	Cause error
}

// Any reports whether the list lacks something.
func (h Holes) Any() bool { return h.Rows > 0 || h.Cause != nil }

// Plus gives what two lists lack together.
func (h Holes) Plus(other Holes) Holes {
	return Holes{h.Rows + other.Rows, cmp.Or(h.Cause, other.Cause)}
}

// FindHoles counts a page's null rows. It empties those of which a field was refused, or they would overwrite
// a stored value. Refusals of the optional fields are left to the caller.
func FindHoles[T any](page *batch.Page[T], optional ...string) Holes {
	holes := Holes{Rows: page.Blanks}
	refused := map[int]bool{}
	for _, refusal := range page.Refusals {
		if slices.ContainsFunc(refusal.Path, func(field string) bool { return slices.Contains(optional, field) }) {
			continue
		}
		holes.Cause = cmp.Or[error](holes.Cause, refusal.FieldError)
		if refusal.Row >= 0 {
			page.Nodes[refusal.Row], refused[refusal.Row] = nil, true
		}
	}
	holes.Rows += len(refused)
	return holes
}

// AskedAgain is the remedy of a gap that each sync tries to fill.
const AskedAgain = "none needed: each sync asks again"

// Gap words the holes in a list of what, such as "comments", which leave these tables short.
func (h Holes) Gap(subject, repositoryID, what string, tables ...string) Gap {
	gap := Gap{Subject: subject, RepositoryID: repositoryID, Remedy: AskedAgain, MissingFrom: tables}
	switch {
	case h.Cause == nil:
		gap.Reason = fmt.Sprintf("GitHub leaves %s of its %s empty, and gives no reason", termtext.Number(h.Rows), what)
	case batch.IsForbidden(h.Cause):
		gap.Reason = fmt.Sprintf("GitHub refuses some or all of its %s: %v", what, h.Cause)
		gap.Remedy, gap.refusedPath = GapFor(subject, repositoryID, h.Cause).Remedy, refusedPath(h.Cause)
	default:
		gap.Reason = fmt.Sprintf("GitHub fails to give its %s: %v", what, h.Cause)
	}
	return gap
}

// Merge writes rows over the stored ones with the same key, and deletes no other. It is Put for a list with holes.
func Merge[T any](c *Changes, scope *warehouse.Scope, rows []T, key func(T) []string) {
	for _, row := range rows {
		warehouse.Replace(&c.Batch, scope, key(row), row)
	}
}

// CollectRest is Collect for a list that may have holes.
func CollectRest[T any](job *Job, walk batch.Walk[T], take func(nodes []*T, holes Holes)) {
	job.Add()
	walk.Optional = []string{"nodes"}
	walk.Collect(job.Queue, func(all *batch.Page[T], _ []string, listErr error) error {
		job.Fail(listErr)
		if listErr == nil {
			holes := FindHoles(all)
			take(all.Nodes, holes)
		}
		job.Done()
		return nil
	})
}
