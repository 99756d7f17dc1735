package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// OldAfter is the age at which data is called old. A nightly sync stays under it.
const OldAfter = 26 * time.Hour

func (s *session) streams() (streams []string) {
	for _, m := range s.report.allModels() {
		streams = append(streams, m.streams...)
	}
	slices.Sort(streams)
	return slices.Compact(streams)
}

// covered gives the span that syncs have covered for all the selected repositories, or the
// one named. An archived or deleted repository cannot change after its last sync.
func (s *session) covered(only string) Range {
	span, streams, isAny := Range{End: time.Date(lastYear+1, 1, 1, 0, 0, 0, 0, time.UTC)}, s.streams(), false
	for _, r := range s.selected() {
		if only != "" && r.name != only {
			continue
		}
		for _, stream := range streams {
			one, isSynced := s.coverage[[2]string{r.id, stream}]
			if !isSynced && !r.isGone {
				return Range{}
			}
			if isAny = true; one.Start.After(span.Start) {
				span.Start = one.Start
			}
			if one.End.Before(span.End) && !r.isArchived && !r.isGone {
				span.End = one.End
			}
		}
	}
	if !isAny {
		return Range{}
	}
	return span
}

// isComplete reports whether a period is over, lies whole in the range, and has been synced.
func (s *session) isComplete(period, covered Range) bool {
	within := func(outer Range) bool { return !period.Start.Before(outer.Start) && !period.End.After(outer.End) }
	return !s.request.IsPartial && !period.End.After(s.now) && within(s.span) && within(covered)
}

// isLookingBack reports whether --as-of lies well before the last sync.
func (s *session) isLookingBack() bool { return s.looksBackBy(OldAfter) }

func (s *session) looksBackBy(slack time.Duration) bool {
	for _, covered := range s.coverage {
		if !s.request.AsOf.IsZero() && covered.End.Sub(s.now) > slack {
			return true
		}
	}
	return false
}

// notice says in one line what the reader should know of the data behind the report.
func (s *session) notice() (string, error) {
	notes, err := s.configNotes()
	if err != nil {
		return "", err
	}
	if s.report == attention && s.isLookingBack() {
		notes = append(notes, "attention knows only what is open now, so --as-of changes just the ages")
	}
	start := s.span.Start
	if s.request.Compare || s.report.Name == "overview" {
		start = s.span.before().Start
	}
	selected, streams := s.selected(), s.streams()
	switch covered := s.covered(""); {
	case len(selected) == 0:
		return "", nil
	case covered.End.IsZero():
		notes = append(notes, "a sync of "+strings.Join(streams, " and ")+" has not finished for every repository")
	default:
		if age := s.now.Sub(covered.End); age > OldAfter && s.span.End.After(covered.End) {
			notes = append(notes, "the data is "+termtext.Duration(age)+" old: run `hubtally sync`")
		}
		if covered.Start.After(start) && s.report != attention && s.report != links {
			notes = append(notes, "history is complete only from "+covered.Start.Format(time.DateOnly)+": widen --since for more")
		}
	}
	rows, err := s.query("SELECT repository_id, subject FROM gaps WHERE " + s.sql.among("stream", append(streams, "all")) + " ORDER BY is_retryable DESC, subject")
	ids := map[string]bool{"": true}
	for _, r := range selected {
		ids[r.id] = true
	}
	switch rows = slices.DeleteFunc(rows, func(row []any) bool { return !ids[text(row[0])] }); {
	case len(rows) == 0:
	case s.request.PublicOnly && text(rows[0][0]) == "":
		// What belongs to no repository, such as a board, may be private.
		notes = append(notes, "a gap touches this report: see `hubtally status`")
	case len(rows) == 1:
		notes = append(notes, fmt.Sprintf("a gap in %s touches this report: see `hubtally status`", text(rows[0][1])))
	default:
		notes = append(notes, fmt.Sprintf("%s gaps touch this report, as in %s: see `hubtally status`", termtext.Number(len(rows)), text(rows[0][1])))
	}
	return strings.Join(notes, "; "), err
}
