package sample

import (
	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// onDiscussion applies change to one of the repository's discussions that fits.
func onDiscussion(fits func(*world.Discussion) bool, change func(*scene, *world.Discussion)) func(*scene) string {
	return func(s *scene) string {
		d := choose.Random(s.random, choose.Filter(s.repository.Discussions, fits))
		if d == nil {
			return ""
		}
		change(s, d)
		return d.Reference()
	}
}

// onDiscussionComment applies change to a comment or a reply that is not deleted, in a discussion that fits.
func onDiscussionComment(fits func(*world.Discussion) bool, change func(*scene, *world.DiscussionComment)) func(*scene) string {
	standing := func(d *world.Discussion) []*world.DiscussionComment {
		return choose.Filter(d.AllComments(), func(c *world.DiscussionComment) bool { return c.DeletedAt.IsZero() })
	}
	return onDiscussion(func(d *world.Discussion) bool { return fits(d) && len(standing(d)) > 0 }, func(s *scene, d *world.Discussion) {
		change(s, choose.Random(s.random, standing(d)))
	})
}

func discussionChanges() []changeKind {
	type (
		discussion = *world.Discussion
		comment    = *world.DiscussionComment
	)
	all := func(discussion) bool { return true }
	categories := []string{world.Questions, world.Questions, "Ideas"}
	return []changeKind{
		{"open discussion", false, func(s *scene) string {
			d := s.OpenDiscussion(s.repository, s.author(), choose.Random(s.random, categories), s.text())
			for range s.random.IntN(3) {
				s.CommentOnDiscussion(d, s.author(), s.text())
			}
			return d.Reference()
		}},
		{"edit discussion", false, onDiscussion(all, func(s *scene, d discussion) { s.EditDiscussion(d, s.text(), s.text()) })},
		{"move discussion", false, onDiscussion(all, func(s *scene, d discussion) {
			s.MoveDiscussion(d, choose.RandomExcept(s.random, categories, d.Category.Name))
		})},
		{"toggle discussion label", false, onDiscussion(all, func(s *scene, d discussion) {
			if label := choose.First(d.Labels); label != nil {
				s.UnlabelDiscussion(d, label.Name)
			} else {
				s.LabelDiscussion(d, s.fresh("label"))
			}
		})},
		{"close or reopen discussion", false, onDiscussion(all, func(s *scene, d discussion) {
			if d.IsOpen() {
				s.CloseDiscussion(d, choose.Random(s.random, []string{"RESOLVED", "OUTDATED", "DUPLICATE"}))
			} else {
				s.ReopenDiscussion(d)
			}
		})},
		{"delete discussion", true, onDiscussion(all, (*scene).DeleteDiscussion)},
		{"comment on discussion", false, onDiscussion(all, func(s *scene, d discussion) { s.CommentOnDiscussion(d, s.author(), s.text()) })},
		{"reply in discussion", true, onDiscussionComment(all, func(s *scene, c comment) { s.ReplyInDiscussion(c, s.author(), s.text()) })},
		{"edit discussion comment", false, onDiscussionComment(all, func(s *scene, c comment) {
			s.EditDiscussionComment(c, s.text())
			c.Discussion.UpdatedAt = s.Now // no listing could show the edit otherwise
		})},
		{"delete discussion comment", true, onDiscussionComment(all, (*scene).DeleteDiscussionComment)},
		{"toggle answer", false, onDiscussionComment(func(d discussion) bool { return d.Category.Answerable }, func(s *scene, c comment) {
			if c.Discussion.Answer == c {
				s.UnmarkAnswer(c.Discussion)
			} else {
				s.MarkAnswer(c)
			}
		})},
	}
}
