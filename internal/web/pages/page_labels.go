package pages

import (
	"strings"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/web/params"
)

var labelHeadlines = []headline{
	{measure: "stays", title: "Stays that ended"},
	{measure: "removed", title: "Ended by a removal"},
	{measure: "median_days", title: "Length of a stay", items: "stays"},
	{measure: "p90_days", title: "Nine in ten end within", items: "stays"},
}

func labelsPage(v *view) error {
	const longestShown = 15
	answers, err := v.run(
		question{report: "labels", query: v.filters(), wantsItems: true},
		question{report: "labels", query: v.filters(), headlines: labelHeadlines},
		question{report: "labels", query: params.With(v.filters(), "rows", "median_open_days", "largest", "true"), limit: longestShown},
	)
	if err != nil {
		return err
	}
	labels := answers[0]
	v.openWith(answers[1])
	v.add(
		v.medianStays(labels),
		v.rankChart("On open items now", Half, labels, "label", "open_items"),
		labelTable(labels),
		answers[2].topRows("Carried longest", "All open items", gridOptions{
			columns: []string{"label", "repository", "number", "title", "added_at", "carried_days"}, zone: v.zone(),
		}),
	)
	return nil
}

// medianStays keeps to the labels with the most stays, which come first in the answer. Else those with one old stay would lead.
func (v *view) medianStays(a answer) *block {
	all, result := a.table(), *a.Result
	result.Sections = []report.Section{{Table: &table.Table{Columns: all.Columns, Rows: all.Rows[:min(maxRanks, len(all.Rows))]}}}
	a.Result = &result
	b := v.rankChart("Median stay of the most used labels", Half, a, "label", "median_days")
	b.Note = strings.TrimSpace(b.Note + " Only stays that have ended count.")
	return b
}

func labelTable(a answer) *block {
	measures := []string{"stays", "removed", "median_days", "p90_days", "open_items", "median_open_days"}
	for _, doubt := range []string{"unsure_stays", "undated_items"} {
		if len(a.table().Where(func(row table.Record) bool { return row.Get(doubt) != int64(0) }).Rows) > 0 {
			measures = append(measures, doubt)
		}
	}
	columns := append([]string{"label"}, measures...)
	options := gridOptions{columns: columns, limit: 25, links: a.view.profileLinks("label")}
	for _, name := range measures {
		options.links[name] = a.linkToRows(name)
	}
	b := listing("Labels", Full, a.table().Only(columns...), options)
	b.Definitions = a.definitions(measures...)
	return b
}
