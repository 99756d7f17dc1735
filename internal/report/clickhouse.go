package report

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/usage"
)

// asOfSlack is how far before the last sync --as-of may lie and still be the present, as in a script that reads the clock first.
const asOfSlack = 10 * time.Minute

func clickHouse(quote func(string) string) *dialect {
	const day = "toInt64(toUInt16(%s(toDate(toDateTime(%%s), 'UTC'))))"
	return &dialect{
		quote: quote,
		epoch: "toInt64(toUInt32(assumeNotNull(%s)))", at: "toDateTime(%d)", pick: "if(ifNull(%s, 0), %s, %s)",
		periodOf: map[string]string{
			"day":     "intDiv(%s, 86400)",
			"week":    "intDiv(intDiv(%s, 86400) + 3, 7) * 7 - 3",
			"month":   fmt.Sprintf(day, "toStartOfMonth"),
			"quarter": fmt.Sprintf(day, "toStartOfQuarter"),
		},
		aggregates: map[aggregate]string{
			count:    "toInt64(count(%s))",
			sum:      "toInt64(sum(%s))",
			mean:     "if(count(%[1]s) = 0, NULL, avg(%[1]s))",
			median:   interpolated("0.5"),
			p90:      interpolated("0.9"),
			distinct: "toInt64(uniqExact(%s))",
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

// RunOnClickHouse answers a request from a published copy, by the same declarations. quote writes that engine's string literals.
func RunOnClickHouse(ctx context.Context, engine Engine, quote func(string) string, request Request) (*Result, error) {
	s, err := newSession(ctx, clickHouse(quote), request)
	if err != nil {
		return nil, err
	}
	const local = "run it on a warehouse file, without --warehouse"
	switch {
	case s.report.list != nil:
		portable := slices.DeleteFunc(Names(), func(name string) bool { return Reports()[slices.Index(Names(), name)].list != nil })
		return nil, usage.Errorf("the %s report cannot run on ClickHouse, where there are %s: %s", s.report.Name, strings.Join(portable, ", "), local)
	case request.Rows != "":
		return nil, usage.Errorf("--rows cannot run on ClickHouse: query its view %s, or %s", s.report.Measure(s.request.Rows).source.name, local)
	case request.WorkingHours:
		return nil, usage.Errorf("--working-hours cannot run on ClickHouse, whose durations are worked out already: %s", local)
	}
	s.engine, s.directory = engine, newDirectory()
	if err := s.loadDirectory(); err != nil {
		return nil, err
	}
	if s.looksBackBy(asOfSlack) {
		return nil, usage.Errorf("--as-of cannot go back before the last sync on ClickHouse, whose models know only the present: use --to, or %s", local)
	}
	return s.answer()
}
