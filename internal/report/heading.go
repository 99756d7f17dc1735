package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
)

// heading names the report, its dates and its filters, so that a table that is pasted elsewhere still says what it counts.
func (r *run) heading() string {
	name := strings.TrimSpace(strings.ToUpper(r.report.Name[:1]) + r.report.Name[1:] + " " + r.request.Argument)
	if r.report == ci {
		name = "CI"
	}
	if r.Rows != "" {
		name += ", rows of " + r.Rows
	}
	return strings.Join(slices.Concat([]string{name}, r.datesInWords(), r.filtersInWords(), r.botsInWords(), r.clocksInWords()), ", ")
}

func daysInWords(days metric.Range) string {
	return days.Start.Format(time.DateOnly) + " to " + days.LastDay().Format(time.DateOnly)
}

func (r *run) datesInWords() (words []string) {
	isOfOneMoment := r.report.needsNoHistory || r.report.otherRows[r.Rows] != nil
	switch {
	case isOfOneMoment && r.AsOf.IsZero():
		words = []string{"on " + r.Present.Format(time.DateOnly)}
	case isOfOneMoment: // its date is that of --as-of, below
	case r.report == board && r.From == "": // its stays then come from all history
		words = []string{"up to " + r.Range.LastDay().Format(time.DateOnly)}
	case r.Compare || r.Explain != "" || r.report.alwaysCompares || r.report == signals:
		words = []string{daysInWords(r.Range), "against " + daysInWords(r.Earlier())}
	default:
		words = []string{daysInWords(r.Range)}
	}
	if !r.AsOf.IsZero() {
		words = append(words, "as of "+r.Present.Format("2006-01-02 15:04"))
	}
	return words
}

func (r *run) filtersInWords() (words []string) {
	for _, p := range metric.Parameters {
		if p.Dimension != nil && p.Name != "authors" && r.Has(p) {
			words = append(words, strings.ReplaceAll(p.Name, "-", " ")+" "+strings.Join(r.Get(p), " or "))
		}
	}
	if r.Per != "" {
		words = append(words, "per "+strings.Join(r.Groupings(), " and "))
	}
	if r.Totals {
		words = append(words, "totals")
	}
	if r.report.Takes(metric.Find("team-of")) && (r.Has(metric.Find("team")) || r.IsPer("team")) {
		words = append(words, "by the "+cmp.Or(r.TeamOf, "author")+"'s team")
	}
	return words
}

func (r *run) botsInWords() []string {
	kinds := r.Resolved("authors")
	isOfReviewers := r.report == reviews || r.report == person
	switch {
	case slices.Contains(kinds, "bots"):
		return []string{"only what bots authored"}
	case slices.Contains(kinds, metric.Outsiders):
		return []string{"only what outsiders authored"}
	case r.KeepsAgents() && !r.report.leavesOutBots:
		return []string{"bots other than coding agents left out"}
	case r.KeepsAgents(), r.LeavesBotsOut():
		return []string{"bots left out"}
	case isOfReviewers:
		return []string{"bots left out as reviewers"}
	case (r.report == overview || r.report == signals) && kinds == nil && r.Resolved("author") == nil:
		return []string{"bots left out of times, coverage and what is open"}
	}
	return nil
}

func (r *run) clocksInWords() (words []string) {
	if r.Clock == "opened" {
		words = append(words, "with time as a draft")
	}
	if r.WorkingHours {
		words = append(words, "in working hours")
	}
	if zone := r.Present.Location().String(); zone != "UTC" && r.Rows != "" {
		words = append(words, "days in "+zone+" (times in UTC)")
	} else if zone != "UTC" {
		words = append(words, "days in "+zone)
	}
	return words
}
