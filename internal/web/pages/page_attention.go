package pages

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/params"
)

var attentionColumns = []string{"repository", "number", "title", "author", "size", "age_days", "idle_days", "waiting_for", "reasons", "priority"}

func entriesOf(cell any) (entries []string) {
	list, _ := cell.([]any)
	for _, entry := range list {
		entries = append(entries, fmt.Sprint(entry))
	}
	if len(entries) == 0 {
		return []string{"nobody asked"}
	}
	return entries
}

func attentionPage(v *view) error {
	number, err := params.Number(v.query, "page", 1, 1, maxPage)
	if err != nil {
		return err
	}
	answers, err := v.run(question{report: "attention", query: v.filters()})
	if err != nil {
		return err
	}
	all := answers[0].table()
	shown, title := all, "Pull requests"
	for _, by := range []struct{ column, parameter, title, meaning string }{
		{"reasons", "reason", "By reason", v.reasonsMeaning()},
		{"waiting_for", "waiting", "By who is being waited for", "The reviewers and teams asked; else the author, unless nobody has reviewed or been asked"},
	} {
		counts := map[string]int{}
		for _, row := range all.Records() {
			for _, entry := range entriesOf(row.Get(by.column)) {
				counts[entry]++
			}
		}
		var entries []rank
		result := render.NewTable(by.parameter, "pull_requests")
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			href := v.site.href(v.page.path, params.With(params.Pick(v.query, sharedFilters()...), by.parameter, name))
			entries = append(entries, rank{Name: strings.ReplaceAll(name, "_", " "), Href: href, value: float64(counts[name])})
			result.Rows = append(result.Rows, []any{name, counts[name]})
		}
		v.add(ranking(by.title, Half, table.Count, largestFirst(entries), result).defined(by.parameter, by.meaning))

		if chosen := v.query.Get(by.parameter); chosen != "" {
			shown = shown.Where(func(row table.Record) bool {
				return slices.Contains(entriesOf(row.Get(by.column)), chosen)
			})
			title += fmt.Sprintf(", %s: %s", headingOf(table.Column{Name: by.column}), strings.ReplaceAll(chosen, "_", " "))
		}
	}
	onPage := &table.Table{Columns: shown.Columns, Rows: shown.Rows[min(len(shown.Rows), (number-1)*rowsPerPage):min(len(shown.Rows), number*rowsPerPage)]}
	list := listing(fmt.Sprintf("%s (%s)", title, termtext.Number(len(shown.Rows))), Full, onPage, gridOptions{columns: attentionColumns}).withPriority()
	list.download, list.More = offering(shown), v.pager(number, len(shown.Rows), rowsPerPage)
	if shown == all {
		v.add(list)
		return nil
	}
	list.More = append(list.More, Link{Text: "Show all", Href: v.site.href(v.page.path, params.Pick(v.query, sharedFilters()...))})
	v.Blocks = append([]*block{list}, v.Blocks...)
	return nil
}

func (b *block) withPriority() *block {
	return b.defined("Size", "Lines added and deleted").
		defined("Age, idle", "Whole days since it was opened, and since its last update").
		defined("Priority", "Age + 1.5 × idle, plus 12 if unreviewed, 10 if stale and 6 if changes are requested")
}

func (v *view) reasonsMeaning() string {
	limits := v.site.Project().Attention
	return fmt.Sprintf("Changes requested: GitHub's review decision. Unreviewed: %d or more days old, with no review by another human. "+
		"Stale: idle %d or more days. Aging: %d or more days old. Draft stale: a draft %d or more days old",
		limits.UnreviewedDays, limits.StaleDays, limits.AgingDays, limits.DraftStaleDays)
}
