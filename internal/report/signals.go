package report

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// recentDays is the span that the signals and the overview look at.
const recentDays = 30

// usualOpen is the most open pull requests that the default thresholds of the two counts are meant for.
const usualOpen = 20

var signals = &Report{
	Name: "signals", Summary: "The last 30 days, graded ok, warn or bad", list: signalSections,
	models: []*metric.Model{metric.PullRequests, metric.Acts, metric.UrgentPullRequests, metric.Commits}, optionalModel: metric.Commits,
}

var signalColumns = []table.Column{
	{Name: "signal"}, {Name: "grade"}, {Name: "value", Unit: table.ByRow}, {Name: "previous", Unit: table.ByRow, Detail: metric.Usual}, {Name: "trend"},
	{Name: "warn", Unit: table.ByRow, Detail: metric.Extra}, {Name: "bad", Unit: table.ByRow, Detail: metric.Extra}, {Name: "unit"},
	{Name: "note", Detail: metric.Usual}, {Name: "command", Detail: metric.Fine},
}

// Signal declares one grade.
type Signal struct {
	Name, Title, Meaning string
	// Report lists what is behind it, with whichever of these options is set.
	Report            *Report
	Rows, Per, Reason string

	unit   table.Unit
	grades config.Grades
	// measure, if set, is the one that the signal grades as it is. The other signals count or measure a fault, so lower is better.
	measure *metric.Measure
}

// Signals lists the signals in the order of the report's rows. Those of an optional report may have no row.
func Signals(limits config.Signals) []Signal {
	percent := func(g config.Grades) config.Grades { return config.Grades{Warn: g.Warn / 100, Bad: g.Bad / 100} }
	return []Signal{
		{Name: "first_review_hours", Title: "Wait for first review", Meaning: "Median time to the first review, less the time as a draft",
			Report: flow, Rows: "median_first_review_hours", measure: flow.Measure("median_first_review_hours"), unit: table.Hours, grades: limits.FirstReviewHours},
		{Name: "merge_hours", Title: "Time to merge", Meaning: "Median time from creation to the merge",
			Report: flow, Rows: "median_merge_hours", measure: flow.Measure("median_merge_hours"), unit: table.Hours, grades: limits.MergeHours},
		{Name: "review_coverage", Title: "Review coverage", Meaning: "Share of merged pull requests that another human reviewed",
			Report: flow, Rows: "review_coverage", measure: flow.Measure("review_coverage"), unit: table.Share, grades: percent(limits.ReviewCoverage)},
		{Name: "ci_flaky_rate", Title: "Flaky runs", Meaning: "Share of workflow runs in which a job failed, and passed when it ran again",
			Report: ci, Rows: "flaky", measure: ci.Measure("flaky_rate"), unit: table.Share, grades: percent(limits.CIFlakyRate)},
		{Name: "ci_run_hours", Title: "Time for CI to pass", Meaning: "Median time of the workflow runs that succeeded at the first attempt",
			Report: ci, Rows: "median_run_hours", measure: ci.Measure("median_run_hours"), unit: table.Hours, grades: limits.CIRunHours},
		{Name: "throughput_drop", Title: "Drop in throughput", Meaning: "Fall in merged pull requests since the range before",
			Report: throughput, Rows: "merged", unit: table.Share, grades: percent(limits.ThroughputDrop)},
		{Name: "top_reviewer_share", Title: "Top reviewer's share", Meaning: "Share of all reviews that the busiest reviewer gave",
			Report: reviews, Rows: "reviews", unit: table.Share, grades: percent(limits.TopReviewerShare)},
		{Name: "stale_pull_requests", Title: "Stale pull requests", Meaning: "Open pull requests that have been idle too long",
			Report: attention, Reason: "stale", unit: table.Count, grades: limits.StalePullRequests},
		{Name: "unreviewed_pull_requests", Title: "Unreviewed pull requests", Meaning: "Open pull requests that wait for a first review",
			Report: attention, Reason: "unreviewed", unit: table.Count, grades: limits.UnreviewedPullRequests},
		{Name: "one_person_repositories", Title: "One-person repositories", Meaning: "Busy repositories where one person made most commits",
			Report: commits, Per: "repo", unit: table.Count, grades: limits.OnePersonRepositories},
		{Name: "lead_hours", Title: "Lead time", Meaning: "Median time from a pull request's first commit to its deployment",
			Report: delivery, Rows: medianLead.Name, measure: medianLead, unit: table.Hours, grades: limits.LeadHours},
		{Name: "change_failure_rate", Title: "Change failure rate", Meaning: changeFailureRate.Meaning,
			Report: delivery, Rows: changeFailures.Name, measure: changeFailureRate, unit: table.Share, grades: percent(limits.ChangeFailureRate)},
		{Name: "recovery_hours", Title: "Time to recover", Meaning: medianRecovery.Meaning,
			Report: delivery, Rows: medianRecovery.Name, measure: medianRecovery, unit: table.Hours, grades: limits.RecoveryHours},
	}
}

