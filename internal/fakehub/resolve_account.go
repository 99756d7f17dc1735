package fakehub

import (
	"fmt"
	"slices"
)

func defineAccounts(r registry) {
	define(r, "User Bot Mannequin", fields[*Actor]{
		"login": func(c *call, a *Actor) any {
			return either(a.Kind == Bot && c.owner == "User", a.Login+"[bot]", a.Login)
		},
		"name":                func(_ *call, a *Actor) any { return optional(a.Name) },
		"email":               func(_ *call, a *Actor) any { return a.Email },
		"createdAt updatedAt": func(_ *call, a *Actor) any { return a.CreatedAt },
		"url":                 func(_ *call, a *Actor) any { return webRoot + either(a.Kind == Bot, "apps/", "") + a.Login },

		"bio company location websiteUrl claimant": always[*Actor](nil),
		"isSiteAdmin isEmployee isHireable":        always[*Actor](false),
	})
	define(r, "User Bot Mannequin Organization", fields[Owner]{
		"avatarUrl": func(_ *call, o Owner) any {
			return fmt.Sprintf("https://avatars.example.com/u/%d", o.identity().DatabaseID)
		},
		"resourcePath": func(_ *call, o Owner) any { return "/" + o.ownerLogin() },
		"repository":   func(c *call, o Owner) any { return c.repositoryNamed(o.ownerLogin()) },
		"repositories": listRepositories,
	})
	define(r, "Organization", fields[*Organization]{
		"login":               func(_ *call, o *Organization) any { return o.Login },
		"name":                func(_ *call, o *Organization) any { return optional(o.Name) },
		"description":         func(_ *call, o *Organization) any { return optional(o.Description) },
		"createdAt updatedAt": func(_ *call, o *Organization) any { return o.CreatedAt },
		"url":                 func(_ *call, o *Organization) any { return webRoot + o.Login },

		"email location websiteUrl archivedAt": always[*Organization](nil),
		"isVerified":                           always[*Organization](false),
		"viewerIsAMember":                      func(c *call, _ *Organization) any { return !c.faults.Outsider },

		"membersWithRole": func(c *call, o *Organization) any {
			if c.faults.MembersForbidden {
				return notForApps()
			}
			return amend(byID(c, sortedBy(o.Members, idKey)), func(p *connection) { p.parent = o })
		},
		"teams": func(c *call, o *Organization) any {
			if c.faults.Outsider {
				return byPosition(c, o.Teams[:0])
			}
			if c.faults.TeamsForbidden {
				return notForApps()
			}
			c.understands("orderBy", "rootTeamsOnly")
			teams := filter(o.Teams, func(t *Team) bool { return t.Parent == nil || !c.args.flag("rootTeamsOnly") })
			key := func(t *Team) string { return t.Slug + " " + idKey(t) }
			return byKey(c, sortedBy(teams, key), key)
		},
		"team": func(c *call, o *Organization) any {
			return find(o.Teams, func(t *Team) bool { return t.Slug == c.args.text("slug") })
		},
	})
	define(r, "OrganizationMemberEdge", fields[*edge]{
		"role": func(_ *call, e *edge) any {
			return either(slices.Contains(e.page.parent.(*Organization).Admins, e.page.nodes[e.i].(*Actor)), "ADMIN", "MEMBER")
		},
	})
	define(r, "TeamMemberEdge", fields[*edge]{"role": always[*edge]("MEMBER")})
	define(r, "Team", fields[*Team]{
		"slug":                func(_ *call, t *Team) any { return t.Slug },
		"combinedSlug":        func(_ *call, t *Team) any { return t.Organization.Login + "/" + t.Slug },
		"name":                func(_ *call, t *Team) any { return t.Name },
		"description":         func(_ *call, t *Team) any { return optional(t.Description) },
		"privacy":             func(_ *call, t *Team) any { return either(t.Secret, "SECRET", "VISIBLE") },
		"createdAt updatedAt": func(_ *call, t *Team) any { return t.CreatedAt },
		"organization":        func(_ *call, t *Team) any { return t.Organization },
		"parentTeam":          func(_ *call, t *Team) any { return t.Parent },
		"url":                 func(_ *call, t *Team) any { return webRoot + "orgs/" + t.Organization.Login + "/teams/" + t.Slug },
		"members": func(c *call, t *Team) any {
			c.understands("membership")
			members := filter(t.AllMembers(), func(a *Actor) bool {
				membership := c.args.text("membership")
				return membership == "ALL" || slices.Contains(t.Members, a) == (membership == "IMMEDIATE")
			})
			return byID(c, sortedBy(members, idKey))
		},
	})
}
