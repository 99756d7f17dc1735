package warehouse

import (
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// accountSuffixes end the names of the columns that hold an account, by convention.
var accountSuffixes = []string{"author_id", "actor_id", "_by_id"}

func TestRegistryDescribesTheWarehouse(t *testing.T) {
	w := seeded(t)
	relations, err := w.Catalog(t.Context())
	must(t, err)
	if len(relations) != len(schema.Tables) {
		t.Errorf("the warehouse has %d tables and views, and the registry %d", len(relations), len(schema.Tables))
	}
	for _, r := range relations {
		declared, found := schema.Find(r.Name)
		if !found {
			t.Errorf("%s is not in schema.Tables", r.Name)
			continue
		}
		if (r.Kind == "view") != (declared.Kind == schema.Model) {
			t.Errorf("%s is a %s, and declared as another kind", r.Name, r.Kind)
		}
		if strings.HasPrefix(r.Comment, "Bookkeeping") && !declared.IsBookkeeping {
			t.Errorf("%s is described as bookkeeping, but would be published", r.Name)
		}
		for _, c := range r.Columns {
			checkColumn(t, declared, c)
		}
		named := slices.Concat([]string{"1"}, declared.Key, declared.Accounts, declared.Personal, declared.Bookkeeping,
			[]string{declared.Parent.Column, declared.NameCopy.Name, declared.NameCopy.ID})
		for _, reference := range declared.ForgottenWith {
			named = append(named, reference.Column)
		}
		named = slices.DeleteFunc(named, func(name string) bool { return name == "" })
		if _, err := w.UserQuery(t.Context(), "SELECT "+strings.Join(named, ", ")+" FROM "+r.Name); err != nil {
			t.Errorf("%s declares a column that it lacks: %v", r.Name, err)
		}
	}
}

func checkColumn(t *testing.T, declared schema.Table, c table.Column) {
	t.Helper()
	if strings.HasSuffix(c.Comment, personalMark) != slices.Contains(declared.Personal, c.Name) {
		t.Errorf("%s.%s: its description and the registry disagree on whether it is personal", declared.Name, c.Name)
	}
	if strings.HasPrefix(c.Comment, "Bookkeeping") && !slices.Contains(declared.Bookkeeping, c.Name) {
		t.Errorf("%s.%s is described as bookkeeping, but would be published", declared.Name, c.Name)
	}
	isAccount := slices.ContainsFunc(accountSuffixes, func(suffix string) bool { return strings.HasSuffix(c.Name, suffix) })
	if declared.Kind == schema.Fact && isAccount && !slices.Contains(declared.Accounts, c.Name) {
		t.Errorf("%s.%s names an account, but is not among the table's Accounts", declared.Name, c.Name)
	}
}

func TestEveryFactCanBeForgotten(t *testing.T) {
	var earlier []string
	for _, declared := range schema.Tables {
		isRoot := slices.Contains([]string{"repositories", "boards", "actors"}, declared.Name)
		if declared.Kind == schema.Fact && !isRoot && (declared.Parent.Owner == nil || declared.Streams == nil) {
			t.Errorf("%s needs a Parent and its Streams", declared.Name)
		}
		for _, reference := range append([]schema.Reference{declared.Parent}, declared.ForgottenWith...) {
			if reference.Owner != nil && slices.ContainsFunc(reference.Owner.Tables, func(name string) bool { return !slices.Contains(earlier, name) }) {
				t.Errorf("%s comes before its %s", declared.Name, reference.Owner.Noun)
			}
		}
		earlier = append(earlier, declared.Name)
	}
}
