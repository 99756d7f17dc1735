package catalog

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
)

// Filter picks and orders repositories. Its conditions are joined by AND, and text matches in any case.
type Filter struct {
	// Texts has values by the name of one of TextFields. Those of one field are alternatives.
	Texts map[string][]string
	// Tiers holds age and maturity tiers. Those of one kind are alternatives.
	Tiers []string
	// Ranges maps one of Counts or Dates to N, >N, >=N, <N, <=N or A..B, where an end may be *. All of them hold.
	Ranges             map[string][]string
	IsFork, IsArchived *bool
	PublicOnly         bool
	IncludeGone        bool
	// IDs, unless nil, are the only repositories that can match.
	IDs []string

	// Sort is one of Sorts, by default the score. The largest or newest is first, but names run from A.
	Sort    string
	Reverse bool
	// Limit is 0 for all.
	Limit, Offset int

	Moment Moment
	// Window is the span of stars_gained, or 0 for DefaultWindow.
	Window time.Duration
	// Weights score the repositories afresh when the moment is in the past.
	Weights config.Weights
}

// TextField declares a filter on text, under the same name as a flag and in a URL.
type TextField struct {
	Name, Shorthand, Help string
	// IsKind marks those that every command with filters takes.
	IsKind    bool
	condition string
}

const hasLanguage = "lower(primary_language) = lower(?)"

// TextFields lists the filters on text.
var TextFields = []TextField{
	{Name: "name", Help: "`text` in its owner/name", condition: "contains(lower(name), lower(?))"},
	{
		Name: "query", Shorthand: "q", Help: "`text` in a query that found it",
		condition: "id IN (SELECT repository_id FROM scout.sightings WHERE contains(lower(query), lower(?)))",
	},
	{Name: "language", IsKind: true, Help: "primary `language`", condition: hasLanguage},
	{Name: "license", Help: "SPDX `id` of its licence", condition: "lower(license) = lower(?)"},
	{Name: "label", Help: "a `label` that it defines", condition: "list_contains([lower(x) FOR x IN labels], lower(?))"},
	{Name: "topic", IsKind: true, Help: "a `topic` that it has", condition: "list_contains([lower(x) FOR x IN topics], lower(?))"},
}

// The fields that take a range, each with its column.
var (
	Counts = map[string]string{
		"score": "potential_score", "stars": "stars", "forks": "forks", "open-issues": "open_issues", "issues": "issues",
		"pull-requests": "pull_requests", "open-pull-requests": "open_pull_requests", "contributors": "contributors", "commits": "commits",
		"branches": "branches", "watchers": "watchers", "releases": "releases", "size": "size_kb", "readme-length": "readme_length", "readme-score": "readme_score",
	}
	Dates = map[string]string{
		"created": "created_at", "updated": "updated_at", "pushed": "pushed_at", "committed": "last_commit_at",
		"released": "latest_release_at", "scraped": "scraped_at", "checked": "checked_at",
	}
)

var (
	ageTiers      = []string{"emerging", "growing", "established"}
	maturityTiers = []string{"seed", "traction", "scale"}
)

// Tiers lists what Filter.Tiers takes.
func Tiers() []string { return slices.Concat(ageTiers, maturityTiers) }

// Sorts lists what Filter.Sort takes.
func Sorts() []string {
	return slices.Concat([]string{"name"}, slices.Sorted(maps.Keys(growthSorts)), rangeFields())
}

func rangeFields() []string {
	return slices.Concat(slices.Sorted(maps.Keys(Counts)), slices.Sorted(maps.Keys(Dates)))
}

// conditions builds a WHERE clause.
type conditions struct {
	terms []string
	args  []any
}

func (c *conditions) add(term string, args ...any) {
	c.terms, c.args = append(c.terms, "("+term+")"), append(c.args, args...)
}

// addAny requires that the term holds for one of the values, if there are any.
func (c *conditions) addAny(term string, values []string) {
	var args []any
	for _, value := range values {
		args = append(args, strings.TrimSpace(value))
	}
	if args != nil {
		c.add(strings.Join(slices.Repeat([]string{term}, len(args)), " OR "), args...)
	}
}

func (c *conditions) sql() string { return cmp.Or(strings.Join(c.terms, " AND "), "true") }

