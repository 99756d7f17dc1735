package health

import "time"

// History says how far back the stored data of a scope goes.
type History struct {
	// Start is the moment before which some of it is missing. It is zero if each repository is stored from its creation.
	Start time.Time
	// IsUnread is true while a first pass has not finished, so that any part of the past may be missing.
	IsUnread bool
}

// History gives the history of a scope.
func (s *State) History(scope Scope) History {
	history := History{IsUnread: len(s.assessCoverage(scope).Unread) > 0}
	for _, r := range scope.Repositories {
		for _, stream := range scope.Streams {
			if from := r.Covered[stream].From; from.After(r.CreatedAt) && from.After(history.Start) {
				history.Start = from
			}
		}
	}
	return history
}
