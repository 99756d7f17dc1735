package fakehub

import (
	"fmt"
	"time"
)

func defineComments(r registry) {
	define(r, "IssueComment PullRequestReviewComment", fields[*Comment]{
		"author":            func(_ *call, c *Comment) any { return c.Author },
		"authorAssociation": func(_ *call, c *Comment) any { return c.Association },
		"body bodyText":     func(_ *call, c *Comment) any { return c.Body },
		"updatedAt":         func(_ *call, c *Comment) any { return c.UpdatedAt },
		"lastEditedAt":      func(_ *call, c *Comment) any { return either(c.UpdatedAt.After(c.CreatedAt), c.UpdatedAt, time.Time{}) },
		"repository":        func(_ *call, c *Comment) any { return c.Item.Repository },
		"issue":             func(_ *call, c *Comment) any { return c.Item },
		"pullRequest":       func(_ *call, c *Comment) any { return either(c.Item.IsPull, c.Item, nil) },
		"reactions":         func(c *call, comment *Comment) any { return countOnly(c, comment.Reactions) },
		"url": func(_ *call, c *Comment) any {
			return fmt.Sprintf("%s#%s%d", c.Item.URL(), either(c.Review != nil, "discussion_r", "issuecomment-"), c.DatabaseID)
		},

		"createdAt publishedAt draftedAt": func(_ *call, c *Comment) any { return c.CreatedAt },
		"isMinimized createdViaEmail":     always[*Comment](false),
		"minimizedReason editor":          always[*Comment](nil),
	})
	define(r, "PullRequestReviewComment", fields[*Comment]{
		"path":              func(_ *call, c *Comment) any { return c.Path },
		"outdated":          func(_ *call, c *Comment) any { return c.Line == 0 },
		"replyTo":           func(_ *call, c *Comment) any { return c.ReplyTo },
		"pullRequestReview": func(_ *call, c *Comment) any { return c.Review },
		"state":             func(_ *call, c *Comment) any { return either(c.Review.State == Pending, Pending, "SUBMITTED") },
		"subjectType":       always[*Comment]("LINE"),
		"diffHunk":          always[*Comment]("@@ -1 +1 @@"),

		"line originalLine position":  func(_ *call, c *Comment) any { return optional(c.Line) },
		"commit originalCommit":       func(_ *call, c *Comment) any { return c.Review.Commit },
		"startLine originalStartLine": always[*Comment](nil),
	})
	define(r, "PullRequestReview", fields[*Review]{
		"author":            func(_ *call, r *Review) any { return r.Author },
		"authorAssociation": func(_ *call, r *Review) any { return r.Association },
		"body bodyText":     func(_ *call, r *Review) any { return r.Body },
		"state":             func(_ *call, r *Review) any { return r.State },
		"createdAt":         func(_ *call, r *Review) any { return r.CreatedAt },
		"updatedAt":         func(_ *call, r *Review) any { return r.UpdatedAt },
		"commit":            func(_ *call, r *Review) any { return r.Commit },
		"pullRequest":       func(_ *call, r *Review) any { return r.Item },
		"repository":        func(_ *call, r *Review) any { return r.Item.Repository },
		"comments":          func(c *call, r *Review) any { return byID(c, r.Comments) },
		"reactions":         func(c *call, _ *Review) any { return countOnly(c, 0) },
		"url": func(_ *call, r *Review) any {
			return fmt.Sprintf("%s#pullrequestreview-%d", r.Item.URL(), r.DatabaseID)
		},

		"submittedAt publishedAt":             func(_ *call, r *Review) any { return r.SubmittedAt },
		"isMinimized createdViaEmail":         always[*Review](false),
		"minimizedReason editor lastEditedAt": always[*Review](nil),
	})
}
