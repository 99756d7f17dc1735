package health

import (
	"cmp"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// The streams that an older hubtally did not have, and whose old rows GitHub discards.
const (
	deployments = "deployments"
	ci          = "ci"
	discussions = "discussions"
)

// files is a stream that an older hubtally did not have either.
const files = "files"

// retention is how long GitHub keeps those rows by default, less some slack for the rounding of dates.
const retention = (90 - 2) * 24 * time.Hour

// leaveOutUntried keeps the streams that no sync has been asked for from making older data incomplete.
// named are the streams in any target's --with or --only.
func (r *Repository) leaveOutUntried(named []string) {
	isKnown := func(stream string) bool {
		return slices.Contains(named, stream) || !r.isSynced(stream) || !r.Covered[stream].To.IsZero()
	}
	if !isKnown(files) {
		r.leftOut[files] = cmp.Or(r.leftOut["pulls"], schema.OffReason(files))
	}
	// A sync that knows of deployments and discussions also reads ci, or records that it does not.
	if isKnown(ci) {
		return
	}
	newer := []string{ci, deployments, discussions}
	older := slices.DeleteFunc(Streams(), func(stream string) bool { return slices.Contains(newer, stream) })
	if !slices.ContainsFunc(older, r.isSynced) {
		for _, stream := range newer {
			r.leftOut[stream] = r.leftOut[older[0]]
		}
		return
	}
	r.leftOut[ci] = schema.OffReason(ci)
	for _, stream := range newer {
		if !isKnown(stream) {
			r.leftOut[stream] = "new in this version: run `hubtally sync`"
		}
	}
}

func isDiscarded(stream string) bool { return stream == deployments || stream == ci }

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
	if stream == deployments && covered.From.Equal(r.Covered["pulls"].From) {
		return false
	}
	return covered.To.Sub(covered.From) >= retention
}
