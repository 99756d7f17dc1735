package fakehub

import (
	"fmt"
	"slices"
	"time"
)

func (c *call) boards(fits func(*Board) bool) []*Board {
	return filter(c.index.world.Boards, func(b *Board) bool { return fits(b) && !c.faults.hides(b) })
}

func listBoards(c *call, fits func(*Board) bool) any {
	if c.faults.BoardsForbidden {
		return notForApps()
	}
	boards := c.boards(fits)
	if number := c.args.number("number"); c.field.Name == "projectV2" {
		return orNotFound(find(boards, func(b *Board) bool { return b.Number == number }), "a ProjectV2 with the number %d.", number)
	}
	c.understands("orderBy")
	key := func(b *Board) string {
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
func listCards(c *call, b *Board) any {
	c.understands("archivedStates", "orderBy")
	states := either(c.args.has("archivedStates"), c.args.list("archivedStates"), []string{"NOT_ARCHIVED"})
	cards := filter(b.Cards, func(card *Card) bool {
		return slices.Contains(states, either(card.Archived, "ARCHIVED", "NOT_ARCHIVED"))
	})
	if c.args.input("orderBy").text("direction") == "DESC" {
		slices.Reverse(cards)
	}
	return byPosition(c, cards)
}

// served drops what an older schema has no type for.
func served[T any](c *call, list []T) []T {
	return filter(list, func(v T) bool { return c.schema.Types[typeName(v)] != nil })
}

func (b *Board) path() string {
	return fmt.Sprintf("%s/%s/projects/%d", either(typeName(b.Owner) == "Organization", "orgs", "users"), b.Owner.ownerLogin(), b.Number)
}

func defineBoards(r registry) {
	define(r, "Organization User", fields[Owner]{
		"projectsV2 projectV2": func(c *call, o Owner) any { return listBoards(c, func(b *Board) bool { return b.Owner == o }) },
	})
	define(r, "Repository", fields[*Repository]{
		"projectsV2 projectV2": func(c *call, r *Repository) any {
			return listBoards(c, func(b *Board) bool { return slices.Contains(b.Repositories, r) })
		},
	})
	define(r, "ProjectV2", fields[*Board]{
		"number":           func(_ *call, b *Board) any { return b.Number },
		"title":            func(_ *call, b *Board) any { return b.Title },
		"shortDescription": func(_ *call, b *Board) any { return optional(b.Description) },
		"owner":            func(_ *call, b *Board) any { return b.Owner },
		"public":           func(_ *call, b *Board) any { return b.Public },
		"closed":           func(_ *call, b *Board) any { return !b.ClosedAt.IsZero() },
		"closedAt":         func(_ *call, b *Board) any { return b.ClosedAt },
		"createdAt":        func(_ *call, b *Board) any { return b.CreatedAt },
		"updatedAt":        func(_ *call, b *Board) any { return b.UpdatedAt },
		"url":              func(_ *call, b *Board) any { return webRoot + b.path() },
		"resourcePath":     func(_ *call, b *Board) any { return "/" + b.path() },
		"creator readme":   always[*Board](nil),
		"template":         always[*Board](false),
		"items":            listCards,
		"fields":           func(c *call, b *Board) any { return byID(c, served(c, b.Fields)) },
		"field": func(c *call, b *Board) any {
			return orNotFound(b.Field(c.args.text("name")), "a ProjectV2FieldConfiguration with the name %s", c.args.text("name"))
		},
		"repositories": func(c *call, b *Board) any {
			return byID(c, sortedBy(filter(b.Repositories, func(r *Repository) bool { return !c.faults.hides(r) }), idKey))
		},
	})
	defineBoardFields(r)
}

func (f *Field) typeName() string {
	kinds := map[FieldType]string{SingleSelectField: "SingleSelect", MultiSelectField: "MultiSelect", IterationField: "Iteration"}
	return "ProjectV2" + kinds[f.Type] + "Field"
}

func defineBoardFields(r registry) {
	define(r, "ProjectV2Field ProjectV2SingleSelectField ProjectV2MultiSelectField ProjectV2IterationField", fields[*Field]{
		"name":                func(_ *call, f *Field) any { return f.Name },
		"dataType":            func(_ *call, f *Field) any { return string(f.Type) },
		"project":             func(_ *call, f *Field) any { return f.Board },
		"configuration":       func(_ *call, f *Field) any { return f },
		"createdAt updatedAt": func(_ *call, f *Field) any { return f.CreatedAt },
		"isIssueField":        always[*Field](false),
		"issueField":          always[*Field](nil),
		"options multiSelectOptions": func(c *call, f *Field) any {
			c.understands()
			return anyList(f.Options)
		},
	})
	define(r, "ProjectV2IterationFieldConfiguration", fields[*Field]{
		"duration": always[*Field](iterationDays),
		"startDay": func(_ *call, f *Field) any { return (int(f.CreatedAt.Weekday())+6)%7 + 1 },
		"iterations completedIterations": func(c *call, f *Field) any {
			return anyList(filter(f.Options, func(o *Option) bool {
				return c.now.Before(o.Start.Add(iterationDays*day)) == (c.field.Name == "iterations")
			}))
		},
	})
	define(r, "ProjectV2SingleSelectFieldOption ProjectV2MultiSelectFieldOption ProjectV2IterationFieldIteration", fields[*Option]{
		"id":                            func(_ *call, o *Option) any { return o.ID },
		"name nameHTML title titleHTML": func(_ *call, o *Option) any { return o.Name },
		"startDate":                     func(_ *call, o *Option) any { return o.Start.Format(time.DateOnly) },
		"duration":                      always[*Option](iterationDays),
		"color":                         always[*Option]("GRAY"),
		"description descriptionHTML":   always[*Option](""),
	})
}
