package world

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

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
	TitleField       FieldType = "TITLE"
	AssigneesField   FieldType = "ASSIGNEES"
	LabelsField      FieldType = "LABELS"
	LinkedPullsField FieldType = "LINKED_PULL_REQUESTS"
	MilestoneField   FieldType = "MILESTONE"
	RepositoryField  FieldType = "REPOSITORY"
	ReviewersField   FieldType = "REVIEWERS"
)

const (
	// StatusField names the field that holds a card's column.
	StatusField = "Status"
	// IterationDays is the length of every iteration.
	IterationDays = 14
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
	return choose.Find(b.Fields, func(f *Field) bool { return f.Name == name })
}

// Card finds an item's card, or returns nil.
func (b *Board) Card(it *Item) *Card {
	return choose.Find(b.Cards, func(c *Card) bool { return c.Item == it })
}

// Value finds the card's own value for a field, or returns nil.
func (c *Card) Value(field string) *FieldValue {
	return choose.Find(c.Values, func(v *FieldValue) bool { return v.Field.Name == field })
}

// Status is the card's column, or "".
func (c *Card) Status() string {
	if v := c.Value(StatusField); v != nil {
		return v.Options[0].Name
	}
	return ""
}

// Path is the board's web address below WebRoot.
func (b *Board) Path() string {
	_, ofOrganization := b.Owner.(*Organization)
	return fmt.Sprintf("%s/%s/projects/%d", choose.If(ofOrganization, "orgs", "users"), b.Owner.OwnerLogin(), b.Number)
}
