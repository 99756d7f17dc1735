package fakehub

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func defineRepositories(r registry) {
	type repo = *world.Repository
	define(r, "Repository", fields[repo]{
		"name":             func(_ *call, r repo) any { return r.Name },
		"nameWithOwner":    func(_ *call, r repo) any { return r.FullName() },
		"owner":            func(_ *call, r repo) any { return r.Owner },
		"description":      func(_ *call, r repo) any { return optional(r.Description) },
		"url":              func(_ *call, r repo) any { return world.WebRoot + r.FullName() },
		"resourcePath":     func(_ *call, r repo) any { return "/" + r.FullName() },
		"createdAt":        func(_ *call, r repo) any { return r.CreatedAt },
		"updatedAt":        func(_ *call, r repo) any { return r.UpdatedAt },
		"pushedAt":         func(_ *call, r repo) any { return r.PushedAt },
		"archivedAt":       func(_ *call, r repo) any { return choose.If(r.Archived, r.UpdatedAt, time.Time{}) },
		"isPrivate":        func(_ *call, r repo) any { return r.Private },
		"visibility":       func(_ *call, r repo) any { return visibility(r) },
		"isArchived":       func(_ *call, r repo) any { return r.Archived },
		"isFork":           func(_ *call, r repo) any { return r.Fork },
		"isTemplate":       func(_ *call, r repo) any { return r.Template },
		"isEmpty":          func(_ *call, r repo) any { return r.Head == nil },
		"isInOrganization": func(_ *call, r repo) any { return typeName(r.Owner) == "Organization" },
		"hasIssuesEnabled": func(_ *call, r repo) any { return !r.IssuesDisabled },
		"stargazerCount":   func(_ *call, r repo) any { return r.Stars },
		"forkCount":        func(_ *call, r repo) any { return r.Forks },
		"diskUsage":        func(_ *call, r repo) any { return sizeKB(r) },
		"primaryLanguage":  func(_ *call, r repo) any { return optional(world.Language{Name: r.Language}) },

		"isDisabled isLocked isMirror hasWikiEnabled": always[repo](false),
		"hasPullRequestsEnabled":                      func(_ *call, r repo) any { return !r.PullsDisabled },
		"hasProjectsEnabled":                          always[repo](true),
		"parent mirrorUrl lockReason":                 always[repo](nil),

		"labels":       func(c *call, r repo) any { return byPosition(c, r.Labels) },
		"pullRequests": func(c *call, r repo) any { return listItems(c, r, r.Pulls) },
		"issues":       func(c *call, r repo) any { return listItems(c, r, r.Issues) },
		"pullRequest":  func(c *call, r repo) any { return numbered(c, r.Pulls, "a PullRequest") },
		"issue":        func(c *call, r repo) any { return numbered(c, r.Issues, "an Issue") },

		"issueOrPullRequest": func(c *call, r repo) any { return numbered(c, r.Items(), "an issue or pull request") },
		"latestRelease":      func(_ *call, r repo) any { return latestRelease(r) },
		"releases":           listReleases,
	})
	define(r, "Language", fields[world.Language]{"name": func(_ *call, l world.Language) any { return l.Name }})
	define(r, "Release", fields[*world.Release]{
		"name":         func(_ *call, r *world.Release) any { return optional(r.Name) },
		"tagName":      func(_ *call, r *world.Release) any { return r.Tag },
		"tagCommit":    func(_ *call, r *world.Release) any { return r.Commit },
		"description":  func(_ *call, r *world.Release) any { return optional(r.Description) },
		"author":       func(_ *call, r *world.Release) any { return asUser(r.Author) },
		"isDraft":      func(_ *call, r *world.Release) any { return r.Draft },
		"isPrerelease": func(_ *call, r *world.Release) any { return r.Prerelease },
		"isLatest":     func(_ *call, r *world.Release) any { return latestRelease(r.Repository) == r },
		"createdAt":    func(_ *call, r *world.Release) any { return r.CreatedAt },
		"updatedAt":    func(_ *call, r *world.Release) any { return r.UpdatedAt },
		"publishedAt":  func(_ *call, r *world.Release) any { return r.PublishedAt },
		"repository":   func(_ *call, r *world.Release) any { return r.Repository },
		"url": func(_ *call, r *world.Release) any {
			return world.WebRoot + r.Repository.FullName() + "/releases/tag/" + r.Tag
		},
	})
}

func visibility(r *world.Repository) string { return choose.If(r.Private, "PRIVATE", "PUBLIC") }

