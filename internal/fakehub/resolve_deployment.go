package fakehub

import (
	"cmp"
	"slices"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// ghost stands for a deleted account in a field that cannot be null.
var ghost = &world.Actor{Node: world.Node{ID: "U_ghost", DatabaseID: 10137}, Kind: world.User, Login: "ghost"}

type environment struct{ name string }

func defineDeployments(r registry) {
	type deployment = *world.Deployment
	type status = *world.DeploymentStatus
	define(r, "Repository", fields[*world.Repository]{"deployments": listDeployments, "environments": listEnvironments})
	define(r, "Environment", fields[environment]{"name": func(_ *call, e environment) any { return e.name }})
	define(r, "Deployment", fields[deployment]{
		"environment latestEnvironment originalEnvironment": func(_ *call, d deployment) any { return d.Environment },
		"description payload ref":                           always[deployment](nil),

		"task":         func(_ *call, d deployment) any { return d.Task },
		"state":        func(_ *call, d deployment) any { return d.State() },
		"commitOid":    func(_ *call, d deployment) any { return d.Commit.OID },
		"commit":       func(c *call, d deployment) any { return c.index.commit(d.Repository, d.Commit.OID) },
		"creator":      func(_ *call, d deployment) any { return cmp.Or(d.Creator, ghost) },
		"repository":   func(_ *call, d deployment) any { return d.Repository },
		"createdAt":    func(_ *call, d deployment) any { return d.CreatedAt },
		"latestStatus": func(_ *call, d deployment) any { return d.LatestStatus() },
		"updatedAt": func(_ *call, d deployment) any {
			if latest := d.LatestStatus(); latest != nil {
				return latest.CreatedAt
			}
			return d.CreatedAt
		},
		"statuses": func(c *call, d deployment) any {
			c.args["orderBy"] = map[string]any{"direction": "DESC"}
			return byID(c, d.KeptStatuses(c.now))
		},
	})
	define(r, "DeploymentStatus", fields[status]{
		"state":               func(_ *call, s status) any { return s.State },
		"createdAt updatedAt": func(_ *call, s status) any { return s.CreatedAt },
		"deployment":          func(_ *call, s status) any { return s.Deployment },
		"environment":         func(_ *call, s status) any { return s.Deployment.Environment },
		"creator":             func(_ *call, s status) any { return cmp.Or(s.Deployment.Creator, ghost) },

		"description environmentUrl logUrl": always[status](nil),
	})
}

type deploymentsKey struct{ repository *world.Repository }

func listDeployments(c *call, r *world.Repository) any {
	if c.faults.DeploymentsForbidden {
		return notForApps()
	}
	key := func(d *world.Deployment) string { return timeKey(d.CreatedAt, d) }
	list := cached(c.index, deploymentsKey{r}, func() []*world.Deployment { return sortedBy(r.Deployments, key) })
	if wanted := c.args.list("environments"); len(wanted) > 0 {
		list = choose.Filter(list, func(d *world.Deployment) bool { return slices.Contains(wanted, d.Environment) })
	}
	return byKey(c, list, key)
}

func listEnvironments(c *call, r *world.Repository) any {
	c.understands()
	if c.faults.ActionsForbidden {
		return notForApps()
	}
	var list []environment
	for _, d := range r.Deployments {
		list = append(list, environment{d.Environment})
	}
	return byPosition(c, slices.Compact(sortedBy(list, func(e environment) string { return e.name })))
}
