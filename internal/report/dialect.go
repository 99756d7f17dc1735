package report

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Engine runs a report's queries.
type Engine interface {
	Table(ctx context.Context, query string, args ...any) (*table.Table, error)
}

// dialect is the SQL that differs between engines, as formats for fmt.
type dialect struct {
	quote func(text string) string
	// epoch gives a time's seconds, at the reverse, and pick chooses by a condition.
	epoch, at, pick string
	// periodOf gives the first day of a period, as days since 1970, from local seconds.
	periodOf map[string]string
	// aggregates take a value, and skip its nulls.
	aggregates map[aggregate]string
	// each makes a row of every entry in a list, and hasAny compares two lists.
	each, hasAny string
}

var duckDB = &dialect{
	quote: warehouse.QuoteText,
	epoch: "(epoch_ms(%s) // 1000)", at: "make_timestamp(%d::BIGINT * 1000000)", pick: "CASE WHEN %s THEN %s ELSE %s END",
	periodOf: map[string]string{
		"day":     "%s // 86400",
		"week":    "(%s // 86400 + 3) // 7 * 7 - 3",
		"month":   "epoch_ms(date_trunc('month', make_timestamp(%s * 1000000))) // 86400000",
		"quarter": "epoch_ms(date_trunc('quarter', make_timestamp(%s * 1000000))) // 86400000",
	},
	aggregates: map[aggregate]string{
		count:    "count(%s)",
		sum:      "sum(%s)::BIGINT",
		mean:     "avg(%[1]s ORDER BY %[1]s)", // in order, or its last digits vary from run to run
		median:   "quantile_cont(%s::DOUBLE, [0.5, 0.9])[1]",
		p90:      "quantile_cont(%s::DOUBLE, [0.5, 0.9])[2]",
		distinct: "count(DISTINCT %s)",
	},
	each: "unnest(%s)", hasAny: "list_has_any(%s, [%s])",
}

func (d *dialect) list(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = d.quote(text)
	}
	return strings.Join(quoted, ", ")
}

// among is the condition that a column has one of the values.
func (d *dialect) among(column string, values []string) string {
	if len(values) == 0 {
		return "1 = 0"
	}
	return column + " IN (" + d.list(values) + ")"
}

func (d *dialect) moment(t time.Time) string { return fmt.Sprintf(d.at, max(0, t.Unix())) }

// localSeconds gives a time as seconds on a zone's wall clock. The zone's offsets within the
// range come from Go, which is quicker than a conversion for each row and the same on every engine.
func (d *dialect) localSeconds(column string, r Range) string {
	var offset func(r Range) string
	offset = func(r Range) string {
		middle := r.Start.Add(r.End.Sub(r.Start) / 2)
		_, seconds := middle.Zone()
		text := fmt.Sprint(seconds)
		start, end := middle.ZoneBounds()
		if start.After(r.Start) {
			text = fmt.Sprintf(d.pick, column+" < "+d.moment(start), offset(Range{r.Start, start}), text)
		}
		if !end.IsZero() && end.Before(r.End) && end.After(middle) {
			text = fmt.Sprintf(d.pick, column+" >= "+d.moment(end), offset(Range{end, r.End}), text)
		}
		return text
	}
	return "(" + fmt.Sprintf(d.epoch, column) + " + " + offset(r) + ")"
}

// all joins conditions, leaving out the empty ones.
func all(conditions ...string) string {
	var kept []string
	for _, condition := range conditions {
		if condition != "" {
			kept = append(kept, "("+condition+")")
		}
	}
	if len(kept) == 0 {
		return "1 = 1"
	}
	return strings.Join(kept, " AND ")
}
