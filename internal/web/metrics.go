package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// health is the state of the copy in a few numbers.
type health struct {
	coveredTo                  time.Time // of the stalest stream
	gaps                       int
	quotaLimit, quotaRemaining int64
}

func (s *Site) health(ctx context.Context) (h health, err error) {
	status := answer{Result: &report.Result{}}
	err = limited(ctx, func(ctx context.Context) (err error) {
		status.Sections, err = report.Status(ctx, s.Warehouse, report.StatusOptions{Now: s.Now(), Complete: true})
		return err
	})
	if err != nil {
		return h, err
	}
	return healthOf(status.section("coverage"), status.section("gaps"), status.section("runs")), nil
}

func healthOf(coverage, gaps, runs *table.Table) health {
	h := health{gaps: len(gaps.Rows)}
	for _, row := range coverage.Rows {
		cell := cellsOf(coverage, row)
		if to, ok := cell("covered_to").(time.Time); ok && cell("gone_at") == nil && (h.coveredTo.IsZero() || to.Before(h.coveredTo)) {
			h.coveredTo = to
		}
	}
	for _, row := range slices.Backward(runs.Rows) {
		cell := cellsOf(runs, row)
		if limit, ok := cell("quota_limit").(int64); ok {
			h.quotaLimit = limit
			h.quotaRemaining, _ = cell("quota_remaining").(int64)
		}
	}
	return h
}

// serveMetrics writes Prometheus's text format. What is not known is left out, so that it cannot pass for zero.
func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	h, err := s.Site.health(r.Context())
	if err != nil && !errors.Is(err, warehouse.ErrMissing) {
		http.Error(w, s.Site.explain(err), statusOf(err))
		return
	}
	state, running := s.schedule.read(), 0.0
	if state.isRunning {
		running = 1
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	for _, m := range []struct {
		name, kind, help string
		value            float64
		isKnown          bool
	}{
		{"sync_age_seconds", "gauge", "Age of the stalest stream.", max(0, s.Site.Now().Sub(h.coveredTo).Round(time.Second).Seconds()), !h.coveredTo.IsZero()},
		{"gaps", "gauge", "Things that GitHub would not give.", float64(h.gaps), err == nil},
		{"quota_remaining_points", "gauge", "GraphQL points left after the last run.", float64(h.quotaRemaining), h.quotaLimit > 0},
		{"quota_limit_points", "gauge", "GraphQL points in an hour.", float64(h.quotaLimit), h.quotaLimit > 0},
		{"sync_running", "gauge", "Whether this server is syncing.", running, true},
		{"syncs_total", "counter", "Syncs that this server has run.", float64(state.runs), true},
		{"sync_failures_total", "counter", "Syncs of this server that ended in an error.", float64(state.failedRuns), true},
	} {
		if m.isKnown {
			fmt.Fprintf(w, "# HELP hubtally_%[1]s %[2]s\n# TYPE hubtally_%[1]s %[3]s\nhubtally_%[1]s %[4]s\n", m.name, m.help, m.kind, strconv.FormatFloat(m.value, 'f', -1, 64))
		}
	}
}
