package world

import (
	"maps"
	"slices"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// An object's TypeName is its type in GitHub's schema.

func (a *Actor) TypeName() string       { return string(a.Kind) }
func (*Organization) TypeName() string  { return "Organization" }
func (*Team) TypeName() string          { return "Team" }
func (*Repository) TypeName() string    { return "Repository" }
func (*Commit) TypeName() string        { return "Commit" }
func (*Release) TypeName() string       { return "Release" }
func (*Deployment) TypeName() string    { return "Deployment" }
func (*Workflow) TypeName() string      { return "Workflow" }
func (*Run) TypeName() string           { return "WorkflowRun" }
func (*CheckSuite) TypeName() string    { return "CheckSuite" }
func (*Review) TypeName() string        { return "PullRequestReview" }
func (*ReviewRequest) TypeName() string { return "ReviewRequest" }
func (*Board) TypeName() string         { return "ProjectV2" }
func (*Card) TypeName() string          { return "ProjectV2Item" }
func (*DraftIssue) TypeName() string    { return "DraftIssue" }
func (*Label) TypeName() string         { return "Label" }
func (*Milestone) TypeName() string     { return "Milestone" }
func (e *Event) TypeName() string       { return e.Type }
func (it *Item) TypeName() string       { return choose.If(it.IsPull, "PullRequest", "Issue") }
func (c *Comment) TypeName() string {
	return choose.If(c.Review != nil, "PullRequestReviewComment", "IssueComment")
}

func (*Discussion) TypeName() string        { return "Discussion" }
func (*DiscussionComment) TypeName() string { return "DiscussionComment" }
func (*Category) TypeName() string          { return "DiscussionCategory" }

func (f *Field) TypeName() string {
	kinds := map[FieldType]string{SingleSelectField: "SingleSelect", MultiSelectField: "MultiSelect", IterationField: "Iteration"}
	return "ProjectV2" + kinds[f.Type] + "Field"
}

func (v *FieldValue) TypeName() string { return v.Field.Type.ValueTypeName() }

var valueKinds = map[FieldType]string{
	TextField: "Text", NumberField: "Number", DateField: "Date", IterationField: "Iteration",
	SingleSelectField: "SingleSelect", MultiSelectField: "MultiSelect",
	TitleField: "Text", AssigneesField: "User", LabelsField: "Label", LinkedPullsField: "PullRequest",
	MilestoneField: "Milestone", RepositoryField: "Repository", ReviewersField: "Reviewer",
}

// ValueKind is the word by which the schema tells this type's values from others, such as "Number".
func (t FieldType) ValueKind() string { return valueKinds[t] }

// ValueTypeName is the schema's type for this type's values.
func (t FieldType) ValueTypeName() string { return "ProjectV2ItemField" + t.ValueKind() + "Value" }

// FieldTypes lists every type of field.
func FieldTypes() []FieldType { return slices.Sorted(maps.Keys(valueKinds)) }
