package report

import (
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// RecentDays is the span that the signals and the overview look at.
const RecentDays = 30

var signals = &Report{
	Name: "signals", Summary: "The last 30 days, graded ok, warn or bad", models: []*model{pullModel, branchCommits.model},
	list: func(s *session) ([]Section, error) {
		s.span = lastDays(RecentDays, s.now)
		table, err := s.signals()
		return []Section{{Table: table}}, err
	},
}

var signalColumns = []table.Column{
	{Name: "signal"}, {Name: "grade"}, {Name: "value", Unit: table.ByRow}, {Name: "previous", Unit: table.ByRow, Detail: usual}, {Name: "trend"},
	{Name: "warn", Unit: table.ByRow, Detail: extra}, {Name: "bad", Unit: table.ByRow, Detail: extra}, {Name: "unit"},
	{Name: "note", Detail: usual}, {Name: "command", Detail: fine},
}

// reading is a signal's value over one range, with how many items it rests on.
type reading struct {
	value any
	items float64
	about string // whom or what it points at
}

// signal declares one grade.
type signal struct {
	name         string
	unit         table.Unit
	grades       config.Grades
	lessIsWorse  bool
	knowsOnlyNow bool
}

func (s *session) signals() (*table.Table, error) {
	limits := s.request.Project.Signals
	percent := func(g config.Grades) config.Grades { return config.Grades{Warn: g.Warn / 100, Bad: g.Bad / 100} }
	before, now, err := s.readings()
	if err != nil {
		return nil, err
	}
	waiting, err := s.query("SELECT count(*) FILTER (stale), count(*) FILTER (unreviewed) " + s.about(attention, s.span).attentionSQL())
	if err != nil {
		return nil, err
	}
	for i, name := range []string{"stale_pull_requests", "unreviewed_pull_requests"} {
		if now[name] = (reading{value: waiting[0][i], items: float64(limits.MinItems)}); s.isLookingBack() {
			now[name] = reading{about: "known only for the present"}
		}
	}
	if s.filter.labels != nil || s.filter.bases != nil {
		now["one_person_repositories"], before["one_person_repositories"] = reading{about: "commits have no label or base"}, reading{}
	}

	result := &table.Table{Columns: signalColumns}
	for _, one := range []signal{
		{name: "first_review_hours", unit: table.Hours, grades: limits.FirstReviewHours},
		{name: "merge_hours", unit: table.Hours, grades: limits.MergeHours},
		{name: "review_coverage", unit: table.Share, grades: percent(limits.ReviewCoverage), lessIsWorse: true},
		{name: "throughput_drop", unit: table.Share, grades: percent(limits.ThroughputDrop)},
		{name: "top_reviewer_share", unit: table.Share, grades: percent(limits.TopReviewerShare)},
		{name: "stale_pull_requests", unit: table.Count, grades: limits.StalePullRequests, knowsOnlyNow: true},
		{name: "unreviewed_pull_requests", unit: table.Count, grades: limits.UnreviewedPullRequests, knowsOnlyNow: true},
		{name: "one_person_repositories", unit: table.Count, grades: limits.OnePersonRepositories},
	} {
		result.Rows = append(result.Rows, s.grade(one, now[one.name], before[one.name]))
	}
	return result, nil
}

// readings takes the signals that have a history, over the range and the one before.
func (s *session) readings() (before, now map[string]reading, err error) {
	firstReview, merge, coverage := flow.Measure("median_first_review_hours"), flow.Measure("median_merge_hours"), flow.Measure("review_coverage")
	perRepository := s.about(commits, s.span).withEarlier(2)
	perRepository.request.Per = "repo"
	taken, err := takeEach(
		question{s.about(flow, s.span).withEarlier(2), []*Measure{firstReview, merge, coverage}},
		question{s.about(throughput, s.span).withEarlier(3), []*Measure{pullsMerged}},
		question{s.about(reviews, s.span).withEarlier(2), []*Measure{peerReviews}},
		question{perRepository, commits.Measures},
	)
	if err != nil {
		return nil, nil, err
	}
	stages, merged := taken[0], taken[1]
	at := func(period int) map[string]reading {
		drop := reading{items: merged.number(line{}, period, pullsMerged)}
		// A range that was never synced would look like a rise.
		if drop.items > 0 && !merged.covered("").Start.After(merged.periods[period].Start) {
			drop.value = max(0, 1-merged.number(line{}, period+1, pullsMerged)/drop.items)
		}
		stage := func(m, items *Measure) reading {
			return reading{value: stages.value(line{}, period, m), items: stages.number(line{}, period, items)}
		}
		return map[string]reading{
			"first_review_hours":      stage(firstReview, pullsReviewed),
			"merge_hours":             stage(merge, pullsMerged),
			"review_coverage":         stage(coverage, pullsMerged),
			"throughput_drop":         drop,
			"top_reviewer_share":      taken[2].topShares(period)[""],
			"one_person_repositories": s.onePersonRepositories(taken[3].topShares(period)),
		}
	}
	return at(0), at(1), nil
}

// topShares gives, for each group, the share of the first measure that its busiest person has.
func (f *figures) topShares(period int) map[string]reading {
	shares, tops := map[string]reading{}, map[string]float64{}
	for _, l := range f.lines {
		amount := f.number(l, period, f.measures[0])
		share := shares[l.group]
		if share.items += amount; l.subject != "" && amount > tops[l.group] {
			tops[l.group], share.about = amount, l.subject
		}
		if share.items > 0 {
			share.value = tops[l.group] / share.items
		}
		shares[l.group] = share
	}
	return shares
}

func (s *session) onePersonRepositories(tops map[string]reading) (found reading) {
	limits := s.request.Project.Signals
	var names []string
	for name, top := range tops {
		if top.items < float64(limits.OnePersonCommits) {
			continue
		}
		found.items += top.items
		if share, _ := Number(top.value); share >= limits.OnePersonShare/100 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return reading{int64(len(names)), found.items, strings.Join(names, ", ")}
}

func (s *session) grade(one signal, now, before reading) []any {
	needed := float64(s.request.Project.Signals.MinItems)
	value, hasValue := Number(now.value)
	previous, hasPrevious := Number(before.value)
	var grade, trend, note any
	switch {
	case !hasValue || now.items < needed:
		note = "too little data"
		if !hasValue && now.about != "" {
			note = now.about
		}
	case one.lessIsWorse && value < one.grades.Bad, !one.lessIsWorse && value >= one.grades.Bad:
		grade = "bad"
	case one.lessIsWorse && value < one.grades.Warn, !one.lessIsWorse && value >= one.grades.Warn:
		grade = "warn"
	default:
		grade = "ok"
	}
	if grade != nil && now.about != "" {
		note = now.about
	}
	if grade != nil && hasPrevious && before.items >= needed {
		// Within a twentieth is noise.
		if trend = "steady"; max(value, previous) > 1.05*min(value, previous) {
			trend = map[bool]string{true: "worse", false: "better"}[(value > previous) != one.lessIsWorse]
		}
	}
	return []any{one.name, grade, now.value, before.value, trend, one.grades.Warn, one.grades.Bad, string(one.unit), note, s.command(one)}
}

// command spells out the report that lists a signal's rows, under this request's filters.
func (s *session) command(one signal) string {
	source := SignalSource(one.name)
	q, words := s.request, []string{"hubtally", "report", source.Report}
	if source.Rows != "" {
		words = append(words, "--rows="+source.Rows)
	}
	add := func(option string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, option, termtext.ShellWord(value))
			}
		}
	}
	add("--reason", source.Reasons...)
	add("--per", source.Per)
	if !one.knowsOnlyNow {
		add("--from", s.span.Start.Format(time.DateOnly))
		add("--to", s.span.LastDay().Format(time.DateOnly))
	}
	add("--repo", q.Repos...)
	add("--team", q.Teams...)
	add("--author", q.Authors...)
	add("--authors", q.AuthorKind)
	if source.Report != commits.Name {
		add("--label", q.Labels...)
		add("--base", q.Bases...)
	}
	add("--tz", q.TZ)
	if !q.AsOf.IsZero() {
		add("--as-of", q.AsOf.Format(time.RFC3339))
	}
	return strings.Join(words, " ")
}
