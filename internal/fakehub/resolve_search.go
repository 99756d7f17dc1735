package fakehub

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// searchCap is the most results that a search lists, however many it counts.
const searchCap = 1000

const day = 24 * time.Hour

type searchKey struct{ text string }

var searchTerm = regexp.MustCompile(`(?:"[^"]*"|[^\s"])+`)

func defineSearch(r registry) {
	define(r, "Query", fields[*world.World]{"search": searchRepositories})
	define(r, "SearchResultItemConnection", fields[*connection]{"repositoryCount": func(_ *call, p *connection) any { return p.total }})
}

func searchRepositories(c *call, w *world.World) any {
	text := c.args.text("query")
	if c.faults.FailingSearch != "" && strings.Contains(text, c.faults.FailingSearch) {
		return failure("SERVICE_UNAVAILABLE", "The search field is unavailable.")
	}
	matches, order, ok := parseSearch(text)
	if !ok || c.args.text("type") != "REPOSITORY" {
		c.refuse("the search " + text)
		return nil
	}
	found := choose.Filter(cached(c.index, searchKey{text}, func() []*world.Repository {
		return slices.SortedStableFunc(slices.Values(choose.Filter(w.Repositories, matches)), order)
	}), func(r *world.Repository) bool { return !c.faults.hides(r) })
	listed := found[:min(len(found), searchCap)]
	if c.faults.UnstableSearch && c.args.has("after") && len(listed) > 0 {
		listed = slices.Concat(listed[len(listed)-1:], listed[:len(listed)-1])
	}
	return amend(byPosition(c, listed), func(p *connection) { p.total = len(found) })
}

// parseSearch reports false for a qualifier that it does not know or cannot read.
func parseSearch(text string) (matches func(*world.Repository) bool, order func(a, b *world.Repository) int, ok bool) {
	var tests []func(*world.Repository) bool
	add := func(test func(*world.Repository) bool) { tests = append(tests, test) }
	forks, order := "false", func(_, _ *world.Repository) int { return 0 }
	for _, term := range searchTerm.FindAllString(text, -1) {
		name, value, isQualifier := strings.Cut(strings.ToLower(strings.ReplaceAll(term, `"`, "")), ":")
		from, to, isRange := searchRange(value)
		switch {
		case !isQualifier:
			add(func(r *world.Repository) bool {
				return strings.Contains(strings.ToLower(r.Name+" "+r.Description), name)
			})
		case name == "language":
			add(func(r *world.Repository) bool { return strings.EqualFold(r.Language, value) })
		case name == "topic":
			add(func(r *world.Repository) bool { return slices.Contains(r.Topics, value) })
		case name == "stars" && isRange:
			add(func(r *world.Repository) bool { return from <= int64(r.Stars) && int64(r.Stars) <= to })
		case name == "created" && isRange:
			add(func(r *world.Repository) bool { return from <= r.CreatedAt.Unix() && r.CreatedAt.Unix() <= to })
		case name == "fork":
			forks = value
		case name == "sort" && (value == "stars" || value == "stars-desc"):
			order = func(a, b *world.Repository) int { return cmp.Compare(b.Stars, a.Stars) }
		case name == "sort" && value == "stars-asc":
			order = func(a, b *world.Repository) int { return cmp.Compare(a.Stars, b.Stars) }
		case name == "sort" && (value == "updated" || value == "updated-desc"):
			order = func(a, b *world.Repository) int { return b.UpdatedAt.Compare(a.UpdatedAt) }
		default:
			return nil, nil, false
		}
	}
	add(func(r *world.Repository) bool { return forks == "true" || r.Fork == (forks == "only") })
	return func(r *world.Repository) bool {
		return !slices.ContainsFunc(tests, func(test func(*world.Repository) bool) bool { return !test(r) })
	}, order, true
}

// searchRange reads a comparison or a range of counts or of times, both ends included.
func searchRange(text string) (from, to int64, ok bool) {
	if first, last, isRange := strings.Cut(text, ".."); isRange {
		from, _, fromOK := searchValue(first)
		_, to, toOK := searchValue(last)
		return from, to, fromOK && toOK
	}
	value := strings.TrimLeft(text, "<>=")
	from, to, ok = searchValue(value)
	switch strings.TrimSuffix(text, value) {
	case ">":
		return to + 1, math.MaxInt64, ok
	case ">=":
		return from, math.MaxInt64, ok
	case "<":
		return math.MinInt64, from - 1, ok
	case "<=":
		return math.MinInt64, to, ok
	}
	return from, to, ok
}

func searchValue(text string) (from, to int64, ok bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, n, true
	}
	if t, err := time.Parse(time.DateOnly, text); err == nil {
		return t.Unix(), t.Add(day).Unix() - 1, true
	}
	if t, err := time.Parse(time.RFC3339, strings.ToUpper(text)); err == nil {
		return t.Unix(), t.Unix(), true
	}
	return math.MinInt64, math.MaxInt64, text == "*"
}
