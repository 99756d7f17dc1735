package fakehub

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

const eventTypes = `ClosedEvent ReopenedEvent MergedEvent LabeledEvent UnlabeledEvent AssignedEvent UnassignedEvent
	ReadyForReviewEvent ConvertToDraftEvent ReviewRequestedEvent ReviewRequestRemovedEvent ReviewDismissedEvent
	HeadRefForcePushedEvent BaseRefForcePushedEvent BaseRefChangedEvent RenamedTitleEvent MilestonedEvent
	DemilestonedEvent IssueTypeAddedEvent IssueTypeChangedEvent IssueTypeRemovedEvent TransferredEvent
	AddedToProjectV2Event ProjectV2ItemStatusChangedEvent RemovedFromProjectV2Event ConvertedFromDraftEvent
	SubIssueAddedEvent SubIssueRemovedEvent ParentIssueAddedEvent ParentIssueRemovedEvent
	BlockedByAddedEvent BlockedByRemovedEvent BlockingAddedEvent BlockingRemovedEvent
	MarkedAsDuplicateEvent UnmarkedAsDuplicateEvent ConnectedEvent DisconnectedEvent`

// wholeTimelines is the most timelines that GitHub has been seen to give whole in one query.
const wholeTimelines = 40

func defineTimeline(r registry) {
	define(r, "Issue PullRequest", fields[*world.Item]{"timelineItems": listTimeline})
	// The schema decides which event has which field.
	define(r, eventTypes, fields[*world.Event]{
		"actor":             func(_ *call, e *world.Event) any { return e.Actor },
		"createdAt":         func(_ *call, e *world.Event) any { return e.CreatedAt },
		"label":             func(_ *call, e *world.Event) any { return e.Label },
		"assignee user":     func(_ *call, e *world.Event) any { return e.User },
		"requestedReviewer": func(_ *call, e *world.Event) any { return choose.If[any](e.Team != nil, e.Team, e.User) },
		"review":            func(_ *call, e *world.Event) any { return e.Review },
		"beforeCommit":      func(_ *call, e *world.Event) any { return e.Before },
		"mergeRefName":      func(_ *call, e *world.Event) any { return e.Item.BaseRef },
		"issueType":         func(_ *call, e *world.Event) any { return e.IssueType },
		"prevIssueType":     func(_ *call, e *world.Event) any { return e.PreviousType },
		"fromRepository":    func(c *call, e *world.Event) any { return visible(c, e.From) },
		"project":           func(c *call, e *world.Event) any { return visible(c, e.Board) },
		"wasAutomated":      func(_ *call, e *world.Event) any { return e.Actor != nil && e.Actor.Kind == world.Bot },
		"previousStatus":    func(_ *call, e *world.Event) any { return e.Previous },
		"status":            func(_ *call, e *world.Event) any { return e.Current },
		"subject":           func(_ *call, e *world.Event) any { return choose.If(e.IsConnection(), e.Other, e.Item) },
		"canonical":         func(c *call, e *world.Event) any { return visible(c, choose.If(e.Incoming, e.Item, e.Other)) },
		"duplicate":         func(c *call, e *world.Event) any { return visible(c, choose.If(e.Incoming, e.Other, e.Item)) },
		"isCrossRepository": func(_ *call, e *world.Event) any { return e.Other != nil && e.Other.Repository != e.Item.Repository },
		"closer": func(c *call, e *world.Event) any {
			if e.After != nil {
				return e.After
			}
			return visible(c, choose.If(e.Current == "DUPLICATE", nil, e.Other))
		},
		"duplicateOf": func(c *call, e *world.Event) any {
			return visible(c, choose.If(e.Current == "DUPLICATE", e.Other, nil))
		},

		"afterCommit commit": func(_ *call, e *world.Event) any { return e.After },
		"previousTitle previousRefName previousReviewState":      func(_ *call, e *world.Event) any { return e.Previous },
		"currentTitle currentRefName milestoneTitle":             func(_ *call, e *world.Event) any { return e.Current },
		"stateReason dismissalMessage":                           func(_ *call, e *world.Event) any { return optional(e.Current) },
		"pullRequest issue source closable labelable assignable": func(_ *call, e *world.Event) any { return e.Item },
		"subIssue parent blockingIssue blockedIssue":             func(c *call, e *world.Event) any { return visible(c, e.Other) },
		"ref": always[*world.Event](nil),
	})
}

type timelineEntry struct {
	at     time.Time
	object any
}

// timeline lists all that an item's page shows, oldest first.
func (c *call) timeline(it *world.Item) []timelineEntry {
	var entries []timelineEntry
	for _, listed := range listedCommits(it) {
		entries = append(entries, timelineEntry{listed.commit.CommittedAt, listed})
	}
	for _, comment := range it.Comments {
		entries = append(entries, timelineEntry{comment.CreatedAt, comment})
	}
	for _, review := range it.Reviews {
		entries = append(entries, timelineEntry{review.CreatedAt, review})
	}
	for _, e := range it.Events {
		if !e.IsConnection() || !c.faults.hides(e.Other) {
			entries = append(entries, timelineEntry{e.CreatedAt, e})
		}
	}
	slices.SortStableFunc(entries, func(a, b timelineEntry) int { return a.at.Compare(b.at) })
	return entries
}

// wantedTypes tells whether itemTypes asks for a type, as LABELED_EVENT does for LabeledEvent.
func (c *call) wantedTypes() func(name string) bool {
	listed := c.args.list("itemTypes")
	for i, name := range listed {
		listed[i] = strings.ReplaceAll(name, "_", "")
	}
	return func(name string) bool {
		return c.schema.Types[name] != nil &&
			(listed == nil || slices.ContainsFunc(listed, func(t string) bool { return strings.EqualFold(t, name) }))
	}
}

func listTimeline(c *call, it *world.Item) any {
	c.understands("itemTypes", "since")
	since, err := c.args.moment("since")
	if err != nil {
		return err
	}
	all, wanted := c.timeline(it), c.wantedTypes()
	var matching []any
	for _, entry := range all {
		if !entry.at.Before(since) && wanted(typeName(entry.object)) {
			matching = append(matching, entry.object)
		}
	}
	total := len(all) // totalCount ignores itemTypes
	c.timelines++
	if c.timelines > cmp.Or(c.faults.TimelineParents, wholeTimelines) {
		kept := len(matching) / 2
		total -= len(matching) - kept
		matching = matching[:kept]
	}
	return amend(byPosition(c, matching), func(p *connection) { p.total = total })
}
