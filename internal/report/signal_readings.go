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

func readFlow(r *run, into readings) error {
	firstReview, merge, coverage := flow.Measure("median_first_review_hours"), flow.Measure("median_merge_hours"), flow.Measure("review_coverage")
	f, err := r.as(flow).WithEarlier(2).Take(firstReview, merge, coverage)
	if err != nil {
		return err
	}
	for period := range f.Periods {
		of := func(m, items *metric.Measure) reading {
			return reading{value: f.Value(metric.Line{}, period, m), items: f.Number(metric.Line{}, period, items)}
		}
		into[period]["first_review_hours"] = of(firstReview, pullsReviewed)
		into[period]["merge_hours"] = of(merge, pullsMerged)
		into[period]["review_coverage"] = of(coverage, pullsMerged)
	}
	return nil
}

func readThroughputDrop(r *run, into readings) error {
	f, err := r.as(throughput).WithEarlier(3).Take(pullsMerged)
	if err != nil {
		return err
	}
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
	return nil
}

func readTopReviewer(r *run, into readings) error {
	f, err := r.as(reviews).WithEarlier(2).Take(peerReviews)
	if err != nil {
		return err
	}
	for period := range f.Periods {
		into[period]["top_reviewer_share"] = topShares(f, period)[""]
	}
	return nil
}

func readUrgentPulls(r *run, into readings) error {
	const stale, unreviewed = "stale_pull_requests", "unreviewed_pull_requests"
	if r.isOver() || r.looksBackBy(health.OldAfter) {
		unknown := reading{note: "known only for the present"}
		into[latest][stale], into[latest][unreviewed] = unknown, unknown
		return nil
	}
	counts, err := r.Select("SELECT count(*) FILTER (stale), count(*) FILTER (unreviewed), count(*) FILTER (NOT is_draft) " +
		fromOpenPulls(r.as(attention), true))
	if err != nil {
		return err
	}
	// A count is graded however small it is.
	enough := float64(r.Project.Signals.MinItems)
	open, _ := metric.Number(counts[0][2])
	note := "of " + termtext.Number(int(open)) + " open, without drafts"
	for i, name := range []string{stale, unreviewed} {
		into[latest][name] = reading{value: counts[0][i], items: enough, note: note, open: open}
	}
	return nil
}

func readOnePersonRepositories(r *run, into readings) error {
	const name = "one_person_repositories"
	if lacking := r.filtersRefusedBy(commits); lacking != nil {
		into[latest][name] = reading{note: "commits cannot be filtered by " + strings.Join(lacking, " or ")}
		return nil
	}
	r = r.as(commits)
	r.Per = "repo"
	f, err := r.WithEarlier(2).Take(commits.Measures...)
	if err != nil {
		return err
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
	return nil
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
