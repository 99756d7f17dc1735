package pages

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/web/params"
)

// preset is a button that submits the form with a range in place of From and To.
type preset struct {
	Text string
	// Range is From and To, with two dots between.
	Range     string
	IsCurrent bool
}

func (v *view) presets() []preset {
	quarterOf := func(day time.Time) string { return fmt.Sprintf("%d-Q%d", day.Year(), (day.Month()+2)/3) }
	last := quarterOf(metric.PeriodAt("quarter", v.now()).Start.AddDate(0, -1, 0))
	presets := []preset{
		{Text: "30 days", Range: "30d.."},
		{Text: "90 days", Range: "90d.."},
		{Text: "This quarter", Range: quarterOf(v.now()) + ".."},
		{Text: "Last quarter", Range: last + ".." + last},
		{Text: "A year", Range: "365d.."},
	}
	for i, p := range presets {
		presets[i].IsCurrent = p.Range == v.query.Get("from")+".."+v.query.Get("to")
	}
	return presets
}

// withPreset turns a pressed preset into From and To, so that a view has one address.
func withPreset(query url.Values) url.Values {
	from, to, _ := strings.Cut(query.Get("range"), "..")
	return params.With(query, "range", "", "from", from, "to", to)
}
