package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Attention holds the ages, in days, from which an open pull request needs attention.
type Attention struct {
	UnreviewedDays int64 `yaml:"unreviewed_days"`
	StaleDays      int64 `yaml:"stale_days"`
	AgingDays      int64 `yaml:"aging_days"`
	DraftStaleDays int64 `yaml:"draft_stale_days"`
	AbandonedDays  int64 `yaml:"abandoned_days"`
}

// Grades are the values at which a signal turns warn and bad. Shares are in percent.
type Grades struct {
	Warn float64 `yaml:"warn"`
	Bad  float64 `yaml:"bad"`
}

// Signals holds the thresholds of the signals report.
type Signals struct {
	MinItems               int64   `yaml:"min_items"`
	FirstReviewHours       Grades  `yaml:"first_review_hours"`
	MergeHours             Grades  `yaml:"merge_hours"`
	ReviewCoverage         Grades  `yaml:"review_coverage"`
	CIFlakyRate            Grades  `yaml:"ci_flaky_rate"`
	CIRunHours             Grades  `yaml:"ci_run_hours"`
	ThroughputDrop         Grades  `yaml:"throughput_drop"`
	TopReviewerShare       Grades  `yaml:"top_reviewer_share"`
	StalePullRequests      Grades  `yaml:"stale_pull_requests"`
	UnreviewedPullRequests Grades  `yaml:"unreviewed_pull_requests"`
	OnePersonRepositories  Grades  `yaml:"one_person_repositories"`
	OnePersonShare         float64 `yaml:"one_person_share"`
	OnePersonCommits       int64   `yaml:"one_person_commits"`
	LeadHours              Grades  `yaml:"lead_hours"`
	ChangeFailureRate      Grades  `yaml:"change_failure_rate"`
	RecoveryHours          Grades  `yaml:"recovery_hours"`
}

// Defaults is the project that an empty config file gives.
func Defaults() Project {
	return Project{
		WorkingHours: WorkingHours{Days: []string{"mon", "tue", "wed", "thu", "fri"}, Start: "09:00", End: "17:00"},
		Attention:    Attention{UnreviewedDays: 1, StaleDays: 7, AgingDays: 14, DraftStaleDays: 14, AbandonedDays: 90},
		Scout:        Scout{Weights{Velocity: 35, Recency: 20, Activity: 20, Momentum: 15, Readme: 10}},
		Signals: Signals{
			MinItems: 5, FirstReviewHours: Grades{8, 24}, MergeHours: Grades{48, 96}, ReviewCoverage: Grades{80, 50},
			CIFlakyRate: Grades{3, 10}, CIRunHours: Grades{0.5, 1},
			ThroughputDrop: Grades{30, 50}, TopReviewerShare: Grades{50, 70}, StalePullRequests: Grades{3, 8},
			UnreviewedPullRequests: Grades{4, 10}, OnePersonRepositories: Grades{2, 4}, OnePersonShare: 70, OnePersonCommits: 20,
			LeadHours: Grades{168, 720}, ChangeFailureRate: Grades{15, 30}, RecoveryHours: Grades{24, 168},
		},
	}
}

// signalsSetIn names the signals that a file gives a threshold, even if that equals the default.
func signalsSetIn(root *yaml.Node) (names []string, err error) {
	var written struct{ Signals map[string]yaml.Node }
	err = root.Decode(&written)
	for name, node := range written.Signals {
		if len(cmp.Or(node.Alias, &node).Content) > 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}

func (s Signals) validate(locate func(key string) string) error {
	for field, setting := range reflect.ValueOf(s).Fields() {
		grades, isSignal := reflect.TypeAssert[Grades](setting)
		if key := field.Tag.Get("yaml"); isSignal && key != "review_coverage" && grades.Bad < grades.Warn {
			return fmt.Errorf("%s has bad (%g) below warn (%g): set both", locate("signals."+key), grades.Bad, grades.Warn)
		}
	}
	if c := s.ReviewCoverage; c.Bad > c.Warn || c.Warn > 100 {
		return fmt.Errorf("%s is in percent, and less is worse: keep bad at or below warn, and warn at or below 100", locate("signals.review_coverage"))
	}
	return nil
}

// WorkingHours is a working week. What a team's week leaves out comes from the project's.
type WorkingHours struct {
	Days  []string `yaml:"days"`
	Start string   `yaml:"start"`
	End   string   `yaml:"end"`
}

// Over fills in what is left out from base.
func (w WorkingHours) Over(base WorkingHours) WorkingHours {
	if len(w.Days) > 0 {
		base.Days = w.Days
	}
	base.Start, base.End = cmp.Or(w.Start, base.Start), cmp.Or(w.End, base.End)
	return base
}

// Week gives the working days, and the times of day between which work counts.
func (w WorkingHours) Week() (days []time.Weekday, start, end time.Duration, err error) {
	for _, name := range w.Days {
		day := time.Sunday
		for len(name) < 3 || !strings.HasPrefix(strings.ToLower(day.String()), strings.ToLower(name)) {
			day++
			if day > time.Saturday {
				return nil, 0, 0, fmt.Errorf("has the day %.20q: use mon, tue, wed, thu, fri, sat or sun", name)
			}
		}
		if !slices.Contains(days, day) {
			days = append(days, day)
		}
	}
	start, end = timeOfDay(w.Start), timeOfDay(w.End)
	if len(days) == 0 || start < 0 || end <= start {
		return nil, 0, 0, fmt.Errorf("runs from %.20q to %.20q: give days, and a start before the end, such as 09:00 and 17:00", w.Start, w.End)
	}
	return days, start, end, nil
}

// timeOfDay is negative if the text is not a time.
func timeOfDay(text string) time.Duration {
	if text == "24:00" {
		return 24 * time.Hour
	}
	clock, err := time.Parse("15:04", text)
	if err != nil {
		return -1
	}
	return clock.Sub(clock.Truncate(24 * time.Hour))
}

// Scout holds the settings of repository discovery.
type Scout struct {
	Weights Weights `yaml:"weights"`
}

// Weights are the parts of the potential score. Only their proportions matter.
type Weights struct {
	Velocity float64 `yaml:"velocity"`
	Recency  float64 `yaml:"recency"`
	Activity float64 `yaml:"activity"`
	Momentum float64 `yaml:"momentum"`
	Readme   float64 `yaml:"readme"`
}

// Sum adds the weights up.
func (w Weights) Sum() float64 { return w.Velocity + w.Recency + w.Activity + w.Momentum + w.Readme }

func (s Scout) validate(locate func(key string) string) error {
	if s.Weights.Sum() == 0 {
		return fmt.Errorf("%s are all 0: give at least one a weight", locate("scout.weights"))
	}
	return nil
}
