package api

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"net/url"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/thread"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/params"
	"github.com/hubtally/hubtally/internal/web/source"
)

const (
	searchAPI = "/api/v1/search"
	threadAPI = "/api/v1/thread"
)

func required(p parameter) parameter {
	p.Required = true
	return p
}

func searchParameters() []parameter {
	parameters := []parameter{
		required(inQuery("q", textLike("crash", `"out of memory" linux`), "Words that must all occur. Quotes make a phrase")),
		inQuery("state", stringSchema(thread.States...), "Only threads in this state"),
	}
	for _, p := range metric.Parameters {
		if thread.Takes(p) {
			parameters = append(parameters, describeParameter(p, p.Allowed()))
		}
	}
	return append(parameters, listParameters()...)
}

func threadParameters() []parameter {
	return []parameter{required(inQuery("item", textLike("acme/app#12"), "A pull request, issue or discussion: OWNER/NAME#NUMBER, or its URL"))}
}

func threadOperations() []operation {
	return []operation{
		{
			Path: searchAPI, ID: "search", Summary: "Find pull requests, issues and discussions by their text",
			Parameters: searchParameters(), Headers: []string{"Link", totalHeader, noticeHeader},
		},
		{Path: threadAPI, ID: "thread", Summary: "One whole thread, in order", Parameters: threadParameters(), Headers: []string{noticeHeader}, IsThread: true},
	}
}

func (s server) searchThreads(ctx context.Context, _ string, query url.Values, header http.Header) ([]report.Section, error) {
	if !query.Has("q") {
		return nil, usage.Errorf("q is missing: give the words to find, as in %s?q=crash", searchAPI)
	}
	limit, badLimit := params.Number(query, "limit", usualLimit, 1, maxLimit)
	offset, badOffset := params.Number(query, "offset", 0, 0, math.MaxInt32)
	if err := cmp.Or(badLimit, badOffset); err != nil {
		return nil, err
	}
	found, err := s.Search(ctx, query, limit, offset)
	if err != nil {
		return nil, err
	}
	setNotice(header, strings.Join(found.Notes, "; "))
	setPaging(header, searchAPI, query, offset+limit, found.Total)
	return []report.Section{{Table: found.Table}}, nil
}

func (s server) serveThread(w http.ResponseWriter, r *http.Request) {
	found, err := source.Limited(r.Context(), func(ctx context.Context) (*thread.Thread, error) {
		query, err := checkedQuery(r.URL.RawQuery, threadParameters())
		if err != nil {
			return nil, err
		}
		if !query.Has("item") {
			return nil, usage.Errorf("item is missing: name a thread, as in %s?item=%s", threadAPI, url.QueryEscape("acme/app#12"))
		}
		return thread.Show(ctx, s.Warehouse, query.Get("item"), s.Options())
	})
	if err != nil {
		WriteError(w, source.StatusOf(err), s.Explain(err))
		return
	}
	setNotice(w.Header(), strings.Join(found.Notes, "; "))
	writeJSON(w, http.StatusOK, found)
}
