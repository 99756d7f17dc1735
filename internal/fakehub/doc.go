// Package fakehub is a stateful GitHub for the tests and the demo. A Hub serves a world over
// GraphQL and a little REST, checks each query against GitHub's schema, and fails on request.
//
// The fake has three parts. This package and sample both import world, and not each other.
// A new kind of object needs a file in each:
//
//   - world: its type, with a TypeName, and the methods that make and change it.
//   - fakehub: a resolve_*.go file, listed in resolvers. If it is fetched by id, add it to index.go.
//   - sample: its place in Company, and its random changes, listed in changeKinds.
package fakehub
