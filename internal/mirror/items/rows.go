package items

import (
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/mirror/commits"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// itemColumns are those that pull requests and issues share.
type itemColumns struct {
	ID                string    `db:"id"`
	RepositoryID      string    `db:"repository_id"`
	Number            int       `db:"number"`
	Title             string    `db:"title"`
	Body              string    `db:"body"`
	URL               string    `db:"url"`
	State             string    `db:"state"`
	AuthorID          string    `db:"author_id,null"`
	AuthorAssociation string    `db:"author_association"`
	Milestone         string    `db:"milestone,null"`
	CreatedAt         time.Time `db:"created_at"`
	UpdatedAt         time.Time `db:"updated_at"`
	ClosedAt          time.Time `db:"closed_at,null"`
	ReactionCount     int       `db:"reaction_count"`
	CommentCount      int       `db:"comment_count"`
	Fingerprint       string    `db:"fingerprint"`
	LinkCount         *int      `db:"link_count"`
	ChildCount        int       `db:"child_count"`
}

type pullRow struct {
	itemColumns
	IsDraft        bool      `db:"is_draft"`
	ReviewDecision string    `db:"review_decision,null"`
	BaseRef        string    `db:"base_ref"`
	HeadRef        string    `db:"head_ref"`
	HeadOID        string    `db:"head_oid"`
	MergeCommitOID string    `db:"merge_commit_oid,null"`
	MergedByID     string    `db:"merged_by_id,null"`
	MergedAt       time.Time `db:"merged_at,null"`
	Additions      int       `db:"additions"`
	Deletions      int       `db:"deletions"`
	ChangedFiles   int       `db:"changed_files"`
	ReviewCount    int       `db:"review_count"`
	CommitCount    int       `db:"commit_count"`
}

type issueRow struct {
	itemColumns
	StateReason string `db:"state_reason,null"`
	IssueType   string `db:"issue_type,null"`
}

type labelRow struct {
	ItemID string `db:"item_id"`
	Name   string `db:"name"`
}

type assigneeRow struct {
	ItemID  string `db:"item_id"`
	ActorID string `db:"actor_id"`
}

type requestRow struct {
	PullRequestID string `db:"pull_request_id"`
	ActorID       string `db:"actor_id,null"`
	TeamID        string `db:"team_id,null"`
	Team          string `db:"team,null"`
}

type commentColumns struct {
	ID                string    `db:"id"`
	AuthorID          string    `db:"author_id,null"`
	AuthorAssociation string    `db:"author_association"`
	CreatedAt         time.Time `db:"created_at"`
	UpdatedAt         time.Time `db:"updated_at"`
	Body              string    `db:"body"`
}

type commentRow struct {
	commentColumns
	ItemID string `db:"item_id"`
}

type inlineCommentRow struct {
	commentColumns
	PullRequestID string `db:"pull_request_id"`
	ReviewID      string `db:"review_id"`
	ReplyToID     string `db:"reply_to_id,null"`
	Path          string `db:"path"`
}

type reviewRow struct {
	ID                string    `db:"id"`
	PullRequestID     string    `db:"pull_request_id"`
	AuthorID          string    `db:"author_id,null"`
	AuthorAssociation string    `db:"author_association"`
	State             string    `db:"state"`
	SubmittedAt       time.Time `db:"submitted_at,null"`
	Body              string    `db:"body"`
	CommentCount      int       `db:"comment_count"`
}

type pullCommitRow struct {
	commits.Columns
	PullRequestID string `db:"pull_request_id"`
}

// itemRows is everything that one item puts in the warehouse.
type itemRows struct {
	item                       itemColumns
	labels                     []labelRow
	assignees                  []assigneeRow
	comments                   []commentRow
	events                     []eventRow
	pull                       pullRow
	userRequests, teamRequests []requestRow
	reviews                    []reviewRow
	inlineComments             []inlineCommentRow
	commits                    []pullCommitRow
}

func rowsOf(accounts *stream.Accounts, n *itemNode, fingerprint string, links []linkSet) *itemRows {
	rows := &itemRows{events: eventRows(accounts, n.ID, n.TimelineItems.Nodes)}
	rows.item = itemColumns{
		ID: n.ID, RepositoryID: n.Repository.ID, Number: n.Number, Title: n.Title, Body: n.Body, URL: n.URL, State: n.State,
		AuthorID: accounts.Record(n.Author), AuthorAssociation: n.AuthorAssociation, Milestone: n.Milestone.Title,
		CreatedAt: n.CreatedAt, UpdatedAt: n.UpdatedAt, ClosedAt: n.closingTime(),
		ReactionCount: n.ReactionCount.TotalCount, CommentCount: n.CommentCount.TotalCount, Fingerprint: fingerprint,
	}
	rows.pull = pullRow{
		IsDraft: n.IsDraft, ReviewDecision: n.ReviewDecision, BaseRef: n.BaseRefName, HeadRef: n.HeadRefName,
		HeadOID: n.HeadRefOID, MergeCommitOID: n.MergeCommit.OID, MergedByID: accounts.Record(n.MergedBy), MergedAt: n.MergedAt,
		Additions: n.Additions, Deletions: n.Deletions, ChangedFiles: n.ChangedFiles,
		ReviewCount: n.ReviewCount.TotalCount, CommitCount: n.CommitCount.TotalCount,
	}
	for _, label := range n.Labels.Nodes {
		rows.labels = append(rows.labels, labelRow{n.ID, label.Name})
	}
	for _, assignee := range n.Assignees.Nodes {
		rows.assignees = append(rows.assignees, assigneeRow{n.ID, accounts.Record(assignee)})
	}
	for _, comment := range n.Comments.Nodes {
		rows.comments = append(rows.comments, commentRow{comment.columns(accounts), n.ID})
	}
	for _, request := range n.ReviewRequests.Nodes {
		if reviewer := request.RequestedReviewer; reviewer.IsTeam() {
			rows.teamRequests = append(rows.teamRequests, requestRow{n.ID, "", reviewer.ID, reviewer.CombinedSlug})
		} else if reviewer != nil {
			rows.userRequests = append(rows.userRequests, requestRow{PullRequestID: n.ID, ActorID: accounts.Record(reviewer)})
		}
	}
	for _, review := range n.Reviews.Nodes {
		rows.reviews = append(rows.reviews, reviewRow{
			review.ID, n.ID, accounts.Record(review.Author), review.AuthorAssociation, review.State, review.SubmittedAt, review.Body,
			review.CommentCount.TotalCount,
		})
		for _, comment := range review.Comments.Nodes {
			rows.inlineComments = append(rows.inlineComments, inlineCommentRow{comment.columns(accounts), n.ID, review.ID, comment.ReplyTo.ID, comment.Path})
		}
	}
	for _, entry := range n.Commits.Nodes {
		rows.commits = append(rows.commits, pullCommitRow{entry.Commit.Columns(accounts), n.ID})
	}
	linked, counted := linkTotals(links)
	if len(links) > 0 {
		rows.item.LinkCount = &counted
	}
	rows.item.ChildCount = linked + len(rows.labels) + len(rows.assignees) + len(rows.comments) + len(rows.events) +
		len(rows.userRequests) + len(rows.reviews) + len(rows.inlineComments) + len(rows.commits)
	// If one team is hidden, no team's request is written.
	if !slices.ContainsFunc(rows.teamRequests, func(request requestRow) bool { return request.TeamID == "" }) {
		rows.item.ChildCount += len(rows.teamRequests)
	}
	return rows
}

func (c *commentNode) columns(accounts *stream.Accounts) commentColumns {
	return commentColumns{c.ID, accounts.Record(c.Author), c.AuthorAssociation, c.CreatedAt, c.UpdatedAt, c.Body}
}
