package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
)

// prepareCommunity tells the query how far the data reaches, so that the time since the last sync does not pass for silence.
func prepareCommunity(r *run) error {
	if slices.Contains(r.Resolved("authors"), "bots") {
		return usage.Field{Name: "authors"}.Errorf("the community report leaves out what bots opened: leave out --authors bots, or see `hubtally report bots`")
	}
	r.SyncedUntil = r.health.History(r.scope()).End
	return nil
}

// dropUnknownCommunityFigures makes null what a zero would misstate: a figure of a kind of thread that
// the row leaves out, questions where no discussion was read, and a share of returns that can still grow.
func dropUnknownCommunityFigures(r *run, f *metric.Figures) {
	withDiscussions := map[string]bool{} // by the repository's name, and by the empty name for any
	for _, repository := range r.scope().Repositories {
		if hasDiscussionsRead(repository) {
			withDiscussions[repository.Name], withDiscussions[""] = true, true
		}
	}
	for _, l := range f.Lines {
		kinds, isRead := r.Resolved("kind"), withDiscussions[r.GroupIn(l, "repo")]
		if kind := r.GroupIn(l, "kind"); kind != "" {
			kinds = []string{kind}
		}
		for at, m := range f.Measures {
			kind := onlyKindOf(m)
			isLeftOut := kind != "" && kinds != nil && !slices.Contains(kinds, kind)
			for i, period := range f.Periods {
				isUnread := kind == metric.DiscussionKind && !isRead && !isAboveZero(f.Cells[l][i][at])
				if isLeftOut || isUnread || (m == returnedShare && !r.hasHadTimeToReturn(period)) {
					f.Cells[l][i][at] = nil
				}
			}
		}
	}
}

func hasDiscussionsRead(repository *health.Repository) bool {
	return !repository.Covered["discussions"].To.IsZero()
}

// onlyKindOf gives the one kind of thread that a measure is about. It is empty for a measure of all kinds.
func onlyKindOf(m *metric.Measure) string {
	switch {
	case m == askedQuestions, m == acceptedQuestions, m == acceptedShare:
		return metric.DiscussionKind
	case m == contributors, m.Source == mergedThreads, m.Model() != metric.Threads:
		return metric.PullRequestKind
	}
	return ""
}

func (r *run) hasHadTimeToReturn(period metric.Range) bool {
	end := slices.MinFunc([]time.Time{period.End, r.Range.End}, time.Time.Compare)
	return !end.Add(metric.ReturnDays * 24 * time.Hour).After(r.ObservedUntil())
}

func communityNotes(r *run) ([]string, error) {
	notes, err := instantResponsesNote(r)
	if err != nil {
		return nil, err
	}
	older, err := olderUnansweredNote(r)
	notes = append(notes, older...)
	if r.AsksAboutAgents() {
		notes = append(notes, "this report leaves out what bots opened, and most coding agents are bots: `hubtally report flow --per agent` has their pull requests")
	}
	return append(notes, otherKindsNotes(r)...), err
}

// otherKindsNotes keep a null group that holds other kinds of thread from passing for the rest of the pull requests, or of the issues.
func otherKindsNotes(r *run) (notes []string) {
	if r.IsPer("kind") || len(r.Resolved("kind")) == 1 {
		return nil
	}
	for _, name := range r.Groupings() {
		d := metric.Find(name).Dimension
		if d.Lookup == nil || d.IsOn(metric.PullRequests) == d.IsOn(metric.Issues) {
			continue
		}
		kind := metric.PullRequestKind
		if d.IsOn(metric.Issues) {
			kind = metric.IssueKind
		}
		notes = append(notes, fmt.Sprintf("other kinds of thread have no %s and count under %s: add --kind %s to compare like with like", name, metric.None, kind))
	}
	return notes
}

// olderUnansweredNote keeps the triage list from passing for whole when threads from before its range wait too.
func olderUnansweredNote(r *run) ([]string, error) {
	if r.Rows != unansweredThreads.Name {
		return nil, nil
	}
	before := r.Query
	before.Range, before.Per, before.Limit, before.Offset = metric.Range{Start: time.Unix(0, 0), End: r.Range.Start}, "", 1, 0
	oldest, count, err := before.List(unansweredThreads)
	if err != nil || count == 0 {
		return nil, err
	}
	opened := oldest.Records()[0].Get("created_at").(time.Time).In(r.Present.Location())
	return []string{fmt.Sprintf("unanswered threads from before this range are left out: %s, which --from %s adds",
		termtext.Number(count), opened.Format(time.DateOnly))}, nil
}

// instantResponsesNote warns of a greeter with an ordinary account, which makes every thread look answered.
func instantResponsesNote(r *run) ([]string, error) {
	// People are that quick now and then, but not ten times and on one thread in ten.
	const fewest, leastShare = 10, 0.1
	counts, err := r.readNoteCounts()
	answered, instant := counts[answeredThreads], counts[instantThreads]
	if err != nil || instant < fewest || float64(instant) < leastShare*float64(answered) {
		return nil, err
	}
	return []string{fmt.Sprintf("%s of %s first responses came within a minute, so a bot may pass for a person and hide unanswered threads: "+
		"add it to `bots` in the config, for which `hubtally init` proposes names", termtext.Number(instant), termtext.Number(answered))}, nil
}
