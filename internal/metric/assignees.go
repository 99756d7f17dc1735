package metric

import (
	"slices"
	"strings"
)

// itemOn is the id of a row's issue or pull request. It is null for a card whose item is not stored, as its assignees are unknown.
var itemOn = map[*Model]string{
	PullRequests: "id", Acts: "pull_request_id", UrgentPullRequests: "id", Issues: "id", Backlog: "id", Tasks: "id", LinkedIssues: "id",
	Threads: "id", Newcomers: "id", QuietRegulars: "id",
	Stays: "if(labels IS NULL, NULL, item_id)", LabelStays: "item_id", CarriedLabels: "item_id",
}

// isAssignedTo is the condition that a row's item has one of these assignees. The empty id asks for items with none.
func isAssignedTo(q *Query, from *Source, accountIDs []string) string {
	if accountIDs == nil {
		return ""
	}
	item, assigned := itemOn[from.Model], "SELECT item_id FROM "+q.SQL.Table("item_assignees")
	either := []string{item + " IN (" + assigned + " WHERE " + q.SQL.Among("actor_id", accountIDs) + ")"}
	if slices.Contains(accountIDs, "") {
		either = append(either, All(item+" IS NOT NULL", item+" NOT IN ("+assigned+")"))
	}
	return strings.Join(either, " OR ")
}
