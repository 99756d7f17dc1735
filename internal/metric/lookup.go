package metric

import (
	"fmt"
	"slices"
	"strings"
)

// Lookup gives a query for a dimension's values, with the columns item_id and item_value.
// An item has a row for each group that it is in. With no row, or a null value, it is in the null group.
//
// DuckDB does not drop a join that nothing reads, so a value that needs one is kept out of the models and looked up on demand.
type Lookup func(q *Query) string

// lookupIn reads a value from tables or models whose column id names the item.
func lookupIn(value string, tables ...string) Lookup {
	return func(q *Query) string {
		var queries []string
		for _, name := range tables {
			queries = append(queries, "SELECT id AS item_id, "+value+" AS item_value FROM "+q.SQL.Table(name))
		}
		return strings.Join(queries, " UNION ALL ")
	}
}

// itemOn is the id of a row's issue or pull request. It is null for a card whose item is not stored, as nothing is known of that.
var itemOn = map[*Model]string{
	PullRequests: "id", Acts: "pull_request_id", UrgentPullRequests: "id", ShippedPullRequests: "id", UnshippedPullRequests: "id",
	Issues: "id", Backlog: "id", Tasks: "id", LinkedIssues: "id", Threads: "id", Newcomers: "id", QuietRegulars: "id",
	Stays: "if(labels IS NULL, NULL, item_id)", LabelStays: "item_id", CarriedLabels: "item_id",
}

// The parts of itemOn whose rows can be about a pull request, and about an issue.
var (
	pullRequestOn = itemOnAllBut(Issues, Backlog, Tasks, LinkedIssues)
	issueOn       = itemOnAllBut(PullRequests, Acts, UrgentPullRequests, ShippedPullRequests, UnshippedPullRequests, Newcomers, QuietRegulars)
)

func itemOnAllBut(others ...*Model) map[*Model]string {
	on := map[*Model]string{}
	for m, item := range itemOn {
		if !slices.Contains(others, m) {
			on[m] = item
		}
	}
	return on
}

// hasAny is the condition that an item has one of the values. The empty value asks for items with none.
func (l Lookup) hasAny(q *Query, item string, values []string) string {
	items := "SELECT item_id FROM (" + l(q) + ") WHERE "
	either := []string{item + " IN (" + items + q.SQL.Among("item_value", values) + ")"}
	if slices.Contains(values, "") {
		either = append(either, All(item+" IS NOT NULL", item+" NOT IN ("+items+"item_value <> '')"))
	}
	return strings.Join(either, " OR ")
}

// lookedUp names the column that joinLookup adds.
func (d *Dimension) lookedUp() string { return d.GroupColumn + "_looked_up" }

// joinLookup adds to a model's rows the column that the dimension's group reads. It repeats a row that is in several groups.
func (d *Dimension) joinLookup(q *Query, m *Model, relation string) string {
	if d.Lookup == nil || !d.IsOn(m) {
		return relation
	}
	key := d.lookedUp() + "_for"
	return fmt.Sprintf(q.SQL.leftJoined,
		fmt.Sprintf("SELECT *, %s AS %s FROM %s", d.On[m], key, relation),
		fmt.Sprintf("SELECT item_id AS %s, item_value AS %s FROM (%s)", key, d.lookedUp(), d.Lookup(q)), key)
}

// relation gives what to write after FROM to read a model's rows, with the values that --per looks up.
func (q *Query) relation(m *Model) string {
	relation := q.countedRows(m)
	for _, p := range Parameters {
		if p.Dimension != nil && q.IsPer(p.Name) {
			relation = p.Dimension.joinLookup(q, m, relation)
		}
	}
	return relation
}
