package fakehub

import (
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// spoilRow gives what stands in a connection for one of its rows.
func (c *call) spoilRow(row any) any {
	if listed, isCommit := row.(pullCommit); isCommit && c.spoilRow(listed.commit) == nil {
		return nil
	}
	node, hasID := row.(identified)
	switch {
	case !hasID || isNull(row) || c.owner == "Query":
		return row
	case slices.Contains(c.faults.NullIDs, node.Identity().ID):
		return nil
	case slices.Contains(c.faults.RefusedIDs, node.Identity().ID):
		return notForApps()
	}
	return row
}

// spoilField gives what stands in for a field of an object, if a fault touches it.
func (c *call) spoilField(object any) (value any, isSpoiled bool) {
	switch v := object.(type) {
	case *world.Item:
		if c.field.Name == "timelineItems" && slices.Contains(c.faults.BrokenTimelines, v.ID) {
			c.timedOut = true
		}
		return nil, c.field.Name == "closedAt" && c.faults.NoClosedAt
	case *world.Repository:
		if c.faults.ContentsForbidden && slices.Contains([]string{"defaultBranchRef", "ref", "object", "releases"}, c.field.Name) {
			return notForApps(), true
		}
		if c.faults.DiscussionsForbidden && strings.HasPrefix(c.field.Name, "discussion") {
			return notForApps(), true
		}
	}
	return nil, false
}
