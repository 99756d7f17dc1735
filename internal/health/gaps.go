package health

import (
	"slices"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

func (g Gap) isIn(streams []string) bool {
	return g.Stream == everyStream || slices.Contains(streams, g.Stream)
}

// rank puts the retryable gaps first and those in single items last, so that hundreds of these cannot bury a whole stream.
func (g Gap) rank() int {
	switch {
	case g.IsRetryable:
		return 0
	case g.RepositoryID == "" || g.SubjectID == g.RepositoryID:
		return 1
	}
	return 2
}

// canChange reports whether the rows that are missing could change what a reader of these streams and tables sees.
func (g Gap) canChange(streams, tables []string) bool {
	if len(g.MissingFrom) == 0 {
		return g.isIn(streams)
	}
	return slices.ContainsFunc(g.MissingFrom, func(name string) bool {
		t, _ := schema.Find(name)
		// Streams share tables: a comment that a pull request lacks is nothing to a report on issues.
		isOfOtherStream := !g.isIn(streams) && t.IsOfStream(g.Stream) && slices.ContainsFunc(streams, t.IsOfStream)
		return slices.Contains(tables, name) && !isOfOtherStream
	})
}

// hasLapsed reports whether a gap only says that syncs fail at something which they do not try any more.
// A lasting hole in a stored item is not of that kind, since the item still counts.
func (s *State) hasLapsed(g Gap) bool {
	if r := s.byID[g.RepositoryID]; r != nil {
		return !r.isSynced(g.Stream) && (g.IsRetryable || g.SubjectID == r.ID)
	}
	isSynced := func(r *Repository) bool { return r.isSynced(g.Stream) }
	return slices.Contains(Streams(), g.Stream) && len(s.Repositories) > 0 && !slices.ContainsFunc(s.Repositories, isSynced)
}

// refusals are the streams that a lasting gap keeps from being read, by repository id. The empty id stands for all.
type refusals map[[2]string]bool

func refusalsIn(gaps []Gap) refusals {
	refused := refusals{}
	for _, g := range gaps {
		if !g.IsRetryable && (g.RepositoryID == "" || g.SubjectID == g.RepositoryID) {
			refused[[2]string{g.RepositoryID, g.Stream}] = true
		}
	}
	return refused
}

func (r refusals) has(repositoryID, stream string) bool {
	return r[[2]string{repositoryID, stream}] || r[[2]string{"", stream}]
}
