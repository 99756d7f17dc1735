// Package mirror copies the activity of GitHub owners and repositories into the warehouse.
//
// A sync derives its work from what is stored: it lists cheap fingerprints, fetches the items
// whose fingerprint differs, and moves a stream's coverage only when its pass has finished.
// Resuming, healing and widening are therefore the same code path.
package mirror

import (
	"embed"
	"io/fs"
	"slices"
	"sync"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/boards"
	"github.com/hubtally/hubtally/internal/mirror/ci"
	"github.com/hubtally/hubtally/internal/mirror/commits"
	"github.com/hubtally/hubtally/internal/mirror/deployments"
	"github.com/hubtally/hubtally/internal/mirror/discussions"
	"github.com/hubtally/hubtally/internal/mirror/files"
	"github.com/hubtally/hubtally/internal/mirror/items"
	"github.com/hubtally/hubtally/internal/mirror/people"
	"github.com/hubtally/hubtally/internal/mirror/releases"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// streams is every stream, in the order in which they are shown and asked.
var streams = []*stream.Stream{
	items.Pulls,
	items.Issues,
	discussions.Stream,
	releases.Stream,
	commits.Stream,
	deployments.Stream,
	people.Stream,
	boards.Stream,
	items.Links,
	ci.Stream,
	files.Stream,
}

// Declared gives every stream's declaration.
func Declared() []*stream.Stream { return slices.Clone(streams) }

// Streams gives every stream's name.
func Streams() (names []string) {
	for _, s := range streams {
		names = append(names, s.Name)
	}
	return names
}

// OptionalStreams gives the names of those that are off by default.
func OptionalStreams() (names []string) {
	for _, s := range streams {
		if !s.OnByDefault {
			names = append(names, s.Name)
		}
	}
	return names
}

//go:embed *.graphql
var fragments embed.FS

var loadFragments = sync.OnceValues(func() (*batch.Library, error) {
	folders := []fs.FS{fragments, stream.Fragments}
	for _, s := range streams {
		if s.Fragments != nil {
			folders = append(folders, s.Fragments)
		}
	}
	return batch.Load(folders...)
})
