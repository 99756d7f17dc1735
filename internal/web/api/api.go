// Package api is the JSON API. It answers with what the command line prints.
package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/params"
	"github.com/hubtally/hubtally/internal/web/source"
)

const (
	reportsAPI = "/api/v1/reports"
	scoutAPI   = "/api/v1/scout/search"
	openAPI    = "/api/v1/openapi.json"

	noticeHeader  = "Hubtally-Notice"
	findingHeader = "Hubtally-Finding"
	totalHeader   = "X-Total-Count"

	usualLimit = 50
	maxLimit   = 1000
)

type server struct{ *source.Source }

func Routes(mux *http.ServeMux, from *source.Source) {
	s := server{from}
	mux.HandleFunc("GET "+reportsAPI, s.endpoint(reportParameters(), s.runReport))
	mux.HandleFunc("GET "+reportsAPI+"/{name}", func(w http.ResponseWriter, r *http.Request) {
		if name := r.PathValue("name"); !slices.Contains(report.Names(), name) {
			WriteError(w, http.StatusNotFound, fmt.Sprintf("there is no report %.40q: %s", name, suggest.Hint(name, report.Names())))
			return
		}
		s.endpoint(reportParameters(), s.runReport)(w, r)
	})
	mux.HandleFunc("GET "+scoutAPI, s.endpoint(scoutParameters(), s.searchScout))
	mux.HandleFunc("GET "+searchAPI, s.endpoint(searchParameters(), s.searchThreads))
	mux.HandleFunc("GET "+threadAPI, s.serveThread)
	mux.HandleFunc("GET "+openAPI, s.serveDescription)
	mux.HandleFunc("GET /api/", func(w http.ResponseWriter, _ *http.Request) {
		WriteError(w, http.StatusNotFound, "there is no such endpoint: "+openAPI+" lists them")
	})
}

// handler finds an endpoint's tables, given the name in its path. It may set headers.
type handler func(ctx context.Context, name string, query url.Values, header http.Header) ([]report.Section, error)

// endpoint checks a call's parameters, runs it within the limits, and prints it as the command line does.
func (s server) endpoint(parameters []parameter, call handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var found []report.Section
		query, err := checkedQuery(r.URL.RawQuery, parameters)
		if err == nil {
			found, err = source.Limited(r.Context(), func(ctx context.Context) ([]report.Section, error) {
				return call(ctx, r.PathValue("name"), query, w.Header())
			})
		}
		if err != nil {
			WriteError(w, source.StatusOf(err), s.Explain(err))
			return
		}
		printer, kind := render.Printer{Out: w, Format: render.JSON}, "application/json"
		if query.Get("format") == string(render.CSV) {
			printer.Format, kind = render.CSV, "text/csv; charset=utf-8"
		}
		w.Header().Set("Content-Type", kind)
		if len(found) == 1 {
			_ = printer.Print(found[0].Table) // fails only if the visitor has left
			return
		}
		var sections []render.Section
		for _, section := range found {
			sections = append(sections, render.Section{Name: section.Name, Title: section.Title, Table: section.Table, Note: section.Note})
		}
		_ = printer.PrintSections(sections...)
	}
}

// checkedQuery refuses an unknown, repeated or empty parameter, which would otherwise be ignored in silence.
func checkedQuery(raw string, parameters []parameter) (url.Values, error) {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return nil, usage.Errorf("the query cannot be read: percent-encode its values (%w)", err)
	}
	var names []string
	for _, p := range parameters {
		names = append(names, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		at := slices.Index(names, name)
		if at < 0 {
			return nil, usage.Errorf("there is no parameter %.40q: %s", name, suggest.Hint(name, names))
		}
		switch kind := parameters[at].Schema.Type; {
		case kind != "array" && len(query[name]) > 1:
			return nil, usage.Errorf("%s is given more than once: keep one", name)
		case kind == "boolean":
			query.Set(name, cmp.Or(query.Get(name), "true"))
		case name != "rows" && strings.Trim(strings.Join(query[name], ""), ", ") == "":
			return nil, usage.Errorf("%s is empty: give it a value, or leave it out", name)
		}
	}
	if format := query.Get("format"); format != "" && !slices.Contains(apiFormats, format) {
		return nil, usage.Errorf("format cannot be %.40q: %s", format, suggest.Hint(format, apiFormats))
	}
	return query, nil
}

// WriteError answers with a status and {"error": message}.
func WriteError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, map[string]string{"error": message})
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the visitor has left
}

func (s server) runReport(ctx context.Context, name string, query url.Values, header http.Header) ([]report.Section, error) {
	result, err := s.Report(ctx, name, query)
	if err != nil {
		return nil, err
	}
	setNotice(header, result.Notice)
	if len(result.Sections) > 0 && result.Sections[0].Explanation != nil {
		explained := result.Sections[0].Explanation
		setText(header, findingHeader, strings.TrimSpace(explained.Sentence+" "+explained.Caveat))
	}
	return result.Sections, nil
}

func setNotice(header http.Header, notice string) { setText(header, noticeHeader, notice) }

func setText(header http.Header, name, text string) {
	if text != "" {
		header.Set(name, mime.QEncoding.Encode("utf-8", termtext.Line(text)))
	}
}

// setPaging gives a list's length, and a link to the page that starts at next, if there is one.
func setPaging(header http.Header, path string, query url.Values, next, total int) {
	header.Set(totalHeader, strconv.Itoa(total))
	if next < total {
		header.Set("Link", fmt.Sprintf(`<%s?%s>; rel="next"`, path, params.With(query, "offset", strconv.Itoa(next)).Encode()))
	}
}

func (s server) searchScout(ctx context.Context, _ string, query url.Values, header http.Header) ([]report.Section, error) {
	filter, badFilter := s.ScoutFilter(query)
	limit, badLimit := params.Number(query, "limit", usualLimit, 1, maxLimit)
	offset, badOffset := params.Number(query, "offset", 0, 0, math.MaxInt32)
	isPublic, badPublic := params.Flag(query, "public")
	withGone, badGone := params.Flag(query, "gone")
	if err := cmp.Or(badFilter, badLimit, badOffset, badPublic, badGone); err != nil {
		return nil, err
	}
	filter.Limit, filter.Offset, filter.PublicOnly, filter.IncludeGone = limit, offset, isPublic, withGone
	found, err := catalog.Search(ctx, s.Warehouse, filter)
	if err != nil {
		return nil, err
	}
	setPaging(header, scoutAPI, query, offset+limit, found.Total)
	return []report.Section{{Table: found.Table}}, nil
}
