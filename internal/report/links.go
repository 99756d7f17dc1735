package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

var links = &Report{
	Name: "links", Summary: "What is blocked by what, and sub-issue trees with their progress",
	models: []*metric.Model{metric.LinkedIssues}, list: linkSections, needsNoHistory: true,
}

var (
	blockedColumns = []table.Column{
		{Name: "item"}, {Name: "title"}, {Name: "blocked_by", Label: "blocked by"}, {Name: "blocker_title", Label: "its title", Detail: metric.Extra},
		{Name: "since", Detail: metric.Extra}, {Name: "blocked_days", Label: "for", Unit: table.Days},
		{Name: "url", Detail: metric.Fine}, {Name: "blocker_url", Detail: metric.Fine},
	}
	treeColumns = []table.Column{
		{Name: "item"}, {Name: "title"}, {Name: "state"}, {Name: "url", Detail: metric.Fine},
		{Name: "parent", Detail: metric.Usual}, {Name: "depth", Detail: metric.Extra},
		{Name: "sub_issues", Label: "subs", Unit: table.Count}, {Name: "closed", Unit: table.Count, Detail: metric.Usual}, {Name: "progress", Unit: table.Share},
		{Name: "dropped", Unit: table.Count, Detail: metric.Usual}, {Name: "is_dropped", Label: "was dropped", Detail: metric.Fine},
	}
)

// withEnds opens a query with some types of the links in a table, and each issue at either end.
func withEnds(r *run, links string, types ...string) string {
	return sqlOf("links/ends", "$links", links, "$types", r.SQL.List(types), "$is_wanted", r.Where(metric.LinkedIssues))
}

func linkSections(r *run) ([]Section, error) {
	held, err := r.Copy("FROM link_intervals WHERE ended_at IS NULL")
	if err != nil {
		return nil, err
	}
	blocked, err := r.Select(withEnds(r, held, "blocked_by") + sqlOf("links/blocked", "$now", r.SQL.Moment(r.Present)) + r.LimitClause())
	if err != nil {
		return nil, err
	}
	trees, err := treeRows(r, held)
	return []Section{
		{Name: "blocked", Title: "Blocked", Table: &table.Table{Columns: blockedColumns, Rows: blocked}},
		{Name: "trees", Title: "Sub-issues", Table: &table.Table{Columns: treeColumns, Rows: r.onePage(trees)}},
	}, err
}

type treeNode struct {
	cells     []any // item, title, state and url
	isWanted  bool
	isDropped bool
	parent    *treeNode
	children  []*treeNode
}

// isAtOrAbove reports whether the node is the other, or one of its ancestors.
func (n *treeNode) isAtOrAbove(other *treeNode) bool {
	for other != nil && other != n {
		other = other.parent
	}
	return other == n
}

// treeRows lists, depth first, each tree that has an issue which the filter admits.
func treeRows(r *run, held string) (listed [][]any, err error) {
	rows, err := r.Select(withEnds(r, held, "sub_issue", "parent") + sqlOf("links/parents"))
	nodes := map[any]*treeNode{nil: {}}
	for _, row := range rows {
		nodes[row[0]] = &treeNode{cells: row[4:], isWanted: metric.IsTrue(row[2]), isDropped: metric.IsTrue(row[3])}
	}
	for _, row := range rows {
		child, parent := nodes[row[0]], nodes[row[1]]
		// Ends that were read at different times can form a circle, which has no root and would go unlisted.
		if child.isAtOrAbove(parent) {
			parent = nodes[nil]
		}
		child.parent, parent.children = parent, append(parent.children, child)
	}
	for _, root := range nodes[nil].children {
		if tree, _, isWanted := root.list(nil, 0); isWanted && len(tree) > 1 {
			listed = append(listed, tree...)
		}
	}
	return listed, err
}

// subIssues counts the issues below one, at any depth. The dropped ones are among the closed.
type subIssues struct{ all, closed, dropped int64 }

func (s subIssues) plus(other subIssues) subIssues {
	return subIssues{s.all + other.all, s.closed + other.closed, s.dropped + other.dropped}
}

// progress is the completed share of those that are not dropped, or nil if there are none.
func (s subIssues) progress() any {
	if s.all == s.dropped {
		return nil
	}
	return float64(s.closed-s.dropped) / float64(s.all-s.dropped)
}

// list gives the rows of a node and all below it, their counts, and whether any is wanted.
func (n *treeNode) list(parent any, depth int64) (rows [][]any, counts subIssues, isWanted bool) {
	rows, isWanted = [][]any{nil}, n.isWanted
	for _, child := range n.children {
		below, countsBelow, isWantedBelow := child.list(n.cells[0], depth+1)
		rows, counts, isWanted = append(rows, below...), counts.plus(countsBelow), isWanted || isWantedBelow
	}
	rows[0] = slices.Concat(n.cells, []any{parent, depth, counts.all, counts.closed, counts.progress(), counts.dropped, n.isDropped})
	counts.all++
	if n.cells[2] == "CLOSED" {
		counts.closed++
	}
	if n.isDropped {
		counts.dropped++
	}
	return rows, counts, isWanted
}
