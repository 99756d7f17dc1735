package fakehub

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func defineQuery(r registry) {
	define(r, "Query", fields[*world.World]{
		"node": func(c *call, _ *world.World) any { return c.lookUp(c.args.text("id")) },
		"nodes": func(c *call, _ *world.World) any {
			nodes := []any{}
			for _, id := range c.args.list("ids") {
				nodes = append(nodes, c.lookUp(id))
			}
			return nodes
		},
		"repository": func(c *call, _ *world.World) any { return c.repositoryNamed(c.args.text("owner")) },
		// An unknown owner is null with no error, unlike an unknown user or organization.
		"repositoryOwner": func(c *call, w *world.World) any {
			if o := w.Organization(c.args.text("login")); o != nil {
				return o
			}
			return userNamed(w, c.args.text("login"))
		},
		"organization": func(c *call, w *world.World) any {
			login := c.args.text("login")
			return orNotFound(w.Organization(login), "an Organization with the login of '%s'.", login)
		},
		"user": func(c *call, w *world.World) any {
			login := c.args.text("login")
			return orNotFound(userNamed(w, login), "a User with the login of '%s'.", login)
		},
		"viewer":    always[*world.World](&world.Actor{Node: world.Node{ID: "U_viewer", DatabaseID: 1}, Kind: world.User, Login: "token-owner"}),
		"rateLimit": func(c *call, _ *world.World) any { return choose.If[any](c.faults.OldEnterprise, nil, c.quota) },
		"__type":    func(c *call, _ *world.World) any { return c.schema.Types[c.args.text("name")] },
	})
	define(r, "RateLimit", fields[quota]{
		"cost":      func(c *call, _ quota) any { return c.cost() },
		"nodeCount": func(c *call, _ quota) any { return c.nodeCount },
		"limit":     func(_ *call, q quota) any { return q.limit },
		"used":      func(_ *call, q quota) any { return q.used },
		"remaining": func(_ *call, q quota) any { return q.remaining() },
		"resetAt":   func(_ *call, q quota) any { return q.resetAt },
	})
	// Enough introspection to detect features.
	define(r, "__Type", fields[*ast.Definition]{
		"name":          func(_ *call, t *ast.Definition) any { return t.Name },
		"fields":        func(_ *call, t *ast.Definition) any { return anyList(t.Fields) },
		"enumValues":    func(_ *call, t *ast.Definition) any { return anyList(t.EnumValues) },
		"possibleTypes": func(c *call, t *ast.Definition) any { return anyList(c.schema.PossibleTypes[t.Name]) },
	})
	define(r, "__Field", fields[*ast.FieldDefinition]{
		"name": func(_ *call, f *ast.FieldDefinition) any { return f.Name },
	})
	define(r, "__EnumValue", fields[*ast.EnumValueDefinition]{
		"name": func(_ *call, v *ast.EnumValueDefinition) any { return v.Name },
	})
}

func (c *call) lookUp(id string) any {
	id = strings.TrimPrefix(id, otherFormPrefix)
	if slices.Contains(c.faults.TimeoutIDs, id) {
		c.timedOut = true
	}
	node := c.index.node(id)
	if node == nil || c.faults.hides(node) || isExpired(node, c.now) {
		return failure("NOT_FOUND", "Could not resolve to a node with the global id of '%s'", id)
	}
	if slices.Contains(c.faults.BrokenIDs, id) {
		c.broken = append(c.broken, node)
	}
	return node
}

func (c *call) repositoryNamed(owner string) any {
	name := owner + "/" + c.args.text("name")
	return orNotFound(visible(c, c.index.repository(name, c.args.flag("followRenames"))), "a Repository with the name '%s'.", name)
}

func visible[T any](c *call, object *T) *T { return choose.If(c.faults.hides(object), nil, object) }

func userNamed(w *world.World, login string) *world.Actor {
	a := w.Actor(login)
	return choose.If(a != nil && a.Kind == world.User, a, nil)
}

func orNotFound[T any](found *T, what string, name any) any {
	if found == nil {
		return failure("NOT_FOUND", "Could not resolve to "+what, name)
	}
	return found
}
