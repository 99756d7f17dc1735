package mirror

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func expectBoards(ts tables, w *world.World) {
	for _, b := range w.Boards {
		var login, id, path string
		switch owner := b.Owner.(type) {
		case *world.Organization:
			login, id, path = owner.Login, owner.ID, "orgs"
		case *world.Actor:
			login, id, path = owner.Login, owner.ID, "users"
		}
		ts.add("boards", row{
			"id": b.ID, "owner": login, "owner_id": id, "number": b.Number, "title": b.Title, "is_public": b.Public, "is_closed": !b.ClosedAt.IsZero(),
			"url": fmt.Sprintf("https://github.com/%s/%s/projects/%d", path, login, b.Number), "card_count": len(b.Cards), "created_at": b.CreatedAt,
		})
		for i, f := range b.Fields {
			ts.add("board_fields", row{"id": f.ID, "board_id": b.ID, "name": f.Name, "data_type": f.Type, "position": i + 1})
			for at, o := range f.Options {
				option := row{"id": o.ID, "board_id": b.ID, "field_id": f.ID, "name": o.Name, "position": at + 1}
				if f.Type == world.IterationField {
					option.with(row{"starts_on": o.Start.Format("2006-01-02"), "duration_days": 14})
				}
				ts.add("board_options", option)
			}
		}
		for _, c := range b.Cards {
			expectCard(ts, w, c)
		}
	}
}

func expectCard(ts tables, w *world.World, c *world.Card) {
	cells := row{"id": c.ID, "board_id": c.Board.ID, "type": "REDACTED", "is_archived": c.Archived, "created_at": c.CreatedAt, "updated_at": c.UpdatedAt}
	ts.add("cards", cells)
	if c.Redacted {
		return
	}
	add := func(field, text string, more row) {
		ts.add("card_values", row{"card_id": c.ID, "board_id": c.Board.ID, "field_id": c.Board.Field(field).ID, "field": field, "value": text}.with(more))
	}
	if it := c.Item; it == nil {
		cells.with(row{"type": "DRAFT_ISSUE", "title": c.Draft.Title, "body": orNull(c.Draft.Body)})
	} else {
		cells.with(row{
			"type": map[bool]string{true: "PULL_REQUEST", false: "ISSUE"}[it.IsPull], "title": it.Title,
			"item_id": it.ID, "repository_id": it.Repository.ID, "number": it.Number, "item_name": it.Reference(),
		})
		for field, texts := range builtInValues(w, it) {
			for _, text := range texts {
				add(field, text, nil)
			}
		}
	}
	add("Title", cells["title"].(string), row{"updated_at": c.CreatedAt})
	for _, v := range c.Values {
		texts, more := []string{v.String()}, row{"updated_at": v.UpdatedAt}
		switch {
		case v.Field.Type == world.MultiSelectField:
			texts = strings.Split(v.String(), ", ")
		case v.Field.Type == world.NumberField:
			more["number"] = v.Number
		case v.Field.Name == "Status":
			cells.with(row{"status": v.String(), "status_updated_at": v.UpdatedAt})
		}
		for _, text := range texts {
			add(v.Field.Name, text, more)
		}
	}
}

func builtInValues(w *world.World, it *world.Item) map[string][]string {
	values := map[string][]string{
		"Repository": {it.Repository.FullName()},
		"Labels":     textsOf(it.Labels, func(l *world.Label) string { return l.Name }),
		"Assignees":  textsOf(it.Assignees, func(a *world.Actor) string { return a.Login }),
		"Reviewers": textsOf(it.ReviewRequests, func(q *world.ReviewRequest) string {
			if q.Team != nil {
				return teamName(q.Team)
			}
			return q.User.Login
		}),
	}
	if it.Milestone != nil {
		values["Milestone"] = []string{it.Milestone.Title}
	}
	for _, end := range linkEnds(w) {
		if end.item == it && end.linkType == "closed_by" {
			values["Linked pull requests"] = append(values["Linked pull requests"], end.target.Reference())
		}
	}
	return values
}

type linkEnd struct {
	item     *world.Item
	linkType string
	target   *world.Item
}

func linkEnds(w *world.World) (ends []linkEnd) {
	add := func(from *world.Item, forth, back string, to *world.Item) {
		for _, end := range []linkEnd{{from, forth, to}, {to, back, from}} {
			if end.linkType != "" && !slices.Contains(ends, end) {
				ends = append(ends, end)
			}
		}
	}
	for _, l := range w.Links {
		switch l.Kind {
		case world.ParentOf:
			add(l.From, "sub_issue", "parent", l.To)
		case world.BlockedBy:
			add(l.From, "blocked_by", "blocking", l.To)
		case world.DuplicateOf:
			add(l.From, "duplicate_of", "", l.To)
		case world.Closes:
			if l.From.BaseRef == l.From.Repository.DefaultBranch {
				add(l.From, "closes", "closed_by", l.To)
			}
		case world.ConnectedTo:
			add(l.From, "connected", "connected", l.To)
			if l.From.IsPull {
				add(l.From, "closes", "closed_by", l.To)
			} else {
				add(l.To, "closes", "closed_by", l.From)
			}
		}
	}
	return ends
}

func expectLinks(ts tables, w *world.World) {
	for _, end := range linkEnds(w) {
		ts.add("links", row{"item_id": end.item.ID, "type": end.linkType, "target_id": end.target.ID, "target_name": end.target.Reference()})
	}
}

func boardOrLinkDetails(e *world.Event) row {
	target := row{}
	if e.Other != nil {
		target = row{"target_id": e.Other.ID, "target_name": e.Other.Reference()}
	}
	switch e.Type {
	case "AddedToProjectV2Event", "RemovedFromProjectV2Event", "ConvertedFromDraftEvent", "ProjectV2ItemStatusChangedEvent":
		return row{
			"board_id": through(e.Board, func(b *world.Board) string { return b.ID }), "status": orNull(e.Current), "previous_status": orNull(e.Previous),
		}
	case "MarkedAsDuplicateEvent", "UnmarkedAsDuplicateEvent":
		if e.Incoming {
			return nil
		}
		return target.with(row{"value": "duplicate_of"})
	case "ConnectedEvent", "DisconnectedEvent", "SubIssueAddedEvent", "SubIssueRemovedEvent", "ParentIssueAddedEvent", "ParentIssueRemovedEvent",
		"BlockedByAddedEvent", "BlockedByRemovedEvent", "BlockingAddedEvent", "BlockingRemovedEvent":
		return target
	}
	return nil
}
