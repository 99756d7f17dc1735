package fakehub

import (
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

type cardsKey struct{}

func (ix *index) cards(it *world.Item) []*world.Card {
	return cached(ix, cardsKey{}, func() map[*world.Item][]*world.Card {
		byItem := map[*world.Item][]*world.Card{}
		for _, b := range ix.world.Boards {
			for _, card := range b.Cards {
				byItem[card.Item] = append(byItem[card.Item], card)
			}
		}
		return byItem
	})[it]
}

func (c *call) redacts(card *world.Card) bool {
	return card.Redacted || card.Item != nil && (c.faults.hides(card.Item) || c.faults.forbids(card.Item) != nil)
}

func (c *call) cardType(card *world.Card) string {
	switch {
	case c.redacts(card):
		return "REDACTED"
	case card.Draft != nil:
		return "DRAFT_ISSUE"
	}
	return choose.If(card.Item.IsPull, "PULL_REQUEST", "ISSUE")
}

// values lists a card's values in the order of the fields. A redacted card shows none.
func (c *call) values(card *world.Card) (values []*world.FieldValue) {
	for _, f := range choose.If(c.redacts(card), nil, card.Board.Fields) {
		if v := card.Value(f.Name); v != nil {
			values = append(values, v)
		} else if f.Type == world.TitleField || card.Item != nil && c.fills(card.Item, f.Type) {
			values = append(values, builtInValue(card, f))
		}
	}
	return served(c, values)
}

// fills tells whether an item has anything to show in a built-in field.
func (c *call) fills(it *world.Item, kind world.FieldType) bool {
	return kind == world.RepositoryField ||
		kind == world.AssigneesField && len(it.Assignees) > 0 ||
		kind == world.LabelsField && len(it.Labels) > 0 ||
		kind == world.MilestoneField && it.Milestone != nil ||
		kind == world.ReviewersField && len(it.ReviewRequests) > 0 ||
		kind == world.LinkedPullsField && !it.IsPull && len(c.closingLinks(it)) > 0
}

func builtInValue(card *world.Card, f *world.Field) *world.FieldValue {
	v := &world.FieldValue{Node: world.Node{ID: "PVTFV_" + card.ID, DatabaseID: card.DatabaseID}, Card: card, Field: f, CreatedAt: card.CreatedAt, UpdatedAt: card.CreatedAt}
	if card.Draft != nil {
		v.Text = card.Draft.Title
	} else {
		v.Text = card.Item.Title
	}
	return v
}

func defineCards(r registry) {
	define(r, "Issue PullRequest", fields[*world.Item]{
		"projectItems": func(c *call, it *world.Item) any {
			if c.faults.BoardsForbidden {
				return notForApps()
			}
			return byPosition(c, choose.Filter(c.index.cards(it), func(card *world.Card) bool {
				return !c.faults.hides(card) && (!card.Archived || c.args.flag("includeArchived"))
			}))
		},
	})
	define(r, "ProjectV2Item", fields[*world.Card]{
		"type":        func(c *call, card *world.Card) any { return c.cardType(card) },
		"isArchived":  func(_ *call, card *world.Card) any { return card.Archived },
		"project":     func(_ *call, card *world.Card) any { return card.Board },
		"creator":     func(_ *call, card *world.Card) any { return card.Creator },
		"createdAt":   func(_ *call, card *world.Card) any { return card.CreatedAt },
		"updatedAt":   func(_ *call, card *world.Card) any { return card.UpdatedAt },
		"fieldValues": func(c *call, card *world.Card) any { return byPosition(c, c.values(card)) },
		"fieldValueByName": func(c *call, card *world.Card) any {
			return choose.Find(c.values(card), func(v *world.FieldValue) bool { return v.Field.Name == c.args.text("name") })
		},
		"content": func(c *call, card *world.Card) any {
			return choose.If(c.redacts(card), nil, choose.If[any](card.Draft != nil, card.Draft, card.Item))
		},
	})
	define(r, "DraftIssue", fields[*world.DraftIssue]{
		"title":               func(_ *call, d *world.DraftIssue) any { return d.Title },
		"body bodyText":       func(_ *call, d *world.DraftIssue) any { return d.Body },
		"creator":             func(_ *call, d *world.DraftIssue) any { return d.Card.Creator },
		"createdAt updatedAt": func(_ *call, d *world.DraftIssue) any { return d.Card.CreatedAt },
		"assignees":           func(c *call, _ *world.DraftIssue) any { return byPosition[*world.Actor](c, nil) },
	})
	for _, kind := range world.FieldTypes() {
		defineValues(r, kind.ValueTypeName())
	}
}

// defineValues leaves it to the schema which type of value has which field.
func defineValues(r registry, typeName string) {
	type value = *world.FieldValue
	define(r, typeName, fields[value]{
		"field":     func(_ *call, v value) any { return v.Field },
		"item":      func(_ *call, v value) any { return v.Card },
		"creator":   func(_ *call, v value) any { return v.Card.Creator },
		"createdAt": func(_ *call, v value) any { return v.CreatedAt },
		"updatedAt": func(_ *call, v value) any { return v.UpdatedAt },
		"number":    func(_ *call, v value) any { return v.Number },
		"options":   func(_ *call, v value) any { return anyList(v.Options) },
		"startDate": func(_ *call, v value) any { return v.Options[0].Start.Format(time.DateOnly) },
		"duration":  always[value](world.IterationDays),
		"color":     always[value]("GRAY"),

		"text date value name nameHTML title titleHTML": func(_ *call, v value) any { return v.String() },
		"optionId iterationId":                          func(_ *call, v value) any { return v.Options[0].ID },
		"description descriptionHTML":                   always[value](""),

		"repository":   func(_ *call, v value) any { return v.Card.Item.Repository },
		"milestone":    func(_ *call, v value) any { return v.Card.Item.Milestone },
		"labels":       func(c *call, v value) any { return byPosition(c, v.Card.Item.Labels) },
		"users":        func(c *call, v value) any { return byPosition(c, v.Card.Item.Assignees) },
		"pullRequests": func(c *call, v value) any { return byPosition(c, c.closingLinks(v.Card.Item)) },
		"reviewers": func(c *call, v value) any {
			var reviewers []any
			for _, q := range v.Card.Item.ReviewRequests {
				reviewers = append(reviewers, choose.If[any](q.Team != nil, q.Team, q.User))
			}
			return byPosition(c, reviewers)
		},
	})
}
