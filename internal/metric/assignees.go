package metric

import "fmt"

// isAssignedTo is the condition that a row's item has one of these assignees. The empty id asks for items with none.
func isAssignedTo(q *Query, from *Source, accountIDs []string) string {
	if accountIDs == nil {
		return ""
	}
	return Lookup(assigneeIDs).hasAny(q, itemOn[from.Model], accountIDs)
}

func assigneeIDs(q *Query) string {
	return "SELECT item_id, actor_id AS item_value FROM " + q.SQL.Table("item_assignees")
}

func assigneeLogins(q *Query) string {
	return "SELECT item_id, login AS item_value FROM " + fmt.Sprintf(q.SQL.joined,
		"SELECT item_id, actor_id FROM "+q.SQL.Table("item_assignees"), "SELECT id AS actor_id, login FROM "+q.SQL.Table("actors"), "actor_id")
}
