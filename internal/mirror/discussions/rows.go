package discussions

import (
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// Row is a row of the discussions table.
type Row struct {
	ID                string    `db:"id"`
	RepositoryID      string    `db:"repository_id"`
	Number            int       `db:"number"`
	Title             string    `db:"title"`
	Body              string    `db:"body"`
	URL               string    `db:"url"`
	State             string    `db:"state"`
	StateReason       string    `db:"state_reason,null"`
	Category          string    `db:"category"`
	IsQuestion        bool      `db:"is_question"`
	Labels            []string  `db:"labels"`
	AuthorID          string    `db:"author_id,null"`
	AuthorAssociation string    `db:"author_association"`
	CreatedAt         time.Time `db:"created_at"`
	UpdatedAt         time.Time `db:"updated_at"`
	ClosedAt          time.Time `db:"closed_at,null"`
	AnswerID          string    `db:"answer_id,null"`
	AnsweredAt        time.Time `db:"answered_at,null"`
	CommentCount      int       `db:"comment_count"`
	// Fingerprint is empty while the discussion has holes, so that each sync fetches it again.
	Fingerprint string `db:"fingerprint,null"`
}

type commentRow struct {
	ID           string    `db:"id"`
	DiscussionID string    `db:"discussion_id"`
	ReplyToID    string    `db:"reply_to_id,null"`
	AuthorID     string    `db:"author_id,null"`
	CreatedAt    time.Time `db:"created_at"`
	Body         string    `db:"body"`
}

func (p *pass) rowOf(n *discussionNode) Row {
	row := Row{
		ID: n.ID, RepositoryID: p.repo.ID, Number: n.Number, Title: n.Title, Body: n.Body, URL: n.URL, State: "OPEN", StateReason: n.StateReason,
		Category: n.Category.Name, IsQuestion: n.Category.IsAnswerable, Labels: []string{},
		AuthorID: p.env.Accounts.Record(n.Author), AuthorAssociation: n.AuthorAssociation,
		CreatedAt: n.CreatedAt, UpdatedAt: n.UpdatedAt, ClosedAt: n.ClosedAt,
		AnswerID: n.Answer.ID, AnsweredAt: n.AnswerChosenAt, CommentCount: n.CommentCount.TotalCount,
	}
	if n.Closed {
		row.State = "CLOSED"
	}
	for _, label := range stream.Distinct(n.Labels.Nodes, func(label *stream.Named) string { return label.Name }) {
		row.Labels = append(row.Labels, label.Name)
	}
	slices.Sort(row.Labels)
	if !n.holes.Any() {
		row.Fingerprint = n.fingerprintWith(n.Comments.Nodes)
	}
	return row
}

// commentRows gives the rows of comments, each followed by those of its replies.
func (p *pass) commentRows(discussionID, replyToID string, nodes []*commentNode) (rows []commentRow) {
	for _, n := range stream.Distinct(nodes, func(n *commentNode) string { return n.ID }) {
		rows = append(rows, commentRow{n.ID, discussionID, replyToID, p.env.Accounts.Record(n.Author), n.CreatedAt, n.Body})
		rows = append(rows, p.commentRows(discussionID, n.ID, n.Replies.Nodes)...)
	}
	return rows
}

// save writes a discussion in one commit with its comments. One with holes loses no stored comment.
func (p *pass) save(n *discussionNode) {
	row := p.rowOf(n)
	comments := p.commentRows(n.ID, "", n.Comments.Nodes)
	old, isStored := p.stored[n.ID]
	differs := !isStored || old.Fingerprint != row.Fingerprint || (p.isThorough && !n.holes.Any() && !old.equals(row, comments))
	if !isStored && n.CreatedAt.Before(p.span.Since) {
		p.revived++
	}
	p.stored[n.ID] = storedDiscussion{Row: Row{Number: row.Number, Fingerprint: row.Fingerprint}}
	if n.holes.Any() {
		p.threadHoles = p.threadHoles.Plus(n.holes)
		p.recordHoles()
	}
	problem := stream.Difference(isStored, true)
	if differs {
		p.note(problem, n.Number)
	}
	p.env.Sink.Write(func(c *stream.Changes) {
		stream.Put(c, stream.Scope("discussions", "id"), n.ID, row)
		if n.holes.Any() {
			stream.Merge(c, stream.Scope("discussion_comments", "id"), comments, func(row commentRow) []string { return []string{row.ID} })
		} else {
			stream.Put(c, stream.Scope("discussion_comments", "discussion_id"), n.ID, comments...)
		}
		if differs {
			c.Tally.Count(problem)
		}
	})
}

// remove deletes a stored discussion, unless the pass of the repository that it has moved to has taken it over.
func (p *pass) remove(id string) {
	old, isStored := p.stored[id]
	if !isStored {
		return
	}
	delete(p.stored, id)
	p.note(stream.Extra, old.Number)
	p.env.Sink.Write(func(c *stream.Changes) {
		c.Exec("DELETE FROM discussions WHERE id = ? AND repository_id = ?", id, p.repo.ID)
		c.Exec("DELETE FROM discussion_comments WHERE discussion_id = $1 AND NOT EXISTS (FROM discussions WHERE id = $1)", id)
		c.Tally.Count(stream.Extra)
	})
}

func (p *pass) note(problem stream.Problem, number int) {
	p.repo.IsTouched = true
	p.env.Sink.Note(problem, fmt.Sprintf("%s#%d", p.repo.Name, number), name)
}
