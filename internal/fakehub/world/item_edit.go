package world

import (
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

func (w *World) newItem(prefix string, r *Repository, by *Actor, title string) *Item {
	r.lastNumber++
	return &Item{
		Node: w.newNode(prefix), Repository: r, Number: r.lastNumber, Title: title, State: Open,
		Author: by, Association: association(r, by), CreatedAt: w.Now, UpdatedAt: w.Now,
	}
}

// addEventAndTouch writes an event and moves the item's updatedAt.
func (w *World) addEventAndTouch(it *Item, by *Actor, e Event) {
	w.addEvent(it, by, e)
	it.UpdatedAt = w.Now
}

// addEvent writes an event and leaves the item's updatedAt.
func (w *World) addEvent(it *Item, by *Actor, e Event) {
	if !w.losingEvents {
		e.Node, e.Item, e.Actor, e.CreatedAt = w.newNode("E"), it, by, w.Now
		it.Events = append(it.Events, &e)
	}
}

// OpenIssue opens an issue.
func (w *World) OpenIssue(r *Repository, by *Actor, title string) *Item {
	it := w.newItem("I", r, by, title)
	r.Issues = append(r.Issues, it)
	return it
}

// EditBody replaces an item's body.
func (w *World) EditBody(it *Item, body string) { it.Body, it.UpdatedAt = body, w.Now }

func (w *World) newComment(prefix string, it *Item, by *Actor, body string) *Comment {
	it.UpdatedAt = w.Now
	return &Comment{
		Node: w.newNode(prefix), Item: it, Author: by, Association: association(it.Repository, by),
		Body: body, CreatedAt: w.Now, UpdatedAt: w.Now,
	}
}

// Comment adds a conversation comment.
func (w *World) Comment(it *Item, by *Actor, body string) *Comment {
	c := w.newComment("IC", it, by, body)
	it.Comments = append(it.Comments, c)
	return c
}

// AllComments lists the conversation comments, then the inline ones.
func (it *Item) AllComments() []*Comment {
	all := slices.Clone(it.Comments)
	for _, review := range it.Reviews {
		all = append(all, review.Comments...)
	}
	return all
}

// EditComment changes a comment of either kind. The item's updatedAt stays.
func (w *World) EditComment(c *Comment, body string) { c.Body, c.UpdatedAt = body, w.Now }

// DeleteComment removes a comment of either kind. The item's updatedAt stays.
func (w *World) DeleteComment(c *Comment) {
	if c.Review == nil {
		c.Item.Comments = choose.Without(c.Item.Comments, c)
		return
	}
	c.Review.Comments = choose.Without(c.Review.Comments, c)
	for _, other := range c.Item.AllComments() {
		if other.ReplyTo == c {
			other.ReplyTo = nil
		}
	}
}

// React adds a reaction. The item's updatedAt stays.
func (w *World) React(it *Item) { it.Reactions++ }

// LabelNamed finds a repository's label, and creates it if need be.
func (w *World) LabelNamed(r *Repository, name string) *Label {
	label := choose.Find(r.Labels, func(l *Label) bool { return l.Name == name })
	if label == nil {
		label = &Label{Node: w.newNode("LA"), Name: name, Color: "ededed"}
		r.Labels = append(r.Labels, label)
	}
	return label
}

// Label adds a label, which is created if the repository lacks it.
func (w *World) Label(it *Item, by *Actor, name string) {
	label := w.LabelNamed(it.Repository, name)
	if !slices.Contains(it.Labels, label) {
		it.Labels = append(it.Labels, label)
		w.addEventAndTouch(it, by, Event{Type: "LabeledEvent", Label: label})
	}
}

// Unlabel removes a label.
func (w *World) Unlabel(it *Item, by *Actor, name string) {
	if label := choose.Find(it.Labels, func(l *Label) bool { return l.Name == name }); label != nil {
		it.Labels = choose.Without(it.Labels, label)
		w.addEventAndTouch(it, by, Event{Type: "UnlabeledEvent", Label: label})
	}
}

// Assign adds an assignee.
func (w *World) Assign(it *Item, by, assignee *Actor) {
	if assignee != nil && !slices.Contains(it.Assignees, assignee) {
		it.Assignees = append(it.Assignees, assignee)
		w.addEventAndTouch(it, by, Event{Type: "AssignedEvent", User: assignee})
	}
}

// Unassign removes an assignee.
func (w *World) Unassign(it *Item, by, assignee *Actor) {
	if slices.Contains(it.Assignees, assignee) {
		it.Assignees = choose.Without(it.Assignees, assignee)
		w.addEventAndTouch(it, by, Event{Type: "UnassignedEvent", User: assignee})
	}
}

func (w *World) milestoneTitled(r *Repository, title string) *Milestone {
	m := choose.Find(r.Milestones, func(m *Milestone) bool { return m.Title == title })
	if m == nil {
		m = &Milestone{Node: w.newNode("MI"), Number: len(r.Milestones) + 1, Title: title, CreatedAt: w.Now}
		r.Milestones = append(r.Milestones, m)
	}
	return m
}

// SetMilestone moves an item to a milestone, created if need be. "" clears it.
func (w *World) SetMilestone(it *Item, by *Actor, title string) {
	if old := it.Milestone; old != nil {
		if old.Title == title {
			return
		}
		it.Milestone = nil
		w.addEventAndTouch(it, by, Event{Type: "DemilestonedEvent", Current: old.Title})
	}
	if title != "" {
		it.Milestone = w.milestoneTitled(it.Repository, title)
		w.addEventAndTouch(it, by, Event{Type: "MilestonedEvent", Current: title})
	}
}

// SetType gives an issue a type. "" clears it.
func (w *World) SetType(it *Item, by *Actor, name string) {
	if w.issueTypes == nil {
		w.issueTypes = map[string]*IssueType{}
	}
	if name != "" && w.issueTypes[name] == nil {
		w.issueTypes[name] = &IssueType{Node: w.newNode("IT"), Name: name}
	}
	old, next := it.Type, w.issueTypes[name]
	if it.IsPull || old == next {
		return
	}
	it.Type = next
	switch {
	case old == nil:
		w.addEventAndTouch(it, by, Event{Type: "IssueTypeAddedEvent", IssueType: next})
	case next == nil:
		w.addEventAndTouch(it, by, Event{Type: "IssueTypeRemovedEvent", IssueType: old})
	default:
		w.addEventAndTouch(it, by, Event{Type: "IssueTypeChangedEvent", PreviousType: old, IssueType: next})
	}
}

// Retitle changes the title.
func (w *World) Retitle(it *Item, by *Actor, title string) {
	w.addEventAndTouch(it, by, Event{Type: "RenamedTitleEvent", Previous: it.Title, Current: title})
	it.Title = title
}

// Close closes an issue as completed, or a pull request without merging it.
func (w *World) Close(it *Item, by *Actor) { w.CloseAs(it, by, "COMPLETED") }

// CloseAs closes an item. An issue keeps the reason: COMPLETED, NOT_PLANNED or DUPLICATE.
func (w *World) CloseAs(it *Item, by *Actor, reason string) {
	var original *Item
	if reason == "DUPLICATE" {
		original = choose.First(OtherEnds(w.Links, it, func(l Link) bool { return l.Kind == DuplicateOf && l.From == it }))
	}
	w.closeFor(it, by, reason, original)
}

func (w *World) closeFor(it *Item, by *Actor, reason string, cause *Item) {
	if it.State != Open {
		return
	}
	it.State, it.ClosedAt = Closed, w.Now
	if !it.IsPull {
		it.StateReason = reason
	}
	w.addEventAndTouch(it, by, Event{Type: "ClosedEvent", Current: it.StateReason, Other: cause})
}

// Reopen reopens a closed item. A merged pull request stays merged.
func (w *World) Reopen(it *Item, by *Actor) {
	if it.State != Closed {
		return
	}
	it.State, it.ClosedAt = Open, time.Time{}
	if !it.IsPull {
		it.StateReason = "REOPENED"
	}
	w.addEventAndTouch(it, by, Event{Type: "ReopenedEvent", Current: it.StateReason})
}

// DeleteIssue removes an issue with its cards and links.
func (w *World) DeleteIssue(it *Item) { w.replaceIssue(it, nil) }

func (w *World) replaceIssue(it, successor *Item) {
	it.Repository.Issues = choose.Without(it.Repository.Issues, it)
	w.replaceReferences(func(other *Item) *Item { return choose.If(other == it, successor, other) })
}

// TransferIssue moves an issue and returns it as it is in its new place, where it has
// a new id and number. Its comments and events keep their ids, and its cards and links follow it.
func (w *World) TransferIssue(it *Item, by *Actor, to *Repository) *Item {
	moved := *it
	w.replaceIssue(it, &moved)
	to.lastNumber++
	moved.Node, moved.Repository, moved.Number = w.newNode("I"), to, to.lastNumber
	moved.Labels, moved.Milestone = nil, nil
	for _, label := range it.Labels {
		moved.Labels = append(moved.Labels, w.LabelNamed(to, label.Name))
	}
	if it.Milestone != nil {
		moved.Milestone = w.milestoneTitled(to, it.Milestone.Title)
	}
	for _, c := range moved.Comments {
		c.Item = &moved
	}
	for _, e := range moved.Events {
		e.Item = &moved
	}
	w.addEventAndTouch(&moved, by, Event{Type: "TransferredEvent", From: it.Repository})
	to.Issues = append(to.Issues, &moved)
	return &moved
}
