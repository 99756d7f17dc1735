package check

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// Finding is one row at fault.
type Finding struct {
	Subject      string `json:"subject" db:"subject"`
	RepositoryID string `json:"repository_id,omitempty" db:"repository_id"`
	Detail       string `json:"detail" db:"detail"`
}

// Result is what one check found.
type Result struct {
	Check
	// Count is the number of rows at fault, of which Findings has the first.
	Count    int       `json:"count"`
	Findings []Finding `json:"findings"`
	// Problem says why a user's check could not run.
	Problem string `json:"problem,omitempty"`
}

// Status is a result in one word.
type Status string

const (
	Passed Status = "ok"
	Warned Status = "warning"
	Failed Status = "error"
	Broken Status = "broken"
)

func (r Result) Status() Status {
	switch {
	case r.Problem != "":
		return Broken
	case r.Count == 0:
		return Passed
	case r.Severity == Warning:
		return Warned
	}
	return Failed
}

// Run runs the built-in checks on one snapshot, and then a user's own. It keeps up to limit
// findings of each, or all if limit is 0. An error means that the warehouse could not be read.
func Run(ctx context.Context, w *warehouse.Warehouse, own []Check, limit int) ([]Result, error) {
	results, err := runBuiltIn(ctx, w, BuiltIn(), nil, limit)
	if err != nil {
		return nil, err
	}
	for _, check := range own {
		result := Result{Check: check}
		if err := result.runOwn(ctx, w, limit); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			result.Problem = err.Error()
		}
		results = append(results, result)
	}
	return results, nil
}

// Collected runs the built-in collection checks on these repositories and their boards alone.
// Given none, it does not open the warehouse.
func Collected(ctx context.Context, w *warehouse.Warehouse, repositoryIDs []string, limit int) ([]Result, error) {
	if len(repositoryIDs) == 0 {
		return nil, nil
	}
	checks := slices.DeleteFunc(BuiltIn(), func(c Check) bool { return c.Kind != Collection })
	return runBuiltIn(ctx, w, checks, repositoryIDs, limit)
}

//go:embed scope.sql
var scopeSQL string

// scope fills in the words with $ in a built-in check and the WITH clause above it. No ids stand for the whole warehouse.
func scope(repositoryIDs []string) *strings.Replacer {
	quoted := []string{"NULL"}
	for _, id := range repositoryIDs {
		quoted = append(quoted, warehouse.QuoteText(id))
	}
	return strings.NewReplacer("$everything", strconv.FormatBool(len(repositoryIDs) == 0), "$repositories", strings.Join(quoted, ", "),
		"$parentless", parentlessRows())
}

// parentlessRows takes the children of each owner together, so that its ids are read once.
func parentlessRows() string {
	children := map[*schema.Owner][]string{}
	for _, t := range schema.Tables {
		if owner := t.Parent.Owner; t.Kind == schema.Fact && owner != nil && owner != schema.Organization {
			children[owner] = append(children[owner], fmt.Sprintf("SELECT %s AS parent, '%s' AS child FROM %[2]s", t.Parent.Column, t.Name))
		}
	}
	var queries []string
	for owner, rows := range children {
		queries = append(queries, fmt.Sprintf("SELECT parent, child, '%s' FROM (%s) ANTI JOIN (%s) p ON p.id = parent",
			owner.Noun, strings.Join(rows, " UNION ALL "), owner.Select("id")))
	}
	slices.Sort(queries)
	return strings.Join(queries, " UNION ALL ")
}

func runBuiltIn(ctx context.Context, w *warehouse.Warehouse, checks []Check, repositoryIDs []string, limit int) ([]Result, error) {
	within, results := scope(repositoryIDs), make([]Result, len(checks))
	err := w.Read(ctx, func(lease *warehouse.Lease) error {
		for i, check := range checks {
			results[i] = Result{Check: check}
			if err := results[i].runBuiltIn(ctx, lease, within, limit); err != nil {
				return fmt.Errorf("run the check %s: %w", check.Name, err)
			}
		}
		return nil
	})
	return results, err
}

func (r *Result) runBuiltIn(ctx context.Context, lease *warehouse.Lease, within *strings.Replacer, limit int) error {
	if r.loadErr != nil {
		return r.loadErr
	}
	query := within.Replace(scopeSQL + "SELECT subject, repository_id, detail, count(*) OVER () AS total FROM (\n" + r.query + "\n) ORDER BY subject, detail")
	if limit > 0 {
		query += fmt.Sprintf(" LIMIT %d", limit)
	}
	rows, err := warehouse.Select[struct {
		Finding
		Total int `db:"total"`
	}](ctx, lease, query)
	for _, row := range rows {
		r.Count, r.Findings = row.Total, append(r.Findings, row.Finding)
	}
	return err
}

// runOwn sends the file as it is, so that an error's line number is the file's.
func (r *Result) runOwn(ctx context.Context, w *warehouse.Warehouse, limit int) error {
	if r.loadErr != nil {
		return r.loadErr
	}
	result, err := w.UserQuery(ctx, r.query)
	if errors.Is(err, warehouse.ErrNotReadOnly) {
		return errors.New("a check is one query that only reads the warehouse: it cannot write, or reach another file or address")
	}
	if err != nil {
		return err
	}
	column := func(name string) int {
		return slices.IndexFunc(result.Columns, func(c table.Column) bool { return strings.EqualFold(c.Name, name) })
	}
	subject, repository, detail := column("subject"), column("repository_id"), column("detail")
	if subject < 0 || detail < 0 {
		return errors.New("its query must return the columns subject and detail: name them with AS")
	}
	rows := result.Rows
	r.Count = len(rows)
	if limit > 0 {
		rows = rows[:min(limit, len(rows))]
	}
	for _, row := range rows {
		text := func(i int) string {
			if i < 0 || row[i] == nil {
				return ""
			}
			return fmt.Sprint(row[i])
		}
		r.Findings = append(r.Findings, Finding{Subject: text(subject), RepositoryID: text(repository), Detail: text(detail)})
	}
	return nil
}
