package fakehub

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
)

type queryKey struct {
	text   string
	schema *ast.Schema
}

// query is what can be known from a query's text alone.
type query struct {
	document *ast.QueryDocument
	errors   []*apiError
	gated    []*ast.Field // the fields that need a scope
}

// prepare makes every check that GitHub makes before it runs a query.
func (h *Hub) prepare(request Request) (*operation, []*apiError) {
	load := currentSchema
	if h.faults.OldEnterprise {
		load = oldEnterpriseSchema
	}
	key := queryKey{request.Query, load()}
	q := h.queries[key]
	if q == nil {
		q = parseQuery(key.schema, key.text)
		h.queries[key] = q
	}
	if len(q.errors) > 0 {
		return nil, q.errors
	}
	definition := q.document.Operations.ForName(request.OperationName)
	if definition == nil || definition.Operation != ast.Query {
		return nil, []*apiError{failure("", "No query operation named %q", request.OperationName)}
	}
	variables, err := validator.VariableValues(key.schema, definition, request.Variables)
	if err != nil {
		return nil, []*apiError{failure("", "Variable was provided invalid value: %v", err)}
	}
	if errs := q.missingScopes(h.faults.Scopes); len(errs) > 0 {
		return nil, errs
	}
	op := &operation{schema: key.schema, root: definition.SelectionSet, variables: variables}
	if err := op.price(op.root, 1); err != nil {
		return nil, []*apiError{err}
	}
	return op, nil
}

func parseQuery(schema *ast.Schema, text string) *query {
	document, err := parser.ParseQuery(&ast.Source{Input: text})
	if err != nil {
		return &query{errors: []*apiError{failure("", "Parse error: %s", gqlerror.WrapIfUnwrapped(err).Message)}}
	}
	q := &query{document: document}
	q.inspect(schema)
	if len(q.errors) == 0 {
		for _, e := range validator.ValidateWithRules(schema, document, nil) {
			q.errors = append(q.errors, &apiError{Message: e.Message, Locations: e.Locations})
		}
	}
	return q
}

// inspect reports unknown names in GitHub's own words, which clients match to detect features.
func (q *query) inspect(schema *ast.Schema) {
	seen := map[*ast.Position]bool{} // the walker visits a fragment once for each use
	first := func(p *ast.Position) bool {
		was := seen[p]
		seen[p] = true
		return !was
	}
	condition := func(name string, p *ast.Position) {
		if name != "" && schema.Types[name] == nil && first(p) {
			q.errors = append(q.errors, failure("", "No such type %s, so it can't be a fragment condition", name).
				at(p).with(map[string]any{"code": "undefinedType", "typeName": name}))
		}
	}
	var events validator.Events
	events.OnInlineFragment(func(_ *validator.Walker, f *ast.InlineFragment) { condition(f.TypeCondition, f.Position) })
	events.OnFragment(func(_ *validator.Walker, f *ast.FragmentDefinition) { condition(f.TypeCondition, f.Position) })
	events.OnField(func(_ *validator.Walker, f *ast.Field) {
		if f.ObjectDefinition == nil || !first(f.Position) {
			return
		}
		if err := checkField(schema, f); err != nil {
			q.errors = append(q.errors, err.at(f.Position))
		} else if scopesFor(f) != nil {
			q.gated = append(q.gated, f)
		}
	})
	validator.Walk(schema, q.document, &events)
}

func checkField(schema *ast.Schema, f *ast.Field) *apiError {
	if f.Definition == nil {
		return failure("", "Field '%s' doesn't exist on type '%s'", f.Name, f.ObjectDefinition.Name).
			with(map[string]any{"code": "undefinedField", "typeName": f.ObjectDefinition.Name, "fieldName": f.Name})
	}
	for _, arg := range f.Arguments {
		declared := f.Definition.Arguments.ForName(arg.Name)
		if declared == nil {
			return failure("", "Field '%s' doesn't accept argument '%s'", f.Name, arg.Name).
				with(map[string]any{"code": "argumentNotAccepted", "name": f.Name, "typeName": "Field", "argumentName": arg.Name})
		}
		if t := schema.Types[declared.Type.Name()]; t != nil && t.Kind == ast.Enum && !inEnum(t, arg.Value) {
			return failure("", "Argument '%s' on Field '%s' has an invalid value (%s). Expected type '%s'.", arg.Name, f.Alias, arg.Value, declared.Type).
				with(map[string]any{"code": "argumentLiteralsIncompatible", "typeName": "Field", "argumentName": arg.Name})
		}
	}
	return nil
}

func inEnum(enum *ast.Definition, v *ast.Value) bool {
	if v.Kind == ast.EnumValue {
		return enum.EnumValues.ForName(v.Raw) != nil
	}
	return !slices.ContainsFunc(v.Children, func(c *ast.ChildValue) bool { return !inEnum(enum, c.Value) })
}

// scopesFor lists the scopes of which a field needs one.
func scopesFor(f *ast.Field) []string {
	owner := f.ObjectDefinition.Name
	switch {
	case f.Name == "__typename":
		return nil
	case owner == "User" && f.Name == "email":
		return []string{"user:email", "read:user"}
	case owner == "Team", owner == "Organization" && slices.Contains([]string{"team", "teams", "membersWithRole"}, f.Name):
		return []string{"read:org"}
	case strings.HasPrefix(owner, "ProjectV2") && !strings.HasSuffix(owner, "Event"), owner == "DraftIssue",
		strings.HasPrefix(f.Definition.Type.Name(), "ProjectV2"):
		return []string{"read:project"}
	}
	return nil
}

func (q *query) missingScopes(granted []string) []*apiError {
	if granted == nil {
		return nil
	}
	wider := map[string][]string{"read:org": {"write:org", "admin:org"}, "read:user": {"user"}, "read:project": {"project"}}
	has := func(need string) bool {
		return slices.ContainsFunc(granted, func(s string) bool { return s == need || slices.Contains(wider[need], s) })
	}
	quoted := func(scopes []string) string { return fmt.Sprintf("['%s']", strings.Join(scopes, "', '")) }
	var errs []*apiError
	for _, f := range q.gated {
		if needs := scopesFor(f); !slices.ContainsFunc(needs, has) {
			errs = append(errs, failure("INSUFFICIENT_SCOPES",
				"Your token has not been granted the required scopes to execute this query. The '%s' field requires one of the following scopes: %s, but your token has only been granted the: %s scopes. Please modify your token's scopes at: https://github.com/settings/tokens.",
				f.Name, quoted(needs), quoted(granted)).at(f.Position))
		}
	}
	return errs
}
