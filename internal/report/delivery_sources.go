package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// mostNamed bounds the repositories or sources that one note names.
const mostNamed = 5

// deliverySource is a row of the model delivery_sources.
type deliverySource struct {
	repository, words, stream  string
	hasDeployed, marksFailures bool
	untracedPulls              float64
}

func (s deliverySource) isMissing() bool { return s.words == "" }

// hidesFailures is true if a failure rate of 0 may only mean that nobody marks failures.
func (s deliverySource) hidesFailures() bool { return s.hasDeployed && !s.marksFailures }

func selectSources(r *run, columns string) string {
	var ids []string
	for _, repository := range r.SelectedRepositories() {
		ids = append(ids, repository.ID)
	}
	return "SELECT " + columns + " FROM " + r.SQL.Table("delivery_sources") + " WHERE " + r.SQL.Among("repository_id", ids)
}

func deliverySourcesOf(r *run) (sources []deliverySource, err error) {
	rows, err := r.Select(selectSources(r, "repository, source, stream, last_deployed_at, marks_failures, untraced_pull_requests") + " ORDER BY repository")
	for _, row := range rows {
		untraced, _ := metric.Number(row[5])
		sources = append(sources, deliverySource{
			repository: metric.Text(row[0]), words: metric.Text(row[1]), stream: metric.Text(row[2]),
			hasDeployed: row[3] != nil, marksFailures: metric.IsTrue(row[4]), untracedPulls: untraced,
		})
	}
	return sources, err
}

// readDeliverySources tells the run what its figures rest on.
func readDeliverySources(r *run) (err error) {
	r.sources, err = deliverySourcesOf(r)
	users := map[string][]string{}
	for _, s := range slices.DeleteFunc(slices.Clone(r.sources), deliverySource.isMissing) {
		users[s.words] = append(users[s.words], s.repository)
	}
	var uses []string
	for _, words := range slices.Sorted(maps.Keys(users)) {
		uses = append(uses, words+" in "+firstFew(users[words], ", "))
	}
	if uses != nil && r.Rows != "sources" {
		r.basis = termtext.Line("Deployments come from " + firstFew(uses, "; ") + ".")
	}
	if len(uses) > mostNamed || slices.ContainsFunc(slices.Collect(maps.Values(users)), func(names []string) bool { return len(names) > mostNamed }) {
		r.basis = strings.TrimSpace(r.basis + " --rows=sources lists all.")
	}
	return err
}

func firstFew(names []string, separator string) string {
	if len(names) <= mostNamed {
		return strings.Join(names, separator)
	}
	const named = mostNamed - 2
	return strings.Join(names[:named], separator) + " and " + termtext.Number(len(names)-named) + " more"
}

func sourceRows(r *run) (*table.Table, int, error) {
	listed, total, err := r.Page(selectSources(r, "repository, source, is_configured, last_deployed_at, marks_failures"), "source IS NULL, repository")
	if err == nil {
		listed.Columns[listed.Index("is_configured")].Label = "in config"
		listed.Columns[listed.Index("last_deployed_at")].Detail = metric.Fine
	}
	return listed, total, err
}

// dropFiguresWithoutSource keeps a report with no source from showing zeros, which would say that nothing was deployed.
func dropFiguresWithoutSource(r *run, f *metric.Figures) {
	if r.sources == nil || slices.ContainsFunc(r.sources, func(s deliverySource) bool { return !s.isMissing() }) {
		return
	}
	for _, periods := range f.Cells {
		for _, cells := range periods {
			clear(cells)
		}
	}
	if !r.request.WantsTotals { // each total keeps its place
		f.Lines = nil
	}
}

func deliveryCaveats(r *run) (notes []string, err error) {
	say := func(format string, applies func(deliverySource) bool) {
		var names []string
		for _, s := range r.sources {
			if applies(s) {
				names = append(names, s.repository)
			}
		}
		if names != nil {
			notes = append(notes, fmt.Sprintf(format, firstFew(names, ", ")))
		}
	}
	say("there is no source of deployments, and so no figure, for %s: name one under delivery.sources in the config, as in `OWNER/NAME: merges`",
		deliverySource.isMissing)
	say("the source has given no deployment in %s: check it under delivery.sources in the config",
		func(s deliverySource) bool { return !s.isMissing() && !s.hasDeployed })
	say("no rollback, hotfix, revert or incident was ever seen in %s, so a failure rate of 0 may only mean that failures are not marked: "+
		"set delivery.hotfix_labels and delivery.incident_labels", deliverySource.hidesFailures)
	say("some merged pull requests in %s count as neither shipped nor unshipped, as their ancestry is not all stored",
		func(s deliverySource) bool { return s.untracedPulls > 0 })
	if r.Rows == "unshipped" || r.Rows == "sources" {
		return notes, nil
	}
	doubts, err := doubtfulDeployments(r)
	return append(notes, doubts...), err
}

var (
	assumedDeployments  = &metric.Measure{Aggregate: metric.Count, Source: madeDeployments, Where: "is_assumed"}
	untracedDeployments = &metric.Measure{Aggregate: metric.Count, Source: madeDeployments, Where: "NOT is_traced"}
	// allDeployments is apart from deploymentCount, which stays in the table.
	allDeployments = &metric.Measure{Aggregate: metric.Count, Source: madeDeployments}
)

// doubtfulDeployments says how many of the range's deployments rest on an assumption, or on history that is missing.
func doubtfulDeployments(r *run) (notes []string, err error) {
	counts, err := r.readNoteCounts()
	if err != nil {
		return nil, err
	}
	share := func(m *metric.Measure) string {
		return termtext.Number(counts[m]) + " of " + termtext.Number(counts[allDeployments]) + " deployments"
	}
	if counts[assumedDeployments] > 0 {
		notes = append(notes, "the time of "+share(assumedDeployments)+" is assumed to be their creation, as GitHub has discarded their statuses")
	}
	if counts[untracedDeployments] > 0 {
		notes = append(notes, "the ancestry of "+share(untracedDeployments)+" is not all stored, so what they shipped and rollbacks may be missed: --rows marks them")
	}
	return notes, nil
}

// doubtFailureRate takes the value from a rate that could only be 0, and notes the repositories that dilute one.
func doubtFailureRate(sources []deliverySource, rate reading) reading {
	deploying := slices.DeleteFunc(slices.Clone(sources), func(s deliverySource) bool { return !s.hasDeployed })
	switch hiding := len(slices.DeleteFunc(slices.Clone(deploying), func(s deliverySource) bool { return s.marksFailures })); {
	case hiding == len(deploying):
		rate = reading{note: "no failure was ever marked"}
	case hiding > 0:
		rate.note = fmt.Sprintf("%d of %d repositories never marked a failure", hiding, len(deploying))
	}
	return rate
}
