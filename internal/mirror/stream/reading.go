package stream

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"

	"github.com/hubtally/hubtally/internal/github/batch"
)

// The work of the lightest questions, in the unit of batch.Ask.
const (
	LookupWork = 2
	ProbeWork  = 10
)

// Count is a connection read without a page size, which GitHub does not charge for.
type Count struct{ TotalCount int }

// Reference is a node of which only the id is read.
type Reference struct{ ID string }

// Named is a node of which only the name is read.
type Named struct{ Name string }

// Linked is an issue or a pull request that something points to. It may lie in a repository that is not synced.
type Linked struct {
	ID         string
	Number     int
	Repository struct{ ID, NameWithOwner string }
}

// FullName is like acme/app#12, or "" for what is no item.
func (n *Linked) FullName() string {
	if n == nil || n.Repository.NameWithOwner == "" {
		return ""
	}
	return fmt.Sprintf("%s#%d", n.Repository.NameWithOwner, n.Number)
}

// IsNotFound reports whether GitHub says that a node is deleted, or hides it from this token.
func IsNotFound(err error) bool { return errors.Is(err, batch.ErrNotFound) }

// Ask asks for one fragment of a node.
func Ask(id, fragment string, work int) batch.Ask {
	return batch.Ask{ID: id, Fragments: []string{fragment}, Work: work}
}

// LookUp queues an ask, and calls take with the decoded answer. GitHub may withhold the optional fields.
func LookUp[T any](queue *batch.Queue, ask batch.Ask, take func(node *T, err error), optional ...string) {
	ask.Done = func(answer batch.Answer) error {
		var node T
		_, err := answer.Decode(&node, optional...)
		take(&node, err)
		return nil
	}
	queue.Add(ask)
}

// Job calls a function once all its pieces are done. It starts with one piece, which stands for
// the code that adds the others.
type Job struct {
	// Err is the first failure of a piece.
	Err   error
	Queue *batch.Queue
	left  int
	then  func()
}

// NewJob returns a job that ends with then.
func NewJob(queue *batch.Queue, then func()) *Job { return &Job{Queue: queue, left: 1, then: then} }

// Add begins a piece.
func (j *Job) Add() { j.left++ }

// Fail keeps err, which may be nil, unless a piece has failed before.
func (j *Job) Fail(err error) { j.Err = cmp.Or(j.Err, err) }

// Done ends a piece.
func (j *Job) Done() {
	j.left--
	if j.left == 0 {
		j.then()
	}
}

// LookUpFor is LookUp as a piece of a job.
func LookUpFor[T any](job *Job, ask batch.Ask, take func(node *T, err error), optional ...string) {
	job.Add()
	LookUp(job.Queue, ask, func(node *T, err error) {
		take(node, err)
		job.Done()
	}, optional...)
}

// Collect reads a list to its end as a piece of a job, and calls whole. A list that breaks off fails the job instead.
func Collect[T any](job *Job, walk batch.Walk[T], whole func(nodes []*T, withheld []string)) {
	job.Add()
	walk.Collect(job.Queue, func(all *batch.Page[T], withheld []string, listErr error) error {
		job.Fail(listErr)
		if listErr == nil {
			whole(all.Nodes, withheld)
		}
		job.Done()
		return nil
	})
}

// Distinct drops a list's holes, and the repeats that its shifting between two pages causes.
func Distinct[T any](nodes []*T, key func(*T) string) []*T {
	seen := make(map[string]bool, len(nodes))
	return slices.DeleteFunc(nodes, func(node *T) bool {
		if node == nil || seen[key(node)] {
			return true
		}
		seen[key(node)] = true
		return false
	})
}

// Digest shortens text for a fingerprint. Changing it would make every warehouse fetch everything again.
func Digest(text string) string {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return strconv.FormatUint(hash.Sum64()|1<<63, 36)
}
