package mirror

import (
	"slices"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func expectDiscussions(ts tables, w *world.World) {
	for _, r := range w.Repositories {
		for _, d := range r.Discussions {
			labels := textsOf(d.Labels, func(label *world.Label) string { return label.Name })
			slices.Sort(labels)
			ts.add("discussions", row{
				"id": d.ID, "repository_id": r.ID, "number": d.Number, "title": d.Title, "body": d.Body, "url": d.URL(),
				"state": d.State(), "state_reason": orNull(d.StateReason), "category": d.Category.Name, "is_question": d.Category.Answerable,
				"labels": labels, "author_id": idOf(d.Author), "author_association": d.Association,
				"created_at": d.CreatedAt, "updated_at": d.UpdatedAt, "closed_at": d.ClosedAt,
				"answer_id": commentID(d.Answer), "answered_at": d.AnswerChosenAt, "comment_count": len(d.Comments),
			})
			for _, c := range d.AllComments() {
				ts.add("discussion_comments", row{
					"id": c.ID, "discussion_id": d.ID, "reply_to_id": commentID(c.ReplyTo), "author_id": idOf(c.Author), "created_at": c.CreatedAt, "body": c.Body,
				})
			}
		}
	}
}

func commentID(c *world.DiscussionComment) any {
	if c == nil {
		return nil
	}
	return c.ID
}