func (f Filter) where() (*conditions, error) {
	c := &conditions{}
	for _, field := range TextFields {
		c.addAny(field.condition, f.Texts[field.Name])
	}
	if f.IDs != nil {
		c.add("id IN (SELECT unnest(?::VARCHAR[]))", f.IDs)
	}
	if f.IsFork != nil {
		c.add("coalesce(is_fork, false) = ?", *f.IsFork)
	}
	if f.IsArchived != nil {
		c.add("coalesce(is_archived, false) = ?", *f.IsArchived)
	}
	if f.PublicOnly {
		c.add("is_private IS NOT TRUE")
	}
	if !f.IncludeGone {
		c.add("gone_at IS NULL")
	}
	tiers := map[string][]string{}
	for _, typed := range f.Tiers {
		switch tier := strings.ToLower(strings.TrimSpace(typed)); {
		case slices.Contains(ageTiers, tier):
			tiers["age_tier"] = append(tiers["age_tier"], tier)
		case slices.Contains(maturityTiers, tier):
			tiers["maturity_tier"] = append(tiers["maturity_tier"], tier)
		default:
			field := usage.Field{Name: "tier", Typed: typed, Suggestion: suggest.Closest(typed, Tiers())}
			return nil, field.Errorf("unknown tier %.40q: %s", typed, suggest.Hint(typed, Tiers()))
		}
	}
	for column, names := range tiers {
		c.add("list_contains(?::VARCHAR[], lower("+column+"))", names)
	}
	for _, field := range slices.Sorted(maps.Keys(f.Ranges)) {
		for _, text := range f.Ranges[field] {
			if err := c.addRange(field, text); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

func (c *conditions) addRange(field, text string) error {
	column := cmp.Or(Counts[field], Dates[field])
	if column == "" {
		return usage.Errorf("%.40q takes no range: %s", field, suggest.Hint(field, rangeFields()))
	}
	bounds := boundsOf(strings.TrimSpace(text))
	for i, b := range bounds {
		bounds[i].value = spelledOut(b.value)
	}
	mistake := usage.Field{Name: field, Typed: text}
	if len(bounds) == 2 && isBackwards(bounds[0].value, bounds[1].value) {
		from, to, _ := strings.Cut(text, "..")
		mistake.Suggestion = strings.TrimSpace(to) + ".." + strings.TrimSpace(from)
		return mistake.Errorf("the range of %s is %.40q, which nothing can match: put the lower end first", field, text)
	}
	for _, b := range bounds {
		if Counts[field] != "" {
			n, err := strconv.ParseFloat(b.value, 64)
			if err != nil || math.IsNaN(n) {
				mistake.Suggestion = likelyRange(text)
				return mistake.Errorf("the range of %s is %.40q: use a form such as 100, >100, <=100 or 10..100", field, text)
			}
			c.add(column+" "+b.operator+" ?::DOUBLE", n)
		} else if day, err := time.Parse(time.DateOnly, b.value); err == nil {
			c.add(column+"::DATE "+b.operator+" ?::TIMESTAMP", day)
		} else if moment, err := time.Parse(time.RFC3339, b.value); err == nil {
			c.add(column+" "+b.operator+" ?::TIMESTAMP", moment.UTC())
		} else {
			return mistake.Errorf("the range of %s is %.40q: use a form such as 2026-03-01, >2026-03-01 or 2026-01-01..2026-03-01", field, text)
		}
	}
	return nil
}

// isBackwards reports whether two numbers, or two times of one form, are in falling order.
func isBackwards(from, to string) bool {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if end, err := time.Parse(layout, to); err == nil {
			start, err := time.Parse(layout, from)
			return err == nil && start.After(end)
		}
	}
	low, lowErr := strconv.ParseFloat(from, 64)
	high, highErr := strconv.ParseFloat(to, 64)
	return lowErr == nil && highErr == nil && low > high
}

type bound struct{ operator, value string }

func boundsOf(text string) []bound {
	if from, to, found := strings.Cut(text, ".."); found {
		return slices.DeleteFunc([]bound{{">=", strings.TrimSpace(from)}, {"<=", strings.TrimSpace(to)}},
			func(b bound) bool { return b.value == "*" || b.value == "" })
	}
	for _, operator := range []string{">=", "<=", ">", "<"} {
		if value, found := strings.CutPrefix(text, operator); found {
			return []bound{{operator, strings.TrimSpace(value)}}
		}
	}
	return []bound{{"=", text}}
}
