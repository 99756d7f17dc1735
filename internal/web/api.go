package web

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
)

const (
	reportsAPI = "/api/v1/reports"
	scoutAPI   = "/api/v1/scout/search"
	openAPI    = "/api/v1/openapi.json"

	noticeHeader = "Hubtally-Notice"
	totalHeader  = "X-Total-Count"

	usualScoutLimit = 50
	maxScoutLimit   = 1000
)

func (s *Site) apiRoutes(mux *http.ServeMux) {
	mux.HandleFunc("GET "+reportsAPI, s.endpoint(reportParameters(), s.reportAPI))
	mux.HandleFunc("GET "+reportsAPI+"/{name}", func(w http.ResponseWriter, r *http.Request) {
		if name := r.PathValue("name"); !slices.Contains(report.Names(), name) {
			writeAPIError(w, http.StatusNotFound, fmt.Sprintf("there is no report %.40q: %s", name, suggest.Hint(name, report.Names())))
			return
		}
		s.endpoint(reportParameters(), s.reportAPI)(w, r)
	})
	mux.HandleFunc("GET "+scoutAPI, s.endpoint(scoutParameters(), s.scoutAPI))
	mux.HandleFunc("GET "+openAPI, func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, describeAPI()) })
	mux.HandleFunc("GET /api/", func(w http.ResponseWriter, _ *http.Request) {
		writeAPIError(w, http.StatusNotFound, "there is no such endpoint: "+openAPI+" lists them")
	})
}

// apiCall finds an endpoint's tables. It may set headers.
type apiCall func(ctx context.Context, name string, query url.Values, header http.Header) ([]report.Section, error)

// endpoint checks a call's parameters, runs it within the limits, and prints it as the command line does.
func (s *Site) endpoint(parameters []parameter, call apiCall) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var found []report.Section
		query, err := checkedQuery(r.URL.RawQuery, parameters)
		if err == nil {
			err = limited(r.Context(), func(ctx context.Context) (err error) {
				found, err = call(ctx, r.PathValue("name"), query, w.Header())
				return err
			})
		}
		if err != nil {
			writeAPIError(w, statusOf(err), s.explain(err))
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
			sections = append(sections, render.Section(section))
		}
		_ = printer.PrintSections(sections...)
	}
}

// checkedQuery refuses whatever would otherwise switch a filter off in silence.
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

func (s *Site) reportAPI(ctx context.Context, name string, query url.Values, header http.Header) ([]report.Section, error) {
	request, err := s.request(name, query)
	if err != nil {
		return nil, err
	}
	if request.Rows != "" {
		request.Limit = maxDownloadRows + 1
	}
	result, err := report.Run(ctx, s.Warehouse, request)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(result.Sections, func(section report.Section) bool { return len(section.Table.Rows) > maxDownloadRows }) {
		return nil, usage.Errorf("there are over %s rows: narrow the range, or use the command line", termtext.Number(maxDownloadRows))
	}
	if result.Notice != "" {
		header.Set(noticeHeader, mime.QEncoding.Encode("utf-8", termtext.Line(result.Notice)))
	}
	return result.Sections, nil
}

func (s *Site) scoutAPI(ctx context.Context, _ string, query url.Values, header http.Header) ([]report.Section, error) {
	filter, badFilter := s.scoutFilter(query)
	limit, badLimit := numberOf(query, "limit", usualScoutLimit, 1, maxScoutLimit)
	offset, badOffset := numberOf(query, "offset", 0, 0, math.MaxInt32)
	isPublic, badPublic := flagOf(query, "public")
	withGone, badGone := flagOf(query, "gone")
	if err := cmp.Or(badFilter, badLimit, badOffset, badPublic, badGone); err != nil {
		return nil, err
	}
	filter.Limit, filter.Offset, filter.PublicOnly, filter.IncludeGone = limit, offset, filter.PublicOnly || isPublic, withGone
	found, err := catalog.Search(ctx, s.Warehouse, filter)
	if err != nil {
		return nil, err
	}
	if header.Set(totalHeader, strconv.Itoa(found.Total)); offset+limit < found.Total {
		header.Set("Link", fmt.Sprintf(`<%s?%s>; rel="next"`, scoutAPI, with(query, "offset", strconv.Itoa(offset+limit)).Encode()))
	}
	return []report.Section{{Table: found.Table}}, nil
}

func writeAPIError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, map[string]string{"error": message})
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the visitor has left
}
