package pages

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/params"
)

var attentionColumns = []string{"repository", "number", "title", "author", "size", "waiting_days", "idle_days", "waiting_for", "reasons", "priority"}

// nobodyAsked stands for an empty waiting_for.
const nobodyAsked = "nobody asked"

func entriesOf(row table.Record, column string) (entries []string) {
	list, _ := row.Get(column).([]any)
	for _, entry := range list {
		entries = append(entries, fmt.Sprint(entry))
	}
	if len(entries) == 0 && column == "waiting_for" {
		return []string{nobodyAsked}
	}
	return entries
}

func withEntry(pulls *table.Table, column, entry string) *table.Table {
	return pulls.Where(func(row table.Record) bool { return slices.Contains(entriesOf(row, column), entry) })
}

func attentionPage(v *view) error {
	// A reason narrows only the list, since the figures around it lead to the other reasons.
	questions := []question{{report: "attention", query: params.With(v.filters(), "reason", ""), wantsQueues: true}}
	reasons := params.List(v.query, "reason")
	if len(reasons) > 0 {
		questions = append(questions, question{report: "attention", query: v.filters()})
	}
	answers, err := v.run(questions...)
	if err != nil {
		return err
	}
	all := answers[0].table()
	v.openWithTiles(v.attentionTiles(all)...)
	v.add(v.reasonsBlock(all), v.queuesBlock(answers[0].section("queues"), all))

	shown, chosen := answers[len(answers)-1].table(), ""
	if names := params.List(v.query, "waiting-for"); len(names) > 0 {
		chosen = ", waiting for " + strings.Join(names, " or ")
	}
	if len(reasons) > 0 {
		chosen += ", Reasons: " + strings.ReplaceAll(strings.Join(reasons, " or "), "_", " ")
	}
	if name := v.query.Get("waiting"); name != "" {
		shown, chosen = withEntry(shown, "waiting_for", name), chosen+", Waiting for: "+name
	}
	title := fmt.Sprintf("Pull requests%s (%s)", chosen, termtext.Number(len(shown.Rows)))
	list := listing(title, Full, shown, gridOptions{columns: attentionColumns, limit: rowsPerPage}).withPriority()
	list.isMainList = true
	if chosen == "" {
		v.add(list)
		return nil
	}
	list.More = append(list.More, Link{Text: "All that need attention", Href: v.attentionHref("waiting-for", "")})
	v.Blocks = append([]*block{list}, v.Blocks...)
	return nil
}

func (v *view) attentionTiles(pulls *table.Table) []tile {
	limits := v.site.Project().Attention
	whole := countTile("Need attention", len(pulls.Rows), "open pull requests", "#list")
	if len(params.List(v.query, "waiting-for")) > 0 {
		fresh := pulls.Where(func(row table.Record) bool { return len(entriesOf(row, "reasons")) == 0 })
		whole.Title, whole.Note = "In the queue", termtext.Number(len(fresh.Rows))+" of them not yet urgent"
	}
	// The list below may be narrowed further, and then it is not this figure's.
	if v.query.Get("reason") != "" || v.query.Get("waiting") != "" {
		whole.Href = v.attentionHref("reason", "")
	}
	withReason := func(title, reason, note string) tile {
		return countTile(title, len(withEntry(pulls, "reasons", reason).Rows), note, v.attentionHref("reason", reason))
	}
	return []tile{
		whole,
		withReason("Unreviewed", "unreviewed", fmt.Sprintf("from day %d of the wait", limits.UnreviewedDays)),
		withReason("Changes requested", "changes_requested", "by a reviewer"),
		withReason("Stale", "stale", fmt.Sprintf("from day %d of being idle", limits.StaleDays)),
	}
}

// attentionHref leads to this page under the filter bar's choices, with one parameter changed.
func (v *view) attentionHref(parameter, value string) string {
	return v.site.href(v.page.path, params.With(v.shared, parameter, value))
}

func (v *view) reasonsBlock(pulls *table.Table) *block {
	counts := map[string]int{}
	for _, row := range pulls.Records() {
		for _, reason := range entriesOf(row, "reasons") {
			counts[reason]++
		}
	}
	var entries []rank
	result := render.NewTable("reason", "pull_requests")
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		entries = append(entries, rank{Name: strings.ReplaceAll(reason, "_", " "), Href: v.attentionHref("reason", reason), value: float64(counts[reason])})
		result.Rows = append(result.Rows, []any{reason, counts[reason]})
	}
	return ranking("By reason", Half, table.Count, largestFirst(entries), result).defined("reason", v.reasonsMeaning())
}

func (v *view) queuesBlock(queues, pulls *table.Table) *block {
	var entries []rank
	for _, row := range queues.Records() {
		name := row.Text("waiting")
		length, _ := metric.Number(row.Get("pull_requests"))
		entries = append(entries, rank{Name: name, Href: v.attentionHref("waiting-for", name), value: length})
	}
	if unasked := len(withEntry(pulls, "waiting_for", nobodyAsked).Rows); unasked > 0 {
		entries = append(entries, rank{Name: nobodyAsked, Href: v.attentionHref("waiting", nobodyAsked), value: float64(unasked)})
		queues.Rows = append(queues.Rows, []any{nobodyAsked, unasked})
	}
	return ranking("By who is being waited for", Half, table.Count, largestFirst(entries), queues).
		defined("waiting", "Each one's whole queue, urgent or not: requests for a review by them or their team, and their own work that waits for them")
}

func (b *block) withPriority() *block {
	return b.defined("Size", "Lines added and deleted").
		defined("Waited", "Whole days since it last became ready for review; for a draft, since it was opened").
		defined("Idle", "Whole days since its newest commit, or since a human commented, reviewed, force-pushed, reopened it or made it ready").
		defined("Priority", "Days waited + 1.5 × idle, plus 12 if unreviewed, 10 if stale and 6 if changes are requested. Abandoned ones come last")
}

func (v *view) reasonsMeaning() string {
	limits := v.site.Project().Attention
	return fmt.Sprintf("Changes requested: GitHub's review decision or, with none, a reviewer's latest verdict. "+
		"Unreviewed: has waited %d or more days, with no review by another human. Stale: idle %d or more days. Aging: has waited %d or more days. "+
		"Draft stale: a draft %d or more days old. Abandoned: idle %d or more days",
		limits.UnreviewedDays, limits.StaleDays, limits.AgingDays, limits.DraftStaleDays, limits.AbandonedDays)
}
