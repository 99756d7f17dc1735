package pages

import (
	"slices"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/report"
)

func digestPage(v *view) error {
	answers, err := v.run(question{report: "digest", query: v.filters()})
	if err != nil {
		return err
	}
	digest, page := answers[0], answers[0].Document
	v.Summary, v.Days = page.Title+".", "" // the title has the days
	for _, sentence := range page.Lead {
		v.Summary += " " + sentence
	}
	figures := digest.Sections[0]
	if figures.Comparisons == nil { // From and To are tags, which no other page takes
		ofReleases := *v.page
		ofReleases.redefines = []string{"from", "to"}
		v.page = &ofReleases
	}
	for i, c := range figures.Comparisons {
		if c.IsBlank() {
			continue
		}
		h := report.HeadlineOf(c)
		one := comparedTile(headline{title: h.Title, items: flowItems(h.Measure.Name)}, figures, i)
		one.Href = answer{Result: &report.Result{Report: h.Report}, view: v}.rowsHref(h.Measure.Name, during(digest.query, digest.Range))
		if c.HasMoved() {
			one.WhyHref = digest.explainHref(h.Report, h.Measure)
		}
		v.openWithTiles(one).defined(h.Title, meaningOf(h.Report, h.Measure.Name)).Note = comparedWith(figures)
	}
	for _, section := range page.Sections {
		if section.Heading != figures.Title {
			v.add(proseBlock(section, digest.Sections))
		}
	}
	return nil
}

// proseBlock offers the table of the same title, which has the rows that the text cuts off.
func proseBlock(section document.Section, tables []report.Section) *block {
	b := &block{Title: section.Heading, Span: Full, Prose: &section}
	if at := slices.IndexFunc(tables, func(s report.Section) bool { return s.Title == section.Heading }); at >= 0 {
		b.download = offering(tables[at].Table)
	}
	return b
}
