package metric

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// Dialect is the SQL that differs between engines, as formats for fmt.
type Dialect struct {
	// Table gives what to write after FROM to read a table or a model.
	Table func(name string) string
	quote func(text string) string
	// epoch gives a time's seconds, at the reverse, and pick chooses by a condition.
	epoch, at, pick string
	// periodOf gives the first day of a period, as days since 1970, from local seconds.
	periodOf map[string]string
	// aggregates take a value, and skip its nulls.
	aggregates map[Aggregate]string
	// hasAny compares two lists.
	hasAny string
	// eachOrEmpty makes a row of every text in a list that is not empty, or else one of the empty text. hasNoEntry tells the second case.
	eachOrEmpty, hasNoEntry string
	// firstOfEach takes a relation, a key and an order, and keeps each key's first row.
	firstOfEach string
	// respelled takes a list, some entries and their replacements, and gives the list without repeats.
	respelled string
	// atLeast and atMost give a value from the row with the least, or the most, of an order. nthSmallest is null if there are too few values.
	atLeast, atMost, nthSmallest string
	// matches and firstGroup take a text and a regular expression.
	matches, firstGroup string
	// joined takes two queries and the columns that they share. leftJoined also keeps the first's rows that have no match.
	joined, leftJoined string
}

var duckDB = &Dialect{
	Table: func(name string) string { return name },
	quote: warehouse.QuoteText,
	epoch: "(epoch_ms(%s) // 1000)", at: "make_timestamp(%v::BIGINT * 1000000)", pick: "CASE WHEN %s THEN %s ELSE %s END",
	periodOf: map[string]string{
		"day":     "%s // 86400",
		"week":    "(%s // 86400 + 3) // 7 * 7 - 3",
		"month":   "%[1]s // 86400 + 1 - day(make_timestamp(%[1]s * 1000000))",
		"quarter": "epoch_ms(date_trunc('quarter', make_timestamp(%s * 1000000))) // 86400000",
		"year":    "epoch_ms(date_trunc('year', make_timestamp(%s * 1000000))) // 86400000",
	},
	aggregates: map[Aggregate]string{
		Count:          "count(%s)",
		Sum:            "sum(%s)::BIGINT",
		sumOfFractions: "sum(%[1]s::DOUBLE ORDER BY %[1]s)",
		Mean:           "avg(%[1]s ORDER BY %[1]s)", // in order, or its last digits vary from run to run
		Median:         "quantile_cont(%s::DOUBLE, [0.5, 0.9])[1]",
		P90:            "quantile_cont(%s::DOUBLE, [0.5, 0.9])[2]",
		Distinct:       "count(DISTINCT %s)",
	},
	hasAny:      "list_has_any(%s, [%s])",
	eachOrEmpty: "unnest(coalesce(nullif(list_filter(%s, lambda entry: entry <> ''), []), ['']))",
	hasNoEntry:  "coalesce(len(list_filter(%s, lambda entry: entry <> '')), 0) = 0",
	matches:     "regexp_matches(%s, %s)", firstGroup: "regexp_extract(%s, %s, 1)",
	firstOfEach: "(FROM %s QUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s) = 1)",
	respelled:   "list_distinct(list_transform(%[1]s, lambda entry: coalesce([%[3]s][list_position([%[2]s], entry)], entry)))",
	atLeast:     "arg_min(%s, %s)", atMost: "arg_max(%s, %s)", nthSmallest: "min(%s, %d)[%[2]d]",
	joined: "(FROM (%s) JOIN (%s) USING (%s))", leftJoined: "(FROM (%s) LEFT JOIN (%s) USING (%s))",
}

// List quotes texts, with commas between.
func (d *Dialect) List(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = d.quote(text)
	}
	return strings.Join(quoted, ", ")
}

// Among is the condition that a column has one of the values.
func (d *Dialect) Among(column string, values []string) string {
	if len(values) == 0 {
		return "1 = 0"
	}
	return column + " IN (" + d.List(values) + ")"
}

// amongOrNull is Among, where the empty value stands for null. It keeps to the bare column if it can, which a scan tests far faster.
func (d *Dialect) amongOrNull(column string, values []string) string {
	if slices.Contains(values, "") {
		column = "coalesce(" + column + ", '')"
	}
	return d.Among(column, values)
}

// Moment writes a time, to the second.
func (d *Dialect) Moment(t time.Time) string { return fmt.Sprintf(d.at, max(0, t.Unix())) }

