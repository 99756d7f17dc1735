package pages

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/params"
)

const explainPath = "/explain"

// explainHref leads to the explanation of a measure's change between the answer's two ranges. It is empty if there can be none.
func (a answer) explainHref(of *report.Report, m *metric.Measure) string {
	if !report.CanExplain(m) {
		return ""
	}
	query := params.With(a.query, "report", of.Name, "explain", m.Name, "from", a.From, "to", a.To, "by", "", "per", "")
	return a.site.href(explainPath, params.With(query, backParameter, a.view.address()))
}

// explainPage says what accounts for a change. Its URL has a report's name and the command line's options.
func explainPage(v *view) error {
	name, query := v.query.Get("report"), params.With(v.query, "report", "", backParameter, "")
	if name == "" || query.Get("explain") == "" {
		return usage.Errorf("this page explains a change: follow the link \"Why?\" beside a figure to it")
	}
	v.offerWayBack()
	answers, err := v.run(question{report: name, query: query})
	if err != nil {
		return err
	}
	a := answers[0]
	section := a.Sections[0]
	explained, title := section.Explanation, titleOf(a.Report, query.Get("explain"))
	// A backtick in a group's name would start code.
	v.Title, v.Summary = "Explain: "+title, strings.ReplaceAll(explained.Sentence, "`", "'")

	figure := &tile{Title: title, Value: figureOrNone(explained.Unit, explained.Value), Note: daysOf(a.Range)}
	groups := &document.Section{Lead: "It was " + figureOrNone(explained.Unit, explained.Previous) + " from " + daysOf(section.Earlier) + "."}
	groups.More = explained.Caveat
	if !explained.AreBothStored {
		groups.Lead = ""
	}
	b := &block{Span: Full, Figure: figure, Prose: groups, Note: v.scopeOf(a) + " The same at a terminal: `" + v.commandOf(a) + "`"}
	for i, f := range explained.Factors {
		groups.Entries = append(groups.Entries, a.factorEntry(f, explained.Unit, section.Table.Records()[i].Text("note")))
	}
	if len(explained.Factors) > 0 {
		b.download = offering(section.Table)
		b.defined("Share", "The part of the change that goes away without the group's items. Above 100%, the rest moved the other way")
	}
	v.add(b.defined(title, meaningOf(a.Report, query.Get("explain"))))
	return nil
}

// titleOf names a measure as the overview does, if it is there.
func titleOf(r *report.Report, measure string) string {
	m := r.Measure(measure)
	for _, h := range report.Headlines() {
		if h.Measure == m {
			return h.Title
		}
	}
	return capital(strings.ReplaceAll(strings.TrimSuffix(m.Name, "_hours"), "_", " "))
}

func figureOrNone(unit table.Unit, value any) string {
	if number, isNumber := metric.Number(value); isNumber {
		return render.Figure(unit, number)
	}
	return "none"
}

// factorEntry words one group, whose name leads to its rows.
func (a answer) factorEntry(f report.Factor, unit table.Unit, note string) document.Entry {
	words := fmt.Sprintf(": %s, was %s.", figureOrNone(unit, f.Value), figureOrNone(unit, f.Previous))
	if a.Sections[0].Explanation.Measure.Aggregate != metric.Count {
		words += fmt.Sprintf(" Items: %s, was %s.", termtext.Number(f.Items), termtext.Number(f.PreviousItems))
	}
	if f.How != "" {
		words += " The group " + f.How + "."
	}
	if f.Stage != "" {
		words += " The stage that moved: " + strings.ReplaceAll(f.Stage, "_", " ") + "."
	}
	if note != "" {
		words += " This is " + note + "."
	}
	rows := params.With(queryOf(f.Rows), "report", a.Report.Name, "as-of", a.query.Get("as-of"))
	return document.Entry{
		{Text: render.Figure(table.Share, f.Share) + " of the change", IsStrong: true}, {Text: " · " + f.Dimension + " "},
		{Text: termtext.Line(cmp.Or(f.Group, metric.Nobody)), URL: a.view.rowsHref(rows)}, {Text: words},
	}
}

// queryOf spells options as a URL has them.
func queryOf(options metric.Options) url.Values {
	query := url.Values{}
	for _, p := range metric.Parameters {
		switch {
		case !options.Has(p):
		case p.Kind == metric.Switch:
			query.Set(p.Name, "true")
		default:
			query[p.Name] = options.Get(p)
		}
	}
	return query
}
