package pages

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

const (
	// splitParameter names the dimension that a page's charts over time are split by.
	splitParameter = "split"
	// maxGroups is the most series in a split chart: as many as have a colour of their own.
	maxGroups = chart.Styles
)

// plot is what a chart over time was drawn from, so that it can be drawn again for each group.
type plot struct {
	whole    answer
	measures []string
}

// splitChoices are the page's filters that also group. A mark's group is then a filter for its rows.
func (v *view) splitChoices() []string {
	return slices.DeleteFunc(slices.Clone(v.page.filters), func(name string) bool {
		return !slices.Contains(metric.Find("per").Allowed(), name)
	})
}

func (v *view) hasPlots() bool {
	return slices.ContainsFunc(v.Blocks, func(b *block) bool { return b.plot != nil })
}

// offersSplit is true of every page with a chart over time. A refused page has no charts, and keeps the field if it was used.
func (v *view) offersSplit() bool {
	return v.hasPlots() || (v.Problem != "" && v.query.Get(splitParameter) != "")
}

func (v *view) splitField() field {
	f := field{Name: splitParameter, Label: "Split by", Value: v.query.Get(splitParameter), Options: optionsOf("Nothing")}
	for _, name := range v.splitChoices() {
		f.Options = append(f.Options, option{name, capital(metric.Find(name).Dimension.GroupColumn)})
	}
	return f
}

// splitCharts replaces each chart over time by one for each of its measures, with a series for each group. These lead the page.
func (v *view) splitCharts() error {
	name, choices := v.query.Get(splitParameter), v.splitChoices()
	if name == "" || !v.hasPlots() {
		return nil
	}
	if !slices.Contains(choices, name) {
		field := usage.Field{Name: splitParameter, Typed: name, Suggestion: suggest.Closest(name, choices)}
		return field.Errorf("this page cannot be split by %.40q: %s", name, suggest.Hint(name, choices))
	}
	dimension := metric.Find(name)
	var chosen, others []*block
	for _, b := range v.Blocks {
		switch {
		case b.plot == nil || b.Chart == nil:
			others = append(others, b)
		case !b.plot.whole.Report.Takes(dimension):
			b.addNote("Not split: these have no " + dimension.Dimension.GroupColumn + ".")
			others = append(others, b)
		default:
			chosen = append(chosen, b)
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	splits, err := v.askByGroup(chosen, dimension)
	if err != nil {
		return err
	}
	groups := largestGroups(splits)
	v.Blocks = nil
	for _, s := range splits {
		v.add(s.draw(groups))
	}
	v.add(others...)
	return nil
}

// askByGroup asks the charts' questions again, for each group. Charts that share an answer share the new one too.
func (v *view) askByGroup(charts []*block, dimension *metric.Parameter) (splits []split, err error) {
	var questions []question
	position := map[*report.Result]int{}
	for _, b := range charts {
		whole := b.plot.whole
		if _, isAsked := position[whole.Result]; !isAsked {
			position[whole.Result] = len(questions)
			query := params.With(whole.query, "per", dimension.Name, "by", whole.By)
			questions = append(questions, question{report: whole.Report.Name, query: query, wantsItems: true})
		}
		asked := &questions[position[whole.Result]]
		asked.measures = append(asked.measures, b.plot.measures...)
	}
	answers, err := v.run(questions...)
	if err != nil {
		return nil, err
	}
	for _, b := range charts {
		byGroup := answers[position[b.plot.whole.Result]]
		for _, measure := range b.plot.measures {
			isRepeat := func(s split) bool { return s.byGroup.Result == byGroup.Result && s.measure.Name == measure }
			if !slices.ContainsFunc(splits, isRepeat) {
				splits = append(splits, newSplit(b, byGroup, dimension, measure))
			}
		}
	}
	return splits, nil
}

// largestGroups picks the groups for the whole page, so that each has one colour throughout. Every chart has an equal say.
func largestGroups(splits []split) []string {
	weights := map[string]float64{}
	for _, s := range splits {
		total := 0.0
		for _, size := range s.sizes {
			total += size
		}
		for group, size := range s.sizes {
			weights[group] += size / total
		}
	}
	groups := slices.SortedFunc(maps.Keys(weights), func(x, y string) int {
		return cmp.Or(cmp.Compare(weights[y], weights[x]), strings.Compare(x, y))
	})
	groups = groups[:min(len(groups), maxGroups)]
	slices.SortFunc(groups, metric.CompareNames)
	if at := slices.Index(groups, metric.None); at >= 0 {
		groups = append(slices.Delete(groups, at, at+1), metric.None)
	}
	return groups
}