// asUser is for fields of type User, where a bot can stand but a mannequin cannot.
func asUser(a *world.Actor) *world.Actor {
	return choose.If(a != nil && a.Kind == world.Mannequin, nil, a)
}

func numbered(c *call, items []*world.Item, what string) any {
	number := c.args.number("number")
	return orNotFound(choose.Find(items, func(it *world.Item) bool { return it.Number == number }), what+" with the number of %d.", number)
}

func latestRelease(r *world.Repository) *world.Release {
	for _, release := range slices.Backward(r.Releases) {
		if !release.Draft && !release.Prerelease {
			return release
		}
	}
	return nil
}

func listReleases(c *call, r *world.Repository) any {
	key := func(r *world.Release) string { return timeKey(r.CreatedAt, r) }
	if c.args.input("orderBy").text("field") == "NAME" {
		key = func(r *world.Release) string { return r.Name + " " + idKey(r) }
	}
	if !c.args.has("orderBy") {
		c.args["orderBy"] = map[string]any{"direction": "DESC"}
	}
	return byKey(c, sortedBy(c.faults.listedReleases(r), key), key)
}

func listRepositories(c *call, owner world.Owner) any {
	c.understands("ownerAffiliations", "affiliations", "orderBy", "privacy", "visibility", "isFork", "isArchived")
	args := c.args
	list := choose.Filter(c.index.world.Repositories, func(r *world.Repository) bool {
		// The token's user is a member of every organization.
		_, inOrganization := r.Owner.(*world.Organization)
		isMembers := inOrganization && owner.OwnerLogin() == "token-owner" && slices.Contains(args.list("ownerAffiliations"), "ORGANIZATION_MEMBER")
		return (r.Owner == owner || isMembers) && !c.faults.hides(r) &&
			(!args.has("ownerAffiliations") || slices.Contains(args.list("ownerAffiliations"), "OWNER")) &&
			(!args.has("privacy") || args.text("privacy") == visibility(r)) &&
			(!args.has("visibility") || args.text("visibility") == visibility(r)) &&
			(!args.has("isFork") || args.flag("isFork") == r.Fork) &&
			(!args.has("isArchived") || args.flag("isArchived") == r.Archived)
	})
	key := func(r *world.Repository) string {
		switch args.input("orderBy").text("field") {
		case "NAME":
			return strings.ToLower(r.Name) + " " + idKey(r)
		case "PUSHED_AT":
			return timeKey(r.PushedAt, r)
		case "UPDATED_AT":
			return timeKey(r.UpdatedAt, r)
		case "STARGAZERS":
			return fmt.Sprintf("%010d", r.Stars) + idKey(r)
		}
		return timeKey(r.CreatedAt, r)
	}
	return byKey(c, sortedBy(list, key), key)
}

type itemsKey struct {
	repository           *world.Repository
	field, order, states string
	since                time.Time
}

func listItems(c *call, r *world.Repository, items []*world.Item) any {
	c.understands("states", "orderBy", "filterBy")
	filterBy, order := c.args.input("filterBy"), c.args.input("orderBy").text("field")
	for name := range filterBy {
		if name != "since" && name != "states" && name != "viewerSubscribed" {
			c.refuse("filterBy." + name)
		}
	}
	since, err := filterBy.moment("since")
	if err != nil {
		return err
	}
	states := append(c.args.list("states"), filterBy.list("states")...)
	if r.Totals != nil {
		return countOnly(c, countItems(r.Totals, c.field.Name == "issues", states))
	}
	key := func(it *world.Item) string { return timeKey(it.CreatedAt, it) }
	wanted := itemsKey{r, c.field.Name, order, strings.Join(states, " "), since.UTC()}
	switch order {
	case "COMMENTS":
		key = func(it *world.Item) string { return fmt.Sprintf("%010d", len(it.Comments)) + idKey(it) }
	case "UPDATED_AT":
		key = func(it *world.Item) string { return timeKey(it.UpdatedAt, it) }
		wanted.since = time.Time{} // one sorted list serves every since
	}
	list := cached(c.index, wanted, func() []*world.Item {
		return sortedBy(choose.Filter(items, func(it *world.Item) bool {
			return (len(states) == 0 || slices.Contains(states, it.State)) && !it.UpdatedAt.Before(wanted.since)
		}), key)
	})
	older := sort.Search(len(list), func(i int) bool { return !list[i].UpdatedAt.Before(since) })
	if order == "UPDATED_AT" && (len(c.faults.ListedAt) > 0 || c.faults.TiesKeepOrder) {
		return listOutOfOrder(c, list[older:])
	}
	return byKey(c, list[older:], key)
}
