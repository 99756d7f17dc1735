package items

import (
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/mirror/people"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

var (
	userRequestScope = &warehouse.Scope{Table: "review_requests", Key: []string{"pull_request_id"}, Where: "actor_id IS NOT NULL"}
	teamRequestScope = &warehouse.Scope{Table: "review_requests", Key: []string{"pull_request_id"}, Where: "actor_id IS NULL"}
)

type pendingRow struct {
	ItemID       string `db:"item_id"`
	RepositoryID string `db:"repository_id"`
	Stream       string `db:"stream"`
	Number       int    `db:"number"`
}

func (p *pass) nameOf(number int) string { return fmt.Sprintf("%s#%d", p.repo.Name, number) }

// saveList replaces an item's rows in a table. If their list came short it deletes none, and key tells the rows apart.
func saveList[T any](f *fetch, c *stream.Changes, scope *warehouse.Scope, rows []T, keyColumn string, key func(T) string) {
	if !f.isShort(scope.Table) {
		stream.Put(c, scope, f.node.ID, rows...)
		return
	}
	stream.Merge(c, stream.Scope(scope.Table, scope.Key[0], keyColumn), rows, func(row T) []string { return []string{f.node.ID, key(row)} })
}

// save replaces an item and all its children.
func (f *fetch) save() {
	n := &f.node
	hidesTeams := f.hidesTeams()
	held := f.parts
	if f.pass.kind == pullKind && !hidesTeams {
		held |= partOf(people.Teams) // it names no team, so a wider token would add nothing
	}
	rows := rowsOf(f.pass.env.Accounts, n, f.fingerprint(held)+f.shortWords(), f.linkSets())
	rows.pull.itemColumns = rows.item
	hidesCloser := slices.Contains(f.withheld, "closer")
	if f.pass.kind == pullKind {
		noteClosers(rows.events, hidesCloser)
	}
	f.pass.repo.IsTouched = true
	setGaps := f.pass.env.Gaps.Change(stream.Key{ID: n.ID, Stream: f.pass.kind.stream}, f.shortfalls(hidesTeams)...)
	f.pass.env.Sink.Write(func(c *stream.Changes) {
		items := stream.HookOf[itemChanges](c)
		items.note(n.ID, rows.item.Fingerprint)
		if hidesTeams || len(f.withheld) > 0 || slices.ContainsFunc(rows.events, eventRow.lacksBoard) {
			items.keepEventDetails = append(items.keepEventDetails, n.ID)
		}
		if n.lacksClosingTime() && f.isShort("events") {
			items.keepClosingTime = append(items.keepClosingTime, n.ID)
		}
		saveList(f, c, stream.Scope("item_labels", "item_id"), rows.labels, "name", func(r labelRow) string { return r.Name })
		saveList(f, c, stream.Scope("item_assignees", "item_id"), rows.assignees, "actor_id", func(r assigneeRow) string { return r.ActorID })
		saveList(f, c, stream.Scope("comments", "item_id"), rows.comments, "id", func(r commentRow) string { return r.ID })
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
		if hidesCloser {
			items.hiddenClosers = append(items.hiddenClosers, n.ID)
		}
		if slices.Contains(f.withheld, "mergeCommit") {
			items.keepMergeCommit = append(items.keepMergeCommit, n.ID)
		}
		saveList(f, c, stream.Scope("reviews", "pull_request_id"), rows.reviews, "id", func(r reviewRow) string { return r.ID })
		saveList(f, c, stream.Scope("review_comments", "pull_request_id"), rows.inlineComments, "id", func(r inlineCommentRow) string { return r.ID })
		saveList(f, c, stream.Scope("pull_request_commits", "pull_request_id"), rows.commits, "oid", func(r pullCommitRow) string { return r.OID })
		saveList(f, c, userRequestScope, rows.userRequests, "actor_id", func(r requestRow) string { return r.ActorID })
		if !hidesTeams || len(rows.userRequests) == len(n.ReviewRequests.Nodes) {
			saveList(f, c, teamRequestScope, rows.teamRequests, "team_id", func(r requestRow) string { return r.TeamID })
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
	delete(p.short, id)
	p.env.Sink.Note(stream.Extra, p.nameOf(p.known[id].Number), p.kind.stream)
	setGaps := p.env.Gaps.Change(stream.Key{ID: id, Stream: p.kind.stream})
	p.env.Sink.Write(func(c *stream.Changes) {
		stream.HookOf[itemChanges](c).note(id, "")
		setGaps(c)
	})
}
