package mcp

import (
	"context"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func (s server) sqlTool() tool {
	return tool{
		name: "sql",
		description: "Run one read-only statement of DuckDB SQL on the warehouse. It can reach no other file or address, and has a time limit. " +
			"Times are in UTC. The tables tool describes what there is to query. Use ORDER BY if you page with offset.",
		parameters: []parameter{{name: "query", description: "The statement", isRequired: true}},
		run: func(ctx context.Context, c call) (result, error) {
			rows, err := s.models().UserQueryHead(ctx, c.Get("query"), c.rowsNeeded())
			return result{sections: oneTable(rows), isPartial: true}, err
		},
	}
}

func (s server) tablesTool() tool {
	return tool{
		name:        "tables",
		description: "List the tables and views that sql can read, each with its meaning. Given names, describe their columns.",
		parameters:  []parameter{{name: "names", kind: "array", description: "The tables or views whose columns to describe"}},
		run:         s.describeTables,
	}
}

func (s server) describeTables(ctx context.Context, c call) (result, error) {
	var relations []warehouse.Relation
	err := s.Warehouse.Read(ctx, func(lease *warehouse.Lease) (err error) {
		relations, err = lease.Describe(ctx)
		return err
	})
	if err != nil {
		return result{}, err
	}
	if c.Has("names") {
		relations, err = warehouse.Named(relations, c.Values["names"]...)
		return result{sections: columnsOf(relations)}, err
	}
	list := render.NewTable("name", "kind", "comment")
	for _, relation := range relations {
		list.Rows = append(list.Rows, []any{relation.Name, relation.Kind, relation.Comment})
	}
	return result{sections: oneTable(list)}, nil
}

func columnsOf(relations []warehouse.Relation) []report.Section {
	list := render.NewTable("table", "name", "type", "comment")
	for _, relation := range relations {
		for _, column := range relation.Columns {
			list.Rows = append(list.Rows, []any{relation.Name, column.Name, column.Type, column.Comment})
		}
	}
	return oneTable(list)
}
