package pages

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/web/params"
)

const (
	ascending  = "asc"
	descending = "desc"
)

// order is a value of --sort. With no direction, the column's usual one holds.
type order struct{ column, direction string }

func orderOf(sort string) order {
	column, direction, _ := strings.Cut(strings.ToLower(strings.TrimSpace(sort)), ":")
	return order{column, direction}
}

func (o order) String() string { return o.column + ":" + o.direction }

// head is a column's heading, and how the rows are ordered by it.
type head struct {
	// Sort is aria-sort's value, on the column that orders the rows.
	Sort string
	// next is the order that a click asks for.
	next order
}

func headOf(result *table.Table, column int, sorted order) head {
	name, usual := result.Columns[column].Name, descending
	if at := slices.IndexFunc(result.Rows, func(row []any) bool { return row[column] != nil }); at >= 0 {
		usual = report.UsualDirection(result.Rows[at][column])
	}
	switch {
	case sorted.column != name:
		return head{next: order{name, usual}}
	case cmp.Or(sorted.direction, usual) == ascending:
		return head{Sort: "ascending", next: order{name, descending}}
	}
	return head{Sort: "descending", next: order{name, ascending}}
}

// linkHeads makes a table's headings sort it, from its first page. sortedBy gives nil for a column that cannot be sorted by.
func (v *view) linkHeads(b *block, sortedBy func(order) url.Values) {
	if b.Table == nil || v.site.isStatic {
		return
	}
	for i, h := range b.Table.Heads {
		if query := sortedBy(h.next); query != nil {
			b.Table.Heads[i].Href = v.blockHref(b, params.With(query, "page", ""))
		}
	}
}
