package commits

// frontier follows a history from its tip, to tell when all that is left lies behind one commit, the base.
// Meeting the base proves nothing: a merge can bring commits that are older, and that the base does not have.
type frontier struct {
	base string
	// behind has the base, and those of its ancestors that are known. awaited has the parents of the other commits, until they are met.
	behind, awaited map[string]bool
	// met is needed since a wrong clock can list a commit after its parent.
	met map[string]bool
}

func newFrontier() *frontier {
	return &frontier{behind: map[string]bool{}, awaited: map[string]bool{}, met: map[string]bool{}}
}

// stopAt sets the base.
func (f *frontier) stopAt(base string) { f.base, f.behind[base] = base, true }

func (f *frontier) isBehind(n *Node) bool { return f.behind[n.OID] }

// pass takes the history's next commit, which must have all its parents.
func (f *frontier) pass(n *Node) {
	f.met[n.OID] = true
	delete(f.awaited, n.OID)
	for _, parent := range n.Parents.Nodes {
		if f.isBehind(n) {
			f.behind[parent.OID] = true
			delete(f.awaited, parent.OID)
		} else if !f.behind[parent.OID] && !f.met[parent.OID] {
			f.awaited[parent.OID] = true
		}
	}
}

func (f *frontier) hasMetBase() bool { return f.met[f.base] }

func (f *frontier) isClosed() bool { return f.hasMetBase() && len(f.awaited) == 0 }
