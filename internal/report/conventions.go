package report

import (
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
)

// mergeNotes says what may keep the config's conventions from finding the merges since start.
func (r *run) mergeNotes(start time.Time) ([]string, error) {
	if !slices.Contains(r.report.allModels(), metric.PullRequests) {
		return nil, nil
	}
	notes, err := r.MergedLabelNotes()
	if err != nil {
		return nil, err
	}
	possible, err := r.PossibleMerges(start)
	if note := health.PossibleMergesNote(possible); note != "" {
		notes = append(notes, note)
	}
	return notes, err
}
