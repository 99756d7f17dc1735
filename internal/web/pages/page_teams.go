package pages

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/web/params"
)

// teamTable sets the teams side by side on one report's headlines, of which the first is a count.
type teamTable struct {
	title, report string
	headlines     []headline
	// counted names what the first headline counts, and whose says what makes it a team's.
	counted, whose string
}

var teamTables = []teamTable{{
	title: "Flow", report: "flow", headlines: append([]headline{{measure: "merged", title: "Merged"}}, flowHeadlines...),
	counted: "merged pull requests", whose: "A pull request counts for its author's teams.",
}, {
	title: "Reviews", report: "reviews", headlines: reviewHeadlines,
	counted: "reviews", whose: "A review counts for its reviewer's teams.",
}, {
	title: "Delivery", report: "delivery", headlines: deliveryHeadlines,
	counted: "deployments", whose: "A deployment counts for each team whose work it shipped. A failure rate of 0 says little where failures are never marked.",
}}

func teamsPage(v *view) error {
	if err := v.readChoices(); err != nil {
		return err
	}
	if len(v.Choices.Names["team"]) == 0 {
		v.ignore(v.page.filters...)
		v.add(v.withoutTeams())
		return nil
	}
	var questions []question
	for _, t := range teamTables {
		var measures []string
		for _, h := range t.headlines {
			measures = append(measures, h.measure)
		}
		whole := forEveryone(t.report, params.With(v.filters(), "by", "all"))
		questions = append(questions,
			question{report: t.report, query: params.With(whole, "per", "team"), measures: measures, wantsItems: true},
			question{report: t.report, query: whole, measures: measures[:1]},
		)
	}
	answers, err := v.run(questions...)
	if err != nil {
		return err
	}
	v.Notices = nil // those by team warn of an overlap, which each table states exactly
	for i, t := range teamTables {
		byTeam, whole := answers[2*i], answers[2*i+1]
		v.add(t.draw(byTeam, whole))
		for _, note := range whole.Notes {
			if !slices.Contains(v.Notices, note) {
				v.Notices = append(v.Notices, note)
			}
		}
	}
	return nil
}

func (v *view) withoutTeams() *block {
	b := &block{Title: "No teams", Span: Full, Note: "To compare teams, list them under `teams` in the config or on the Admin page, " +
		"or sync an organization with a token that has `read:org`."}
	if v.site.IsPublic {
		b.Note = "A public site leaves teams out, since their names and members are private. `hubtally serve` shows them, and so does an export with `--include-private`."
	}
	return b
}

func (t teamTable) draw(byTeam, whole answer) *block {
	v := byTeam.view
	options := gridOptions{columns: []string{"team"}, limit: rowsPerPage, items: map[string]string{}, links: links{
		"team": func(row table.Record) string {
			return v.site.href("/"+t.report, params.With(v.filters(), "team", teamOf(row)))
		},
	}}
	columns := []string{"team"}
	for _, h := range t.headlines {
		m := byTeam.Report.Measure(h.measure)
		options.columns, options.links[m.Name] = append(options.columns, m.Name), byTeam.linkToTeamRows(m)
		if m.WhenEmpty() == nil {
			options.items[m.Name] = m.Items().Name
		}
		for _, name := range []string{m.Name, m.Items().Name} {
			if !slices.Contains(columns, name) {
				columns = append(columns, name)
			}
		}
	}
	figures := byTeam.table().Only(columns...)
	for _, h := range t.headlines {
		column := &figures.Columns[figures.Index(h.measure)]
		column.Label, column.Comment = h.title, meaningOf(byTeam.Report, h.measure)
	}
	b := listing(t.title, Full, figures, options)
	if b.Table == nil {
		b.Note = nothingHere
		return b
	}
	b.Definitions = figures.Only(options.columns[1:]...).Columns
	b.Note = t.whose + " In brackets is the number of items behind a median or a share."
	if slices.ContainsFunc(figures.Records(), func(row table.Record) bool { return row.Get("team") == nil }) {
		b.addNote(metric.None + " is the work outside every team.")
	}
	count := t.headlines[0].measure
	if sum, all := sumOfColumn(figures.Records(), count), sumOfColumn(whole.table().Records(), count); sum > all {
		b.addNote(fmt.Sprintf("Teams overlap: the rows add up to %s, but there are %s %s.", render.Figure(table.Count, sum), render.Figure(table.Count, all), t.counted))
	}
	return b
}

func teamOf(row table.Record) string { return cmp.Or(row.Text("team"), metric.None) }

// linkToTeamRows leads from each figure that rests on any items to them, so also from a share of 0.
func (a answer) linkToTeamRows(m *metric.Measure) func(table.Record) string {
	return func(row table.Record) string {
		if items, _ := metric.Number(row.Get(m.Items().Name)); items == 0 {
			return ""
		}
		return a.rowsHref(m.Name, params.With(during(a.query, a.Range), "team", teamOf(row)))
	}
}
