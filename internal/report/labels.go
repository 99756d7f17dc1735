package report

import (
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

var (
	endedStays    = &metric.Source{Model: metric.LabelStays, Time: "ended_at", Person: "label", TeamMember: "author"}
	carriedLabels = &metric.Source{Model: metric.CarriedLabels, Time: "added_at", IsOfPresent: true, Where: "ended_at IS NULL",
		Person: "label", TeamMember: "author"}
)

var labels = &Report{
	Name: "labels", Summary: "How long each label stays on, and which open items carry it", defaultRows: "stays",
	Population: metric.Population{Subject: metric.LabelSubject},
	check:      func(r *run) error { return r.LoadLabelSpellings() }, amend: blankPastOpenItems, arrange: noteMissingLabelEvents,
	Measures: []*metric.Measure{
		{Name: "stays", Aggregate: metric.Count, Source: endedStays, Meaning: "Stays of a label that ended, by its removal or the item's last close"},
		{Name: "removed", Aggregate: metric.Count, Source: endedStays, Where: "ended_by = 'removal'",
			Detail: metric.Usual, Meaning: "Stays that ended with the label's removal, before any last close"},
		{Name: "median_days", Aggregate: metric.Median, Source: endedStays, Value: "stay_days", Unit: table.Days,
			Label: "median", Meaning: "Median length of the stays that ended"},
		{Name: "p90_days", Aggregate: metric.P90, Source: endedStays, Value: "stay_days", Unit: table.Days,
			Label: "p90", Meaning: "The time within which nine in ten of those stays ended"},
		{Name: "open_items", Aggregate: metric.Count, Source: carriedLabels, Label: "open now", Meaning: "Open items that carry the label now, whatever the range"},
		{Name: "median_open_days", Aggregate: metric.Median, Source: carriedLabels, Value: "carried_days", Unit: table.Days,
			Label: "on for", Meaning: "Median time for which open items have carried the label so far"},
		{Name: "unsure_stays", Aggregate: metric.Count, Source: endedStays, Where: "is_unsure",
			Label: "unsure", Detail: metric.Fine, Meaning: "Stays counted up to the close, of a label that is gone with no record of its removal"},
		{Name: "undated_items", Aggregate: metric.Count, Source: carriedLabels, Where: "added_at IS NULL",
			Label: "undated", Detail: metric.Fine, Meaning: "Open items that carry the label with no record of its adding"},
	},
}

// blankPastOpenItems keeps the figures of the present out of the periods that are over, where a range has several or is cut by --by.
func blankPastOpenItems(r *run, f *metric.Figures) {
	if r.Period == "all" && len(f.Periods) == 1 {
		return
	}
	for at, m := range f.Measures {
		if m.Source != carriedLabels {
			continue
		}
		for _, byPeriod := range f.Cells {
			for i, period := range f.Periods {
				if r.Present.Before(period.Start) || !r.Present.Before(period.End) {
					byPeriod[i][at] = nil
				}
			}
		}
	}
}

// noteMissingLabelEvents says how many figures rest on items whose events do not add up to their labels.
func noteMissingLabelEvents(_ *run, section *Section) {
	var notes []string
	for _, doubt := range []struct{ measure, text string }{
		{"unsure_stays", "Stays that may be too long, since the label is gone with no record of its removal, as after a rename or a deletion"},
		{"undated_items", "Labels on open items that have no age, since their adding is not on record"},
	} {
		total := 0
		for _, row := range section.Table.Records() {
			count, _ := metric.Number(row.Get(doubt.measure))
			total += int(count)
		}
		if total > 0 {
			notes = append(notes, fmt.Sprintf("%s: %s (--rows=%s).", doubt.text, termtext.Number(total), doubt.measure))
		}
	}
	section.Note = strings.Join(notes, " ")
}
