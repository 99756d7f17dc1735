// Package mirror copies the activity of GitHub owners and repositories into the warehouse.
//
// A sync derives its work from what is stored: it lists cheap fingerprints, fetches the items
// whose fingerprint differs, and moves a stream's coverage only when its pass has finished.
// Resuming, healing and widening are therefore the same code path.
package mirror

import (
	"embed"
	"sync"

	"github.com/hubtally/hubtally/internal/github/batch"
)

// The streams, each of which can be switched off by itself.
const (
	Pulls    = "pulls"
	Issues   = "issues"
	Releases = "releases"
	Commits  = "commits"
	People   = "people"
	Boards   = "boards"
	Links    = "links"
)

// everyStream stands in a gap that concerns all of them.
const everyStream = "all"

// Streams lists every stream, in the order in which they are shown.
func Streams() []string { return []string{Pulls, Issues, Releases, Commits, People, Boards, Links} }

//go:embed *.graphql
var graphQLFiles embed.FS

var loadFragments = sync.OnceValues(func() (*batch.Library, error) { return batch.Load(graphQLFiles) })

// count is a connection read without a page size, which GitHub does not charge for.
type count struct{ TotalCount int }

// reference is a node of which only the id is read.
type reference struct{ ID string }

type named struct{ Name string }

type gitObject struct{ OID string }
