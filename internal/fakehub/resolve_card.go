package fakehub

import "time"

type cardsKey struct{}

func (ix *index) cards(it *Item) []*Card {
	return cached(ix, cardsKey{}, func() map[*Item][]*Card {
		byItem := map[*Item][]*Card{}
		for _, b := range ix.world.Boards {
			for _, card := range b.Cards {
				byItem[card.Item] = append(byItem[card.Item], card)
			}
		}
		return byItem
	})[it]
}

func (c *call) redacts(card *Card) bool {
	return card.Redacted || card.Item != nil && (c.faults.hides(card.Item) || c.faults.forbids(card.Item) != nil)
}

func (c *call) cardType(card *Card) string {
	switch {
	case c.redacts(card):
		return "REDACTED"
	case card.Draft != nil:
		return "DRAFT_ISSUE"
	}
	return either(card.Item.IsPull, "PULL_REQUEST", "ISSUE")
}

// values lists a card's values in the order of the fields. A redacted card shows none.
func (c *call) values(card *Card) (values []*FieldValue) {
	for _, f := range either(c.redacts(card), nil, card.Board.Fields) {
		if v := card.Value(f.Name); v != nil {
			values = append(values, v)
		} else if f.Type == titleField || card.Item != nil && c.fills(card.Item, f.Type) {
			values = append(values, builtInValue(card, f))
		}
	}
	return served(c, values)
}

// fills tells whether an item has anything to show in a built-in field.
func (c *call) fills(it *Item, kind FieldType) bool {
	return kind == repositoryField ||
		kind == assigneesField && len(it.Assignees) > 0 ||
		kind == labelsField && len(it.Labels) > 0 ||
		kind == milestoneField && it.Milestone != nil ||
		kind == reviewersField && len(it.ReviewRequests) > 0 ||
		kind == linkedPullsField && !it.IsPull && len(c.closingLinks(it)) > 0
}

func builtInValue(card *Card, f *Field) *FieldValue {
	v := &FieldValue{Node: Node{"PVTFV_" + card.ID, card.DatabaseID}, Card: card, Field: f, CreatedAt: card.CreatedAt, UpdatedAt: card.CreatedAt}
	if card.Draft != nil {
		v.Text = card.Draft.Title
	} else {
		v.Text = card.Item.Title
	}
	return v
}

func defineCards(r registry) {
	define(r, "Issue PullRequest", fields[*Item]{
		"projectItems": func(c *call, it *Item) any {
			if c.faults.BoardsForbidden {
				return notForApps()
			}
			return byPosition(c, filter(c.index.cards(it), func(card *Card) bool {
				return !c.faults.hides(card) && (!card.Archived || c.args.flag("includeArchived"))
			}))
		},
	})
	define(r, "ProjectV2Item", fields[*Card]{
		"type":        func(c *call, card *Card) any { return c.cardType(card) },
		"isArchived":  func(_ *call, card *Card) any { return card.Archived },
		"project":     func(_ *call, card *Card) any { return card.Board },
		"creator":     func(_ *call, card *Card) any { return card.Creator },
		"createdAt":   func(_ *call, card *Card) any { return card.CreatedAt },
		"updatedAt":   func(_ *call, card *Card) any { return card.UpdatedAt },
		"fieldValues": func(c *call, card *Card) any { return byPosition(c, c.values(card)) },
		"fieldValueByName": func(c *call, card *Card) any {
			return find(c.values(card), func(v *FieldValue) bool { return v.Field.Name == c.args.text("name") })
		},
		"content": func(c *call, card *Card) any {
			return either(c.redacts(card), nil, either[any](card.Draft != nil, card.Draft, card.Item))
		},
	})
	define(r, "DraftIssue", fields[*DraftIssue]{
		"title":               func(_ *call, d *DraftIssue) any { return d.Title },
		"body bodyText":       func(_ *call, d *DraftIssue) any { return d.Body },
		"creator":             func(_ *call, d *DraftIssue) any { return d.Card.Creator },
		"createdAt updatedAt": func(_ *call, d *DraftIssue) any { return d.Card.CreatedAt },
		"assignees":           func(c *call, _ *DraftIssue) any { return byPosition[*Actor](c, nil) },
	})
	for kind := range valueKinds {
		defineValues(r, valueType(kind))
	}
}

var valueKinds = map[FieldType]string{
	TextField: "Text", NumberField: "Number", DateField: "Date", IterationField: "Iteration",
	SingleSelectField: "SingleSelect", MultiSelectField: "MultiSelect",
	titleField: "Text", assigneesField: "User", labelsField: "Label", linkedPullsField: "PullRequest",
	milestoneField: "Milestone", repositoryField: "Repository", reviewersField: "Reviewer",
}

func valueType(kind FieldType) string { return "ProjectV2ItemField" + valueKinds[kind] + "Value" }

func (v *FieldValue) typeName() string { return valueType(v.Field.Type) }

// defineValues leaves it to the schema which type of value has which field.
func defineValues(r registry, typeName string) {
	type value = *FieldValue
	define(r, typeName, fields[value]{
		"field":     func(_ *call, v value) any { return v.Field },
		"item":      func(_ *call, v value) any { return v.Card },
		"creator":   func(_ *call, v value) any { return v.Card.Creator },
		"createdAt": func(_ *call, v value) any { return v.CreatedAt },
		"updatedAt": func(_ *call, v value) any { return v.UpdatedAt },
		"number":    func(_ *call, v value) any { return v.Number },
		"options":   func(_ *call, v value) any { return anyList(v.Options) },
		"startDate": func(_ *call, v value) any { return v.Options[0].Start.Format(time.DateOnly) },
		"duration":  always[value](iterationDays),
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
				reviewers = append(reviewers, either[any](q.Team != nil, q.Team, q.User))
			}
			return byPosition(c, reviewers)
		},
	})
}
