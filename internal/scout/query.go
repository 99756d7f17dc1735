package scout

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxQueryBytes leaves room for many qualifiers beside GitHub's 256 characters of words.
const maxQueryBytes = 2000

// The ends of an interval that is open on that side.
const (
	noStart = math.MinInt64 / 2
	noEnd   = math.MaxInt64 / 2
)

// interval is a range of whole numbers, both ends included: seconds since 1970, or stars.
type interval struct{ from, to int64 }

var everything = interval{noStart, noEnd}

func (i interval) isEmpty() bool { return i.from > i.to }

func (i interval) within(other interval) interval {
	return interval{max(i.from, other.from), min(i.to, other.to)}
}

// qualifier writes the interval as GitHub's search takes it, or gives "" for no limit.
func (i interval) qualifier(name string, write func(int64) string) string {
	switch {
	case i == everything:
		return ""
	case i.from == noStart:
		return " " + name + ":<=" + write(i.to)
	case i.to == noEnd:
		return " " + name + ":>=" + write(i.from)
	default:
		return " " + name + ":" + write(i.from) + ".." + write(i.to)
	}
}

// Query is a repository search, taken apart so that it can be sliced.
type Query struct {
	Text string
	// searches are its other terms, once for each language that it names.
	searches       []string
	created, stars interval
	// HidesForks is set unless it asks for them.
	HidesForks bool
}

// DefaultQuery is Python and notebook repositories with over 100 stars, created since 1 January of last year.
func DefaultQuery(now time.Time) string {
	return fmt.Sprintf(`language:python language:"Jupyter Notebook" stars:>100 created:>=%d-01-01`, now.Year()-1)
}

var term = regexp.MustCompile(`(?:"[^"]*"|[^\s"])+`)

// ParseQuery reads a query in GitHub's search syntax.
func ParseQuery(text string) (*Query, error) {
	text = strings.TrimSpace(strings.NewReplacer("“", `"`, "”", `"`, "\u00a0", " ").Replace(text))
	switch {
	case text == "":
		return nil, fmt.Errorf("the query is empty: give one such as %q", "language:go stars:>100")
	case len(text) > maxQueryBytes:
		return nil, fmt.Errorf("the query is over %d bytes: shorten it", maxQueryBytes)
	case strings.Count(text, `"`)%2 == 1:
		return nil, fmt.Errorf("the query %.80q has a quote that is never closed: close it", text)
	}
	terms := term.FindAllString(text, -1)
	q := &Query{Text: strings.Join(terms, " "), created: everything, stars: everything, HidesForks: true}
	var rest, languages []string
	isSorted := false
	for i, one := range terms {
		if one == "OR" && i > 0 && i+1 < len(terms) && isLanguage(terms[i-1]) && isLanguage(terms[i+1]) {
			continue // each language gets its own search, which has the same effect
		}
		name, value, isQualifier := strings.Cut(one, ":")
		if !isQualifier {
			name = ""
		}
		name = strings.ToLower(name)
		switch name {
		case "created", "stars":
			limit, read, example := &q.created, parseMoment, "created:>2025-01-01 or created:2025-01-01..2025-06-30"
			if name == "stars" {
				limit, read, example = &q.stars, parseCount, "stars:>100 or stars:100..500"
			}
			bounds, ok := parseInterval(strings.Trim(value, `"`), read)
			if !ok {
				return nil, fmt.Errorf("cannot read %.80q in the query: write it like %s", one, example)
			}
			*limit = limit.within(bounds)
			if limit.isEmpty() || limit.to < 0 {
				return nil, fmt.Errorf("%.80q leaves nothing to match: check its order, and the query's other %s: terms", one, name)
			}
		case "language":
			if !slices.ContainsFunc(languages, func(other string) bool { return strings.EqualFold(other, one) }) {
				languages = append(languages, one)
			}
		default:
			isSorted = isSorted || name == "sort"
			q.HidesForks = q.HidesForks && (name != "fork" || strings.EqualFold(value, "false"))
			rest = append(rest, one)
		}
	}
	if !isSorted {
		rest = append(rest, "sort:stars-desc") // without a sort, pages repeat and drop rows
	}
	// Whether GitHub takes two languages for AND or for OR is not documented.
	for _, language := range languages {
		q.searches = append(q.searches, language+" "+strings.Join(rest, " "))
	}
	if languages == nil {
		q.searches = []string{strings.Join(rest, " ")}
	}
	return q, nil
}

func isLanguage(term string) bool { return strings.HasPrefix(strings.ToLower(term), "language:") }

// parseInterval reads a comparison or a range. read gives all that one value stands for, such as a day's seconds.
func parseInterval(text string, read func(string) (interval, bool)) (interval, bool) {
	end := func(text string) (interval, bool) {
		if text == "*" {
			return everything, true
		}
		return read(text)
	}
	if first, last, isRange := strings.Cut(text, ".."); isRange {
		start, startOK := end(first)
		stop, stopOK := end(last)
		return interval{start.from, stop.to}, startOK && stopOK
	}
	value := strings.TrimLeft(text, "<>=")
	one, ok := read(value)
	switch strings.TrimSuffix(text, value) {
	case ">":
		return interval{one.to + 1, noEnd}, ok
	case ">=":
		return interval{one.from, noEnd}, ok
	case "<":
		return interval{noStart, one.from - 1}, ok
	case "<=":
		return interval{noStart, one.to}, ok
	default:
		return end(text)
	}
}

func parseCount(text string) (interval, bool) {
	n, err := strconv.ParseUint(text, 10, 31)
	return interval{int64(n), int64(n)}, err == nil
}

func parseMoment(text string) (interval, bool) {
	for layout, length := range map[string][3]int{
		"2006": {1, 0, 0}, "2006-01": {0, 1, 0}, time.DateOnly: {0, 0, 1}, time.RFC3339: {}, "2006-01-02T15:04:05": {}, "2006-01-02T15:04Z07:00": {}, "2006-01-02T15:04": {},
	} {
		if start, err := time.Parse(layout, strings.ToUpper(text)); err == nil && start.Year() >= 1970 && start.Year() < 9000 {
			return interval{start.Unix(), max(start.Unix(), start.AddDate(length[0], length[1], length[2]).Unix()-1)}, true
		}
	}
	return interval{}, false
}
