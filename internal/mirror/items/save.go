package items

import (
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/mirror/people"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

var (
	userRequestScope = &warehouse.Scope{Table: "review_requests", Key: []string{"pull_request_id"}, Where: "actor_id IS NOT NULL"}
	teamRequestScope = &warehouse.Scope{Table: "review_requests", Key: []string{"pull_request_id"}, Where: "actor_id IS NULL"}
)

// pullCommitCap is the most commits that GitHub lists for a pull request.
const pullCommitCap = 250

type pendingRow struct {
	ItemID       string `db:"item_id"`
	RepositoryID string `db:"repository_id"`
	Stream       string `db:"stream"`
	Number       int    `db:"number"`
}

func (p *pass) nameOf(number int) string { return fmt.Sprintf("%s#%d", p.repo.Name, number) }

// save replaces an item and all its children.
func (f *fetch) save() {
	n := &f.node
	hidesTeams := f.hidesTeams()
	held := f.parts
	if f.pass.kind == pullKind && !hidesTeams {
		held |= partOf(people.Teams) // it names no team, so a wider token would add nothing
	}
	rows := rowsOf(f.pass.env.Accounts, n, f.fingerprint(held), f.linkSets())
	rows.pull.itemColumns = rows.item
	f.pass.repo.IsTouched = true
	setGaps := f.pass.env.Gaps.Change(stream.Key{ID: n.ID, Stream: f.pass.kind.stream}, f.shortfalls(hidesTeams)...)
	f.pass.env.Sink.Write(func(c *stream.Changes) {
		items := stream.HookOf[itemChanges](c)
		items.note(n.ID, rows.item.Fingerprint)
		if hidesTeams || len(f.withheld) > 0 || slices.ContainsFunc(rows.events, eventRow.lacksBoard) {
			items.keepEventDetails = append(items.keepEventDetails, n.ID)
		}
		stream.Put(c, stream.Scope("item_labels", "item_id"), n.ID, rows.labels...)
		stream.Put(c, stream.Scope("item_assignees", "item_id"), n.ID, rows.assignees...)
		stream.Put(c, stream.Scope("comments", "item_id"), n.ID, rows.comments...)
		f.saveEvents(c, rows.events)
		c.Remove(stream.Scope("pending_items", "item_id"), n.ID)
		f.saveLinks(c, f.linkSets())
		setGaps(c)
		if f.pass.kind == issueKind {
			stream.Put(c, stream.Scope("issues", "id"), n.ID, issueRow{rows.item, n.StateReason, n.IssueType.Name})
			if !f.parts.has(typesFeature) || slices.Contains(f.withheld, "issueType") {
				items.keepIssueType = append(items.keepIssueType, n.ID)
			}
			return
		}
		stream.Put(c, stream.Scope("pull_requests", "id"), n.ID, rows.pull)
		stream.Put(c, stream.Scope("reviews", "pull_request_id"), n.ID, rows.reviews...)
		stream.Put(c, stream.Scope("review_comments", "pull_request_id"), n.ID, rows.inlineComments...)
		stream.Put(c, stream.Scope("pull_request_commits", "pull_request_id"), n.ID, rows.commits...)
		stream.Put(c, userRequestScope, n.ID, rows.userRequests...)
		if !hidesTeams || len(rows.userRequests) == len(n.ReviewRequests.Nodes) {
			stream.Put(c, teamRequestScope, n.ID, rows.teamRequests...)
		}
	})
}

// hidesTeams reports whether the item names a team that is not read: one that the token may not see, or an enterprise's.
func (f *fetch) hidesTeams() bool {
	if slices.Contains(f.withheld, "requestedReviewer") {
		return true
	}
	isHidden := func(reviewer *stream.Actor) bool { return reviewer.IsTeam() && reviewer.ID == "" }
	return slices.ContainsFunc(f.node.ReviewRequests.Nodes, func(q *requestNode) bool { return isHidden(q.RequestedReviewer) }) ||
		slices.ContainsFunc(f.node.TimelineItems.Nodes, func(e *eventNode) bool { return isHidden(e.RequestedReviewer) })
}

// shortfalls are the gaps in an item that was read as far as GitHub allows.
func (f *fetch) shortfalls(hidesTeams bool) (gaps []stream.Gap) {
	n := &f.node
	add := func(reason, remedy string) {
		gaps = append(gaps, stream.Gap{Subject: f.pass.nameOf(n.Number), RepositoryID: f.pass.repo.ID, Reason: reason, Remedy: remedy})
	}
	var inline, inlineTotal int
	for _, review := range n.Reviews.Nodes {
		inline, inlineTotal = inline+len(review.Comments.Nodes), inlineTotal+review.CommentCount.TotalCount
	}
	for _, l := range []struct {
		name          string
		listed, total int
	}{
		{"commits", len(n.Commits.Nodes), n.CommitCount.TotalCount},
		{"comments", len(n.Comments.Nodes), n.CommentCount.TotalCount},
		{"reviews", len(n.Reviews.Nodes), n.ReviewCount.TotalCount},
		{"inline comments", inline, inlineTotal},
		{"assignees", len(n.Assignees.Nodes), n.AssigneeCount.TotalCount},
		{"labels", len(n.Labels.Nodes), n.LabelCount.TotalCount},
	} {
		if l.listed >= l.total {
			continue
		}
		remedy := "GitHub counts some that it hides, such as spam; `hubtally sync --refetch` asks again"
		if l.name == "commits" && l.listed == pullCommitCap {
			remedy = "none: that is GitHub's cap, and a clone has the rest"
		}
		add(fmt.Sprintf("GitHub lists %s of its %s %s", termtext.Number(l.listed), termtext.Number(l.total), l.name), remedy)
	}
	if hidesTeams {
		remedy := "let the token read the organization's members, then sync with --refetch"
		if !f.pass.env.Features.Has(people.Teams) {
			lack := stream.GapFor("", "", f.pass.env.Features.Lack(people.Teams))
			f.pass.env.Gaps.Warn(people.Teams.Name, lack)
			remedy = lack.Remedy
		}
		add("a team that was asked to review is hidden from this token, or is an enterprise's", remedy)
	}
	listed, counted := linkTotals(f.linkSets())
	if listed < counted || slices.ContainsFunc(f.withheld, func(field string) bool { return slices.Contains(linkFields, field) }) {
		add("it is linked to an item that is hidden from this token", "let the token read that repository, then sync with --refetch")
	}
	if slices.Contains(f.withheld, "issueType") {
		add("its issue type is hidden from this token", "let the token read the organization's issue types, then sync with --refetch")
	}
	return gaps
}

// postpone leaves an item as it is stored, and makes every later sync try it again.
func (p *pass) postpone(id string, number int, cause error) {
	gap := stream.GapFor(p.nameOf(number), p.repo.ID, cause)
	gap.IsRetryable = true
	setGaps := p.env.Gaps.Change(stream.Key{ID: id, Stream: p.kind.stream}, gap)
	p.env.Sink.Write(func(c *stream.Changes) {
		stream.Put(c, stream.Scope("pending_items", "item_id"), id, pendingRow{id, p.repo.ID, p.kind.stream, number})
		setGaps(c)
	})
}

func (p *pass) deleteItem(id string) {
	p.repo.IsTouched = true
	p.env.HasDeletions = true
	p.env.Sink.Note(stream.Extra, p.nameOf(p.known[id].Number), p.kind.stream)
	setGaps := p.env.Gaps.Change(stream.Key{ID: id, Stream: p.kind.stream})
	p.env.Sink.Write(func(c *stream.Changes) {
		stream.HookOf[itemChanges](c).note(id, "")
		setGaps(c)
	})
}
