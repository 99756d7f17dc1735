package fakehub

import (
	"strconv"
	"strings"
	"sync"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// resolver gives a field's value: a scalar, an object, []any, nil or an *apiError.
type resolver func(c *call, object any) any

// registry holds resolvers by "Type.field".
type registry map[string]resolver

// fields are the resolvers of one Go type. A key may list several fields, split by spaces.
type fields[T any] map[string]func(*call, T) any

// define registers fields for each of the GraphQL types listed in types.
func define[T any](r registry, types string, f fields[T]) {
	for keys, resolve := range f {
		for t := range strings.FieldsSeq(types) {
			for name := range strings.FieldsSeq(keys) {
				r[t+"."+name] = func(c *call, object any) any { return resolve(c, object.(T)) }
			}
		}
	}
}

var resolvers = sync.OnceValue(func() registry {
	r := registry{}
	for _, area := range []func(registry){
		defineQuery, defineConnections, defineAccounts, defineRepositories, defineGit,
		defineItems, definePulls, defineFiles, defineComments, defineTimeline, defineBoards, defineCards, defineLinks, defineListings, defineSearch,
		defineDeployments, defineChecks, defineDiscussions,
	} {
		area(r)
	}
	define(r, "Node", fields[identified]{
		"id":             func(c *call, n identified) any { return c.faults.servedID(n.Identity().ID) },
		"databaseId":     func(_ *call, n identified) any { return n.Identity().DatabaseID },
		"fullDatabaseId": func(_ *call, n identified) any { return strconv.FormatInt(n.Identity().DatabaseID, 10) },
	})
	return r
})

type identified interface{ Identity() *world.Node }

// resolverFor looks under the type's own name, then under the family its objects belong to.
func resolverFor(typeName, field string, object any) resolver {
	if resolve := resolvers()[typeName+"."+field]; resolve != nil {
		return resolve
	}
	switch object.(type) {
	case *connection:
		return resolvers()["Connection."+field]
	case *edge:
		return resolvers()["Edge."+field]
	case identified:
		return resolvers()["Node."+field]
	}
	return nil
}

// typeName gives the concrete type of an object behind an interface or a union.
func typeName(object any) string { return object.(interface{ TypeName() string }).TypeName() }

func (pullCommit) TypeName() string { return "PullRequestCommit" }

// optional turns a zero value into null.
func optional[T comparable](v T) any {
	var zero T
	return choose.If[any](v == zero, nil, v)
}

func always[T any](value any) func(*call, T) any { return func(*call, T) any { return value } }

func anyList[T any](list []T) []any {
	values := make([]any, len(list))
	for i, v := range list {
		values[i] = v
	}
	return values
}
