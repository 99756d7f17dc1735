package fakehub

import (
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const (
	maxPage  = 100
	maxIDs   = 100
	maxNodes = 500_000
)

// operation is a valid query with its variables and its price.
type operation struct {
	schema    *ast.Schema
	root      ast.SelectionSet
	variables map[string]any

	fetches, nodeCount int
	dryRun             bool
}

func (op *operation) cost() int { return max(1, (op.fetches+50)/100) }

// eachField visits the fields of a selection, through the fragments whose type applies.
func (op *operation) eachField(set ast.SelectionSet, applies func(condition string) bool, visit func(*ast.Field)) {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if op.includes(s.Directives) {
				visit(s)
			}
		case *ast.InlineFragment:
			if op.includes(s.Directives) && applies(s.TypeCondition) {
				op.eachField(s.SelectionSet, applies, visit)
			}
		case *ast.FragmentSpread:
			if op.includes(s.Directives) && applies(s.Definition.TypeCondition) {
				op.eachField(s.Definition.SelectionSet, applies, visit)
			}
		}
	}
}

func (op *operation) includes(directives ast.DirectiveList) bool {
	for _, d := range directives {
		if on := arguments(d.ArgumentMap(op.variables)).flag("if"); d.Name == "skip" && on || d.Name == "include" && !on {
			return false
		}
	}
	return true
}

func anyType(string) bool { return true }

// price adds up a selection that is fetched times times. Fragments that exclude each other all count.
func (op *operation) price(set ast.SelectionSet, times int) (err *apiError) {
	op.eachField(set, anyType, func(f *ast.Field) {
		if err == nil && len(f.SelectionSet) > 0 {
			err = op.priceField(f, times)
		}
	})
	return err
}

func (op *operation) priceField(f *ast.Field, times int) *apiError {
	args := arguments(f.ArgumentMap(op.variables))
	switch {
	case f.Name == "rateLimit":
		op.dryRun = op.dryRun || args.flag("dryRun")
	case f.Name == "nodes" && f.ObjectDefinition == op.schema.Query:
		count := len(args.list("ids"))
		if count > maxIDs {
			return failure("ARGUMENT_LIMIT", "You may not provide more than %d node ids; you provided %d.", maxIDs, count).at(f.Position)
		}
		times *= count
		op.nodeCount += times
	case strings.HasSuffix(f.Definition.Type.Name(), "Connection"):
		if err := op.checkPaging(f, args); err != nil {
			return err.at(f.Position)
		}
		if args.paged() {
			op.fetches += times
			times *= args.number("first") + args.number("last")
			op.nodeCount += times
		}
	}
	if op.nodeCount > maxNodes {
		text := message.NewPrinter(language.English).Sprintf(
			"By the time this query traverses to the %s connection, it is requesting up to %d possible nodes which exceeds the maximum limit of %d.",
			f.Name, op.nodeCount, maxNodes)
		return failure("MAX_NODE_LIMIT_EXCEEDED", "%s", text).at(f.Position)
	}
	return op.price(f.SelectionSet, times)
}

func (op *operation) checkPaging(f *ast.Field, args arguments) (err *apiError) {
	if args.has("first") && args.has("last") {
		return failure("INVALID_PAGINATION", "Passing both `first` and `last` values to paginate the `%s` connection is not supported.", f.Name)
	}
	for _, bound := range []string{"first", "last"} {
		switch size := args.number(bound); {
		case size > maxPage:
			return failure("EXCESSIVE_PAGINATION", "Requesting %d records on the `%s` connection exceeds the `%s` limit of %d records.", size, f.Name, bound, maxPage)
		case size < 1 && args.has(bound):
			return failure("INVALID_PAGINATION", "`%s` on the `%s` connection cannot be less than one.", bound, f.Name)
		}
	}
	op.eachField(f.SelectionSet, anyType, func(child *ast.Field) {
		if !args.paged() && (child.Name == "nodes" || child.Name == "edges") {
			err = failure("MISSING_PAGINATION_BOUNDARIES", "You must provide a `first` or `last` value to properly paginate the `%s` connection.", f.Name)
		}
	})
	return err
}
