package fakehub

import (
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

//go:embed schema.graphql
var schemaText string

// Both schemas load on first use, so that importing the package costs nothing.
var (
	currentSchema       = sync.OnceValue(loadSchema)
	oldEnterpriseSchema = sync.OnceValue(loadOldEnterpriseSchema)
)

func loadSchema() *ast.Schema {
	return gqlparser.MustLoadSchema(&ast.Source{Name: "schema.graphql", Input: schemaText})
}

func loadOldEnterpriseSchema() *ast.Schema {
	pattern := regexp.MustCompile(`(?i)^(issueType|subIssue|parentIssue|blockedBy|blocking|issueDependencies|` +
		`duplicateOf|closedByPullRequests|projectV2(ItemField)?MultiSelect|projectV2Item(IssueField|ArchivedState)|` +
		`(projectV2ItemStatusChanged|addedToProjectV2|removedFromProjectV2|convertedFromDraft)Event$)`)
	newer := func(name string) bool { return pattern.MatchString(strings.ReplaceAll(name, "_", "")) }
	schema := loadSchema()
	maps.DeleteFunc(schema.Types, func(name string, _ *ast.Definition) bool { return newer(name) })
	for _, t := range schema.Types {
		t.Fields = slices.DeleteFunc(t.Fields, func(f *ast.FieldDefinition) bool {
			return newer(f.Name) || newer(f.Type.Name()) || t.Name == "Issue" && f.Name == "parent"
		})
		for _, f := range t.Fields {
			f.Arguments = slices.DeleteFunc(f.Arguments, func(a *ast.ArgumentDefinition) bool { return newer(a.Type.Name()) })
		}
		t.EnumValues = slices.DeleteFunc(t.EnumValues, func(v *ast.EnumValueDefinition) bool { return newer(v.Name) })
	}
	for name, members := range schema.PossibleTypes {
		schema.PossibleTypes[name] = choose.Filter(members, func(t *ast.Definition) bool { return !newer(t.Name) })
	}
	return schema
}
