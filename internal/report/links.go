package report

import (
	"fmt"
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

// endsSQL opens a query with the links that hold, and each issue at either end as the request may see it.
const endsSQL = `
WITH held AS MATERIALIZED (
  FROM link_intervals WHERE ended_at IS NULL AND type IN (%s)
), named AS (
  SELECT id, max(name) AS name FROM (SELECT target_id AS id, target_name AS name FROM held UNION ALL SELECT item_id, NULL FROM held) GROUP BY id
), ends AS (
  SELECT id, if(is_shown, coalesce(repository || '#' || number, name), NULL) AS item, if(is_shown, title, NULL) AS title, if(is_shown, url, NULL) AS url,
    if(is_shown AND number IS NOT NULL, if(closed_at IS NULL, 'OPEN', 'CLOSED'), NULL) AS state,
    number IS NOT NULL AND (%s) IS TRUE AS is_wanted, closed_at, if(is_shown, repository, NULL) AS repository, number
  FROM (SELECT *, %s AS is_shown FROM named LEFT JOIN issue_flow USING (id))
)`

func withEnds(r *run, types ...string) string {
	isShown := "true"
	if r.PublicOnly {
		isShown = "coalesce(repository_id IN (SELECT id FROM repositories WHERE is_private IS NOT TRUE), false)"
	}
	return fmt.Sprintf(endsSQL, r.SQL.List(types), r.Where(metric.LinkedIssues), isShown)
}

func linkSections(r *run) ([]Section, error) {
	blocked, err := r.Select(withEnds(r, "blocked_by") + fmt.Sprintf(`
		SELECT i.item, i.title, b.item, b.title, started_at, hours_between(least(started_at, %s), if(started_at IS NULL, NULL, %[1]s)) / 24, i.url, b.url
		FROM held JOIN ends i ON i.id = item_id JOIN ends b ON b.id = target_id
		WHERE i.is_wanted AND i.closed_at IS NULL AND b.closed_at IS NULL ORDER BY started_at NULLS LAST, i.repository, i.number, b.item`,
		r.SQL.Moment(r.Present)) + r.LimitClause())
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
	// An issue has one parent. Where the two ends disagree, the newer link wins.
	rows, err := r.Select(withEnds(r, "sub_issue", "parent") + `, parents AS (
			SELECT if(type = 'parent', item_id, target_id) AS id, first(if(type = 'parent', target_id, item_id) ORDER BY started_at DESC, type, item_id) AS parent_id
			FROM held GROUP BY ALL
		) SELECT id, parent_id, is_wanted, item, title, state, url FROM ends LEFT JOIN parents USING (id) ORDER BY repository, number, item, id`)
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
