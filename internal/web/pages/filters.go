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

const checkbox = "checkbox"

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
	return parametersInPageOrder(func(p *metric.Parameter) bool { return p.IsInFilterBar() && !p.FullControl().StaysOnPage })
}

// filtersOf gives the controls of a page that shows these reports. A dimension must apply to all of them,
// or part of the page would ignore it. A range or a period need only apply to one.
func filtersOf(reports ...string) []string {
	return parametersInPageOrder(func(p *metric.Parameter) bool {
		taking := slices.DeleteFunc(slices.Clone(reports), func(name string) bool { return !report.Find(name).Takes(p) })
		return p.IsInFilterBar() && (len(taking) == len(reports) || (p.Dimension == nil && len(taking) > 0))
	})
}

func except(names []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}

// withoutIdleOptions drops the bar's options that are meant for another report of the page, such as working hours for a count.
func (v *view) withoutIdleOptions(one question) url.Values {
	query, asked := one.query, report.Find(one.report)
	for _, name := range v.page.filters {
		if p := metric.Find(name); p.Dimension == nil && p.Scope == metric.WhereAccepted && asked != nil && !asked.Takes(p) {
			query = params.With(query, name, "")
		}
	}
	return query
}

// filterBar is the page's one form: its own fields, then the filters that apply to it. The others stay in the URL for the next page.
func (v *view) filterBar() *form {
	bar := &form{Kept: params.With(v.query, "page", "", "csv", "")}
	own := cmp.Or(v.Form, &form{})
	for _, f := range own.Fields {
		bar.add(f)
	}
	for _, name := range v.page.filters {
		if own.has(name) {
			continue
		}
		p := metric.Find(name)
		for _, value := range fieldValues(p, v.query) {
			bar.add(v.filterField(p, value))
		}
	}
	if v.offersSplit() {
		bar.add(v.splitField())
	}
	if bar.has("from") && bar.has("to") {
		bar.Presets = v.presets()
	}
	return bar
}

// fieldValues has a value for each of a parameter's fields. Values that may hold a comma cannot share one.
func fieldValues(p *metric.Parameter, query url.Values) []string {
	values := params.Values(query, p.Name)
	switch {
	case p.Kind == metric.Repeated && len(values) > 0:
		return values
	case p.Kind == metric.List:
		return []string{strings.Join(params.List(query, p.Name), ",")}
	case p.Kind == metric.Switch:
		if isOn, _ := params.Flag(query, p.Name); isOn { // the report refuses what is neither on nor off
			return []string{"true"}
		}
		return []string{""}
	}
	return []string{query.Get(p.Name)}
}

func (v *view) filterField(p *metric.Parameter, value string) field {
	c := p.FullControl()
	f := field{Name: p.Name, Label: c.Label, Hint: c.Hint, Value: cmp.Or(value, c.Default), Default: c.Default, IsUncommon: !c.IsCommon}
	offered := slices.Concat(p.Allowed(), v.Choices.Names[p.Name], c.Suggestions)
	if p.Name == "authors" && v.page.lacksOutsiders {
		offered = except(offered, metric.Outsiders)
	}
	switch {
	case p.Kind == metric.Switch:
		f.Type = checkbox
	case c.Any != "" || c.Default != "":
		f.Options = optionsOf(c.Any, offered...)
	default:
		f.Suggestions, f.TakesSeveral = offered[:min(len(offered), suggestionsInPage)], p.Kind != metric.One
		if p.HasStoredNames() {
			f.SuggestFrom = p.Name
		}
	}
	return f
}

// appliedFilters words the bar's choices for the heading, which stays true whatever is typed into the bar later.
func (v *view) appliedFilters(bar *form) (applied []string) {
	for _, f := range bar.Fields {
		isInDays := v.Days != "" && (f.Name == "from" || f.Name == "to")
		if f.isSet() && !isInDays && f.Value != v.Title {
			applied = append(applied, f.inWords())
		}
	}
	return applied
}

// dimensionsIn lists the labels of the shared dimensions that a query filters by.
func dimensionsIn(query url.Values) string {
	var labels []string
	for _, name := range sharedFilters() {
		if p := metric.Find(name); p.Dimension != nil && len(params.Values(query, name)) > 0 {
			labels = append(labels, p.FullControl().Label)
		}
	}
	return strings.Join(labels, ", ")
}

// noteIdleFilters says on a block which of the page's dimensions its report cannot apply.
func (v *view) noteIdleFilters(b *block, reportName string) {
	if idle := dimensionsIn(params.Pick(v.query, except(v.page.filters, filtersOf(reportName)...)...)); idle != "" {
		b.addNote("Not applied here: " + idle + ".")
	}
}
