package source

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/params"
)

// MaxRows bounds what one request may make the server hold.
const MaxRows = 200_000

// Options are the settings that every report of this server runs under.
func (s *Source) Options() metric.Options {
	return metric.Options{OmitsConfigNotes: s.IsPublic, Now: s.Now(), AsOf: s.AsOf, Project: s.Project(), Log: s.Log}
}

// Request reads a report's options from a URL, where they have the names of the command line's flags.
func (s *Source) Request(name string, query url.Values) (q report.Request, err error) {
	q = report.Request{Report: name, Argument: query.Get("login"), Options: s.Options()}
	for _, p := range metric.Parameters {
		switch {
		case !query.Has(p.Name):
		case p.Kind == metric.List:
			q.Set(p, params.List(query, p.Name)...)
		case p.Kind == metric.Repeated:
			q.Set(p, params.Values(query, p.Name)...)
		case p.Kind == metric.Switch:
			isOn, err := params.Flag(query, p.Name)
			if err != nil {
				return q, err
			}
			q.Set(p, strconv.FormatBool(isOn))
		default:
			q.Set(p, cmp.Or(query.Get(p.Name), p.Bare))
		}
	}
	if text := query.Get("as-of"); text != "" {
		q.AsOf, err = metric.ParseAsOf(text)
	}
	return q, usage.Mark(err)
}

// Report runs the report that a URL asks for. It refuses a result of over MaxRows, and never cuts one short.
func (s *Source) Report(ctx context.Context, name string, query url.Values) (*report.Result, error) {
	request, err := s.Request(name, query)
	if err != nil {
		return nil, err
	}
	if request.Rows != "" {
		request.Limit = MaxRows + 1
	}
	result, err := report.Run(ctx, s.Warehouse, request)
	if err == nil && slices.ContainsFunc(result.Sections, func(section report.Section) bool { return len(section.Table.Rows) > MaxRows }) {
		return nil, usage.Errorf("there are over %s rows: narrow the range, or use the command line", termtext.Number(MaxRows))
	}
	return result, err
}

// Moment is the time that scout's answers are for.
func (s *Source) Moment() catalog.Moment { return catalog.Moment{Now: s.Now(), AsOf: s.AsOf} }

// ScoutFilter reads a search from a URL, whose parameters have the names of `scout search`'s flags.
func (s *Source) ScoutFilter(query url.Values) (f catalog.Filter, err error) {
	f = catalog.Filter{
		Texts: map[string][]string{}, Ranges: map[string][]string{},
		Tiers: params.List(query, "tier"), Sort: query.Get("sort"), Moment: s.Moment(), Weights: s.Project().Scout.Weights,
	}
	f.Window, err = catalog.ParseWindow(query.Get("window"))
	if err != nil {
		return f, err
	}
	if text := query.Get("as-of"); text != "" {
		f.Moment.AsOf, err = metric.ParseAsOf(text)
		if err != nil {
			return f, usage.Mark(err)
		}
	}
	for _, field := range catalog.TextFields {
		f.Texts[field.Name] = params.Values(query, field.Name)
	}
	for _, fields := range []map[string]string{catalog.Counts, catalog.Dates} {
		for name := range fields {
			f.Ranges[name] = params.Values(query, name)
		}
	}
	for name, into := range map[string]**bool{"fork": &f.IsFork, "archived": &f.IsArchived} {
		if query.Get(name) != "" {
			isSet, err := params.Flag(query, name)
			if err != nil {
				return f, err
			}
			*into = &isSet
		}
	}
	f.Reverse, err = params.Flag(query, "reverse")
	return f, err
}
