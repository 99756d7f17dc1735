package items

import (
	"slices"

	"github.com/hubtally/hubtally/internal/mirror/boards"
	"github.com/hubtally/hubtally/internal/mirror/people"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

var (
	typesFeature = &stream.Feature{Name: "issue types", Probe: "ProbeIssueTypes", Fragments: []string{"IssueType", "IssueTypeEvents"}, Stream: issuesName}
	// A server without the switch cannot have it off, so nothing is lost.
	switchFeature     = &stream.Feature{Name: "the pull request switch", Probe: "ProbePullSwitch", Fragments: []string{"PullSwitch"}}
	closingFeature    = linkFeature("closing references", "ProbeClosing", nil, "ClosingStub", "ConnectionEvents")
	closedByFeature   = linkFeature("issues' closing references", "ProbeClosedBy", closingFeature, "ClosedByStub")
	subIssueFeature   = linkFeature("sub-issues", "ProbeSubIssues", nil, "SubIssueStub", "SubIssueEvents")
	dependencyFeature = linkFeature("issue dependencies", "ProbeDependencies", nil, "DependencyStub", "DependencyEvents")
	duplicateFeature  = linkFeature("duplicates", "ProbeDuplicates", nil, "DuplicateStub")

	features = []*stream.Feature{people.Teams, typesFeature, switchFeature, closingFeature, closedByFeature, subIssueFeature, dependencyFeature, duplicateFeature}
)

func linkFeature(name, probe string, needs *stream.Feature, fragments ...string) *stream.Feature {
	return &stream.Feature{Name: name, Probe: probe, Fragments: fragments, Stream: linksName, Needs: needs}
}

// part is something of an item that is read only where its feature is there.
type part struct {
	feature *stream.Feature // nil for what every server has, and an older hubtally did not read
	word    string          // stands for it in a fingerprint
	only    string          // the stream of the items that have it, unless both kinds do
	events  []string
}

var (
	connectionEvents = []string{"ConnectedEvent", "DisconnectedEvent", "MarkedAsDuplicateEvent", "UnmarkedAsDuplicateEvent"}
	boardEvents      = []string{"AddedToProjectV2Event", "RemovedFromProjectV2Event", "ConvertedFromDraftEvent", "ProjectV2ItemStatusChangedEvent"}

	// allParts is in the order of a fingerprint's words.
	allParts = []part{
		{people.Teams, "teams", pullsName, nil},
		{typesFeature, "types", issuesName, []string{"IssueTypeAddedEvent", "IssueTypeRemovedEvent", "IssueTypeChangedEvent"}},
		{closingFeature, "closes", pullsName, connectionEvents},
		{closedByFeature, "closers", issuesName, connectionEvents},
		{subIssueFeature, "tree", issuesName, []string{"SubIssueAddedEvent", "SubIssueRemovedEvent", "ParentIssueAddedEvent", "ParentIssueRemovedEvent"}},
		{dependencyFeature, "blocks", issuesName, []string{"BlockedByAddedEvent", "BlockedByRemovedEvent", "BlockingAddedEvent", "BlockingRemovedEvent"}},
		{duplicateFeature, "twin", issuesName, nil},
		{boards.Events, "boards", "", boardEvents},
		{nil, "coauthors", pullsName, nil},
	}
)

// partSet has a bit for each of allParts.
type partSet uint32

func partOf(f *stream.Feature) partSet {
	return 1 << slices.IndexFunc(allParts, func(p part) bool { return p.feature == f })
}

func (s partSet) has(f *stream.Feature) bool { return s&partOf(f) != 0 }

// parts gives those that the pass can read and is asked to.
func (p *pass) parts() (parts partSet) {
	for _, one := range allParts {
		f := one.feature
		isWanted := f == nil || (p.env.Features.Has(f) && (f.Stream == "" || p.repo.Wants(f.Stream)))
		if isWanted && (one.only == "" || one.only == p.kind.stream) {
			parts |= partOf(f)
		}
	}
	return parts
}
