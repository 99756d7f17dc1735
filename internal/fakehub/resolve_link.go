package fakehub

import "slices"

type linksKey struct{}

func (ix *index) links(it *Item) []Link {
	return cached(ix, linksKey{}, func() map[*Item][]Link {
		byItem := map[*Item][]Link{}
		for _, l := range ix.world.Links {
			byItem[l.From], byItem[l.To] = append(byItem[l.From], l), append(byItem[l.To], l)
		}
		return byItem
	})[it]
}

// linked lists the other ends, oldest link first, without those that the token cannot see.
func (c *call) linked(it *Item, fits func(Link) bool) []*Item {
	return filter(otherEnds(c.index.links(it), it, fits), func(end *Item) bool { return !c.faults.hides(end) })
}

func (c *call) targets(it *Item, kind LinkKind) []*Item {
	return c.linked(it, func(l Link) bool { return l.Kind == kind && l.From == it })
}

func (c *call) sources(it *Item, kind LinkKind) []*Item {
	return c.linked(it, func(l Link) bool { return l.Kind == kind && l.To == it })
}

// closingLinks counts a keyword only in a pull request that targets the default branch.
func (c *call) closingLinks(it *Item) []*Item {
	return c.linked(it, func(l Link) bool {
		return l.Kind == ConnectedTo && !c.args.flag("excludeUserLinked") ||
			l.Kind == Closes && !c.args.flag("userLinkedOnly") && l.From.BaseRef == l.From.Repository.DefaultBranch
	})
}

func onlyItem(items []*Item) *Item {
	if len(items) == 0 {
		return nil
	}
	return items[0]
}

func listDependencies(c *call, items []*Item) any {
	order := c.args.input("orderBy")
	if order.text("field") == "CREATED_AT" {
		items = sortedBy(items, func(it *Item) string { return timeKey(it.CreatedAt, it) })
	}
	if order.text("direction") == "DESC" {
		slices.Reverse(items)
	}
	return byPosition(c, items)
}

func defineLinks(r registry) {
	define(r, "Issue", fields[*Item]{
		"parent":      func(c *call, it *Item) any { return onlyItem(c.sources(it, ParentOf)) },
		"duplicateOf": func(c *call, it *Item) any { return onlyItem(c.targets(it, DuplicateOf)) },
		"subIssues":   func(c *call, it *Item) any { return byPosition(c, c.targets(it, ParentOf)) },
		"blockedBy":   func(c *call, it *Item) any { return listDependencies(c, c.targets(it, BlockedBy)) },
		"blocking":    func(c *call, it *Item) any { return listDependencies(c, c.sources(it, BlockedBy)) },

		"subIssuesSummary issueDependenciesSummary": func(_ *call, it *Item) any { return it },
		// A merged pull request is listed even without includeClosedPrs.
		"closedByPullRequestsReferences": func(c *call, it *Item) any {
			return byPosition(c, filter(c.closingLinks(it), func(pull *Item) bool { return pull.State != Closed || c.args.flag("includeClosedPrs") }))
		},
	})
	define(r, "PullRequest", fields[*Item]{
		"closingIssuesReferences": func(c *call, it *Item) any {
			c.understands("userLinkedOnly", "excludeUserLinked")
			return byPosition(c, c.closingLinks(it))
		},
	})
	completed := func(c *call, it *Item) int {
		return len(filter(c.targets(it, ParentOf), func(child *Item) bool { return !isOpen(child) }))
	}
	define(r, "SubIssuesSummary", fields[*Item]{
		"total":            func(c *call, it *Item) any { return len(c.targets(it, ParentOf)) },
		"completed":        func(c *call, it *Item) any { return completed(c, it) },
		"percentCompleted": func(c *call, it *Item) any { return 100 * completed(c, it) / max(1, len(c.targets(it, ParentOf))) },
	})
	define(r, "IssueDependenciesSummary", fields[*Item]{
		"blockedBy":      func(c *call, it *Item) any { return len(filter(c.targets(it, BlockedBy), isOpen)) },
		"blocking":       func(c *call, it *Item) any { return len(filter(c.sources(it, BlockedBy), isOpen)) },
		"totalBlockedBy": func(c *call, it *Item) any { return len(c.targets(it, BlockedBy)) },
		"totalBlocking":  func(c *call, it *Item) any { return len(c.sources(it, BlockedBy)) },
	})
}
