package world

import (
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// Questions is the one category that takes answers in a new repository.
const Questions = "Q&A"

// Discussion is a thread in a repository's forum. It takes its number from those of issues and pull requests.
type Discussion struct {
	Node
	Repository                     *Repository
	Category                       *Category
	Number                         int
	Title, Body, StateReason       string
	Author                         *Actor
	Association                    string
	CreatedAt, UpdatedAt, ClosedAt time.Time
	Labels                         []*Label
	Comments                       []*DiscussionComment // without their replies
	Answer                         *DiscussionComment   // a comment or a reply
	AnswerChosenAt                 time.Time
}

// Category is a part of a repository's forum.
type Category struct {
	Node
	Name       string
	Answerable bool
}

// DiscussionComment is a comment or, when ReplyTo is set, a reply.
type DiscussionComment struct {
	Node
	Discussion                      *Discussion
	Author                          *Actor
	Association, Body               string
	CreatedAt, UpdatedAt, DeletedAt time.Time
	ReplyTo                         *DiscussionComment
	Replies                         []*DiscussionComment
}

// Reference is "owner/name#number".
func (d *Discussion) Reference() string {
	return fmt.Sprintf("%s#%d", d.Repository.FullName(), d.Number)
}

// URL is the discussion's web address.
func (d *Discussion) URL() string {
	return fmt.Sprintf("%s%s/discussions/%d", WebRoot, d.Repository.FullName(), d.Number)
}

// IsOpen reports whether the discussion is not closed.
func (d *Discussion) IsOpen() bool { return d.ClosedAt.IsZero() }

// State is Open or Closed.
func (d *Discussion) State() string { return choose.If(d.IsOpen(), Open, Closed) }

// AllComments lists each comment, followed by its replies.
func (d *Discussion) AllComments() (all []*DiscussionComment) {
	for _, c := range d.Comments {
		all = append(append(all, c), c.Replies...)
	}
	return all
}

// CategoryNamed finds a repository's category, and creates it if need be.
func (w *World) CategoryNamed(r *Repository, name string) *Category {
	category := choose.Find(r.Categories, func(c *Category) bool { return c.Name == name })
	if category == nil {
		category = &Category{Node: w.newNode("DIC"), Name: name, Answerable: name == Questions}
		r.Categories = append(r.Categories, category)
	}
	return category
}

// OpenDiscussion opens a discussion in a category, which is created if the repository lacks it.
func (w *World) OpenDiscussion(r *Repository, by *Actor, category, title string) *Discussion {
	r.lastNumber++
	d := &Discussion{
		Node: w.newNode("D"), Repository: r, Category: w.CategoryNamed(r, category), Number: r.lastNumber, Title: title,
		Author: by, Association: association(r, by), CreatedAt: w.Now, UpdatedAt: w.Now,
	}
	r.Discussions = append(r.Discussions, d)
	return d
}

// EditDiscussion replaces the title and the body.
func (w *World) EditDiscussion(d *Discussion, title, body string) {
	d.Title, d.Body, d.UpdatedAt = title, body, w.Now
}

// MoveDiscussion changes the category. One that takes no answers drops the answer.
func (w *World) MoveDiscussion(d *Discussion, category string) {
	d.Category, d.UpdatedAt = w.CategoryNamed(d.Repository, category), w.Now
	if !d.Category.Answerable {
		d.dropAnswer()
	}
}

// LabelDiscussion adds a label, which is created if the repository lacks it.
func (w *World) LabelDiscussion(d *Discussion, name string) {
	if label := w.LabelNamed(d.Repository, name); !slices.Contains(d.Labels, label) {
		d.Labels, d.UpdatedAt = append(d.Labels, label), w.Now
	}
}

// UnlabelDiscussion removes a label.
func (w *World) UnlabelDiscussion(d *Discussion, name string) {
	d.Labels, d.UpdatedAt = choose.Filter(d.Labels, func(l *Label) bool { return l.Name != name }), w.Now
}

// CloseDiscussion closes a discussion as RESOLVED, OUTDATED or DUPLICATE.
func (w *World) CloseDiscussion(d *Discussion, reason string) {
	d.StateReason, d.ClosedAt, d.UpdatedAt = reason, w.Now, w.Now
}

// ReopenDiscussion reopens a closed discussion.
func (w *World) ReopenDiscussion(d *Discussion) {
	d.StateReason, d.ClosedAt, d.UpdatedAt = "REOPENED", time.Time{}, w.Now
}

// DeleteDiscussion removes a discussion with its comments.
func (w *World) DeleteDiscussion(d *Discussion) {
	d.Repository.Discussions = choose.Without(d.Repository.Discussions, d)
}

func (w *World) newDiscussionComment(d *Discussion, by *Actor, body string) *DiscussionComment {
	return &DiscussionComment{
		Node: w.newNode("DC"), Discussion: d, Author: by, Association: association(d.Repository, by),
		Body: body, CreatedAt: w.Now, UpdatedAt: w.Now,
	}
}

// CommentOnDiscussion adds a comment.
func (w *World) CommentOnDiscussion(d *Discussion, by *Actor, body string) *DiscussionComment {
	c := w.newDiscussionComment(d, by, body)
	d.Comments, d.UpdatedAt = append(d.Comments, c), w.Now
	return c
}

// ReplyInDiscussion replies to a comment, or joins the replies that to is among. The discussion's
// updatedAt stays: it is not known whether GitHub moves it, and this is the harder case for a client.
func (w *World) ReplyInDiscussion(to *DiscussionComment, by *Actor, body string) *DiscussionComment {
	c := w.newDiscussionComment(to.Discussion, by, body)
	c.ReplyTo = choose.If(to.ReplyTo != nil, to.ReplyTo, to)
	c.ReplyTo.Replies = append(c.ReplyTo.Replies, c)
	return c
}

// EditDiscussionComment changes a comment or a reply. The discussion's updatedAt stays.
func (w *World) EditDiscussionComment(c *DiscussionComment, body string) {
	c.Body, c.UpdatedAt = body, w.Now
}

// DeleteDiscussionComment removes a comment or a reply. A comment that has replies is
// only wiped, and keeps its place. The discussion's updatedAt stays.
func (w *World) DeleteDiscussionComment(c *DiscussionComment) {
	d := c.Discussion
	switch {
	case c.ReplyTo != nil:
		c.ReplyTo.Replies = choose.Without(c.ReplyTo.Replies, c)
	case len(c.Replies) > 0:
		c.Author, c.Association, c.Body, c.UpdatedAt, c.DeletedAt = nil, "NONE", "", w.Now, w.Now
	default:
		d.Comments = choose.Without(d.Comments, c)
	}
	if d.Answer == c {
		d.dropAnswer()
	}
}

// MarkAnswer accepts a comment or a reply as its discussion's answer.
func (w *World) MarkAnswer(c *DiscussionComment) {
	d := c.Discussion
	d.Answer, d.AnswerChosenAt, d.UpdatedAt = c, w.Now, w.Now
}

// UnmarkAnswer leaves a discussion without an answer.
func (w *World) UnmarkAnswer(d *Discussion) {
	d.dropAnswer()
	d.UpdatedAt = w.Now
}

func (d *Discussion) dropAnswer() { d.Answer, d.AnswerChosenAt = nil, time.Time{} }
