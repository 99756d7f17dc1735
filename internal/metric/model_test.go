package metric

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// The models are in no list that a new one could be missing from, so this finds them in the source.
func TestEveryModelListsItsTables(t *testing.T) {
	own, _ := filepath.Glob("*.go")
	reports, _ := filepath.Glob("../report/*.go")
	found := 0
	for _, name := range append(own, reports...) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.CompositeLit); ok && isModel(literal.Type) {
				found++
				checkTables(t, positions.Position(literal.Pos()), literal)
			}
		}
	}
	if found == 0 {
		t.Error("no model was found")
	}
}

func isModel(kind ast.Expr) bool {
	name := types.ExprString(kind)
	return name == "Model" || name == "metric.Model"
}

func checkTables(t *testing.T, at token.Position, model *ast.CompositeLit) {
	t.Helper()
	hasTables := false
	for _, element := range model.Elts {
		field := element.(*ast.KeyValueExpr)
		key := types.ExprString(field.Key)
		if key != "tables" && key != "tablesBehind" {
			continue
		}
		hasTables = hasTables || key == "tables"
		for _, name := range tableNames(field.Value) {
			if !slices.ContainsFunc(schema.Tables, func(table schema.Table) bool { return table.Name == name && table.Kind == schema.Fact }) {
				t.Errorf("%s: %s is no table of facts, so no gap names it", at, name)
			}
		}
	}
	if !hasTables {
		t.Errorf("%s: the model lists no tables, so its reports would not warn of gaps in items", at)
	}
}

// tableNames gives the strings that stand in lists. The keys of a map are columns.
func tableNames(value ast.Expr) (names []string) {
	for node := range ast.Preorder(value) {
		if list, ok := node.(*ast.CompositeLit); ok {
			for _, element := range list.Elts {
				if text, ok := element.(*ast.BasicLit); ok {
					names = append(names, strings.Trim(text.Value, `"`))
				}
			}
		}
	}
	return names
}
