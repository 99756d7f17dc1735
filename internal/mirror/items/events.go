package items

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/commits"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

var (
	itemEvents = []string{
		"ClosedEvent", "ReopenedEvent", "LabeledEvent", "UnlabeledEvent", "AssignedEvent", "UnassignedEvent",
		"RenamedTitleEvent", "MilestonedEvent", "DemilestonedEvent",
	}
	pullEvents = []string{
		"MergedEvent", "ReadyForReviewEvent", "ConvertToDraftEvent", "ReviewRequestedEvent", "ReviewRequestRemovedEvent",
		"ReviewDismissedEvent", "HeadRefForcePushedEvent", "BaseRefForcePushedEvent", "BaseRefChangedEvent",
	}
	issueEvents = []string{"TransferredEvent"}
)

// timeline is the events that one fetch reads. It replaces only those, so that the
// events of a stream that is off or unreadable stay as they are.
type timeline struct {
	arg   batch.Arg
	scope *warehouse.Scope
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

// timeline gives the one that holds the fetch's parts.
func (f *fetch) timeline() *timeline {
	kind, parts := f.pass.kind, f.parts
	key := timelineKey{kind, parts}
	if made := f.pass.timelines[key]; made != nil {
		return made
	}
	types := slices.Concat(itemEvents, kind.events)
	for _, one := range allParts {
		if parts.has(one.feature) {
			types = append(types, one.events...)
		}
	}
	enumValues := make([]string, len(types))
	for i, name := range types {
		enumValues[i] = strings.ToUpper(wordStart.ReplaceAllString(name, "_$0"))
	}
	f.pass.timelines[key] = &timeline{
		arg:   batch.List("types", kind.graphQLType+"TimelineItemsItemType", enumValues),
		scope: &warehouse.Scope{Table: "events", Key: []string{"item_id"}, Where: "type IN ('" + strings.Join(types, "', '") + "')"},
	}
	return f.pass.timelines[key]
}

type timelineKey struct {
	kind  *itemKind
	parts partSet
}

// eventNode has the fields of every type of event. Each type fills a few.
type eventNode struct {
	Type      string `json:"__typename"`
	ID        string
	CreatedAt time.Time
	Actor     *stream.Actor

	Label, IssueType, PrevIssueType                 stream.Named
	Assignee, RequestedReviewer                     *stream.Actor
	Review, Project                                 stream.Reference
	OtherEnd, Source, Subject, Canonical, Duplicate *stream.Linked
	FromRepository                                  struct{ ID, NameWithOwner string }
	Commit, BeforeCommit, AfterCommit               commits.Object
	Closer                                          closerNode

	StateReason, PreviousTitle, CurrentTitle, MilestoneTitle string
	Status, PreviousStatus                                   string
	PreviousReviewState, PreviousRefName, CurrentRefName     string

	holesBefore int
}

// countHoles keeps the places of null events free, so that a stored one stays in order among the others.
func countHoles(events []*eventNode) {
	holes := 0
	for _, e := range events {
		if e == nil {
			holes++
		} else {
			e.holesBefore = holes
		}
	}
}

type eventRow struct {
	ID             string    `db:"id"`
	ItemID         string    `db:"item_id"`
	Type           string    `db:"type"`
	ActorID        string    `db:"actor_id,null"`
	CreatedAt      time.Time `db:"created_at"`
	Position       int       `db:"position"`
	Label          string    `db:"label,null"`
	BoardID        string    `db:"board_id,null"`
	Status         string    `db:"status,null"`
	PreviousStatus string    `db:"previous_status,null"`
	TargetID       string    `db:"target_id,null"`
	TargetName     string    `db:"target_name,null"`
	Value          string    `db:"value,null"`
	PreviousValue  string    `db:"previous_value,null"`
	CloserType     string    `db:"closer_type,null"`
	CloserID       string    `db:"closer_id,null"`
}

// lacksBoard reports whether the event's board was deleted or hidden, which GitHub shows by a bare null.
func (e eventRow) lacksBoard() bool {
	return e.BoardID == "" && slices.Contains(boardEvents, e.Type)
}

func eventRows(accounts *stream.Accounts, itemID string, events []*eventNode) []eventRow {
	// An original shows no sign of a new duplicate, so its side of those events could not be kept current.
	events = slices.DeleteFunc(slices.Clone(events), func(e *eventNode) bool { return e.Canonical != nil && e.Canonical.ID == itemID })
	rows := make([]eventRow, len(events))
	for i, e := range events {
		row := eventRow{
			ID: e.ID, ItemID: itemID, Type: e.Type, ActorID: accounts.Record(e.Actor), CreatedAt: e.CreatedAt, Position: i + 1 + e.holesBefore,
			Label: e.Label.Name, BoardID: e.Project.ID, Status: e.Status, PreviousStatus: e.PreviousStatus,
			TargetID:      cmp.Or(accounts.Record(e.Assignee), accounts.Record(e.RequestedReviewer), e.Review.ID, e.FromRepository.ID),
			TargetName:    e.FromRepository.NameWithOwner,
			Value:         cmp.Or(e.StateReason, e.CurrentTitle, e.MilestoneTitle, e.IssueType.Name, e.CurrentRefName, e.Commit.OID, e.AfterCommit.OID),
			PreviousValue: cmp.Or(e.PreviousTitle, e.PrevIssueType.Name, e.PreviousReviewState, e.PreviousRefName, e.BeforeCommit.OID),
			CloserType:    e.Closer.Type, CloserID: e.Closer.reference(),
		}
		if e.RequestedReviewer.IsTeam() {
			row.TargetID, row.TargetName = e.RequestedReviewer.ID, e.RequestedReviewer.CombinedSlug
		}
		for _, end := range []*stream.Linked{e.OtherEnd, e.Source, e.Subject, e.Canonical, e.Duplicate} {
			if end != nil && end.ID != itemID {
				row.TargetID, row.TargetName = end.ID, end.FullName()
			}
		}
		if strings.HasSuffix(e.Type, "AsDuplicateEvent") {
			row.Value = "duplicate_of"
		}
		if e.Type == "DemilestonedEvent" || e.Type == "IssueTypeRemovedEvent" {
			row.Value, row.PreviousValue = "", row.Value
		}
		rows[i] = row
	}
	return rows
}

// hidesConnection reports whether GitHub withheld an end of a connection, which takes the whole event with it.
func (f *fetch) hidesConnection() bool {
	return slices.Contains(f.withheld, "source") || slices.Contains(f.withheld, "subject")
}

// saveEvents replaces the timeline, unless it lacks events.
func (f *fetch) saveEvents(c *stream.Changes, rows []eventRow) {
	if f.isShort("events") || f.hidesConnection() {
		stream.Merge(c, stream.Scope("events", "id"), rows, func(row eventRow) []string { return []string{row.ID} })
		return
	}
	stream.Put(c, f.timeline().scope, f.node.ID, rows...)
}

// closingTime falls back on the merge or the last closing event, as GitHub gives some closed items no closedAt.
func (n *itemNode) closingTime() time.Time {
	if n.State == openState || !n.ClosedAt.IsZero() {
		return n.ClosedAt
	}
	var closed time.Time
	for _, e := range n.TimelineItems.Nodes {
		switch e.Type {
		case "ClosedEvent", "MergedEvent":
			closed = e.CreatedAt
		case "ReopenedEvent":
			closed = time.Time{}
		}
	}
	return cmp.Or(n.MergedAt, closed)
}

// lacksClosingTime reports whether the item is closed, and nothing says when.
func (n *itemNode) lacksClosingTime() bool { return n.State != openState && n.closingTime().IsZero() }

// timelineLooksShort reports whether the item's present state lacks the event that led to it.
// That is the only sign GitHub gives of a timeline that it has cut.
func (n *itemNode) timelineLooksShort() bool {
	isClosed := false
	labelled := map[string]bool{}
	for _, e := range n.TimelineItems.Nodes {
		switch e.Type {
		case "ClosedEvent", "MergedEvent", "ReopenedEvent":
			isClosed = e.Type != "ReopenedEvent"
		case "LabeledEvent":
			labelled[e.Label.Name] = true
		}
	}
	return isClosed != (n.State != openState) || slices.ContainsFunc(n.Labels.Nodes, func(label *stream.Named) bool { return !labelled[label.Name] })
}
