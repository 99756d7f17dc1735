package items

import (
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/mirror/people"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// pullCommitCap is the most commits that GitHub lists for a pull request.
const pullCommitCap = 250

// shortfalls are the gaps in an item that was read as far as GitHub allows.
func (f *fetch) shortfalls(hidesTeams bool) []stream.Gap {
	gaps := slices.Concat(f.holeGaps(), f.countGaps(), f.hiddenGaps(hidesTeams))
	if f.node.lacksClosingTime() {
		gaps = append(gaps, f.gap("it is closed, and GitHub does not say when", "`hubtally sync --refetch` asks again", f.pass.kind.table))
	}
	return gaps
}

func (f *fetch) gap(reason, remedy string, tables ...string) stream.Gap {
	return stream.Gap{Subject: f.pass.nameOf(f.node.Number), RepositoryID: f.pass.repo.ID, Reason: reason, Remedy: remedy, MissingFrom: tables}
}

// tables gives those that lack rows if the list does. A lost review takes its inline comments with it.
func (l list) tables() []string {
	if l.table == "reviews" {
		return reviewTables
	}
	return []string{l.table}
}

func (f *fetch) holeGaps() (gaps []stream.Gap) {
	for _, s := range f.short {
		gaps = append(gaps, s.holes.Gap(f.pass.nameOf(f.node.Number), f.pass.repo.ID, s.noun, s.tables()...))
	}
	return gaps
}

// countGaps are for the lists that have no hole, and yet fewer rows than GitHub counts.
func (f *fetch) countGaps() (gaps []stream.Gap) {
	n := &f.node
	lists := f.pass.kind.listsOf(&n.stub)
	var inline, inlineTotal int
	for _, review := range n.Reviews.Nodes {
		inline, inlineTotal = inline+len(review.Comments.Nodes), inlineTotal+review.CommentCount.TotalCount
	}
	for _, l := range []struct {
		list
		listed int
	}{
		{lists.commits, len(n.Commits.Nodes)},
		{lists.comments, len(n.Comments.Nodes)},
		{lists.reviews, len(n.Reviews.Nodes)},
		{inlineComments(inlineTotal), inline},
		{lists.assignees, len(n.Assignees.Nodes)},
		{lists.labels, len(n.Labels.Nodes)},
	} {
		if l.listed >= l.size || slices.ContainsFunc(f.short, func(s shortList) bool { return s.fragment == l.fragment }) {
			continue
		}
		remedy := "GitHub counts some that it hides, such as spam; `hubtally sync --refetch` asks again"
		if l.list == lists.commits && l.listed == pullCommitCap {
			remedy = "none: that is GitHub's cap, and a clone has the rest"
		}
		reason := fmt.Sprintf("GitHub lists %s of its %s %s", termtext.Number(l.listed), termtext.Number(l.size), l.noun)
		gaps = append(gaps, f.gap(reason, remedy, l.tables()...))
	}
	return gaps
}

// hiddenGaps are for what the item names and the token may not see.
func (f *fetch) hiddenGaps(hidesTeams bool) (gaps []stream.Gap) {
	if hidesTeams {
		remedy := "let the token read the organization's members, then sync with --refetch"
		if !f.pass.env.Features.Has(people.Teams) {
			lack := stream.GapFor("", "", f.pass.env.Features.Lack(people.Teams))
			f.pass.env.Gaps.Warn(people.Teams.Name, lack)
			remedy = lack.Remedy
		}
		gaps = append(gaps, f.gap("a team that was asked to review is hidden from this token, or is an enterprise's", remedy, "review_requests"))
	}
	listed, counted := linkTotals(f.linkSets())
	isLinkWithheld := slices.ContainsFunc(f.withheld, func(field string) bool { return slices.Contains(linkFields, field) })
	if isLinkWithheld || (listed < counted && !f.isShort("links")) {
		gap := f.gap("it is linked to an item that is hidden from this token", "let the token read that repository, then sync with --refetch", "links")
		if f.hidesConnection() {
			gap.MissingFrom = append(gap.MissingFrom, "events")
		}
		gaps = append(gaps, gap)
	}
	if slices.Contains(f.withheld, "issueType") {
		remedy := "let the token read the organization's issue types, then sync with --refetch"
		gaps = append(gaps, f.gap("its issue type is hidden from this token", remedy, "issues"))
	}
	return gaps
}
