package health

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// Each of these sentences is empty where there is nothing to say.

// Notes says all that a reader of the time from start to end should know. A zero start means that it needs no history.
func (a Assessment) Notes(start, end, now time.Time) []string {
	notes := []string{a.unpublishedNote(), a.UnreadNote(now), a.refusedNote()}
	if a.isOlderCopy {
		notes = append(notes, "an older hubtally published this copy, so the figures follow its rules: run `hubtally publish` from every shard")
	}
	if a.Owners == nil {
		notes = append(notes, a.ShardNote())
	}
	if a.IsMisdated(now) || end.After(a.Stalest) {
		notes = append(notes, a.AgeNote(now))
	}
	if end.After(a.Complete.To) {
		notes = append(notes, a.UnsyncedNote())
	}
	return slices.DeleteFunc(append(notes, a.offNote(), a.historyNote(start), a.GapNote("this report")), func(note string) bool { return note == "" })
}

// Warnings says what is wrong with the syncs themselves. It leaves out a failure's cause, which may name the server's files.
func (a Assessment) Warnings(now time.Time) []string {
	warnings := []string{a.UnreadNote(now), a.AgeNote(now)}
	if a.LastRun.HasFailed {
		warnings = append(warnings, "the last sync failed: `hubtally status` says why")
	}
	return slices.DeleteFunc(warnings, func(text string) bool { return text == "" })
}

// NextStep says what to run, and when, to read what is missing.
func (a Assessment) NextStep(now time.Time) string {
	switch {
	case a.LastRun.IsRunning:
		return "a sync is running"
	case a.LastRun.WaitUntil.After(now):
		return "run `hubtally sync` after " + a.LastRun.WaitUntil.UTC().Format("15:04 UTC") + ", when the quota is refilled"
	}
	return "run `hubtally sync`"
}

// UnreadNote says what no sync has finished yet.
func (a Assessment) UnreadNote(now time.Time) string {
	var missing []string
	if len(a.Unlisted) > 0 {
		missing = append(missing, "no sync has listed the repositories of "+andMore(a.Unlisted))
	}
	if names := namesOf(a.Unread); len(names) > 0 {
		which := names[0]
		if len(names) > 1 {
			which = termtext.Number(len(names)) + " of " + termtext.Number(a.Synced) + " repositories"
		}
		missing = append(missing, "a sync of "+series(streamsOf(a.Unread))+" has not finished for "+which)
	}
	if len(missing) == 0 {
		return ""
	}
	return strings.Join(missing, ", and ") + ": " + a.NextStep(now)
}

// refusedNote names what was never read at all, which a count of gaps would make sound like a few rows.
func (a Assessment) refusedNote() string {
	if len(a.Refused) == 0 {
		return ""
	}
	return "the " + nouns(streamsOf(a.Refused)) + " of " + andMore(namesOf(a.Refused)) + " could not be read"
}

// ShardNote says that the warehouse holds only a share of the repositories.
func (a Assessment) ShardNote() string {
	if a.shard == "" {
		return ""
	}
	return "this warehouse holds only the repositories of shard " + a.shard
}

// Condition ends the sentence "The data is", and names nothing.
func (a Assessment) Condition(now time.Time) string {
	switch {
	case a.Incomplete() > 0:
		return "incomplete"
	case a.Stalest.IsZero():
		return ""
	case a.IsMisdated(now):
		return "of unknown age"
	}
	return termtext.Duration(max(0, now.Sub(a.Stalest))) + " old"
}

// AgeNote says that the data is old, or that its age is unknown.
func (a Assessment) AgeNote(now time.Time) string {
	if a.IsMisdated(now) {
		return "the data is dated " + a.freshest.UTC().Format("2006-01-02 15:04 UTC") +
			", in the future, so its age is unknown: check this machine's clock and the server's, then run `hubtally sync`"
	}
	if !a.IsOld(now) {
		return ""
	}
	return "the data is " + termtext.Duration(now.Sub(a.Stalest)) + " old: " + a.NextStep(now)
}

// UnsyncedNote names the streams that are synced for no repository of the scope, so that their figures cannot pass for a quiet time.
func (a Assessment) UnsyncedNote() string {
	idle := a.idleStreams()
	return notSynced(slices.DeleteFunc(slices.Clone(a.Unsynced), func(p Part) bool { return !slices.Contains(idle, p.Stream) }))
}

// offNote names the repositories in which a stream is off that others have on, so that a part cannot pass for the whole.
func (a Assessment) offNote() string {
	idle := a.idleStreams()
	return notSynced(slices.DeleteFunc(slices.Clone(a.Unsynced), func(p Part) bool {
		return p.Reason() != schema.OffReason(p.Stream) || slices.Contains(idle, p.Stream)
	}))
}

// idleStreams are those that are synced for no repository of the scope.
func (a Assessment) idleStreams() []string {
	return slices.DeleteFunc(streamsOf(a.Unsynced), func(stream string) bool {
		return slices.ContainsFunc(a.Repositories, func(r *Repository) bool { return r.isSynced(stream) })
	})
}

func notSynced(parts []Part) string {
	if len(parts) == 0 {
		return ""
	}
	return fmt.Sprintf("the %s of %s are not synced (%s)", nouns(streamsOf(parts)), andMore(namesOf(parts)), parts[0].Reason())
}

// GapNote says that gaps could change something, such as "this report".
func (a Assessment) GapNote(what string) string {
	const see = ": see `hubtally status`"
	switch {
	case len(a.Gaps) == 0:
		return ""
	case len(a.Gaps) == 1:
		return "a gap in " + a.Gaps[0].Subject + " touches " + what + see
	}
	return termtext.Number(len(a.Gaps)) + " gaps touch " + what + ", as in " + a.Gaps[0].Subject + see
}

// Obstacle says why no period can be taken as final: something is unread, and may hold rows of any time.
func (a Assessment) Obstacle() string {
	unfinished := slices.Concat(a.Unread, a.Refused)
	switch {
	case len(a.Gaps) > 0 && a.Gaps[0].IsRetryable:
		return a.Gaps[0].Subject + " could not be read"
	case len(a.Unlisted) > 0:
		return "no sync has listed the repositories of " + andMore(a.Unlisted)
	case len(unfinished) > 0:
		return "no sync has finished the " + nouns(streamsOf(unfinished)) + " of " + andMore(namesOf(unfinished))
	}
	return ""
}

func (a Assessment) unpublishedNote() string {
	if len(a.unpublished) == 0 {
		return ""
	}
	return strings.TrimSuffix("a publish of shard "+strings.Join(a.unpublished, ", "), " of shard 1/1") + " has not finished"
}

func andMore(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return names[0] + " and " + termtext.Number(len(names)-1) + " more"
}

// nouns words streams for a sentence that has "the" before them.
func nouns(streams []string) string {
	words := slices.Clone(streams)
	if at := slices.Index(words, "ci"); at >= 0 {
		words[at] = "workflow runs"
	}
	return series(words)
}

func series(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}
