package fakehub

import (
	"strings"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// index holds what is derived from a world, each part built on first use. An edit replaces it.
type index struct {
	world *world.World
	memo  map[any]any
}

func newIndex(w *world.World) *index { return &index{world: w, memo: map[any]any{}} }

// cached builds a value once for each key.
func cached[T any](ix *index, key any, build func() T) T {
	v, ok := ix.memo[key].(T)
	if !ok {
		v = build()
		ix.memo[key] = v
	}
	return v
}

type nodesKey struct{ small bool }

// node finds an object by id. The many small objects, which are seldom asked for, have a map of their own.
func (ix *index) node(id string) identified {
	prefix, _, _ := strings.Cut(id, "_")
	small := prefix == "IC" || prefix == "PRRC" || prefix == "E" || prefix == "RR" || prefix == "C"
	return cached(ix, nodesKey{small}, choose.If(small, ix.smallNodes, ix.mainNodes))[id]
}

func addNodes[T identified](nodes map[string]identified, list []T) {
	for _, n := range list {
		nodes[n.Identity().ID] = n
	}
}

func (ix *index) mainNodes() map[string]identified {
	nodes := map[string]identified{}
	addNodes(nodes, ix.world.Actors)
	addNodes(nodes, ix.world.Organizations)
	addNodes(nodes, ix.world.Repositories)
	addNodes(nodes, ix.world.Boards)
	for _, b := range ix.world.Boards {
		addNodes(nodes, b.Fields)
		addNodes(nodes, b.Cards)
		for _, card := range b.Cards {
			addNodes(nodes, card.Values)
			addNodes(nodes, choose.Without([]*world.DraftIssue{card.Draft}, nil))
		}
	}
	for _, o := range ix.world.Organizations {
		addNodes(nodes, o.Teams)
	}
	for _, r := range ix.world.Repositories {
		addNodes(nodes, r.Items())
		addNodes(nodes, r.Categories)
		addNodes(nodes, r.Discussions)
		for _, d := range r.Discussions {
			addNodes(nodes, d.AllComments())
		}
		addNodes(nodes, r.Releases)
		addNodes(nodes, r.Deployments)
		addNodes(nodes, r.Workflows)
		addNodes(nodes, r.Runs)
		for _, run := range r.Runs {
			nodes[run.Suite.ID] = run.Suite
		}
		addNodes(nodes, r.Labels)
		addNodes(nodes, r.Milestones)
		for _, it := range r.Pulls {
			addNodes(nodes, it.Reviews)
		}
	}
	return nodes
}

func (ix *index) smallNodes() map[string]identified {
	nodes := map[string]identified{}
	for _, r := range ix.world.Repositories {
		addNodes(nodes, r.Commits)
		for _, it := range r.Items() {
			addNodes(nodes, it.AllComments())
			addNodes(nodes, it.Events)
			addNodes(nodes, it.ReviewRequests)
		}
	}
	return nodes
}

type commitsKey struct{ repository *world.Repository }

func (ix *index) commit(r *world.Repository, oid string) *world.Commit {
	return cached(ix, commitsKey{r}, func() map[string]*world.Commit {
		byOID := make(map[string]*world.Commit, len(r.Commits))
		for _, c := range r.Commits {
			byOID[c.OID] = c
		}
		return byOID
	})[oid]
}

type namesKey struct{ former bool }

func (ix *index) repository(fullName string, followRenames bool) *world.Repository {
	return cached(ix, namesKey{followRenames}, func() map[string]*world.Repository {
		byName := map[string]*world.Repository{}
		for _, r := range ix.world.Repositories {
			for _, former := range choose.If(followRenames, r.FormerNames, nil) {
				byName[strings.ToLower(former)] = r
			}
		}
		for _, r := range ix.world.Repositories {
			byName[strings.ToLower(r.FullName())] = r
		}
		return byName
	})[strings.ToLower(fullName)]
}

// repositoryOf names the repository whose access rules cover an object, if there is one.
func repositoryOf(object any) *world.Repository {
	switch v := object.(type) {
	case *world.Repository:
		return v
	case *world.Item:
		return v.Repository
	case *world.Discussion:
		return v.Repository
	case *world.DiscussionComment:
		return v.Discussion.Repository
	case *world.Release:
		return v.Repository
	case *world.Commit:
		return v.Repository
	case *world.Deployment:
		return v.Repository
	case *world.Workflow:
		return v.Repository
	case *world.Run, *world.CheckSuite, *world.Job:
		return runOf(v).Workflow.Repository
	case *world.Review:
		return v.Item.Repository
	case *world.Comment:
		return v.Item.Repository
	case *world.Event:
		return v.Item.Repository
	case *world.ReviewRequest:
		return v.Item.Repository
	}
	return nil
}

// boardOf does the same for boards.
func boardOf(object any) *world.Board {
	switch v := object.(type) {
	case *world.Board:
		return v
	case *world.Field:
		return v.Board
	case *world.Card:
		return v.Board
	case *world.DraftIssue:
		return v.Card.Board
	case *world.FieldValue:
		return v.Card.Board
	}
	return nil
}
