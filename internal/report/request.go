package report

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
)

// Request is a report's options as the user gave them, on the command line or in a URL.
type Request struct {
	// Report is empty for the overview. Argument is what follows its name.
	Report, Argument string

	// Each list admits a row that matches any of its entries.
	Repos, Teams, Authors, Labels, Bases, Reviewers, Reasons, Boards, Statuses []string

	AuthorKind        string // all, humans or bots
	From, To, By, Per string
	TZ, Clock         string
	// Rows names the measure whose items to list, or is DefaultRows.
	Rows                  string
	Compare, WorkingHours bool

	// LargestFirst orders rows by the measure's value, in place of their time.
	LargestFirst bool
	// Measures, if set, narrows a report to those that it names.
	Measures []string
	// WantsChoices fills Result.Choices.
	WantsChoices bool
	// Limit and Offset page through rows. A Limit of 0 gives all.
	Limit, Offset int
	// IsPartial says that part of the data has not arrived, so that no period is complete.
	IsPartial bool
	// PublicOnly leaves private repositories out.
	PublicOnly bool
	// AsOf is zero unless the user chose another present than Now.
	AsOf, Now time.Time
	Project   config.Project
	// Log, if set, is told each query and its time.
	Log *slog.Logger
}

// DefaultRows asks for the rows of a report's main measure.
const DefaultRows = "default"

// Nobody stands for deleted accounts and uncredited commits, where a login is expected.
const Nobody = "(none)"

// The values that options take.
var (
	Periods     = []string{"day", "week", "month", "quarter", "all"}
	Groupings   = []string{"repo", "team", "author", "label"}
	AuthorKinds = []string{"all", "humans", "bots"}
	Clocks      = []string{"ready", "opened"}
)

// The options that only some reports take.
const (
	clockOption        = "--clock"
	workingHoursOption = "--working-hours"
	reviewerOption     = "--reviewer"
	reasonOption       = "--reason"
	boardOption        = "--board"
	statusOption       = "--status"
	rangeOption        = "--from or --to"
	byOption           = "--by"
	perOption          = "--per"
	rowsOption         = "--rows"
	compareOption      = "--compare"
)

// ParseAsOf reads the moment that stands for the present. No text is the zero time.
func ParseAsOf(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if moment, err := time.Parse(layout, strings.TrimSpace(text)); err == nil && moment.Year() >= firstYear && moment.Year() <= lastYear {
			return moment.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("--as-of is %.40q: use a date such as 2026-03-01 or a time such as 2026-03-01T12:00:00Z", text)
}

func (q *Request) now() time.Time {
	if q.AsOf.IsZero() {
		return q.Now
	}
	return q.AsOf
}

// check finds the report, and refuses options that mean nothing for it rather than ignore them.
func (q *Request) check() (*Report, error) {
	r := overview
	if q.Report != "" {
		at := slices.Index(Names(), strings.ToLower(q.Report))
		if at < 0 {
			return nil, usage.Errorf("there is no report %.40q: %s", q.Report, suggest.Hint(q.Report, Names()))
		}
		r = Reports()[at]
	}
	if r.Argument != "" && q.Argument == "" {
		return nil, usage.Errorf("name whom it is about, as in `hubtally report %s %s`", r.Name, r.Argument)
	}
	if r.Argument == "" && q.Argument != "" {
		return nil, usage.Errorf("the %s report takes no argument such as %.40q: filter with --repo, --team or --author", r.Name, q.Argument)
	}
	for _, choice := range []struct {
		name   string
		value  *string
		values []string
	}{{byOption, &q.By, Periods}, {perOption, &q.Per, Groupings}, {"--authors", &q.AuthorKind, AuthorKinds}, {clockOption, &q.Clock, Clocks}} {
		if *choice.value = strings.ToLower(strings.TrimSpace(*choice.value)); *choice.value != "" && !slices.Contains(choice.values, *choice.value) {
			return nil, usage.Errorf("%s cannot be %.40q: %s", choice.name, *choice.value, suggest.Hint(*choice.value, choice.values))
		}
	}
	for _, option := range q.given() {
		if !r.Takes(option) {
			return nil, usage.Errorf("%s does not apply to the %s report: leave it out", option, r.Name)
		}
	}
	switch {
	case q.Compare && (q.Rows != "" || (q.By != "" && q.By != "all")):
		return nil, usage.Errorf("--compare sets two whole ranges side by side: leave out --by and --rows")
	case r.Argument != "" && len(q.Authors) > 0:
		return nil, usage.Errorf("the person report is about one login already: leave out --author")
	case q.Per != "" && q.Per == r.Subject:
		return nil, usage.Errorf("the %s report has a row per %s already: leave out --per", r.Name, r.Subject)
	case q.Rows == "" && (q.LargestFirst || len(q.Statuses) > 0):
		return nil, usage.Errorf("--largest and --status shape a list of rows: add --rows")
	case q.Rows == DefaultRows:
		q.Rows = r.defaultRows
	case q.Rows != "" && r.Measure(q.Rows) == nil && !slices.Contains(r.rowKinds, q.Rows):
		names := slices.Clone(r.rowKinds)
		for _, m := range r.Measures {
			names = append(names, m.Name)
		}
		return nil, usage.Errorf("the %s report has no measure %.40q: %s", r.Name, q.Rows, suggest.Hint(q.Rows, names))
	}
	return r, nil
}

func (q *Request) given() (options []string) {
	for option, isGiven := range map[string]bool{
		clockOption: q.Clock != "", workingHoursOption: q.WorkingHours, reviewerOption: len(q.Reviewers) > 0, reasonOption: len(q.Reasons) > 0,
		boardOption: len(q.Boards) > 0, rangeOption: q.From+q.To != "", byOption: q.By != "", perOption: q.Per != "",
		rowsOption: q.Rows != "", compareOption: q.Compare,
		statusOption: len(q.Statuses) > 0,
		"--label":    len(q.Labels) > 0, "--per label": q.Per == "label", "--base": len(q.Bases) > 0,
	} {
		if isGiven {
			options = append(options, option)
		}
	}
	slices.Sort(options)
	return options
}

// Takes reports whether an option, named as on the command line, applies to the report.
func (r *Report) Takes(option string) bool {
	// The signal about commits has neither, and says so.
	if r.Name == "signals" && (option == "--label" || option == "--base") {
		return true
	}
	switch option {
	case "--label", "--per label":
		return !slices.ContainsFunc(r.allModels(), func(m *model) bool { return !m.hasLabels })
	case "--base":
		return !slices.ContainsFunc(r.allModels(), func(m *model) bool { return !m.hasBase })
	case rangeOption, byOption, perOption, rowsOption, compareOption:
		if r.list == nil {
			return true
		}
	}
	return slices.Contains(r.accepts, option)
}
