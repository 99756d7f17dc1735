package items

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// linkStub is what a listing says of an item's links.
type linkStub struct {
	Parent, DuplicateOf                                                        *stream.Linked
	SubIssueCount, BlockedByCount, BlockingCount, ClosingCount, ConnectedCount stream.Count
}

// linkPages is an item's lists of links.
type linkPages struct {
	SubIssues, BlockedBy, Blocking, Closing, Connected *batch.Page[stream.Linked]
}

// linkSet is an item's links of one type. A single link has no list to fetch.
type linkSet struct {
	list
	linkType string
	page     **batch.Page[stream.Linked]
	single   *stream.Linked
}

// linkSets gives the sets that these parts hold.
func (k *itemKind) linkSets(s *linkStub, pages *linkPages, parts partSet) []linkSet {
	sets := make([]linkSet, 0, 2)
	many := func(linkType, fragment, field string, size stream.Count, page **batch.Page[stream.Linked]) {
		sets = append(sets, linkSet{list: list{fragment, field, size.TotalCount, linkType + " links", "links"}, linkType: linkType, page: page})
	}
	if parts.has(closingFeature) || parts.has(closedByFeature) {
		many(k.closingType, k.prefix+"Closing", "closing", s.ClosingCount, &pages.Closing)
		many("connected", k.prefix+"Connected", "connected", s.ConnectedCount, &pages.Connected)
	}
	if parts.has(subIssueFeature) {
		many("sub_issue", "SubIssues", "subIssues", s.SubIssueCount, &pages.SubIssues)
		sets = append(sets, linkSet{list: list{field: "parent"}, linkType: "parent", single: s.Parent})
	}
	if parts.has(dependencyFeature) {
		many("blocked_by", "BlockedBy", "blockedBy", s.BlockedByCount, &pages.BlockedBy)
		many("blocking", "Blocking", "blocking", s.BlockingCount, &pages.Blocking)
	}
	if parts.has(duplicateFeature) {
		sets = append(sets, linkSet{list: list{field: "duplicateOf"}, linkType: "duplicate_of", single: s.DuplicateOf})
	}
	return sets
}

func (set linkSet) ends() []*stream.Linked {
	switch {
	case set.single != nil:
		return []*stream.Linked{set.single}
	case set.page != nil && *set.page != nil:
		return (*set.page).Nodes
	}
	return nil
}

func hasLinkLists(sets []linkSet) bool {
	return slices.ContainsFunc(sets, func(set linkSet) bool { return set.size > 0 })
}

// showsSameLinks reports whether all the lists were read whole, and are those of a stored fingerprint.
func showsSameLinks(stored string, sets []linkSet) bool {
	isUnread := func(set linkSet) bool {
		return set.size > 0 && (!(*set.page).IsWhole() || (*set.page).PageInfo.HasNextPage)
	}
	return !slices.ContainsFunc(sets, isUnread) && holds(stored, linkWords(sets, true))
}

// linkWords is the links' part of a fingerprint: a word for each set with its count or single
// end, and, once the lists are read, a word for their ids, which shows one link replacing another.
func linkWords(sets []linkSet, withLists bool) string {
	var words strings.Builder
	for _, set := range sets {
		if set.page == nil || set.size == 0 || withLists {
			var ends []string
			for _, end := range set.ends() {
				ends = append(ends, end.ID+" "+end.FullName())
			}
			slices.Sort(ends)
			words.WriteString(" " + shortDigest(set.linkType+fmt.Sprint(ends)))
		}
		if set.size > 0 {
			words.WriteString(" " + shortDigest(fmt.Sprint(set.linkType, set.size)))
		}
	}
	return words.String()
}

type linkRow struct {
	ItemID     string `db:"item_id"`
	Type       string `db:"type"`
	TargetID   string `db:"target_id"`
	TargetName string `db:"target_name,null"`
}

// saveLinks replaces each set, except that one with a withheld end or a hole only gains links.
func (f *fetch) saveLinks(c *stream.Changes, sets []linkSet) {
	id := f.node.ID
	for _, set := range sets {
		var rows []linkRow
		for _, end := range set.ends() {
			rows = append(rows, linkRow{id, set.linkType, end.ID, end.FullName()})
		}
		hasHoles := slices.ContainsFunc(f.short, func(s shortList) bool { return s.fragment == set.fragment })
		if !hasHoles && !slices.Contains(f.withheld, set.field) {
			warehouse.Replace(&c.Batch, stream.Scope("links", "item_id", "type"), []string{id, set.linkType}, rows...)
			continue
		}
		stream.Merge(c, stream.Scope("links", "item_id", "type", "target_id"), rows, func(row linkRow) []string {
			return []string{id, row.Type, row.TargetID}
		})
	}
}

// linkTotals gives how many links were read, and how many GitHub counts.
func linkTotals(sets []linkSet) (listed, counted int) {
	for _, set := range sets {
		listed, counted = listed+len(set.ends()), counted+max(set.size, len(set.ends()))
	}
	return listed, counted
}