func signalSections(r *run) ([]Section, error) {
	r.KeepLastDays(recentDays)
	inputs := wantSignals(r, &recent{})
	if err := r.together(append([]part{inputs.countOpenPulls}, inputs.parts()...)...); err != nil {
		return nil, err
	}
	return []Section{{Table: gradeSignals(r, inputs)}}, nil
}

// gradeSignals grades the run's range.
func gradeSignals(r *run, inputs *signalInputs) *table.Table {
	all := inputs.read(r)
	result := &table.Table{Columns: signalColumns}
	for _, s := range Signals(r.Project.Signals) {
		if s.Report.IsOptional() && inputs.recent.compared(s.Report) == nil {
			continue
		}
		before, now := s.whereSynced(r, all[earlier][s.Name], all[latest][s.Name])
		if !slices.Contains(r.Project.SetSignals, s.Name) {
			s.grades = scaled(s.grades, now.open)
		}
		grade, trend, note := s.judge(now, before, float64(r.Project.Signals.MinItems))
		result.Rows = append(result.Rows, []any{s.Name, grade, now.value, before.value, trend, s.grades.Warn, s.grades.Bad, string(s.unit), note, s.command(r)})
	}
	return result
}

// scaled grows a count's default thresholds in step with the number open, or a large project would be graded bad for its size.
func scaled(g config.Grades, open float64) config.Grades {
	if open <= usualOpen {
		return g
	}
	return config.Grades{Warn: math.Ceil(g.Warn * open / usualOpen), Bad: math.Ceil(g.Bad * open / usualOpen)}
}

// whereSynced drops a reading over days that were not synced, since they would pass for days on which nothing happened.
func (s Signal) whereSynced(r *run, before, now reading) (reading, reading) {
	covered, start := r.as(s.Report).covered(), r.Range.Start
	if s.Report.needsNoHistory {
		start = r.Present
	}
	if earlier := r.Earlier(); !covered.Holds(earlier.Start, earlier.End) {
		before = reading{}
	}
	isSynced := covered.Reaches(start, r.Present)
	if r.isOver() && !s.Report.needsNoHistory {
		isSynced = covered.Holds(start, r.Range.End)
	}
	if !isSynced {
		now = reading{note: notSynced}
	}
	return before, now
}

// judge gives three cells, each of which may be null.
func (s Signal) judge(now, before reading, minItems float64) (grade, trend, note any) {
	value, hasValue := metric.Number(now.value)
	previous, hasPrevious := metric.Number(before.value)
	lessIsWorse := s.measure != nil && s.measure.Better == metric.Higher
	if now.note != "" {
		note = now.note
	}
	switch {
	case !hasValue && note != nil:
		return nil, nil, note
	case !hasValue || now.items < minItems:
		return nil, nil, "too little data"
	case lessIsWorse && value < s.grades.Bad, !lessIsWorse && value >= s.grades.Bad:
		grade = "bad"
	case lessIsWorse && value < s.grades.Warn, !lessIsWorse && value >= s.grades.Warn:
		grade = "warn"
	default:
		grade = "ok"
	}
	switch {
	case now.hasOwnTrend:
		return grade, orNull(now.trend), note
	case !hasPrevious || before.items < minItems:
		return grade, nil, note
	case s.measure != nil:
		return grade, trendOf(value, previous, tinyChanges[s.unit], s.measure.Better), note
	}
	return grade, trendOf(value, previous, 0, metric.Lower), note
}

// command spells out the report that lists a signal's rows, under the run's filters.
func (s Signal) command(r *run) string {
	words := []string{"hubtally", "report", s.Report.Name}
	if s.Rows != "" {
		words = append(words, "--rows="+s.Rows)
	}
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" && s.Report.Takes(metric.Find(name)) {
				words = append(words, "--"+name, termtext.ShellWord(value))
			}
		}
	}
	add("reason", s.Reason)
	add("per", s.Per)
	add("from", r.Range.Start.Format(time.DateOnly))
	add("to", r.Range.LastDay().Format(time.DateOnly))
	// The filters that all models have come first.
	for _, isOnAll := range []bool{true, false} {
		for _, p := range metric.Parameters {
			if p.Dimension != nil && (p.Dimension.On == nil) == isOnAll {
				add(p.Name, r.Get(p)...)
			}
		}
	}
	add("tz", r.TZ)
	if !r.AsOf.IsZero() {
		words = append(words, "--as-of", termtext.ShellWord(r.AsOf.Format(time.RFC3339)))
	}
	return strings.Join(words, " ")
}
