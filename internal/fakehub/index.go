package fakehub

import "strings"

// index holds what is derived from a world, each part built on first use. An edit replaces it.
type index struct {
	world *World
	memo  map[any]any
}

func newIndex(w *World) *index { return &index{world: w, memo: map[any]any{}} }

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
	return cached(ix, nodesKey{small}, either(small, ix.smallNodes, ix.mainNodes))[id]
}

func enrol[T identified](nodes map[string]identified, list []T) {
	for _, n := range list {
		nodes[n.identity().ID] = n
	}
}

func (ix *index) mainNodes() map[string]identified {
	nodes := map[string]identified{}
	enrol(nodes, ix.world.Actors)
	enrol(nodes, ix.world.Organizations)
	enrol(nodes, ix.world.Repositories)
	enrol(nodes, ix.world.Boards)
	for _, b := range ix.world.Boards {
		enrol(nodes, b.Fields)
		enrol(nodes, b.Cards)
		for _, card := range b.Cards {
			enrol(nodes, card.Values)
			enrol(nodes, without([]*DraftIssue{card.Draft}, nil))
		}
	}
	for _, o := range ix.world.Organizations {
		enrol(nodes, o.Teams)
	}
	for _, r := range ix.world.Repositories {
		enrol(nodes, r.Items())
		enrol(nodes, r.Releases)
		enrol(nodes, r.Labels)
		enrol(nodes, r.Milestones)
		for _, it := range r.Pulls {
			enrol(nodes, it.Reviews)
		}
	}
	return nodes
}

func (ix *index) smallNodes() map[string]identified {
	nodes := map[string]identified{}
	for _, r := range ix.world.Repositories {
		enrol(nodes, r.Commits)
		for _, it := range r.Items() {
			enrol(nodes, it.AllComments())
			enrol(nodes, it.Events)
			enrol(nodes, it.ReviewRequests)
		}
	}
	return nodes
}

type commitsKey struct{ repository *Repository }

func (ix *index) commit(r *Repository, oid string) *Commit {
	return cached(ix, commitsKey{r}, func() map[string]*Commit {
		byOID := make(map[string]*Commit, len(r.Commits))
		for _, c := range r.Commits {
			byOID[c.OID] = c
		}
		return byOID
	})[oid]
}

type namesKey struct{ former bool }

func (ix *index) repository(fullName string, followRenames bool) *Repository {
	return cached(ix, namesKey{followRenames}, func() map[string]*Repository {
		byName := map[string]*Repository{}
		for _, r := range ix.world.Repositories {
			for _, former := range either(followRenames, r.FormerNames, nil) {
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
func repositoryOf(object any) *Repository {
	switch v := object.(type) {
	case *Repository:
		return v
	case *Item:
		return v.Repository
	case *Release:
		return v.Repository
	case *Commit:
		return v.Repository
	case *Review:
		return v.Item.Repository
	case *Comment:
		return v.Item.Repository
	case *Event:
		return v.Item.Repository
	case *ReviewRequest:
		return v.Item.Repository
	}
	return nil
}

// boardOf does the same for boards.
func boardOf(object any) *Board {
	switch v := object.(type) {
	case *Board:
		return v
	case *Field:
		return v.Board
	case *Card:
		return v.Board
	case *DraftIssue:
		return v.Card.Board
	case *FieldValue:
		return v.Card.Board
	}
	return nil
}
