package thread

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
)

const minuteLayout = "2006-01-02 15:04 UTC"

// Post is something written under a thread.
type Post struct {
	ID string `json:"id"`
	// Kind is comment, review, inline_comment, or reply in a discussion.
	Kind      string    `json:"kind"`
	Author    Login     `json:"author"`
	CreatedAt time.Time `json:"created_at"`
	// State is a review's verdict, and Path the file of an inline comment.
	State string `json:"state,omitempty"`
	Path  string `json:"path,omitempty"`
	// ReplyTo is the ID of the post that it answers.
	ReplyTo  string `json:"reply_to,omitempty"`
	IsAnswer bool   `json:"is_answer,omitempty"`
	Body     string `json:"body"`
}

// An inline comment is written before its review is submitted, and appears with it.
const postsInOrder = `, own AS MATERIALIZED (FROM posts WHERE thread_id = $1)
SELECT p.*, a.login AS author, p.id IN (SELECT answer_id FROM discussions WHERE id = $1 AND coalesce(answered_at <= as_of(), true)) AS is_answer
FROM own p LEFT JOIN own review ON review.id = p.review_id LEFT JOIN logins() a ON a.id = p.author_id
-- GitHub wraps a lone inline comment in a review that says nothing.
WHERE NOT (p.kind = 'review' AND p.state = 'commented' AND coalesce(p.body, '') = '')
ORDER BY coalesce(review.created_at, p.created_at), review.id NULLS FIRST, p.created_at, p.id`

func readPosts(ctx context.Context, q *metric.Query, threadID string) ([]Post, error) {
	rows, err := q.Engine().Table(ctx, withThreads+postsInOrder, threadID)
	if err != nil {
		return nil, err
	}
	var posts []Post
	for _, row := range rows.Records() {
		createdAt, _ := row.Get("created_at").(time.Time)
		posts = append(posts, Post{
			ID: row.Text("id"), Kind: row.Text("kind"), Author: Login(row.Text("author")), CreatedAt: createdAt, State: row.Text("state"),
			Path: row.Text("path"), ReplyTo: row.Text("reply_to_id"), IsAnswer: metric.IsTrue(row.Get("is_answer")), Body: row.Text("body"),
		})
	}
	return withRepliesInPlace(posts), nil
}

// withRepliesInPlace moves each reply under the post that began its exchange. One whose post is gone stays where it is.
func withRepliesInPlace(posts []Post) []Post {
	var exchanges [][]Post
	exchangeOf := map[string]int{}
	for _, post := range posts {
		at, isReply := exchangeOf[post.ReplyTo]
		if !isReply {
			at, exchanges = len(exchanges), append(exchanges, nil)
			post.ReplyTo = ""
		}
		exchanges[at], exchangeOf[post.ID] = append(exchanges[at], post), at
	}
	return append([]Post{}, slices.Concat(exchanges...)...)
}

// Action words what the author did, such as "approved".
func (p Post) Action() string {
	switch {
	case p.Kind == "body":
		return "opened this"
	case p.IsAnswer:
		return "gave the accepted answer"
	case p.ReplyTo != "" || p.Kind == "reply":
		return "replied"
	case p.Path != "":
		return "commented on " + p.Path
	case p.State == "approved":
		return "approved"
	case p.State == "changes_requested":
		return "requested changes"
	case p.State == "dismissed":
		return "reviewed (dismissed)"
	case p.Kind == "review":
		return "reviewed"
	}
	return "commented"
}

// Byline says who did what, and when.
func (p Post) Byline() string {
	return strings.Join([]string{AuthorName(p.Author), p.Action(), "·", p.CreatedAt.Format(minuteLayout)}, " ")
}
