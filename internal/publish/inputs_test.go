package publish_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/publish"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// A publish skips a model on the word of its dependencies. So each must give the same rows with all else hidden:
// the tables and columns that it does not mention, and the rows of other subjects.
func TestAModelReadsOnlyWhatItDependsOn(t *testing.T) {
	company := sample.Company(1, today, 120)
	api, otter := company.Repository("acme/api"), company.Actor("amber-otter")
	for range 8 {
		company.Review(company.OpenPull(api, otter, "Open", company.NewCommit(api, otter, "Open", company.Now)), company.Actor("hazel-finch"), "APPROVED", "")
	}
	c := collect(t, serve(t, company), companyConfig, "--with", "ci,files,discussions")
	project := config.Project{
		Agents:      config.Agents{Logins: []string{"amber-otter"}},
		Conventions: config.Conventions{ApprovalComments: []string{"."}, MergedByCommit: true},
		Categories:  config.CategoryRules{{Name: "fixes", Labels: []string{"bug"}, Types: []string{"Bug", "Task", "Feature"}}},
	}
	w := warehouse.New(warehouse.Options{Path: c.path()}).Under(warehouse.Settings{Project: project})
	inHalf := func(t schema.Table) string { return fmt.Sprintf("hash(%s) %% 4 < 2", t.About().Column) }
	err := w.Read(t.Context(), func(lease *warehouse.Lease) error {
		relations, err := lease.Describe(t.Context())
		if err != nil {
			return err
		}
		for _, model := range schema.Tables {
			if model.Kind != schema.Model {
				continue
			}
			query := "SELECT concat(count(*), ' ', sum(hash(m::VARCHAR))) FROM " + model.Name + " m"
			if model.Subject.Noun != "" {
				query += " WHERE " + inHalf(model)
				if schema.ReadsRollouts(model.Name) {
					t.Errorf("%s can have no subject: the rollouts would be worked out from a part of the facts", model.Name)
				}
			}
			want, err := warehouse.First[string](t.Context(), lease, query)
			if err != nil {
				return err
			}
			partwise, whole := publish.DependenciesOf(model)
			mentioned := publish.MentionedBy(model.Name)
			var hide, show strings.Builder
			for _, relation := range relations {
				declared, _ := schema.Find(relation.Name)
				// The reader shadows the last two itself.
				if declared.Kind == schema.Model || declared.Kind == schema.Scout || strings.HasPrefix(declared.Name, "settings_") || slices.Contains(schema.RolloutTables, declared.Name) {
					continue
				}
				rows := "SELECT 1 AS hidden"
				columns := slices.DeleteFunc(slices.Clone(relation.Columns), func(c table.Column) bool { return !mentioned[c.Name] })
				if slices.Contains(slices.Concat(partwise, whole), declared.Name) {
					rows = "SELECT "
					for _, column := range columns {
						rows += `"` + column.Name + `", `
					}
					rows += "FROM hubtally.main." + declared.Name
				}
				if slices.Contains(partwise, declared.Name) {
					rows += " WHERE " + inHalf(declared)
				}
				fmt.Fprintf(&hide, "CREATE TEMP VIEW %s AS %s;", declared.Name, rows)
				fmt.Fprintf(&show, "DROP VIEW temp.main.%s;", declared.Name)
			}
			got, err := warehouse.First[string](t.Context(), lease, hide.String()+query)
			if got != want || strings.HasPrefix(want, "0 ") {
				t.Errorf("%s gives %q from its dependencies, and %q from everything (%v)", model.Name, got, want, err)
			}
			if _, err := lease.Exec(t.Context(), show.String()); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
