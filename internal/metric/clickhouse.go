package metric

import (
	"context"
	"fmt"
	"strings"
)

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
		epoch: "toInt64(toUInt32(assumeNotNull(%s)))", at: "toDateTime(%d)", pick: "if(ifNull(%s, 0), %s, %s)",
		periodOf: map[string]string{
			"day":     "intDiv(%s, 86400)",
			"week":    "intDiv(intDiv(%s, 86400) + 3, 7) * 7 - 3",
			"month":   fmt.Sprintf(day, "toStartOfMonth"),
			"quarter": fmt.Sprintf(day, "toStartOfQuarter"),
		},
		aggregates: map[Aggregate]string{
			Count:    "toInt64(count(%s))",
			Sum:      "toInt64(sum(%s))",
			Mean:     "if(count(%[1]s) = 0, NULL, avg(%[1]s))",
			Median:   interpolated("0.5"),
			P90:      interpolated("0.9"),
			Distinct: "toInt64(uniqExact(%s))",
		},
		each: "arrayJoin(%s)", hasAny: "hasAny(%s, [%s])",
	}
}

// interpolated takes a percentile from the sorted values, since quantileExact does not interpolate.
func interpolated(fraction string) string {
	return strings.NewReplacer(
		"VALUES", "arraySort(groupArrayIf(toFloat64(assumeNotNull(%[1]s)), isNotNull(%[1]s)))",
		"PLACE", "("+fraction+" * (greatest(count(%[1]s), 1) - 1))",
	).Replace("if(count(%[1]s) = 0, NULL, VALUES[toUInt32(floor(PLACE)) + 1] * (1 - (PLACE - floor(PLACE))) + VALUES[toUInt32(ceil(PLACE)) + 1] * (PLACE - floor(PLACE)))")
}
