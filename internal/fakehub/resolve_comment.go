package fakehub

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func defineComments(r registry) {
	define(r, "IssueComment PullRequestReviewComment", fields[*world.Comment]{
		"author":            func(_ *call, c *world.Comment) any { return c.Author },
		"authorAssociation": func(_ *call, c *world.Comment) any { return c.Association },
		"body bodyText":     func(_ *call, c *world.Comment) any { return c.Body },
		"updatedAt":         func(_ *call, c *world.Comment) any { return c.UpdatedAt },
		"lastEditedAt": func(_ *call, c *world.Comment) any {
			return choose.If(c.UpdatedAt.After(c.CreatedAt), c.UpdatedAt, time.Time{})
		},
		"repository":  func(_ *call, c *world.Comment) any { return c.Item.Repository },
		"issue":       func(_ *call, c *world.Comment) any { return c.Item },
		"pullRequest": func(_ *call, c *world.Comment) any { return choose.If(c.Item.IsPull, c.Item, nil) },
		"reactions":   func(c *call, comment *world.Comment) any { return countOnly(c, comment.Reactions) },
		"url": func(_ *call, c *world.Comment) any {
			return fmt.Sprintf("%s#%s%d", c.Item.URL(), choose.If(c.Review != nil, "discussion_r", "issuecomment-"), c.DatabaseID)
		},

		"createdAt publishedAt draftedAt": func(_ *call, c *world.Comment) any { return c.CreatedAt },
		"isMinimized createdViaEmail":     always[*world.Comment](false),
		"minimizedReason editor":          always[*world.Comment](nil),
	})
	define(r, "PullRequestReviewComment", fields[*world.Comment]{
		"path":              func(_ *call, c *world.Comment) any { return c.Path },
		"outdated":          func(_ *call, c *world.Comment) any { return c.Line == 0 },
		"replyTo":           func(_ *call, c *world.Comment) any { return c.ReplyTo },
		"pullRequestReview": func(_ *call, c *world.Comment) any { return c.Review },
		"state": func(_ *call, c *world.Comment) any {
			return choose.If(c.Review.State == world.Pending, world.Pending, "SUBMITTED")
		},
		"subjectType": always[*world.Comment]("LINE"),
		"diffHunk":    always[*world.Comment]("@@ -1 +1 @@"),

		"line originalLine position":  func(_ *call, c *world.Comment) any { return optional(c.Line) },
		"commit originalCommit":       func(_ *call, c *world.Comment) any { return c.Review.Commit },
		"startLine originalStartLine": always[*world.Comment](nil),
	})
	define(r, "PullRequestReview", fields[*world.Review]{
		"author":            func(_ *call, r *world.Review) any { return r.Author },
		"authorAssociation": func(_ *call, r *world.Review) any { return r.Association },
		"body bodyText":     func(_ *call, r *world.Review) any { return r.Body },
		"state":             func(_ *call, r *world.Review) any { return r.State },
		"createdAt":         func(_ *call, r *world.Review) any { return r.CreatedAt },
		"updatedAt":         func(_ *call, r *world.Review) any { return r.UpdatedAt },
		"commit":            func(_ *call, r *world.Review) any { return r.Commit },
		"pullRequest":       func(_ *call, r *world.Review) any { return r.Item },
		"repository":        func(_ *call, r *world.Review) any { return r.Item.Repository },
		"comments":          func(c *call, r *world.Review) any { return byID(c, r.Comments) },
		"reactions":         func(c *call, _ *world.Review) any { return countOnly(c, 0) },
		"url": func(_ *call, r *world.Review) any {
			return fmt.Sprintf("%s#pullrequestreview-%d", r.Item.URL(), r.DatabaseID)
		},

		"submittedAt publishedAt":             func(_ *call, r *world.Review) any { return r.SubmittedAt },
		"isMinimized createdViaEmail":         always[*world.Review](false),
		"minimizedReason editor lastEditedAt": always[*world.Review](nil),
	})
}
