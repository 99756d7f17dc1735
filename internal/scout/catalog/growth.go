package catalog

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/usage"
)

const (
	// DefaultWindow is the span of stars_gained.
	DefaultWindow = 30 * 24 * time.Hour
	maxWindow     = 36500 * 24 * time.Hour
)

// growthSorts gives the column of each order that is worked out from the snapshots.
var growthSorts = map[string]string{"forecast": "forecast_stars", "gained": "stars_gained", "growth": "forecast_growth"}

// ParseWindow reads a number of days, or a length of time such as 7d. No text gives DefaultWindow.
func ParseWindow(text string) (time.Duration, error) {
	span := strings.TrimSpace(text)
	if span == "" {
		return DefaultWindow, nil
	}
	if strings.Trim(span, "0123456789.") == "" {
		span += "d"
	}
	window, err := config.ParseDuration(span)
	if err != nil || window < 24*time.Hour || window > maxWindow {
		return 0, usage.Field{Name: "window", Typed: text}.Errorf("the window is %.40q: give from 1 to 36500 days, as in 7 or 90d", text)
	}
	return window, nil
}

// growthSQL selects id, forecast_stars, stars_gained, forecast_growth and days_measured for the rows of a relation
// that has id and created_at. A repository with no recent snapshot has no row.
func (m Moment) growthSQL(relation string, window time.Duration) string {
	days := cmp.Or(window, DefaultWindow).Hours() / 24
	return m.fill("growth", "{histories}", m.historiesSQL(relation), "{window}", fmt.Sprint(days),
		"{short_start}", windowStart(21), "{long_start}", windowStart(90), "{window_start}", windowStart(days))
}

// windowStart picks the newest snapshot that is at least so many days old, else the oldest.
// Half a day is spared, so that a daily poll which comes early still counts.
func windowStart(days float64) string {
	return fmt.Sprintf("{'days': coalesce(min(days) FILTER (days >= %[1]g), max(days)), "+
		"'gain': coalesce(arg_min(gain, days) FILTER (days >= %[1]g), arg_max(gain, days))}", days-0.5)
}

// momentumSQL selects id, gain and days for the latest week or so of each row of a relation, where that is known.
func (m Moment) momentumSQL(relation string) string {
	return m.fill("momentum", "{histories}", m.historiesSQL(relation))
}

func (m Moment) historiesSQL(relation string) string {
	return m.fill("histories", "{repositories}", relation)
}
