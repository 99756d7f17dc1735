package warehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// Relation describes a table or a view.
type Relation struct {
	// Name is "schema.name" outside the main schema.
	Name string `json:"name"`
	// Kind is "table" or "view".
	Kind string `json:"kind"`
	// Rows is -1 for a view that cannot run here, such as one that reads another file.
	Rows    int64          `json:"rows"`
	Comment string         `json:"comment,omitempty"`
	Columns []table.Column `json:"columns"`

	quoted string
}

// Catalog lists every table and view by name.
func (w *Warehouse) Catalog(ctx context.Context) (relations []Relation, err error) {
	err = w.Read(ctx, func(l *Lease) error {
		relations, err = l.relations(ctx, nil)
		return err
	})
	return relations, err
}

// relations needs a read lease of its own, whose transaction it may restart.
func (l *Lease) relations(ctx context.Context, names []string) ([]Relation, error) {
	relations, err := l.Describe(ctx)
	if err == nil && len(names) > 0 {
		relations, err = Named(relations, names...)
	}
	for i, relation := range relations {
		relations[i].Rows, err = l.count(ctx, relation)
		if err != nil {
			return nil, fmt.Errorf("count the rows of %s: %w", relation.Name, err)
		}
	}
	return relations, err
}

// Named picks relations by name, in any case. A name that none has is a usage error.
func Named(relations []Relation, names ...string) (picked []Relation, err error) {
	var known []string
	for _, relation := range relations {
		known = append(known, relation.Name)
		if slices.ContainsFunc(names, relation.isNamed) {
			picked = append(picked, relation)
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(picked, func(r Relation) bool { return r.isNamed(name) }) {
			return nil, usage.Errorf("there is no table %.80q: %s", name, suggest.Hint(name, known))
		}
	}
	return picked, nil
}

func (r Relation) isNamed(name string) bool {
	return strings.EqualFold(r.Name, strings.TrimSpace(name))
}

// Describe lists every table and view, without counting their rows.
func (l *Lease) Describe(ctx context.Context) ([]Relation, error) {
	type row struct {
		Schema          string `db:"schema_name"`
		Table           string `db:"table_name"`
		Kind            string `db:"kind"`
		RelationComment string `db:"relation_comment"`
		table.Column
	}
	rows, err := Select[row](ctx, l, schema.Relations)
	if err != nil {
		return nil, err
	}
	var relations []Relation
	for _, r := range rows {
		quoted := quoteRelation(r.Schema, r.Table)
		if r.Schema == "main" && slices.Contains(schema.RolloutTables, r.Table) {
			quoted = quoteName(r.Table) // a reader may shadow it
		}
		if len(relations) == 0 || relations[len(relations)-1].quoted != quoted {
			relation := Relation{Name: r.Table, Kind: r.Kind, Comment: r.RelationComment, quoted: quoted}
			if r.Schema != "main" {
				relation.Name = r.Schema + "." + r.Table
			}
			relations = append(relations, relation)
		}
		last := &relations[len(relations)-1]
		last.Columns = append(last.Columns, r.Column)
	}
	return relations, nil
}

func (l *Lease) count(ctx context.Context, r Relation) (int64, error) {
	rows, err := First[int64](ctx, l, "SELECT count(*) FROM "+r.quoted)
	var failure *duckdb.Error
	if r.Kind == "view" && errors.As(err, &failure) {
		// No write commits while a lease is held, so the new snapshot is the same.
		_, err = l.Exec(ctx, "ROLLBACK; BEGIN TRANSACTION READ ONLY")
		return -1, err
	}
	return rows, err
}
