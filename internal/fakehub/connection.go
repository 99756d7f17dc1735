package fakehub

import (
	"encoding/base64"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// connection is one page of a list.
type connection struct {
	nodes                []any
	cursor               func(i int) string // of nodes[i]
	total, filtered      int
	hasNext, hasPrevious bool
	parent               any // for edge fields such as a member's role
}

type edge struct {
	page *connection
	i    int
}

func defineConnections(r registry) {
	define(r, "Connection", fields[*connection]{
		"nodes":         func(_ *call, p *connection) any { return p.nodes },
		"totalCount":    func(_ *call, p *connection) any { return p.total },
		"filteredCount": func(_ *call, p *connection) any { return p.filtered },
		"pageCount":     func(_ *call, p *connection) any { return len(p.nodes) },
		"pageInfo":      func(_ *call, p *connection) any { return p },
		"edges": func(_ *call, p *connection) any {
			edges := make([]any, len(p.nodes))
			for i := range edges {
				edges[i] = &edge{p, i}
			}
			return edges
		},
	})
	define(r, "PageInfo", fields[*connection]{
		"hasNextPage":     func(_ *call, p *connection) any { return p.hasNext },
		"hasPreviousPage": func(_ *call, p *connection) any { return p.hasPrevious },
		"startCursor endCursor": func(c *call, p *connection) any {
			if len(p.nodes) == 0 {
				return nil
			}
			return p.cursor(choose.If(c.field.Name == "startCursor", 0, len(p.nodes)-1))
		},
	})
	define(r, "Edge", fields[*edge]{
		"node":   func(_ *call, e *edge) any { return e.page.nodes[e.i] },
		"cursor": func(_ *call, e *edge) any { return e.page.cursor(e.i) },
	})
}

// A sort key is text that sorts as the list does, and ends in an id so that it is unique.
func idKey[T identified](n T) string { return fmt.Sprintf("%016x", n.Identity().DatabaseID) }

func timeKey(t time.Time, n identified) string { return t.UTC().Format(time.RFC3339) + idKey(n) }

func sortedBy[T any](list []T, key func(T) string) []T {
	type keyed struct {
		key   string
		value T
	}
	pairs := make([]keyed, len(list))
	for i, v := range list {
		pairs[i] = keyed{key(v), v}
	}
	slices.SortFunc(pairs, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	sorted := make([]T, len(list))
	for i, p := range pairs {
		sorted[i] = p.value
	}
	return sorted
}

// byKey pages a list in rising key order, or falling if orderBy says so. Its cursors
// hold a key, so they keep their place when the list changes between pages.
func byKey[T any](c *call, list []T, key func(T) string) any {
	falling := c.args.input("orderBy").text("direction") == "DESC"
	at := func(i int) T { return list[choose.If(falling, len(list)-1-i, i)] }
	return paginate(c, len(list), func(i int) any { return at(i) }, func(i int) string { return key(at(i)) }, falling)
}

// byID pages objects that are listed in the order they were made.
func byID[T identified](c *call, list []T) any { return byKey(c, list, idKey[T]) }

// byPosition pages a list with cursors that count from its start.
func byPosition[T any](c *call, list []T) any {
	return paginate(c, len(list), func(i int) any { return list[i] }, func(i int) string { return fmt.Sprintf("%08d", i) }, false)
}

const cursorPrefix = "cursor:v2:"

func paginate(c *call, length int, at func(int) any, key func(int) string, falling bool) any {
	from, to := 0, length
	for _, bound := range []string{"after", "before"} {
		if !c.args.has(bound) {
			continue
		}
		decoded, err := base64.StdEncoding.DecodeString(c.args.text(bound))
		mark, ok := strings.CutPrefix(string(decoded), cursorPrefix)
		if err != nil || !ok {
			return badCursor(c.args.text(bound))
		}
		order := func(i int) int { return strings.Compare(key(i), mark) * choose.If(falling, -1, 1) }
		if bound == "after" {
			from = sort.Search(length, func(i int) bool { return order(i) > 0 })
		} else {
			to = max(from, sort.Search(length, func(i int) bool { return order(i) >= 0 }))
		}
	}
	return slice(c, length, from, to, at, func(i int) string {
		return base64.StdEncoding.EncodeToString([]byte(cursorPrefix + key(i)))
	})
}

// slice takes first or last from the positions between the cursors.
func slice(c *call, length, from, to int, at func(int) any, cursor func(int) string) *connection {
	p := &connection{total: length, filtered: to - from}
	if c.args.has("last") {
		from = max(from, to-c.args.number("last"))
	} else {
		to = min(to, from+c.args.number("first"))
	}
	p.hasPrevious, p.hasNext = from > 0, to < length
	p.cursor = func(i int) string { return cursor(from + i) }
	p.nodes = make([]any, to-from)
	for i := range p.nodes {
		p.nodes[i] = at(from + i)
	}
	return p
}

// amend changes a page unless paging failed.
func amend(result any, change func(*connection)) any {
	if p, ok := result.(*connection); ok {
		change(p)
	}
	return result
}

func badCursor(cursor string) *apiError {
	return failure("INVALID_CURSOR_ARGUMENTS", "`%s` does not appear to be a valid cursor.", cursor)
}

// countOnly serves a list of which the world knows only the length.
func countOnly(c *call, total int) any {
	c.eachField(c.selection, anyType, func(f *ast.Field) {
		if f.Name != "totalCount" && f.Name != "__typename" {
			c.refuse(c.field.Name + "." + f.Name)
		}
	})
	return &connection{total: total}
}

// understands refuses a query that passes a filter which the resolver would ignore.
func (c *call) understands(known ...string) {
	for _, arg := range c.field.Arguments {
		paging := slices.Contains([]string{"first", "last", "after", "before"}, arg.Name)
		if !paging && c.args.has(arg.Name) && !slices.Contains(known, arg.Name) {
			c.refuse("the argument " + arg.Name + " of " + c.field.Name)
		}
	}
}
