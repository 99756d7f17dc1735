// Package stream is the contract between a sync and its streams: how a stream is declared, what it
// is given, and where its rows, coverage and gaps go.
package stream

import (
	"embed"
	"io/fs"

	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// Stream declares one part of GitHub that can be switched off by itself.
type Stream struct {
	Name        string
	OnByDefault bool
	Phase       Phase
	// PerOrganization means that it is read for each organization target, not for each repository.
	PerOrganization bool
	// ComesWith names the streams that bring its rows. One of them must be on, and it shows no progress of its own.
	ComesWith []string
	// AlsoReads names the streams that have no Open, because this one's Reader collects them too.
	AlsoReads []string
	// Features are the optional fields that its queries use.
	Features  []*Feature
	Fragments fs.FS
	// Foresee, if set, has the queue foresee questions about a stored target in the sync's first request. Of the Env, only Queue, Features
	// and Token are ready. The answers are older than StartedAt, so it suits only a list that every sync reads whole.
	Foresee func(*Env, Target)
	// ForeseeRepository, if set, has the queue foresee questions while the Ahead streams are read.
	ForeseeRepository func(*Env, *Repository)
	// Open prepares the stream for one sync. It is called even if no target wants the stream.
	Open func(*Env) (Reader, error)
	// AfterAll, if set, fetches what follows from the rows of several streams, once all are read.
	AfterAll func(*Env) error
	// TestAssumptions, if set, tests for `doctor` what the stream takes for true of GitHub. All streams share 8 points for it.
	TestAssumptions func(*Env) ([]Assumption, error)
	// RepositoryGone, if set, adds what must change when a repository is found deleted.
	RepositoryGone func(c *Changes, repositoryID string)
	// Forget, if set, adds what the registry of tables cannot tell about forgetting a name.
	Forget func(*Forgetting)
}

// Tables gives the tables that the stream writes.
func (s *Stream) Tables() []schema.Table { return schema.OfStream(s.Name) }

// Forgetting is the removal of an owner or a repository. Its batch runs before the rows are deleted.
type Forgetting struct {
	warehouse.Batch
	// Name is a query that gives the name in lower case.
	Name string
	// IDs has a query of the ids that go, for each kind of owner that has no parent.
	IDs map[*schema.Owner]string
}

// Phase says when a stream is read.
type Phase int

const (
	// Together streams share their requests, so that one probe serves them all.
	Together Phase = iota
	// Ahead streams are read to their end first, since what they store makes work for the others.
	Ahead
)

// Reader is one stream's part in one sync. Any of its functions may be nil. All of them, and the
// answers to what they queue, run on one goroutine.
type Reader struct {
	// Repository queues the first questions about a repository that wants the stream.
	Repository func(*Repository)
	// Target does the same for a target.
	Target func(Target)
	// FetchPending queues what has been marked with MarkPending since the stream was opened.
	FetchPending func() error
	// Finish runs once the phase's questions are answered.
	Finish func() error
}

// All stands for the stream in a gap that concerns every one.
const All = "all"

// Fragments holds the GraphQL that several streams use.
//
//go:embed *.graphql
var Fragments embed.FS
