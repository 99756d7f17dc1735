package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// OldAfter is the age at which data is called old. A nightly sync stays under it.
const OldAfter = 26 * time.Hour

// coverage is what syncs have covered, by repository id and stream. A zero start is all history.
type coverage map[[2]string]metric.Range

func readCoverage(s *metric.Snapshot) (coverage, error) {
	rows, err := s.Select("SELECT repository_id, stream, covered_from, covered_to FROM " + s.SQL.Table("coverage"))
	covered := coverage{}
	for _, row := range rows {
		from, _ := row[2].(time.Time)
		to, _ := row[3].(time.Time)
		covered[[2]string{metric.Text(row[0]), metric.Text(row[1])}] = metric.Range{Start: from, End: to}
	}
	return covered, err
}

func (r *run) streams() (streams []string) {
	for _, m := range r.report.allModels() {
		streams = append(streams, m.Streams...)
	}
	slices.Sort(streams)
	return slices.Compact(streams)
}

// covered gives the span that syncs have covered for all the selected repositories, or the
// one named. An archived or deleted repository cannot change after its last sync.
func (r *run) covered(only string) metric.Range {
	span, streams, isAny := metric.Range{End: time.Date(metric.LastYear+1, 1, 1, 0, 0, 0, 0, time.UTC)}, r.streams(), false
	for _, repository := range r.SelectedRepositories() {
		if only != "" && repository.Name != only {
			continue
		}
		for _, stream := range streams {
			one, isSynced := r.coverage[[2]string{repository.ID, stream}]
			if !isSynced && !repository.IsGone {
				return metric.Range{}
			}
			isAny = true
			if one.Start.After(span.Start) {
				span.Start = one.Start
			}
			if one.End.Before(span.End) && !repository.IsArchived && !repository.IsGone {
				span.End = one.End
			}
		}
	}
	if !isAny {
		return metric.Range{}
	}
	return span
}

// isComplete reports whether a period is over, lies whole in the range, and has been synced.
func (r *run) isComplete(period, covered metric.Range) bool {
	within := func(outer metric.Range) bool {
		return !period.Start.Before(outer.Start) && !period.End.After(outer.End)
	}
	return !r.request.IsPartial && !period.End.After(r.Present) && within(r.Range) && within(covered)
}

// looksBackBy reports whether --as-of lies more than slack before the last sync.
func (r *run) looksBackBy(slack time.Duration) bool {
	for _, covered := range r.coverage {
		if !r.AsOf.IsZero() && covered.End.Sub(r.Present) > slack {
			return true
		}
	}
	return false
}

// configNotes names the first few entries of the config that this report uses and that match nothing stored.
func (r *run) configNotes() ([]string, error) {
	notes, err := r.TeamNotes()
	if err == nil && r.report.configNotes != nil {
		var own []string
		own, err = r.report.configNotes(&r.Query)
		notes = append(notes, own...)
	}
	const shown = 3
	if len(notes) > shown {
		notes = append(notes[:shown], fmt.Sprintf("and so do %d more", len(notes)-shown))
	}
	return notes, err
}

// notice says in one line what the reader should know of the data behind the report.
func (r *run) notice() (string, error) {
	notes, err := r.configNotes()
	if err != nil {
		return "", err
	}
	if r.report.asOfNote != "" && r.looksBackBy(OldAfter) {
		notes = append(notes, r.report.asOfNote)
	}
	start := r.Range.Start
	if r.Compare || r.report.alwaysCompares {
		start = r.Range.Before().Start
	}
	selected, streams := r.SelectedRepositories(), r.streams()
	switch covered := r.covered(""); {
	case len(selected) == 0:
		return "", nil
	case covered.End.IsZero():
		notes = append(notes, "a sync of "+strings.Join(streams, " and ")+" has not finished for every repository")
	default:
		if age := r.Present.Sub(covered.End); age > OldAfter && r.Range.End.After(covered.End) {
			notes = append(notes, "the data is "+termtext.Duration(age)+" old: run `hubtally sync`")
		}
		if covered.Start.After(start) && !r.report.needsNoHistory {
			notes = append(notes, "history is complete only from "+covered.Start.Format(time.DateOnly)+": widen --since for more")
		}
	}
	rows, err := r.Select("SELECT repository_id, subject FROM " + r.SQL.Table("gaps") +
		" WHERE " + r.SQL.Among("stream", append(streams, "all")) + " ORDER BY is_retryable DESC, subject")
	ids := map[string]bool{"": true}
	for _, repository := range selected {
		ids[repository.ID] = true
	}
	rows = slices.DeleteFunc(rows, func(row []any) bool { return !ids[metric.Text(row[0])] })
	switch {
	case len(rows) == 0:
	case r.PublicOnly && metric.Text(rows[0][0]) == "":
		// What belongs to no repository, such as a board, may be private.
		notes = append(notes, "a gap touches this report: see `hubtally status`")
	case len(rows) == 1:
		notes = append(notes, fmt.Sprintf("a gap in %s touches this report: see `hubtally status`", metric.Text(rows[0][1])))
	default:
		notes = append(notes, fmt.Sprintf("%s gaps touch this report, as in %s: see `hubtally status`", termtext.Number(len(rows)), metric.Text(rows[0][1])))
	}
	return strings.Join(notes, "; "), err
}
