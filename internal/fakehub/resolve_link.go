package fakehub

import (
	"slices"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

type linksKey struct{}

func (ix *index) links(it *world.Item) []world.Link {
	return cached(ix, linksKey{}, func() map[*world.Item][]world.Link {
		byItem := map[*world.Item][]world.Link{}
		for _, l := range ix.world.Links {
			byItem[l.From], byItem[l.To] = append(byItem[l.From], l), append(byItem[l.To], l)
		}
		return byItem
	})[it]
}

// linked lists the other ends, oldest link first, without those that the token cannot see.
func (c *call) linked(it *world.Item, fits func(world.Link) bool) []*world.Item {
	return choose.Filter(world.OtherEnds(c.index.links(it), it, fits), func(end *world.Item) bool { return !c.faults.hides(end) })
}

func (c *call) targets(it *world.Item, kind world.LinkKind) []*world.Item {
	return c.linked(it, func(l world.Link) bool { return l.Kind == kind && l.From == it })
}

func (c *call) sources(it *world.Item, kind world.LinkKind) []*world.Item {
	return c.linked(it, func(l world.Link) bool { return l.Kind == kind && l.To == it })
}

// closingLinks counts a keyword only in a pull request that targets the default branch.
func (c *call) closingLinks(it *world.Item) []*world.Item {
	return c.linked(it, func(l world.Link) bool {
		return l.Kind == world.ConnectedTo && !c.args.flag("excludeUserLinked") ||
			l.Kind == world.Closes && !c.args.flag("userLinkedOnly") && l.From.BaseRef == l.From.Repository.DefaultBranch
	})
}

func listDependencies(c *call, items []*world.Item) any {
	order := c.args.input("orderBy")
	if order.text("field") == "CREATED_AT" {
		items = sortedBy(items, func(it *world.Item) string { return timeKey(it.CreatedAt, it) })
	}
	if order.text("direction") == "DESC" {
		slices.Reverse(items)
	}
	return byPosition(c, items)
}

func defineLinks(r registry) {
	define(r, "Issue", fields[*world.Item]{
		"parent":      func(c *call, it *world.Item) any { return choose.First(c.sources(it, world.ParentOf)) },
		"duplicateOf": func(c *call, it *world.Item) any { return choose.First(c.targets(it, world.DuplicateOf)) },
		"subIssues":   func(c *call, it *world.Item) any { return byPosition(c, c.targets(it, world.ParentOf)) },
		"blockedBy":   func(c *call, it *world.Item) any { return listDependencies(c, c.targets(it, world.BlockedBy)) },
		"blocking":    func(c *call, it *world.Item) any { return listDependencies(c, c.sources(it, world.BlockedBy)) },

		"subIssuesSummary issueDependenciesSummary": func(_ *call, it *world.Item) any { return it },
		// A merged pull request is listed even without includeClosedPrs.
		"closedByPullRequestsReferences": func(c *call, it *world.Item) any {
			return byPosition(c, choose.Filter(c.closingLinks(it), func(pull *world.Item) bool { return pull.State != world.Closed || c.args.flag("includeClosedPrs") }))
		},
	})
	define(r, "PullRequest", fields[*world.Item]{
		"closingIssuesReferences": func(c *call, it *world.Item) any {
			c.understands("userLinkedOnly", "excludeUserLinked")
			return byPosition(c, c.closingLinks(it))
		},
	})
	completed := func(c *call, it *world.Item) int {
		return len(choose.Filter(c.targets(it, world.ParentOf), func(child *world.Item) bool { return !(*world.Item).IsOpen(child) }))
	}
	define(r, "SubIssuesSummary", fields[*world.Item]{
		"total":     func(c *call, it *world.Item) any { return len(c.targets(it, world.ParentOf)) },
		"completed": func(c *call, it *world.Item) any { return completed(c, it) },
		"percentCompleted": func(c *call, it *world.Item) any {
			return 100 * completed(c, it) / max(1, len(c.targets(it, world.ParentOf)))
		},
	})
	define(r, "IssueDependenciesSummary", fields[*world.Item]{
		"blockedBy": func(c *call, it *world.Item) any {
			return len(choose.Filter(c.targets(it, world.BlockedBy), (*world.Item).IsOpen))
		},
		"blocking": func(c *call, it *world.Item) any {
			return len(choose.Filter(c.sources(it, world.BlockedBy), (*world.Item).IsOpen))
		},
		"totalBlockedBy": func(c *call, it *world.Item) any { return len(c.targets(it, world.BlockedBy)) },
		"totalBlocking":  func(c *call, it *world.Item) any { return len(c.sources(it, world.BlockedBy)) },
	})
}
