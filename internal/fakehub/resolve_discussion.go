package fakehub

import (
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func defineDiscussions(r registry) {
	type (
		discussion = *world.Discussion
		comment    = *world.DiscussionComment
	)
	define(r, "Repository", fields[*world.Repository]{
		"hasDiscussionsEnabled": func(_ *call, r *world.Repository) any { return len(r.Categories) > 0 },
		"discussionCategories":  func(c *call, r *world.Repository) any { c.understands(); return byID(c, r.Categories) },
		"discussions":           listDiscussions,
		"discussion": func(c *call, r *world.Repository) any {
			number := c.args.number("number")
			found := choose.Find(r.Discussions, func(d discussion) bool { return d.Number == number })
			return orNotFound(found, "a Discussion with the number of %d.", number)
		},
	})
	define(r, "Discussion", fields[discussion]{
		"number":                func(_ *call, d discussion) any { return d.Number },
		"title":                 func(_ *call, d discussion) any { return d.Title },
		"body bodyText":         func(_ *call, d discussion) any { return d.Body },
		"url":                   func(_ *call, d discussion) any { return d.URL() },
		"repository":            func(_ *call, d discussion) any { return d.Repository },
		"category":              func(_ *call, d discussion) any { return d.Category },
		"author":                func(_ *call, d discussion) any { return d.Author },
		"authorAssociation":     func(_ *call, d discussion) any { return d.Association },
		"createdAt publishedAt": func(_ *call, d discussion) any { return d.CreatedAt },
		"updatedAt":             func(_ *call, d discussion) any { return d.UpdatedAt },
		"closed":                func(_ *call, d discussion) any { return !d.IsOpen() },
		"closedAt":              func(_ *call, d discussion) any { return d.ClosedAt },
		"stateReason":           func(_ *call, d discussion) any { return optional(d.StateReason) },
		"answer":                func(_ *call, d discussion) any { return d.Answer },
		"answerChosenAt":        func(_ *call, d discussion) any { return d.AnswerChosenAt },
		"isAnswered":            func(_ *call, d discussion) any { return choose.If[any](d.Category.Answerable, d.Answer != nil, nil) },
		"labels":                func(c *call, d discussion) any { return byPosition(c, d.Labels) },
		"comments":              func(c *call, d discussion) any { return byID(c, d.Comments) },
		"locked":                always[discussion](false),
		"upvoteCount":           always[discussion](0),
		"editor lastEditedAt":   always[discussion](nil),
	})
	define(r, "DiscussionCategory", fields[*world.Category]{
		"name":         func(_ *call, c *world.Category) any { return c.Name },
		"isAnswerable": func(_ *call, c *world.Category) any { return c.Answerable },
	})
	define(r, "DiscussionComment", fields[comment]{
		"discussion":            func(_ *call, c comment) any { return c.Discussion },
		"author":                func(_ *call, c comment) any { return c.Author },
		"authorAssociation":     func(_ *call, c comment) any { return c.Association },
		"body bodyText":         func(_ *call, c comment) any { return c.Body },
		"createdAt publishedAt": func(_ *call, c comment) any { return c.CreatedAt },
		"updatedAt":             func(_ *call, c comment) any { return c.UpdatedAt },
		"deletedAt":             func(_ *call, c comment) any { return c.DeletedAt },
		"lastEditedAt": func(_ *call, c comment) any {
			return choose.If(c.UpdatedAt.After(c.CreatedAt), c.UpdatedAt, time.Time{})
		},
		"isAnswer":    func(_ *call, c comment) any { return c.Discussion.Answer == c },
		"replyTo":     func(_ *call, c comment) any { return c.ReplyTo },
		"replies":     func(c *call, parent comment) any { return byID(c, parent.Replies) },
		"isMinimized": always[comment](false),
		"upvoteCount": always[comment](0),
		"url": func(_ *call, c comment) any {
			return fmt.Sprintf("%s#discussioncomment-%d", c.Discussion.URL(), c.DatabaseID)
		},
	})
}

func listDiscussions(c *call, r *world.Repository) any {
	c.understands("orderBy", "states", "answered", "categoryId")
	args, states := c.args, c.args.list("states")
	list := choose.Filter(r.Discussions, func(d *world.Discussion) bool {
		return (len(states) == 0 || slices.Contains(states, d.State())) &&
			(!args.has("answered") || args.flag("answered") == (d.Answer != nil)) &&
			(!args.has("categoryId") || args.text("categoryId") == d.Category.ID)
	})
	byCreation := args.input("orderBy").text("field") == "CREATED_AT"
	key := func(d *world.Discussion) string { return timeKey(choose.If(byCreation, d.CreatedAt, d.UpdatedAt), d) }
	return byKey(c, sortedBy(list, key), key)
}
