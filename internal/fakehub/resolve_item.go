package fakehub

import (
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// maxPullCommits is how many of a pull request's commits GitHub lists.
const maxPullCommits = 250

type pullCommit struct {
	pull   *world.Item
	commit *world.Commit
}

func defineItems(r registry) {
	define(r, "Issue PullRequest", fields[*world.Item]{
		"number":                func(_ *call, it *world.Item) any { return it.Number },
		"title":                 func(_ *call, it *world.Item) any { return it.Title },
		"body bodyText":         func(_ *call, it *world.Item) any { return it.Body },
		"state":                 func(_ *call, it *world.Item) any { return it.State },
		"stateReason":           func(_ *call, it *world.Item) any { return optional(it.StateReason) },
		"closed":                func(_ *call, it *world.Item) any { return it.State != world.Open },
		"locked":                func(_ *call, it *world.Item) any { return it.Locked },
		"author":                func(_ *call, it *world.Item) any { return it.Author },
		"authorAssociation":     func(_ *call, it *world.Item) any { return it.Association },
		"createdAt publishedAt": func(_ *call, it *world.Item) any { return it.CreatedAt },
		"updatedAt":             func(_ *call, it *world.Item) any { return it.UpdatedAt },
		"closedAt":              func(_ *call, it *world.Item) any { return it.ClosedAt },
		"url permalink":         func(_ *call, it *world.Item) any { return it.URL() },
		"resourcePath":          func(_ *call, it *world.Item) any { return "/" + strings.TrimPrefix(it.URL(), world.WebRoot) },
		"milestone":             func(_ *call, it *world.Item) any { return it.Milestone },
		"issueType":             func(_ *call, it *world.Item) any { return it.Type },
		"labels":                func(c *call, it *world.Item) any { return byPosition(c, it.Labels) },
		"comments":              func(c *call, it *world.Item) any { c.understands(); return byID(c, it.Comments) },
		"reactions":             func(c *call, it *world.Item) any { return countOnly(c, it.Reactions) },

		"repository baseRepository":            func(_ *call, it *world.Item) any { return it.Repository },
		"assignees assignedActors":             func(c *call, it *world.Item) any { return byPosition(c, it.Assignees) },
		"activeLockReason editor lastEditedAt": always[*world.Item](nil),
		"createdViaEmail isPinned":             always[*world.Item](false),
	})
	define(r, "Label", fields[*world.Label]{
		"name":        func(_ *call, l *world.Label) any { return l.Name },
		"color":       func(_ *call, l *world.Label) any { return l.Color },
		"description": func(_ *call, l *world.Label) any { return optional(l.Description) },
	})
	define(r, "Milestone", fields[*world.Milestone]{
		"number":              func(_ *call, m *world.Milestone) any { return m.Number },
		"title":               func(_ *call, m *world.Milestone) any { return m.Title },
		"description":         func(_ *call, m *world.Milestone) any { return optional(m.Description) },
		"state":               func(_ *call, m *world.Milestone) any { return choose.If(m.ClosedAt.IsZero(), world.Open, world.Closed) },
		"closed":              func(_ *call, m *world.Milestone) any { return !m.ClosedAt.IsZero() },
		"closedAt":            func(_ *call, m *world.Milestone) any { return m.ClosedAt },
		"dueOn":               func(_ *call, m *world.Milestone) any { return m.DueOn },
		"createdAt updatedAt": func(_ *call, m *world.Milestone) any { return m.CreatedAt },
	})
	define(r, "IssueType", fields[*world.IssueType]{"name": func(_ *call, t *world.IssueType) any { return t.Name }})
}

func definePulls(r registry) {
	define(r, "PullRequest", fields[*world.Item]{
		"isDraft":            func(_ *call, it *world.Item) any { return it.Draft },
		"isCrossRepository":  func(_ *call, it *world.Item) any { return it.CrossRepository },
		"headRepository":     func(_ *call, it *world.Item) any { return choose.If(it.CrossRepository, nil, it.Repository) },
		"baseRefName":        func(_ *call, it *world.Item) any { return it.BaseRef },
		"headRefName":        func(_ *call, it *world.Item) any { return it.HeadRef },
		"baseRefOid":         func(_ *call, it *world.Item) any { return it.Base.OID },
		"headRefOid":         func(_ *call, it *world.Item) any { return it.HeadCommit().OID },
		"additions":          func(_ *call, it *world.Item) any { return it.Additions },
		"deletions":          func(_ *call, it *world.Item) any { return it.Deletions },
		"changedFiles":       func(_ *call, it *world.Item) any { return it.ChangedFiles },
		"files":              listFiles,
		"merged":             func(_ *call, it *world.Item) any { return it.State == world.Merged },
		"mergedAt":           func(_ *call, it *world.Item) any { return it.MergedAt },
		"mergedBy":           func(_ *call, it *world.Item) any { return it.MergedBy },
		"mergeCommit":        func(_ *call, it *world.Item) any { return it.MergeCommit },
		"mergeable":          always[*world.Item]("UNKNOWN"),
		"reviewDecision":     func(_ *call, it *world.Item) any { return optional(it.ReviewDecision()) },
		"totalCommentsCount": func(_ *call, it *world.Item) any { return len(it.AllComments()) },
		"reviewRequests":     func(c *call, it *world.Item) any { return byID(c, it.ReviewRequests) },
		"reviewThreads": func(c *call, it *world.Item) any {
			return countOnly(c, len(choose.Filter(it.AllComments(), func(c *world.Comment) bool { return c.Review != nil && c.ReplyTo == nil })))
		},
		"reviews": func(c *call, it *world.Item) any {
			c.understands("states")
			states := c.args.list("states")
			return byID(c, choose.Filter(it.Reviews, func(r *world.Review) bool { return states == nil || slices.Contains(states, r.State) }))
		},
		"commits": func(c *call, it *world.Item) any {
			return amend(byPosition(c, listedCommits(it)), func(p *connection) { p.total = len(it.Commits) })
		},
	})
	define(r, "PullRequestCommit", fields[pullCommit]{
		"id":          func(_ *call, p pullCommit) any { return "PURC_" + p.pull.ID + p.commit.ID },
		"commit":      func(_ *call, p pullCommit) any { return p.commit },
		"pullRequest": func(_ *call, p pullCommit) any { return p.pull },
	})
	define(r, "ReviewRequest", fields[*world.ReviewRequest]{
		"requestedReviewer": func(_ *call, q *world.ReviewRequest) any { return choose.If[any](q.Team != nil, q.Team, q.User) },
		"pullRequest":       func(_ *call, q *world.ReviewRequest) any { return q.Item },
		"asCodeOwner":       always[*world.ReviewRequest](false),
	})
}

func listedCommits(it *world.Item) []pullCommit {
	listed := make([]pullCommit, min(len(it.Commits), maxPullCommits))
	for i := range listed {
		listed[i] = pullCommit{it, it.Commits[i]}
	}
	return listed
}
