package fakehub

import (
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func (c *call) boards(fits func(*world.Board) bool) []*world.Board {
	return choose.Filter(c.index.world.Boards, func(b *world.Board) bool { return fits(b) && !c.faults.hides(b) })
}

func listBoards(c *call, fits func(*world.Board) bool) any {
	if c.faults.BoardsForbidden {
		return notForApps()
	}
	boards := c.boards(fits)
	if number := c.args.number("number"); c.field.Name == "projectV2" {
		return orNotFound(choose.Find(boards, func(b *world.Board) bool { return b.Number == number }), "a ProjectV2 with the number %d.", number)
	}
	c.understands("orderBy")
	key := func(b *world.Board) string {
		switch c.args.input("orderBy").text("field") {
		case "TITLE":
			return b.Title + " " + idKey(b)
		case "UPDATED_AT":
			return timeKey(b.UpdatedAt, b)
		}
		return idKey(b)
	}
	return byKey(c, sortedBy(boards, key), key)
}

// listCards pages by position, as GitHub has no other order.
func listCards(c *call, b *world.Board) any {
	c.understands("archivedStates", "orderBy")
	states := choose.If(c.args.has("archivedStates"), c.args.list("archivedStates"), []string{"NOT_ARCHIVED"})
	cards := choose.Filter(b.Cards, func(card *world.Card) bool {
		return slices.Contains(states, choose.If(card.Archived, "ARCHIVED", "NOT_ARCHIVED"))
	})
	if c.args.input("orderBy").text("direction") == "DESC" {
		slices.Reverse(cards)
	}
	return byPosition(c, cards)
}

// served drops what an older schema has no type for.
func served[T any](c *call, list []T) []T {
	return choose.Filter(list, func(v T) bool { return c.schema.Types[typeName(v)] != nil })
}

func defineBoards(r registry) {
	define(r, "Organization User", fields[world.Owner]{
		"projectsV2 projectV2": func(c *call, o world.Owner) any {
			return listBoards(c, func(b *world.Board) bool { return b.Owner == o })
		},
	})
	define(r, "Repository", fields[*world.Repository]{
		"projectsV2 projectV2": func(c *call, r *world.Repository) any {
			return listBoards(c, func(b *world.Board) bool { return slices.Contains(b.Repositories, r) })
		},
	})
	define(r, "ProjectV2", fields[*world.Board]{
		"number":           func(_ *call, b *world.Board) any { return b.Number },
		"title":            func(_ *call, b *world.Board) any { return b.Title },
		"shortDescription": func(_ *call, b *world.Board) any { return optional(b.Description) },
		"owner":            func(_ *call, b *world.Board) any { return b.Owner },
		"public":           func(_ *call, b *world.Board) any { return b.Public },
		"closed":           func(_ *call, b *world.Board) any { return !b.ClosedAt.IsZero() },
		"closedAt":         func(_ *call, b *world.Board) any { return b.ClosedAt },
		"createdAt":        func(_ *call, b *world.Board) any { return b.CreatedAt },
		"updatedAt":        func(_ *call, b *world.Board) any { return b.UpdatedAt },
		"url":              func(_ *call, b *world.Board) any { return world.WebRoot + b.Path() },
		"resourcePath":     func(_ *call, b *world.Board) any { return "/" + b.Path() },
		"creator readme":   always[*world.Board](nil),
		"template":         always[*world.Board](false),
		"items":            listCards,
		"fields":           func(c *call, b *world.Board) any { return byID(c, served(c, b.Fields)) },
		"field": func(c *call, b *world.Board) any {
			return orNotFound(b.Field(c.args.text("name")), "a ProjectV2FieldConfiguration with the name %s", c.args.text("name"))
		},
		"repositories": func(c *call, b *world.Board) any {
			return byID(c, sortedBy(choose.Filter(b.Repositories, func(r *world.Repository) bool { return !c.faults.hides(r) }), idKey))
		},
	})
	defineBoardFields(r)
}

func defineBoardFields(r registry) {
	define(r, "ProjectV2Field ProjectV2SingleSelectField ProjectV2MultiSelectField ProjectV2IterationField", fields[*world.Field]{
		"name":                func(_ *call, f *world.Field) any { return f.Name },
		"dataType":            func(_ *call, f *world.Field) any { return string(f.Type) },
		"project":             func(_ *call, f *world.Field) any { return f.Board },
		"configuration":       func(_ *call, f *world.Field) any { return f },
		"createdAt updatedAt": func(_ *call, f *world.Field) any { return f.CreatedAt },
		"isIssueField":        always[*world.Field](false),
		"issueField":          always[*world.Field](nil),
		"options multiSelectOptions": func(c *call, f *world.Field) any {
			c.understands()
			return anyList(f.Options)
		},
	})
	define(r, "ProjectV2IterationFieldConfiguration", fields[*world.Field]{
		"duration": always[*world.Field](world.IterationDays),
		"startDay": func(_ *call, f *world.Field) any { return (int(f.CreatedAt.Weekday())+6)%7 + 1 },
		"iterations completedIterations": func(c *call, f *world.Field) any {
			return anyList(choose.Filter(f.Options, func(o *world.Option) bool {
				return c.now.Before(o.Start.Add(world.IterationDays*day)) == (c.field.Name == "iterations")
			}))
		},
	})
	define(r, "ProjectV2SingleSelectFieldOption ProjectV2MultiSelectFieldOption ProjectV2IterationFieldIteration", fields[*world.Option]{
		"id":                            func(_ *call, o *world.Option) any { return o.ID },
		"name nameHTML title titleHTML": func(_ *call, o *world.Option) any { return o.Name },
		"startDate":                     func(_ *call, o *world.Option) any { return o.Start.Format(time.DateOnly) },
		"duration":                      always[*world.Option](world.IterationDays),
		"color":                         always[*world.Option]("GRAY"),
		"description descriptionHTML":   always[*world.Option](""),
	})
}
