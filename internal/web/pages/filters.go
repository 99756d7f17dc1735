package pages

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/web/params"
)

// form is a row of controls that submits to the page itself.
type form struct {
	Fields []field
	Kept   url.Values
}

// field is an input, or a select if it has options.
type field struct {
	Name, Label, Value, Hint, Type string
	Options                        []option
	// Suggestions are offered, and anything else may be typed.
	Suggestions []string
}

type option struct{ Value, Text string }

func optionsOf(none string, values ...string) (options []option) {
	if none != "" {
		options = append(options, option{"", none})
	}
	for _, value := range values {
		options = append(options, option{value, value})
	}
	return options
}

// add appends a field, which takes the place of a kept parameter. A select always has its own value among its options.
func (f *form) add(one field) {
	if one.Options != nil && !slices.ContainsFunc(one.Options, func(o option) bool { return o.Value == one.Value }) {
		one.Options = append(one.Options, option{one.Value, one.Value})
	}
	f.Fields, f.Kept = append(f.Fields, one), params.With(f.Kept, one.Name, "")
}

// parametersInPageOrder lists the reports' parameters that pass, in the order in which pages show them.
func parametersInPageOrder(passes func(*metric.Parameter) bool) (names []string) {
	byOrder := func(a, b *metric.Parameter) int { return cmp.Compare(a.PageOrder, b.PageOrder) }
	for _, p := range slices.SortedStableFunc(slices.Values(metric.Parameters), byOrder) {
		if passes(p) {
			names = append(names, p.Name)
		}
	}
	return names
}

// sharedFilters are the parameters that follow a visitor from page to page.
func sharedFilters() []string {
	return parametersInPageOrder(func(p *metric.Parameter) bool { return p.Control != nil })
}

// filtersOf gives the controls of a page that shows these reports. A dimension must apply to all of them,
// or part of the page would ignore it. A range or a period need only apply to one.
func filtersOf(reports ...string) []string {
	return parametersInPageOrder(func(p *metric.Parameter) bool {
		taking := slices.DeleteFunc(slices.Clone(reports), func(name string) bool { return !report.Find(name).Takes(p) })
		return p.Control != nil && (len(taking) == len(reports) || (p.Dimension == nil && len(taking) > 0))
	})
}

// filterBar has the filters that apply to the page. The others stay in the URL for the next one.
func (v *view) filterBar() *form {
	bar := &form{Kept: params.With(v.query, "page", "", "csv", "")}
	for _, name := range v.page.filters {
		p := metric.Find(name)
		f := field{Name: name, Label: p.Control.Label, Hint: p.Control.Hint, Value: cmp.Or(strings.Join(params.List(v.query, name), ","), p.Control.Default)}
		offered := slices.Concat(p.Allowed(), v.Choices.Names[name], p.Control.Suggestions)
		if p.Control.Any != "" || p.Control.Default != "" {
			f.Options = optionsOf(p.Control.Any, offered...)
		} else {
			f.Suggestions = offered
		}
		bar.add(f)
	}
	return bar
}
