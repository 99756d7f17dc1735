package web

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/source"
)

// serveMetrics writes Prometheus's text format. What is not known is left out, so that it cannot pass for zero.
func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	h, err := s.Source.Health(r.Context())
	if err != nil && !errors.Is(err, warehouse.ErrMissing) {
		http.Error(w, s.Source.Explain(err), source.StatusOf(err))
		return
	}
	state, running := s.schedule.State(), 0.0
	if state.IsRunning {
		running = 1
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	for _, m := range []struct {
		name, kind, help string
		value            float64
		isKnown          bool
	}{
		{"sync_age_seconds", "gauge", "Age of the stalest stream.", max(0, s.Source.Now().Sub(h.CoveredTo).Round(time.Second).Seconds()), !h.CoveredTo.IsZero()},
		{"gaps", "gauge", "Things that GitHub would not give.", float64(h.Gaps), err == nil},
		{"quota_remaining_points", "gauge", "GraphQL points left after the last run.", float64(h.QuotaRemaining), h.QuotaLimit > 0},
		{"quota_limit_points", "gauge", "GraphQL points in an hour.", float64(h.QuotaLimit), h.QuotaLimit > 0},
		{"sync_running", "gauge", "Whether this server is syncing.", running, true},
		{"syncs_total", "counter", "Syncs that this server has run.", float64(state.Runs), true},
		{"sync_failures_total", "counter", "Syncs of this server that ended in an error.", float64(state.FailedRuns), true},
	} {
		if m.isKnown {
			fmt.Fprintf(w, "# HELP hubtally_%[1]s %[2]s\n# TYPE hubtally_%[1]s %[3]s\nhubtally_%[1]s %[4]s\n", m.name, m.help, m.kind, strconv.FormatFloat(m.value, 'f', -1, 64))
		}
	}
}
