package source

import (
	"context"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
)

// Status is what is stored, what is missing, and what the last runs cost.
type Status struct{ Coverage, Gaps, Runs *table.Table }

// Status reads every row of the status.
func (s *Source) Status(ctx context.Context) (Status, error) {
	sections, err := report.Status(ctx, s.Warehouse, report.StatusOptions{Now: s.Now(), Complete: true})
	tables := map[string]*table.Table{}
	for _, section := range sections {
		tables[section.Name] = section.Table
	}
	return Status{tables["coverage"], tables["gaps"], tables["runs"]}, err
}

// Health is the status in a few numbers.
type Health struct {
	CoveredTo                  time.Time // of the stalest stream
	Gaps                       int
	QuotaLimit, QuotaRemaining int64
}

// Health reads the status within the limits on a query, and sums it up.
func (s *Source) Health(ctx context.Context) (Health, error) {
	status, err := Limited(ctx, s.Status)
	if err != nil {
		return Health{}, err
	}
	return status.Health(), nil
}

// Health sums up the status.
func (s Status) Health() Health {
	h := Health{Gaps: len(s.Gaps.Rows)}
	for _, row := range s.Coverage.Records() {
		if to, ok := row.Get("covered_to").(time.Time); ok && row.Get("gone_at") == nil && (h.CoveredTo.IsZero() || to.Before(h.CoveredTo)) {
			h.CoveredTo = to
		}
	}
	for _, run := range slices.Backward(s.Runs.Records()) {
		if limit, ok := run.Get("quota_limit").(int64); ok {
			h.QuotaLimit = limit
			h.QuotaRemaining, _ = run.Get("quota_remaining").(int64)
		}
	}
	return h
}
