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
	// commits is by repository and author, and nil under a filter that commits lack.
	commits *metric.Figures
	// open counts the stale, the unreviewed and all but the drafts. It is nil unless the range reaches the present.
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
	figures.want(reviews, peerReviews, 2)
	in := &signalInputs{recent: figures}
	figures.of(delivery).whenShown = keep(&in.sources, deliverySourcesOf)
	return in
}

func (in *signalInputs) takeCommits(r *run) (err error) {
	if r.filtersRefusedBy(commits) != nil {
		return nil
	}
	r = r.as(commits)
	r.Per = "repo"
	in.commits, err = r.WithEarlier(2).Take(commits.Measure("commits"))
	return err
}

// countOpenPulls takes the FROM of a query over all that are open.
func (in *signalInputs) countOpenPulls(r *run, from string) error {
	if r.isOver() || r.looksBackBy(health.OldAfter) {
		return nil
	}
	counts, err := r.Select("SELECT count(*) FILTER (stale), count(*) FILTER (unreviewed), count(*) FILTER (NOT is_draft) " + from)
	if err == nil {
		in.open = counts[0]
	}
	return err
}

func (in *signalInputs) read(r *run) readings {
	all := readings{earlier: {}, latest: {}}
	readThroughputDrop(r, in.recent.of(throughput).figures, all)
	readTopReviewer(in.recent.compared(reviews), all)
	readUrgentPulls(r, in.open, all)
	readOnePersonRepositories(r, in.commits, all)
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

func readTopReviewer(f *metric.Figures, into readings) {
	for period := range f.Periods {
		into[period]["top_reviewer_share"] = topShares(f, period)[""]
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

func readOnePersonRepositories(r *run, f *metric.Figures, into readings) {
	const name = "one_person_repositories"
	if f == nil {
		into[latest][name] = reading{note: "commits cannot be filtered by " + strings.Join(r.filtersRefusedBy(commits), " or ")}
		return
	}
	limits := r.Project.Signals
	for period := range f.Periods {
		var items float64
		var repositories []string
		for repository, top := range topShares(f, period) {
			if top.items < float64(limits.OnePersonCommits) {
				continue
			}
			items += top.items
			if share, _ := metric.Number(top.value); share >= limits.OnePersonShare/100 {
				repositories = append(repositories, repository)
			}
		}
		slices.Sort(repositories)
		into[period][name] = reading{value: int64(len(repositories)), items: items, note: strings.Join(repositories, ", ")}
	}
}

// topShares gives, for each group, the share of the first measure that its busiest person has.
func topShares(f *metric.Figures, period int) map[string]reading {
	shares, tops := map[string]reading{}, map[string]float64{}
	for _, l := range f.Lines {
		amount := f.Number(l, period, f.Measures[0])
		share := shares[l.Group]
		share.items += amount
		if l.Subject != "" && amount > tops[l.Group] {
			tops[l.Group], share.note = amount, l.Subject
		}
		if share.items > 0 {
			share.value = tops[l.Group] / share.items
		}
		shares[l.Group] = share
	}
	return shares
}
