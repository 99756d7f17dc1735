package fakehub

import "time"

// Board is a Projects v2 board.
type Board struct {
	Node
	Owner                          Owner
	Number                         int
	Title, Description             string
	Public                         bool
	CreatedAt, UpdatedAt, ClosedAt time.Time
	Repositories                   []*Repository // those that the board is linked to
	Fields                         []*Field
	Cards                          []*Card // in order of position, archived ones too
}

// FieldType is a board field's dataType.
type FieldType string

// The types of field that a card has its own value for.
const (
	TextField         FieldType = "TEXT"
	NumberField       FieldType = "NUMBER"
	DateField         FieldType = "DATE"
	SingleSelectField FieldType = "SINGLE_SELECT"
	MultiSelectField  FieldType = "MULTI_SELECT"
	IterationField    FieldType = "ITERATION"
)

// The built-in types of field, which show a part of the card's item.
const (
	titleField       FieldType = "TITLE"
	assigneesField   FieldType = "ASSIGNEES"
	labelsField      FieldType = "LABELS"
	linkedPullsField FieldType = "LINKED_PULL_REQUESTS"
	milestoneField   FieldType = "MILESTONE"
	repositoryField  FieldType = "REPOSITORY"
	reviewersField   FieldType = "REVIEWERS"
)

const (
	statusField   = "Status"
	iterationDays = 14
)

// Field is a field of a board.
type Field struct {
	Node
	Board     *Board
	Name      string
	Type      FieldType
	Options   []*Option
	CreatedAt time.Time
}

// Option is a choice in a select field, or a two-week iteration from Start.
type Option struct {
	ID, Name string
	Start    time.Time
}

// Card is a board's entry for either an Item or a Draft.
type Card struct {
	Node
	Board                *Board
	Item                 *Item
	Draft                *DraftIssue
	Archived             bool
	Redacted             bool // so is a card whose item the token cannot read
	Creator              *Actor
	CreatedAt, UpdatedAt time.Time
	Values               []*FieldValue // without those of the built-in fields
}

// DraftIssue is a note that exists only on a board.
type DraftIssue struct {
	Node
	Card        *Card
	Title, Body string
}

// FieldValue is a card's value for a field. The field's type decides which part is set.
type FieldValue struct {
	Node
	Card                 *Card
	Field                *Field
	Text                 string // also a date, as 2026-03-05
	Number               float64
	Options              []*Option
	CreatedAt, UpdatedAt time.Time
}

// Field finds a field by name, or returns nil.
func (b *Board) Field(name string) *Field {
	return find(b.Fields, func(f *Field) bool { return f.Name == name })
}

// Card finds an item's card, or returns nil.
func (b *Board) Card(it *Item) *Card {
	return find(b.Cards, func(c *Card) bool { return c.Item == it })
}

// Value finds the card's own value for a field, or returns nil.
func (c *Card) Value(field string) *FieldValue {
	return find(c.Values, func(v *FieldValue) bool { return v.Field.Name == field })
}

// Status is the card's column, or "".
func (c *Card) Status() string {
	if v := c.Value(statusField); v != nil {
		return v.Options[0].Name
	}
	return ""
}
