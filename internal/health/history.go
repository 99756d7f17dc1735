package health

import (
	"cmp"
	"time"
)

// History says what time the stored data of a scope covers.
type History struct {
	// Start is the moment before which some of it is missing. It is zero if each repository is stored from its creation.
	Start time.Time
	// End is the earliest end of a finished pass over what syncs read. It is zero if there is none.
	End time.Time
	// IsUnread is true while a first pass has not finished, so that any part of the past may be missing.
	IsUnread bool
}

// Spans reports whether the history is whole from start until shortly before end.
func (h History) Spans(start, end time.Time) bool {
	return !h.IsUnread && Span{h.Start, h.End}.Reaches(start, end)
}

// History gives the history of a scope.
func (s *State) History(scope Scope) History {
	assessed := s.assessCoverage(scope)
	history := History{End: cmp.Or(assessed.Stalest, assessed.Complete.To), IsUnread: len(assessed.Unread) > 0}
	for _, r := range scope.Repositories {
		for _, stream := range scope.Streams {
			if from := r.Covered[stream].From; from.After(r.CreatedAt) && from.After(history.Start) {
				history.Start = from
			}
		}
	}
	return history
}
