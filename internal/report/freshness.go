package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
)

func (r *run) streams() (streams []string) {
	for _, m := range r.report.allModels() {
		streams = append(streams, m.Streams...)
	}
	for _, source := range r.sources {
		if source.stream != "" {
			streams = append(streams, source.stream)
		}
	}
	// Only pull requests have files, so a category's rule for paths cannot change a report on issues.
	if slices.Contains(r.TablesRead(), metric.FilesTable) && slices.Contains(r.TablesRead(), "pull_requests") {
		streams = append(streams, "files")
	}
	slices.Sort(streams)
	return slices.Compact(streams)
}

// scope is the data that the report depends on.
func (r *run) scope() health.Scope {
	scope := health.Scope{Streams: r.streams(), Tables: r.TablesRead()}
	isNarrowed := r.Has(metric.Find("repo"))
	for _, repository := range r.SelectedRepositories() {
		scope.Repositories = append(scope.Repositories, r.health.Find(repository.ID))
		if isNarrowed {
			scope.Owners = append(scope.Owners, health.OwnerOf(repository.Name))
		}
	}
	return scope
}

// covered gives the span for which the selected repositories are complete.
func (r *run) covered() health.Span { return r.health.Complete(r.scope()) }

// coveredByRepository gives that span for each repository's name.
func (r *run) coveredByRepository() map[string]health.Span {
	namesakes, spans := map[string][]*health.Repository{}, map[string]health.Span{}
	scope := r.scope()
	for _, repository := range scope.Repositories {
		namesakes[repository.Name] = append(namesakes[repository.Name], repository)
	}
	for name, repositories := range namesakes {
		spans[name] = r.health.Complete(health.Scope{Repositories: repositories, Streams: scope.Streams, Owners: []string{}})
	}
	return spans
}

// isComplete reports whether a period is over, lies whole in the range, and has been synced.
func (r *run) isComplete(period metric.Range, covered health.Span) bool {
	isInRange := !period.Start.Before(r.Range.Start) && !period.End.After(r.Range.End)
	return !period.End.After(r.Present) && isInRange && covered.Holds(period.Start, period.End)
}

// isOver reports whether the range ends before today.
func (r *run) isOver() bool { return !r.Range.End.After(r.Present) }

// looksBackBy reports whether --as-of lies more than slack before the last sync.
func (r *run) looksBackBy(slack time.Duration) bool {
	return !r.AsOf.IsZero() && r.health.SyncedAt().Sub(r.Present) > slack
}

// configNotes names the first few entries of the config that this report uses and that match nothing stored.
func (r *run) configNotes() ([]string, error) {
	notes, err := r.TeamNotes()
	if err == nil && r.report.configNotes != nil {
		var own []string
		own, err = r.report.configNotes(&r.Query)
		notes = append(notes, own...)
	}
	if err == nil {
		var own []string
		own, err = r.CategoryNotes()
		notes = append(own, notes...) // first, since one may say what to run
	}
	const shown = 3
	if len(notes) > shown {
		notes = append(notes[:shown], fmt.Sprintf("and so do %d more", len(notes)-shown))
	}
	return notes, err
}

// notes say what the reader should know of the data behind the report.
func (r *run) notes() ([]string, error) {
	if r.isNotSynced() && len(r.health.Assess(r.scope()).Gaps) == 0 {
		return []string{r.report.whenNotSynced}, nil
	}
	notes, err := r.configNotes()
	if err != nil {
		return nil, err
	}
	if overlap := r.OverlapNote(); overlap != "" {
		notes = append(notes, overlap)
	}
	if r.report.caveat != nil {
		caveat, err := r.report.caveat(&r.Query)
		if err != nil {
			return nil, err
		}
		if caveat != "" {
			notes = append(notes, caveat)
		}
	}
	if r.report.caveats != nil {
		caveats, err := r.report.caveats(r)
		if err != nil {
			return nil, err
		}
		notes = append(notes, caveats...)
	}
	agentNotes, err := r.AgentNotes()
	if err != nil {
		return nil, err
	}
	notes = append(notes, agentNotes...)
	if r.report.asOfNote != "" && r.looksBackBy(health.OldAfter) {
		notes = append(notes, r.report.asOfNote)
	}
	if r.Rows != "" && r.whyUnknown != "" { // a list has no null that would show it
		notes = append(notes, r.whyUnknown)
	}
	start := r.Range.Start
	if r.Compare || r.Explain != "" || r.report.alwaysCompares {
		start = r.Earlier().Start
	}
	if r.report.needsNoHistory {
		start = time.Time{}
	}
	mergeNotes, err := r.mergeNotes(start)
	if err != nil {
		return nil, err
	}
	notes = append(notes, mergeNotes...)
	scope := r.scope()
	if r.looksBackBy(asOfSlack) {
		scope.Tables = append(scope.Tables, "events") // they say whether an item was closed at that time
	}
	return append(notes, r.health.Assess(scope).Notes(start, r.Range.End, r.Present)...), nil
}
