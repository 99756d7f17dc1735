package health

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// Each table has a complete form, and a summary whose length does not grow with the number of repositories.

func newTable(columns ...string) *table.Table {
	t := &table.Table{}
	for _, name := range columns {
		t.Columns = append(t.Columns, table.Column{Name: name})
	}
	return t
}

// orNull gives a cell that is null for a zero value.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// CoverageTable lists each finished pass. A repository with none is listed too, with no stream.
func (a Assessment) CoverageTable() *table.Table {
	t := newTable("repository", "stream", "covered_from", "covered_to", "includes_open", "gone_at")
	for _, r := range a.Repositories {
		if len(r.Covered) == 0 {
			t.Rows = append(t.Rows, []any{r.Name, nil, nil, nil, nil, orNull(r.GoneAt)})
		}
		for _, stream := range slices.Sorted(maps.Keys(r.Covered)) {
			c := r.Covered[stream]
			t.Rows = append(t.Rows, []any{r.Name, stream, orNull(c.From), c.To, c.IncludesOpen, orNull(r.GoneAt)})
		}
	}
	return t
}

// CoverageSummary gives, for each stream, the span that holds for all its synced and covered repositories.
func (a Assessment) CoverageSummary() *table.Table {
	t := newTable("stream", "repositories", "history", "stalest")
	for _, stream := range a.Streams {
		var span Span
		var synced, covered int
		for _, r := range a.Repositories {
			if !r.isSynced(stream) {
				continue
			}
			synced++
			if c, isCovered := r.Covered[stream]; isCovered {
				covered, span = covered+1, span.within(c.Span)
			}
		}
		history := "all"
		if !span.From.IsZero() {
			history = "since " + span.From.Format(time.DateOnly)
		}
		if covered > 0 {
			t.Rows = append(t.Rows, []any{stream, termtext.Number(covered) + " of " + termtext.Number(synced), history, span.To})
		}
	}
	return t
}

// GapTable lists the gaps.
func (a Assessment) GapTable() *table.Table {
	t := newTable("subject", "stream", "reason", "remedy", "is_retryable", "noticed_at")
	for _, g := range a.Gaps {
		t.Rows = append(t.Rows, []any{g.Subject, g.Stream, g.Reason, orNull(g.Remedy), g.IsRetryable, orNull(g.NoticedAt)})
	}
	return t
}

// GapSummary has a row for each kind of gap: by rank, and then the commonest first.
func (a Assessment) GapSummary() *table.Table {
	t := newTable("subject", "stream", "reason", "remedy")
	for _, gaps := range groupBy(a.Gaps, func(g Gap) string { return strconv.Itoa(g.rank()) }) {
		t.Rows = append(t.Rows, grouped(Assessment{Gaps: gaps}.GapTable(), "subject", "stream", "reason", "remedy").Rows...)
	}
	return t
}

// UnreadTable lists what has yet to be read to its end, with what to run.
func (a Assessment) UnreadTable(now time.Time) *table.Table {
	t, remedy := newTable("subject", "streams", "remedy"), a.NextStep(now)
	for _, owner := range a.Unlisted {
		t.Rows = append(t.Rows, []any{owner, everyStream, remedy})
	}
	for _, parts := range byRepositoryAndReason(a.Unread) {
		t.Rows = append(t.Rows, []any{parts[0].Name, strings.Join(streamsOf(parts), ", "), remedy})
	}
	return t
}

// UnreadSummary has a row for each set of unread streams.
func (a Assessment) UnreadSummary(now time.Time) *table.Table {
	return grouped(a.UnreadTable(now), "subject", "streams", "remedy")
}

// UnsyncedTable lists what was synced and is not any more. A stream that was never asked for is no loss, so it is left out.
func (a Assessment) UnsyncedTable() *table.Table {
	t := newTable("repository", "streams", "reason", "covered_to")
	stopped := slices.DeleteFunc(slices.Clone(a.Unsynced), func(p Part) bool {
		return p.Covered[p.Stream].To.IsZero() && p.isSynced(everyStream)
	})
	for _, parts := range byRepositoryAndReason(stopped) {
		var span Span
		for _, p := range parts {
			if c, isCovered := p.Covered[p.Stream]; isCovered {
				span = span.within(c.Span)
			}
		}
		streams := strings.Join(streamsOf(parts), ", ")
		if len(parts) == len(a.Streams) {
			streams = everyStream
		}
		t.Rows = append(t.Rows, []any{parts[0].Name, streams, parts[0].Reason(), orNull(span.To)})
	}
	return t
}

// UnsyncedSummary has a row for each reason.
func (a Assessment) UnsyncedSummary() *table.Table {
	return grouped(a.UnsyncedTable(), "repository", "streams", "reason")
}

func byRepositoryAndReason(parts []Part) [][]Part {
	return groupBy(parts, func(p Part) string { return p.ID + "\n" + p.Reason() })
}

// grouped merges the rows that differ only in their name, and puts the largest group first.
func grouped(t *table.Table, name string, shared ...string) *table.Table {
	groups := groupBy(t.Records(), func(row table.Record) (key string) {
		for _, column := range shared {
			key += row.Text(column) + "\n"
		}
		return key
	})
	slices.SortStableFunc(groups, func(a, b []table.Record) int { return cmp.Compare(len(b), len(a)) })
	result := newTable(append([]string{name}, shared...)...)
	for _, rows := range groups {
		var names []string
		for _, row := range rows {
			names = append(names, row.Text(name))
		}
		cells := []any{andMore(names)}
		for _, column := range shared {
			cells = append(cells, rows[0].Get(column))
		}
		result.Rows = append(result.Rows, cells)
	}
	return result
}

// groupBy keeps the order in which keys first appear.
func groupBy[T any](all []T, keyOf func(T) string) (groups [][]T) {
	positions := map[string]int{}
	for _, one := range all {
		key := keyOf(one)
		if _, isKnown := positions[key]; !isKnown {
			positions[key], groups = len(groups), append(groups, nil)
		}
		groups[positions[key]] = append(groups[positions[key]], one)
	}
	return groups
}
