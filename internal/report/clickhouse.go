package report

import (
	"context"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/usage"
)

// asOfSlack is how far before the last sync --as-of may lie and still be the present, as in a script that reads the clock first.
const asOfSlack = 10 * time.Minute

// RunOnClickHouse answers a request from a published copy, by the same declarations.
func RunOnClickHouse(ctx context.Context, source metric.Published, request Request) (*Result, error) {
	r, err := newRun(request)
	if err != nil {
		return nil, err
	}
	const local = "run it on a warehouse file, without --warehouse"
	switch {
	case r.report.list != nil:
		var portable []string
		for _, other := range Reports() {
			if other.list == nil {
				portable = append(portable, other.Name)
			}
		}
		return nil, usage.Errorf("the %s report cannot run on ClickHouse, where there are %s: %s", r.report.Name, strings.Join(portable, ", "), local)
	case r.Rows != "":
		return nil, usage.Errorf("--rows cannot run on ClickHouse: query its view %s, or %s", r.report.Measure(r.Rows).Model().Name, local)
	case r.WorkingHours:
		return nil, usage.Errorf("--working-hours cannot run on ClickHouse, whose durations are worked out already: %s", local)
	}
	s, err := metric.ReadPublished(ctx, source, request.Options)
	if err == nil {
		r.coverage, err = readCoverage(s)
	}
	if err != nil {
		return nil, err
	}
	if r.looksBackBy(asOfSlack) {
		return nil, usage.Errorf("--as-of cannot go back before the last sync on ClickHouse, whose models know only the present: use --to, or %s", local)
	}
	return r.answer(s)
}
