package fakehub

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

const (
	maxReleases = 1000
	// otherFormPrefix starts an id in its other form.
	otherFormPrefix = "MDQ6"
)

func (f *Faults) servedID(id string) string {
	if slices.ContainsFunc(f.OtherIDForm, func(prefix string) bool { return strings.HasPrefix(id, prefix) }) {
		return otherFormPrefix + id
	}
	return id
}

func (f *Faults) listedReleases(r *world.Repository) []*world.Release {
	if !f.CapReleases || len(r.Releases) <= maxReleases {
		return r.Releases
	}
	oldestFirst := sortedBy(r.Releases, func(r *world.Release) string { return timeKey(r.CreatedAt, r) })
	return oldestFirst[len(oldestFirst)-maxReleases:]
}

// listOutOfOrder pages items in UPDATED_AT order, with those of ListedAt out of their place.
func listOutOfOrder(c *call, items []*world.Item) any {
	turnsTies := c.faults.TiesKeepOrder && c.args.input("orderBy").text("direction") == "DESC"
	key := func(it *world.Item) string {
		at, isMisplaced := c.faults.ListedAt[it.ID]
		if !isMisplaced {
			at = it.UpdatedAt
		}
		if turnsTies {
			return at.UTC().Format(time.RFC3339) + fmt.Sprintf("%016x", ^uint64(it.DatabaseID))
		}
		return timeKey(at, it)
	}
	return byKey(c, sortedBy(items, key), key)
}
