package metric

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
