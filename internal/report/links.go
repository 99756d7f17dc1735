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
	}
)

// withEnds opens a query with the links that hold, and each issue at either end as the request may see it.
func withEnds(r *run, types ...string) string {
	isShown := "true"
	if r.PublicOnly {
		isShown = "coalesce(repository_id IN (SELECT id FROM repositories WHERE is_private IS NOT TRUE), false)"
	}
	return sqlOf("links/ends", "$types", r.SQL.List(types), "$is_wanted", r.Where(metric.LinkedIssues), "$is_shown", isShown)
}

func linkSections(r *run) ([]Section, error) {
	blocked, err := r.Select(withEnds(r, "blocked_by") + sqlOf("links/blocked", "$now", r.SQL.Moment(r.Present)) + r.LimitClause())
	if err != nil {
		return nil, err
	}
	trees, err := treeRows(r)
	return []Section{
		{Name: "blocked", Title: "Blocked", Table: &table.Table{Columns: blockedColumns, Rows: blocked}},
		{Name: "trees", Title: "Sub-issues", Table: &table.Table{Columns: treeColumns, Rows: r.onePage(trees)}},
	}, err
}

type treeNode struct {
	cells    []any // item, title, state and url
	isWanted bool
	children []*treeNode
}

// treeRows lists, depth first, each tree that has an issue which the filter admits.
func treeRows(r *run) (listed [][]any, err error) {
	rows, err := r.Select(withEnds(r, "sub_issue", "parent") + sqlOf("links/parents"))
	nodes := map[any]*treeNode{nil: {}}
	for _, row := range rows {
		nodes[row[0]] = &treeNode{cells: row[3:], isWanted: metric.IsTrue(row[2])}
	}
	for _, row := range rows {
		nodes[row[1]].children = append(nodes[row[1]].children, nodes[row[0]])
	}
	for _, root := range nodes[nil].children {
		if tree, _, isWanted := root.list(nil, 0); isWanted && len(tree) > 1 {
			listed = append(listed, tree...)
		}
	}
	return listed, err
}

// list gives the rows of a node and all below it, how many of them are closed, and whether any is wanted.
func (n *treeNode) list(parent any, depth int64) (rows [][]any, closed int64, isWanted bool) {
	rows, isWanted = [][]any{nil}, n.isWanted
	for _, child := range n.children {
		below, closedBelow, isWantedBelow := child.list(n.cells[0], depth+1)
		rows, closed, isWanted = append(rows, below...), closed+closedBelow, isWanted || isWantedBelow
	}
	var progress any
	if len(rows) > 1 {
		progress = float64(closed) / float64(len(rows)-1)
	}
	rows[0] = slices.Concat(n.cells, []any{parent, depth, int64(len(rows) - 1), closed, progress})
	if n.cells[2] == "CLOSED" {
		closed++
	}
	return rows, closed, isWanted
}
