package catalog

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Profile is all that is known of one repository.
type Profile struct {
	// Facts is its row, as Search gives it, and History its snapshots, the oldest first.
	Facts, History *table.Table
	// Explanation is nil if the repository is gone, since it is then not scored.
	Explanation *Explanation
	// isRewound says that the profile is of an earlier day, whose snapshots no poll can supply.
	isRewound bool
}

// Show describes the repository named owner/name. Of the filter, only the moment, the window and the weights count.
func Show(ctx context.Context, w *warehouse.Warehouse, name string, at Filter) (*Profile, error) {
	var id string
	err := w.Read(ctx, func(lease *warehouse.Lease) (err error) {
		id, err = idOf(ctx, lease, name)
		return err
	})
	if err != nil {
		return nil, err
	}
	found, err := Search(ctx, w, Filter{IDs: []string{id}, IncludeGone: true, Moment: at.Moment, Window: at.Window, Weights: at.Weights})
	if err != nil {
		return nil, err
	}
	p := &Profile{Facts: found.Table, isRewound: !at.Moment.AsOf.IsZero()}
	// With no row it was created after the moment, and Explain says so.
	if len(p.Facts.Rows) == 0 || p.Facts.Records()[0].Get("gone_at") == nil {
		p.Explanation, err = Explain(ctx, w, name, at.Weights, at.Moment)
		if err != nil {
			return nil, err
		}
	}
	history, err := Histories(ctx, w, []string{id}, at.Moment)
	if err != nil {
		return nil, err
	}
	p.History = history.Only("taken_at", "stars", "forks", "open_issues")
	return p, nil
}

// Histories gives the rows of scout.repo_snapshots that some repositories had at the moment, the oldest first.
func Histories(ctx context.Context, w *warehouse.Warehouse, ids []string, at Moment) (snapshots *table.Table, err error) {
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		snapshots, err = lease.Table(ctx, at.fill("snapshots"), ids)
		return err
	})
	return snapshots, err
}

// UnknownGrowth says why the forecast or the gain is unknown, and is empty if both are known.
func (p *Profile) UnknownGrowth() string {
	switch facts := p.Facts.Records()[0]; {
	case facts.Get("gone_at") != nil:
		return "It is gone from GitHub, so these are its last figures."
	case facts.Get("forecast_stars") != nil && facts.Get("stars_gained") != nil:
		return ""
	case p.isRewound && len(p.History.Rows) == 0:
		return "It has no snapshot that early, so its growth is unknown, and its stars and score rest on a later count."
	case facts.Get("created_at") == nil:
		return "A forecast needs its age, which is unknown: run `hubtally scout poll`."
	case facts.Get("forecast_stars") == nil:
		return "It has no snapshot from the last " + staleDays + " days, so its growth is unknown: run `hubtally scout poll`."
	}
	return "With one snapshot, its gain is unknown and the forecast rests on its stars and age alone: run `hubtally scout poll` on another day."
}

// GainSpan words the time that a row's stars_gained covers: the window, or its whole history if that is shorter.
func GainSpan(row table.Record, window time.Duration) string {
	days := cmp.Or(window, DefaultWindow).Hours() / 24
	if IsShortOf(row, window) {
		days = row.Get("days_measured").(float64)
	}
	days = math.Round(days*10) / 10
	switch {
	case days < 1:
		return "under a day"
	case days == 1:
		return "1 day"
	}
	return fmt.Sprintf("%g days", days)
}

// IsShortOf reports whether a row's gain was measured over less than the window.
func IsShortOf(row table.Record, window time.Duration) bool {
	measured, isKnown := row.Get("days_measured").(float64)
	return isKnown && measured < cmp.Or(window, DefaultWindow).Hours()/24-0.5
}

// AgreesWith reports whether a stored score is within a point of this one. Every day ages a repository a little.
func (e *Explanation) AgreesWith(stored float64) bool { return math.Abs(stored-e.Score) < 1 }

// FactorTable has a row for each factor, and none if there is no explanation.
func (e *Explanation) FactorTable() *table.Table {
	result := &table.Table{Columns: []table.Column{{Name: "factor"}, {Name: "measure"}, {Name: "input"}, {Name: "value"}, {Name: "weight"}, {Name: "points"}}}
	if e == nil {
		return result
	}
	for _, f := range e.Factors {
		result.Rows = append(result.Rows, []any{f.Name, f.Measure, f.Input, f.Value, f.Weight, f.Points})
	}
	return result
}

// idOf finds the repository that had a name most recently.
func idOf(ctx context.Context, lease *warehouse.Lease, name string) (string, error) {
	name = strings.TrimSpace(name)
	id, err := warehouse.First[string](ctx, lease, `SELECT id FROM scout.repositories WHERE lower(?) IN (lower(name), lower(url))
		ORDER BY gone_at IS NOT NULL, checked_at DESC, id LIMIT 1`, name)
	if err != nil || id != "" {
		return id, err
	}
	names, err := warehouse.Select[string](ctx, lease, "SELECT name FROM scout.repositories ORDER BY stars DESC, name")
	if err != nil {
		return "", err
	}
	field := usage.Field{Name: "show", Typed: name, Suggestion: suggest.Closest(name, names)}
	if field.Suggestion != "" {
		return "", field.Errorf("no repository named %.140q is stored: did you mean %q?", name, field.Suggestion)
	}
	return "", field.Errorf("no repository named %.140q is stored: find its OWNER/NAME with `hubtally scout search --name TEXT`", name)
}
