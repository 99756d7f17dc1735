package fakehub

import (
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func defineAccounts(r registry) {
	define(r, "User Bot Mannequin", fields[*world.Actor]{
		"login": func(c *call, a *world.Actor) any {
			return choose.If(a.Kind == world.Bot && c.owner == "User", a.Login+"[bot]", a.Login)
		},
		"name":                func(_ *call, a *world.Actor) any { return optional(a.Name) },
		"email":               func(_ *call, a *world.Actor) any { return a.Email },
		"createdAt updatedAt": func(_ *call, a *world.Actor) any { return a.CreatedAt },
		"url": func(_ *call, a *world.Actor) any {
			return world.WebRoot + choose.If(a.Kind == world.Bot, "apps/", "") + a.Login
		},

		"bio company location websiteUrl claimant": always[*world.Actor](nil),
		"isSiteAdmin isEmployee isHireable":        always[*world.Actor](false),
	})
	define(r, "User Bot Mannequin Organization", fields[world.Owner]{
		"avatarUrl": func(_ *call, o world.Owner) any {
			return fmt.Sprintf("https://avatars.example.com/u/%d", o.Identity().DatabaseID)
		},
		"resourcePath": func(_ *call, o world.Owner) any { return "/" + o.OwnerLogin() },
		"repository":   func(c *call, o world.Owner) any { return c.repositoryNamed(o.OwnerLogin()) },
		"repositories": listRepositories,
	})
	define(r, "Organization", fields[*world.Organization]{
		"login":               func(_ *call, o *world.Organization) any { return o.Login },
		"name":                func(_ *call, o *world.Organization) any { return optional(o.Name) },
		"description":         func(_ *call, o *world.Organization) any { return optional(o.Description) },
		"createdAt updatedAt": func(_ *call, o *world.Organization) any { return o.CreatedAt },
		"url":                 func(_ *call, o *world.Organization) any { return world.WebRoot + o.Login },

		"email location websiteUrl archivedAt": always[*world.Organization](nil),
		"isVerified":                           always[*world.Organization](false),
		"viewerIsAMember":                      func(c *call, _ *world.Organization) any { return !c.faults.Outsider },

		"membersWithRole": func(c *call, o *world.Organization) any {
			if c.faults.MembersForbidden {
				return notForApps()
			}
			return amend(byID(c, sortedBy(o.Members, idKey)), func(p *connection) { p.parent = o })
		},
		"teams": func(c *call, o *world.Organization) any {
			if c.faults.Outsider {
				return byPosition(c, o.Teams[:0])
			}
			if c.faults.TeamsForbidden {
				return notForApps()
			}
			c.understands("orderBy", "rootTeamsOnly")
			teams := choose.Filter(o.Teams, func(t *world.Team) bool { return t.Parent == nil || !c.args.flag("rootTeamsOnly") })
			key := func(t *world.Team) string { return t.Slug + " " + idKey(t) }
			return byKey(c, sortedBy(teams, key), key)
		},
		"team": func(c *call, o *world.Organization) any {
			return choose.Find(o.Teams, func(t *world.Team) bool { return t.Slug == c.args.text("slug") })
		},
	})
	define(r, "OrganizationMemberEdge", fields[*edge]{
		"role": func(_ *call, e *edge) any {
			return choose.If(slices.Contains(e.page.parent.(*world.Organization).Admins, e.page.nodes[e.i].(*world.Actor)), "ADMIN", "MEMBER")
		},
	})
	define(r, "TeamMemberEdge", fields[*edge]{"role": always[*edge]("MEMBER")})
	define(r, "Team", fields[*world.Team]{
		"slug":                func(_ *call, t *world.Team) any { return t.Slug },
		"combinedSlug":        func(_ *call, t *world.Team) any { return t.Organization.Login + "/" + t.Slug },
		"name":                func(_ *call, t *world.Team) any { return t.Name },
		"description":         func(_ *call, t *world.Team) any { return optional(t.Description) },
		"privacy":             func(_ *call, t *world.Team) any { return choose.If(t.Secret, "SECRET", "VISIBLE") },
		"createdAt updatedAt": func(_ *call, t *world.Team) any { return t.CreatedAt },
		"organization":        func(_ *call, t *world.Team) any { return t.Organization },
		"parentTeam":          func(_ *call, t *world.Team) any { return t.Parent },
		"url": func(_ *call, t *world.Team) any {
			return world.WebRoot + "orgs/" + t.Organization.Login + "/teams/" + t.Slug
		},
		"members": func(c *call, t *world.Team) any {
			c.understands("membership")
			members := choose.Filter(t.AllMembers(), func(a *world.Actor) bool {
				membership := c.args.text("membership")
				return membership == "ALL" || slices.Contains(t.Members, a) == (membership == "IMMEDIATE")
			})
			return byID(c, sortedBy(members, idKey))
		},
	})
}
