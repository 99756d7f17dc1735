package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// reading is a signal's value over one range.
type reading struct {
	value any
	items float64 // how many it rests on
	note  string  // whom or what it points at, or why it has no value
	open  float64 // for a count of open pull requests, how many could have been counted
	// hasOwnTrend is set if the trend does not follow from this value and the one before.
	hasOwnTrend bool
	trend       string
}

// The two ranges that a signal is read over.
const (
	earlier = iota
	latest
)

// readings are by range, and then by the signal's name.
type readings [2]map[string]reading

// signalInputs are what the signals are read from.
type signalInputs struct {
	recent *recent
	// topCommitters are by range and repository, and nil under a filter that commits lack. topReviewers have one group.
	topCommitters, topReviewers []map[string]metric.Leader
	// open has the openCounts. It is nil unless the range reaches the present.
	open []any
	// sources are those of the deployments, if any are shown.
	sources []deliverySource
}

// wantSignals adds the signals' measures to those that are to be taken.
func wantSignals(r *run, figures *recent) *signalInputs {
	for _, s := range Signals(r.Project.Signals) {
		if s.measure != nil {
			figures.want(s.Report, s.measure, 2)
		}
	}
	figures.want(throughput, pullsMerged, 3) // the earlier drop needs one more
	in := &signalInputs{recent: figures}
	figures.of(delivery).whenShown = keep(&in.sources, deliverySourcesOf)
	return in
}

func (in *signalInputs) findTopCommitters(r *run) (err error) {
	if r.filtersRefusedBy(commits) != nil {
		return nil
	}
	r = r.as(commits)
	r.Per = "repo"
	in.topCommitters, err = r.WithEarlier(2).Leaders(commits.Measure("commits"))
	return err
}

func (in *signalInputs) findTopReviewers(r *run) (err error) {
	in.topReviewers, err = r.as(reviews).WithEarlier(2).Leaders(peerReviews)
	return err
}

// parts has all that the signals need but for the open pull requests.
func (in *signalInputs) parts() []part {
	return in.recent.partsAround(in.findTopCommitters, in.findTopReviewers)
}

// openCounts are taken of all open pull requests.
var openCounts = []string{"count(*) FILTER (stale)", "count(*) FILTER (unreviewed)", "count(*) FILTER (NOT is_draft)"}

func (r *run) knowsWhatIsOpen() bool { return !r.isOver() && !r.looksBackBy(health.OldAfter) }

func (in *signalInputs) countOpenPulls(r *run) error {
	if !r.knowsWhatIsOpen() {
		return nil
	}
	counts, err := r.Select("SELECT " + strings.Join(openCounts, ", ") + " " + fromOpenPulls(r.as(attention), true))
	if err == nil {
		in.open = counts[0]
	}
	return err
}

func (in *signalInputs) read(r *run) readings {
	all := readings{earlier: {}, latest: {}}
	readThroughputDrop(r, in.recent.of(throughput).figures, all)
	readTopReviewer(in.topReviewers, all)
	readUrgentPulls(r, in.open, all)
	readOnePersonRepositories(r, in.topCommitters, all)
	in.readMeasures(r, all)
	return all
}

// readMeasures reads each signal that grades a measure as it is. Those of a report that is left out get no reading.
func (in *signalInputs) readMeasures(r *run, into readings) {
	for _, s := range Signals(r.Project.Signals) {
		if s.measure == nil || in.recent.compared(s.Report) == nil {
			continue
		}
		f := in.recent.compared(s.Report)
		for period := range f.Periods {
			into[period][s.Name] = reading{value: f.Value(metric.Line{}, period, s.measure), items: f.Items(metric.Line{}, period, s.measure)}
		}
		if s.measure == changeFailureRate {
			into[latest][s.Name] = doubtFailureRate(in.sources, into[latest][s.Name])
		}
	}
}

// readThroughputDrop takes the merges of three ranges.
func readThroughputDrop(r *run, f *metric.Figures, into readings) {
	for _, period := range []int{earlier, latest} {
		drop := reading{items: f.Number(metric.Line{}, period, pullsMerged)}
		// A range that was never synced would look like a rise.
		if drop.items > 0 && r.as(throughput).covered().Holds(f.Periods[period].Start, f.Periods[period].End) {
			merged := f.Number(metric.Line{}, period+1, pullsMerged)
			drop.value, drop.note = max(0, 1-merged/drop.items), fmt.Sprintf("%.0f merged, after %.0f", merged, drop.items)
			// The trend is that of the merges. By the drops, halving twice would be steady, and 100, 100, 99 worse.
			drop.hasOwnTrend = true
			if !r.lacksItsEnd(r.health.History(r.as(throughput).scope()).End) {
				drop.trend = r.trendOf(pullsMerged, merged, drop.items)
			}
		}
		into[period]["throughput_drop"] = drop
	}
}

func readTopReviewer(leaders []map[string]metric.Leader, into readings) {
	for period, byGroup := range leaders {
		if top := byGroup[""]; top.Total > 0 {
			into[period]["top_reviewer_share"] = reading{value: top.Count / top.Total, items: top.Total, note: top.Name}
		}
	}
}

func readUrgentPulls(r *run, counts []any, into readings) {
	const stale, unreviewed = "stale_pull_requests", "unreviewed_pull_requests"
	if counts == nil {
		unknown := reading{note: "known only for the present"}
		into[latest][stale], into[latest][unreviewed] = unknown, unknown
		return
	}
	// A count is graded however small it is.
	enough := float64(r.Project.Signals.MinItems)
	open, _ := metric.Number(counts[2])
	note := "of " + termtext.Number(int(open)) + " open, without drafts"
	for i, name := range []string{stale, unreviewed} {
		into[latest][name] = reading{value: counts[i], items: enough, note: note, open: open}
	}
}

func readOnePersonRepositories(r *run, leaders []map[string]metric.Leader, into readings) {
	const name = "one_person_repositories"
	if leaders == nil {
		into[latest][name] = reading{note: "commits cannot be filtered by " + strings.Join(r.filtersRefusedBy(commits), " or ")}
		return
	}
	limits := r.Project.Signals
	for period, byRepository := range leaders {
		var items float64
		var repositories []string
		for repository, top := range byRepository {
			if top.Total < float64(limits.OnePersonCommits) {
				continue
			}
			items += top.Total
			if top.Count/top.Total >= limits.OnePersonShare/100 {
				repositories = append(repositories, repository)
			}
		}
		slices.Sort(repositories)
		into[period][name] = reading{value: int64(len(repositories)), items: items, note: strings.Join(repositories, ", ")}
	}
}
