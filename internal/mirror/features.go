package mirror

import (
	"errors"
	"slices"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
)

// feature is a group of fields that a token or an older server may lack. One such field
// fails a whole query, so its fragments are left out of every query once it is known to be missing.
type feature struct {
	name      string // as the user knows it
	probe     string
	fragments []string
	scope     string   // the classic token's scope that it needs, if any
	stream    string   // set if it is read only with that stream, whose gap its absence then is
	needs     *feature // probed only once that one is known to be there

	// A feature with a word is an optional part of an item, named by that word in its fingerprint.
	word   string
	only   string // the stream of the items that have it, unless both kinds do
	events []string
}

var (
	teamsFeature = &feature{name: "members and teams", probe: "ProbeTeams", fragments: []string{"RequestedTeam"}, scope: "read:org", word: "teams", only: Pulls}
	typesFeature = &feature{
		name: "issue types", probe: "ProbeIssueTypes", fragments: []string{"IssueType", "IssueTypeEvents"}, stream: Issues, word: "types", only: Issues,
		events: []string{"IssueTypeAddedEvent", "IssueTypeRemovedEvent", "IssueTypeChangedEvent"},
	}
	// A server without the switch cannot have it off, so nothing is lost.
	switchFeature = &feature{name: "the pull request switch", probe: "ProbePullSwitch", fragments: []string{"PullSwitch"}}

	connectionEvents = []string{"ConnectedEvent", "DisconnectedEvent", "MarkedAsDuplicateEvent", "UnmarkedAsDuplicateEvent"}

	closingFeature = &feature{
		name: "closing references", probe: "ProbeClosing", fragments: []string{"ClosingStub", "ConnectionEvents"}, stream: Links,
		word: "closes", only: Pulls, events: connectionEvents,
	}
	closedByFeature = &feature{
		name: "issues' closing references", probe: "ProbeClosedBy", fragments: []string{"ClosedByStub"}, stream: Links, needs: closingFeature,
		word: "closers", only: Issues, events: connectionEvents,
	}
	subIssueFeature = &feature{
		name: "sub-issues", probe: "ProbeSubIssues", fragments: []string{"SubIssueStub", "SubIssueEvents"}, stream: Links, word: "tree", only: Issues,
		events: []string{"SubIssueAddedEvent", "SubIssueRemovedEvent", "ParentIssueAddedEvent", "ParentIssueRemovedEvent"},
	}
	dependencyFeature = &feature{
		name: "issue dependencies", probe: "ProbeDependencies", fragments: []string{"DependencyStub", "DependencyEvents"}, stream: Links,
		word: "blocks", only: Issues, events: []string{"BlockedByAddedEvent", "BlockedByRemovedEvent", "BlockingAddedEvent", "BlockingRemovedEvent"},
	}
	duplicateFeature = &feature{name: "duplicates", probe: "ProbeDuplicates", fragments: []string{"DuplicateStub"}, stream: Links, word: "twin", only: Issues}

	boardsFeature      = &feature{name: "boards", probe: "ProbeBoards", scope: "read:project", stream: Boards}
	boardEventsFeature = &feature{
		name: "board events", probe: "ProbeBoardEvents", fragments: []string{"BoardEvents"}, scope: "read:project", stream: Boards, needs: boardsFeature, word: "boards",
		events: []string{"AddedToProjectV2Event", "RemovedFromProjectV2Event", "ConvertedFromDraftEvent", "ProjectV2ItemStatusChangedEvent"},
	}
	archivedCardsFeature = &feature{name: "archived cards", probe: "ProbeArchivedCards", stream: Boards, needs: boardsFeature}
	// A server without these types of field has no such values to lose.
	multiSelectFeature = &feature{name: "multi-select fields", probe: "ProbeMultiSelect", fragments: []string{"MultiSelectOptions", "MultiSelectValue"}, needs: boardsFeature}
	issueFieldFeature  = &feature{name: "issue fields", probe: "ProbeIssueFields", fragments: []string{"IssueFieldValue"}, needs: boardsFeature}

	features = []*feature{
		teamsFeature, typesFeature, switchFeature, closingFeature, closedByFeature, subIssueFeature, dependencyFeature, duplicateFeature,
		boardsFeature, boardEventsFeature, archivedCardsFeature, multiSelectFeature, issueFieldFeature,
	}
)

func (r *run) has(f *feature) bool { return r.lacking[f] == nil }

// probeFeatures asks for the features that need no other, or else for those that do. Probes
// that fail are found by halving, so a token with no board scope is spared four of them.
func (r *run) probeFeatures(dependent bool) {
	for _, f := range features {
		switch {
		case (f.needs != nil) != dependent:
		case dependent && !r.has(f.needs):
			r.lose(f, r.lacking[f.needs])
		default:
			r.queue.Add(batch.Ask{Fragments: []string{f.probe}, Done: func(answer batch.Answer) error {
				if batch.IsUnsupported(answer.Err) {
					r.lose(f, answer.Err)
				}
				return nil
			}})
		}
	}
}

func (r *run) lose(f *feature, cause error) {
	r.lacking[f] = cause
	r.queue.Drop(f.fragments...)
}

// explains reports whether err is about a scope that a feature needs, which is then dropped.
// GitHub may notice a missing scope only once an answer holds such an object, after the probe.
func (r *run) explains(err error) (explained bool) {
	missing, ok := errors.AsType[*github.ScopeError](err)
	for _, f := range features {
		if ok && slices.Contains(missing.Scopes, f.scope) {
			r.lose(f, err)
			explained = true
		}
	}
	return explained
}

// reportFeatures records a gap for each missing feature that this sync wanted, and warns once for each cause.
func (r *run) reportFeatures() {
	var causes []Gap
	for _, f := range features {
		key := streamKey{f.name, f.stream}
		switch {
		case f.stream == "":
		case r.has(f) || (f.needs != nil && !r.has(f.needs)):
			r.setGaps(key)
		case slices.ContainsFunc(r.repositories, func(repo *repository) bool { return repo.wants(f.stream) }):
			gap := gapFor(f.name, "", r.lacking[f])
			r.setGaps(key, gap)
			if at := slices.IndexFunc(causes, func(other Gap) bool { return other.Reason == gap.Reason }); at >= 0 {
				causes[at].Subject += ", " + f.name
			} else {
				causes = append(causes, gap)
			}
		}
	}
	for _, gap := range causes {
		r.warnOf(gap.Subject, gap)
	}
}

// partSet is the optional parts of an item that a sync can read: a bit for each of the features.
type partSet uint32

func (f *feature) part() partSet { return 1 << slices.Index(features, f) }

func (s partSet) has(f *feature) bool { return s&f.part() != 0 }

func (p *pass) parts() (parts partSet) {
	for _, f := range features {
		if f.word != "" && p.has(f) && (f.only == "" || f.only == p.kind.stream) && (f.stream == "" || p.repo.wants(f.stream)) {
			parts |= f.part()
		}
	}
	return parts
}
