package report

import (
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// HeadlineOf finds the headline that a comparison of the overview or the digest is about.
func HeadlineOf(c Comparison) Headline {
	all := Headlines()
	return all[slices.IndexFunc(all, func(h Headline) bool { return h.Name == c.Measure.Name })]
}

// IsBlank reports whether there is nothing to tell: no value, or a total of 0 in both ranges.
func (c Comparison) IsBlank() bool {
	value, hasValue := metric.Number(c.Value)
	previous, _ := metric.Number(c.Previous)
	return !hasValue || (isTotal(c.Measure) && value == 0 && previous == 0)
}

// figuresInWords gives the reasons for missing verdicts once, below the list.
func figuresInWords(compared Section) document.Section {
	section := document.Section{Heading: compared.Title}
	var reasons []string
	for _, c := range compared.Comparisons {
		if c.IsBlank() {
			continue
		}
		section.Entries = append(section.Entries, document.Entry{{Text: HeadlineOf(c).Title + ":", IsStrong: true}, {Text: " " + c.inWords()}})
		if c.Note != "" && !slices.Contains(reasons, c.Note) {
			reasons = append(reasons, c.Note)
		}
	}
	if section.Entries != nil {
		section.Lead = "Against " + daysForPeople(compared.Earlier) + "."
	}
	if reasons != nil {
		section.More = "Some figures have no verdict: " + strings.Join(reasons, "; ") + "."
	}
	return section
}

func (c Comparison) inWords() string {
	value, _ := metric.Number(c.Value)
	previous, hasPrevious := metric.Number(c.Previous)
	now, before := render.Figure(c.Measure.Column().Unit, value), render.Figure(c.Measure.Column().Unit, previous)
	words := now
	if c.Measure.Aggregate == metric.Median {
		words += " (median of " + termtext.Number(c.Items) + ")"
	} else if !isTotal(c.Measure) {
		words += " of " + termtext.Number(c.Items)
	}
	switch {
	case c.Note == notSynced:
		return words + " in the days that are synced"
	case !hasPrevious || !c.AreBothStored:
		return words
	case now == before:
		return words + ", as before"
	case c.Note != "" || c.Trend == Steady:
		words += ", against " + before
	case value > previous:
		words += ", up from " + before
	default:
		words += ", down from " + before
	}
	if c.Trend != "" {
		words += " (" + c.Trend + ")"
	}
	return words
}
