package shipping

import "time"

// node is a commit that is stored, or that something stored names.
type node struct {
	parents     []*node
	hasParents  bool // false if they are unknown, which hides the history behind it
	committedAt time.Time
	// depth is greater than that of any ancestor. It is 0 until measured.
	depth     int
	isEntered bool
	isOut     bool
	// lastSearch numbers the last search that came by.
	lastSearch int
	pulls      []Pull
}

// graph has a repository's commits by hash.
type graph map[string]*node

func newGraph(commits []Commit) graph {
	g := make(graph, len(commits))
	for _, commit := range commits {
		n := g.node(commit.OID)
		if n.hasParents {
			continue // it is stored as a side commit too
		}
		n.hasParents, n.committedAt = commit.Parents != nil, commit.CommittedAt
		for _, parent := range commit.Parents {
			n.parents = append(n.parents, g.node(parent))
		}
	}
	return g
}

func (g graph) node(oid string) *node {
	if g[oid] == nil {
		g[oid] = &node{}
	}
	return g[oid]
}

// measure sets the depth of a commit and its ancestors, with no recursion, as a history can be a million deep.
func (n *node) measure() {
	for stack := []*node{n}; len(stack) > 0; {
		top := stack[len(stack)-1]
		if !top.isEntered {
			top.isEntered = true
			stack = append(stack, top.parents...)
			continue
		}
		stack = stack[:len(stack)-1]
		top.depth = 1
		for _, parent := range top.parents {
			top.depth = max(top.depth, parent.depth+1)
		}
	}
}

// descendsFrom searches a measured commit's ancestors, no deeper than the target lies. Each search needs a number of its own.
func (n *node) descendsFrom(target *node, search int) bool {
	for stack := []*node{n}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, parent := range top.parents {
			if parent == target {
				return true
			}
			if parent.depth > target.depth && parent.lastSearch != search {
				parent.lastSearch = search
				stack = append(stack, parent)
			}
		}
	}
	return false
}
