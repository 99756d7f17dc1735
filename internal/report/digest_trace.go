package report

import (
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/shipping"
	"github.com/hubtally/hubtally/internal/usage"
)

// releaseSpan is what lies between two releases.
type releaseSpan struct {
	from, to release
	shipping.Difference
	// included are the releases that it takes in, the newest first.
	included []release
}

// traceReleases turns the run into one of release notes. One of the two ends may be nil.
// It reads the ancestry itself, since the stored shipments follow the repository's source of deployments.
func (r *run) traceReleases(all []release, from, to *release) error {
	commits, err := readAncestry(r)
	if err != nil {
		return err
	}
	if to == nil {
		to = firstRelease(all, func(one release) bool {
			return !one.isPrerelease && one.publishedAt.After(from.publishedAt) && shipping.Ancestors(one.commit, commits)[from.commit]
		})
	}
	if to == nil {
		return usage.Field{Name: "from"}.Errorf("no stored release is known to follow %.40q: name one with --to, or give --from a day", from.tag)
	}
	behind := shipping.Ancestors(to.commit, commits)
	if from == nil {
		from = firstRelease(all, func(one release) bool { return !one.isPrerelease && behind[one.commit] })
	}
	if from == nil {
		return usage.Field{Name: "to"}.Errorf("no stored release is known to lead to %.40q: name one with --from, or give --to a day", to.tag)
	}
	pulls, err := readMerges(r)
	if err != nil {
		return err
	}
	span := &releaseSpan{from: *from, to: *to, Difference: shipping.Between(from.attempt(), to.attempt(), pulls, commits)}
	if span.IsBackward || from.id == to.id {
		return usage.Field{Name: "from"}.Errorf("%.40q contains all of %.40q: give --from the earlier release, whose own changes are left out", from.tag, to.tag)
	}
	before := shipping.Ancestors(from.commit, commits)
	span.included = slices.DeleteFunc(slices.Clone(all), func(one release) bool {
		return one.id != to.id && (one.isPrerelease || !behind[one.commit] || before[one.commit] || one.commit == from.commit)
	})
	ends := []time.Time{from.publishedAt.In(r.Present.Location()), to.publishedAt.In(r.Present.Location())}
	slices.SortFunc(ends, time.Time.Compare)
	r.Range = metric.Range{Start: metric.PeriodAt("day", ends[0]).Start, End: metric.PeriodAt("day", ends[1]).End}
	r.report, r.released = releaseNotes, span
	return nil
}

func (one release) attempt() shipping.Attempt {
	return shipping.Attempt{ID: one.id, Commit: one.commit, DeployedAt: one.publishedAt}
}

func readAncestry(r *run) (commits []shipping.Commit, err error) {
	rows, err := r.Select(shipping.FactsSQL + " SELECT oid, parent_oids, committed_at FROM ancestry WHERE " + r.inOnlyRepository())
	for _, row := range rows {
		commit := shipping.Commit{OID: metric.Text(row[0])}
		commit.CommittedAt, _ = row[2].(time.Time)
		if row[1] != nil {
			commit.Parents = append([]string{}, textsOf(row[1])...) // a root has no parents, which is not to have unknown ones
		}
		commits = append(commits, commit)
	}
	return commits, err
}

func readMerges(r *run) (pulls []shipping.Pull, err error) {
	rows, err := r.Select(shipping.FactsSQL + " SELECT id, commit_oid, merged_at FROM merged WHERE " + r.inOnlyRepository())
	for _, row := range rows {
		pulls = append(pulls, shipping.Pull{ID: metric.Text(row[0]), Commit: metric.Text(row[1]), MergedAt: row[2].(time.Time)})
	}
	return pulls, err
}
