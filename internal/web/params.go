package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/usage"
)

// listOf reads a parameter that may be repeated, or hold several values with commas between.
func listOf(query url.Values, name string) (values []string) {
	for _, value := range query[name] {
		for part := range strings.SplitSeq(value, ",") {
			if part = strings.TrimSpace(part); part != "" {
				values = append(values, part)
			}
		}
	}
	return values
}

// wholeOf reads a repeatable parameter whose values may themselves hold commas.
func wholeOf(query url.Values, name string) []string {
	return slices.DeleteFunc(slices.Clone(query[name]), func(value string) bool { return strings.TrimSpace(value) == "" })
}

func flagOf(query url.Values, name string) (bool, error) {
	if !query.Has(name) {
		return false, nil
	}
	isSet, err := strconv.ParseBool(cmp.Or(query.Get(name), "true"))
	if err != nil {
		return false, usage.Errorf("%s is %.40q: use true or false", name, query.Get(name))
	}
	return isSet, nil
}

func numberOf(query url.Values, name string, usual, least, most int) (int, error) {
	if query.Get(name) == "" {
		return usual, nil
	}
	n, err := strconv.Atoi(query.Get(name))
	if err != nil || n < least || n > most {
		return 0, usage.Errorf("%s is %.40q: use a whole number from %d to %d", name, query.Get(name), least, most)
	}
	return n, nil
}

// request reads a report's options from a URL, where they have the names of the command line's flags.
func (s *Site) request(name string, query url.Values) (q report.Request, err error) {
	q = report.Request{
		Report: name, Argument: query.Get("login"),
		Repos: listOf(query, "repo"), Teams: listOf(query, "team"), Authors: listOf(query, "author"), Labels: wholeOf(query, "label"),
		Bases: listOf(query, "base"), Reviewers: listOf(query, "reviewer"), Reasons: listOf(query, "reason"),
		Boards: wholeOf(query, "board"), Statuses: wholeOf(query, "status"),
		AuthorKind: query.Get("authors"), From: query.Get("from"), To: query.Get("to"), By: query.Get("by"), Per: query.Get("per"),
		TZ: query.Get("tz"), Clock: query.Get("clock"),
		PublicOnly: s.PublicOnly, Now: s.Now(), AsOf: s.AsOf, Project: s.Project(), Log: s.Log,
	}
	if query.Has("rows") {
		q.Rows = cmp.Or(query.Get("rows"), report.DefaultRows)
	}
	for flag, into := range map[string]*bool{"compare": &q.Compare, "working-hours": &q.WorkingHours, "largest": &q.LargestFirst} {
		if *into, err = flagOf(query, flag); err != nil {
			return q, err
		}
	}
	if text := query.Get("as-of"); text != "" {
		if q.AsOf, err = report.ParseAsOf(text); err != nil {
			return q, usage.Mark(err)
		}
	}
	return q, nil
}

// sharedFilters are the parameters that follow a visitor from page to page.
var sharedFilters = []string{"team", "repo", "from", "to", "by", "tz"}

func pick(query url.Values, names ...string) url.Values {
	picked := url.Values{}
	for _, name := range names {
		if values := wholeOf(query, name); len(values) > 0 {
			picked[name] = values
		}
	}
	return picked
}

// with returns the query with the parameters, given as names and values in turn, set. An empty value removes one.
func with(query url.Values, pairs ...string) url.Values {
	changed := maps.Clone(query)
	if changed == nil {
		changed = url.Values{}
	}
	for pair := range slices.Chunk(pairs, 2) {
		if changed.Set(pair[0], pair[1]); pair[1] == "" {
			changed.Del(pair[0])
		}
	}
	return changed
}

func during(query url.Values, days report.Range) url.Values {
	return with(query, "from", days.Start.Format(time.DateOnly), "to", days.LastDay().Format(time.DateOnly), "by", "")
}
