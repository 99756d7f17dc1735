package mirror

import (
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

var (
	pullScope          = scope("pull_requests", "id")
	issueScope         = scope("issues", "id")
	labelScope         = scope("item_labels", "item_id")
	assigneeScope      = scope("item_assignees", "item_id")
	commentScope       = scope("comments", "item_id")
	reviewScope        = scope("reviews", "pull_request_id")
	inlineCommentScope = scope("review_comments", "pull_request_id")
	pullCommitScope    = scope("pull_request_commits", "pull_request_id")
	userRequestScope   = &warehouse.Scope{Table: "review_requests", Key: []string{"pull_request_id"}, Where: "actor_id IS NOT NULL"}
	teamRequestScope   = &warehouse.Scope{Table: "review_requests", Key: []string{"pull_request_id"}, Where: "actor_id IS NULL"}
	pendingScope       = scope("pending_items", "item_id")

	// itemScopes hold every row that belongs to an item.
	itemScopes = []*warehouse.Scope{
		labelScope, assigneeScope, commentScope, scope("events", "item_id"), reviewScope, inlineCommentScope, pullCommitScope,
		scope("review_requests", "pull_request_id"), scope("links", "item_id"), pendingScope, pullScope, issueScope,
	}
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
	n, key := &f.node, []string{f.node.ID}
	hidesTeams := f.hidesTeams()
	held := f.parts
	if f.kind == pullKind && !hidesTeams {
		held |= teamsFeature.part() // it names no team, so a wider token would add nothing
	}
	rows := f.rowsOf(n, f.fingerprint(held), f.linkSets())
	rows.pull.itemColumns = rows.item
	f.touch(f.repo)
	setGaps := f.gapChange(streamKey{n.ID, f.kind.stream}, f.shortfalls(hidesTeams))
	f.write(func(c *changes) {
		b := &c.Batch
		c.items.note(f.kind, n.ID, rows.item.Fingerprint)
		if hidesTeams || len(f.withheld) > 0 || slices.ContainsFunc(rows.events, eventRow.lacksBoard) {
			c.items.keepEventDetails = append(c.items.keepEventDetails, n.ID)
		}
		warehouse.Replace(b, labelScope, key, rows.labels...)
		warehouse.Replace(b, assigneeScope, key, rows.assignees...)
		warehouse.Replace(b, commentScope, key, rows.comments...)
		f.saveEvents(c, rows.events)
		c.remove(pendingScope, n.ID)
		f.saveLinks(c, f.linkSets())
		setGaps(c)
		if f.kind == issueKind {
			warehouse.Replace(b, issueScope, key, issueRow{rows.item, n.StateReason, n.IssueType.Name})
			if !f.parts.has(typesFeature) || slices.Contains(f.withheld, "issueType") {
				c.items.keepIssueType = append(c.items.keepIssueType, n.ID)
			}
			return
		}
		warehouse.Replace(b, pullScope, key, rows.pull)
		warehouse.Replace(b, reviewScope, key, rows.reviews...)
		warehouse.Replace(b, inlineCommentScope, key, rows.inlineComments...)
		warehouse.Replace(b, pullCommitScope, key, rows.commits...)
		warehouse.Replace(b, userRequestScope, key, rows.userRequests...)
		if !hidesTeams || len(rows.userRequests) == len(n.ReviewRequests.Nodes) {
			warehouse.Replace(b, teamRequestScope, key, rows.teamRequests...)
		}
	})
}

// hidesTeams reports whether the item names a team that is not read: one that the token may not see, or an enterprise's.
func (f *fetch) hidesTeams() bool {
	if slices.Contains(f.withheld, "requestedReviewer") {
		return true
	}
	isHidden := func(reviewer *actorNode) bool { return reviewer.isTeam() && reviewer.ID == "" }
	return slices.ContainsFunc(f.node.ReviewRequests.Nodes, func(q *requestNode) bool { return isHidden(q.RequestedReviewer) }) ||
		slices.ContainsFunc(f.node.TimelineItems.Nodes, func(e *eventNode) bool { return isHidden(e.RequestedReviewer) })
}

// shortfalls are the gaps in an item that was read as far as GitHub allows.
func (f *fetch) shortfalls(hidesTeams bool) (gaps []Gap) {
	n := &f.node
	add := func(reason, remedy string) {
		gaps = append(gaps, Gap{Subject: f.nameOf(n.Number), RepositoryID: f.repo.ID, Reason: reason, Remedy: remedy})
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
		if !f.has(teamsFeature) {
			lack := gapFor("", "", f.lacking[teamsFeature])
			f.warnOf(teamsFeature.name, lack)
			remedy = lack.Remedy
		}
		add("a team that was asked to review is hidden from this token, or is an enterprise's", remedy)
	}
	if listed, counted := linkTotals(f.linkSets()); listed < counted || slices.ContainsFunc(f.withheld, func(field string) bool { return slices.Contains(linkFields, field) }) {
		add("it is linked to an item that is hidden from this token", "let the token read that repository, then sync with --refetch")
	}
	if slices.Contains(f.withheld, "issueType") {
		add("its issue type is hidden from this token", "let the token read the organization's issue types, then sync with --refetch")
	}
	return gaps
}

// postpone leaves an item as it is stored, and makes every later sync try it again.
func (p *pass) postpone(id string, number int, cause error) {
	gap := gapFor(p.nameOf(number), p.repo.ID, cause)
	gap.IsRetryable = true
	setGaps := p.gapChange(streamKey{id, p.kind.stream}, []Gap{gap})
	p.write(func(c *changes) {
		warehouse.Replace(&c.Batch, pendingScope, []string{id}, pendingRow{id, p.repo.ID, p.kind.stream, number})
		setGaps(c)
	})
}

func (r *run) touch(repo *repository) {
	if !repo.isTouched {
		repo.isTouched, r.result.Touched = true, append(r.result.Touched, repo.ID)
	}
}

func (p *pass) deleteItem(id string) {
	p.touch(p.repo)
	p.hasLostItems = true
	p.find(Extra, p.nameOf(p.known[id].Number), p.kind.stream)
	setGaps := p.gapChange(streamKey{id, p.kind.stream}, nil)
	p.write(func(c *changes) {
		c.items.note(p.kind, id, "")
		setGaps(c)
	})
}
