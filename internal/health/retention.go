package health

import (
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// retentionSlack allows for the rounding of dates.
const retentionSlack = 2 * 24 * time.Hour

func isDiscarded(stream string) bool {
	return slices.ContainsFunc(slices.Concat(schema.AddedStreams...), func(s schema.AddedStream) bool { return s.Name == stream && s.IsDiscarded })
}

// historyNote says where the history starts, if that is after start. It advises a wider --since only where one can help.
func (a Assessment) historyNote(start time.Time) string {
	if start.IsZero() || !a.Complete.From.After(start) {
		return ""
	}
	note := "history is complete only from " + a.Complete.From.Format(time.DateOnly)
	for _, r := range a.Repositories {
		for _, stream := range a.Streams {
			if r.Covered[stream].From.Equal(a.Complete.From) && isDiscarded(stream) && (!a.hasSince || r.startsAtRetention(stream)) {
				return note + ", as GitHub discards the record of older " + nouns([]string{stream})
			}
		}
	}
	return note + ": widen --since for more"
}

// startsAtRetention reports whether GitHub has discarded what lies before the coverage of one of those streams.
func (r *Repository) startsAtRetention(stream string) bool {
	covered := r.Covered[stream]
	// Deployments outlast their statuses, so a start that they share with the pull requests is that of --since.
	if stream == "deployments" && covered.From.Equal(r.Covered["pulls"].From) {
		return false
	}
	return covered.To.Sub(covered.From) >= schema.Retention-retentionSlack
}