// localSeconds gives a time as seconds on a zone's wall clock. The zone's offsets within the
// range come from Go, which is quicker than a conversion for each row and the same on every engine.
func (d *Dialect) localSeconds(column string, r Range) string {
	var offset func(r Range) string
	offset = func(r Range) string {
		middle := r.Start.Add(r.End.Sub(r.Start) / 2)
		_, seconds := middle.Zone()
		text := fmt.Sprint(seconds)
		start, end := middle.ZoneBounds()
		if start.After(r.Start) {
			text = fmt.Sprintf(d.pick, column+" < "+d.Moment(start), offset(Range{r.Start, start}), text)
		}
		if !end.IsZero() && end.Before(r.End) && end.After(middle) {
			text = fmt.Sprintf(d.pick, column+" >= "+d.Moment(end), offset(Range{end, r.End}), text)
		}
		return text
	}
	return "(" + fmt.Sprintf(d.epoch, column) + " + " + offset(r) + ")"
}

// All joins conditions, leaving out the empty ones.
func All(conditions ...string) string {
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

// Published is one source's copy in ClickHouse.
type Published interface {
	Engine
	// Relation gives what to write after FROM to read the source's rows of a table.
	Relation(name string) string
	// Quote writes a string literal.
	Quote(text string) string
}

// ReadPublished gives a snapshot of a copy in ClickHouse.
func ReadPublished(ctx context.Context, source Published, options Options) (*Snapshot, error) {
	return newSnapshot(ctx, source, clickHouse(source), options)
}

func clickHouse(source Published) *Dialect {
	const day = "toInt64(toUInt16(%s(toDate(toDateTime(%%s), 'UTC'))))"
	return &Dialect{
		Table: source.Relation, quote: source.Quote,
		epoch: "toInt64(toUInt32(assumeNotNull(%s)))", at: "toDateTime(%v)", pick: "if(ifNull(%s, 0), %s, %s)",
		periodOf: map[string]string{
			"day":     "intDiv(%s, 86400)",
			"week":    "intDiv(intDiv(%s, 86400) + 3, 7) * 7 - 3",
			"month":   fmt.Sprintf(day, "toStartOfMonth"),
			"quarter": fmt.Sprintf(day, "toStartOfQuarter"),
			"year":    fmt.Sprintf(day, "toStartOfYear"),
		},
		aggregates: map[Aggregate]string{
			Count:          "toInt64(count(%s))",
			Sum:            "toInt64(sum(%s))",
			sumOfFractions: "toFloat64(sum(%s))",
			Mean:           "if(count(%[1]s) = 0, NULL, avg(%[1]s))",
			Median:         interpolated("0.5"),
			P90:            interpolated("0.9"),
			Distinct:       "toInt64(uniqExact(%s))",
		},
		hasAny:      "hasAny(%s, [%s])",
		eachOrEmpty: "arrayJoin(emptyArrayToSingle(arrayFilter(entry -> ifNull(entry, '') != '', %s)))",
		hasNoEntry:  "empty(arrayFilter(entry -> ifNull(entry, '') != '', %s))",
		matches:     "match(%s, %s)", firstGroup: "extract(%s, %s)",
		firstOfEach: "(SELECT * FROM %[1]s ORDER BY %[3]s LIMIT 1 BY %[2]s)",
		respelled:   "arrayDistinct(arrayMap(entry -> transform(entry, [%[2]s], [%[3]s]), %[1]s))",
		atLeast:     "argMin(%s, %s)", atMost: "argMax(%s, %s)", nthSmallest: "nullIf(arraySort(groupArray(%s))[%d], 0)",
		joined:     "(SELECT * FROM (%s) AS one ALL INNER JOIN (%s) AS other USING (%s))",
		leftJoined: "(SELECT * FROM (%s) AS one ALL LEFT JOIN (%s) AS other USING (%s))",
	}
}

// interpolated takes a percentile from the sorted values, since quantileExact does not interpolate.
func interpolated(fraction string) string {
	return strings.NewReplacer(
		"VALUES", "arraySort(groupArrayIf(toFloat64(assumeNotNull(%[1]s)), isNotNull(%[1]s)))",
		"PLACE", "("+fraction+" * (greatest(count(%[1]s), 1) - 1))",
	).Replace("if(count(%[1]s) = 0, NULL, VALUES[toUInt32(floor(PLACE)) + 1] * (1 - (PLACE - floor(PLACE))) + VALUES[toUInt32(ceil(PLACE)) + 1] * (PLACE - floor(PLACE)))")
}
