package fakehub

import (
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func countItems(t *world.Totals, areIssues bool, states []string) (total int) {
	byState := map[string]int{"OPEN": t.OpenPulls, "MERGED": t.MergedPulls}
	if areIssues {
		byState = map[string]int{"OPEN": t.OpenIssues, "CLOSED": t.ClosedIssues}
	}
	for state, count := range byState {
		if len(states) == 0 || slices.Contains(states, state) {
			total += count
		}
	}
	return total
}

func sizeKB(r *world.Repository) int {
	size := 4 * len(r.Commits)
	for _, language := range r.Languages {
		size += language.Bytes / 1024
	}
	return size
}

type (
	licenseID struct{ spdx string }
	topicName struct{ name string }
	gitBlob   struct{ text string }
	gitTree   struct{ entries []any }
	treeEntry struct {
		name, kind string
		mode       int
	}
)

func (gitBlob) TypeName() string { return "Blob" }
func (gitTree) TypeName() string { return "Tree" }

// objectAt gives the file or the folder at a path, or nil.
func objectAt(r *world.Repository, path string) any {
	if text, isFile := r.Files[path]; isFile {
		return gitBlob{text}
	}
	var entries []any
	for _, file := range slices.Sorted(maps.Keys(r.Files)) {
		if rest, isInside := strings.CutPrefix(file, choose.If(path == "", "", path+"/")); isInside {
			name, _, isFolder := strings.Cut(rest, "/")
			asFile := treeEntry{name, "blob", choose.If(slices.Contains(r.SymbolicLinks, file), 0o120000, 0o100644)}
			entries = append(entries, choose.If(isFolder, treeEntry{name, "tree", 0o40000}, asFile))
		}
	}
	return choose.If[any](entries == nil, nil, gitTree{slices.Compact(entries)})
}

func defineListings(r registry) {
	define(r, "Repository", fields[*world.Repository]{
		"homepageUrl": func(_ *call, r *world.Repository) any { return optional(r.Homepage) },
		"licenseInfo": func(_ *call, r *world.Repository) any { return optional(licenseID{r.License}) },
		"languages":   func(c *call, r *world.Repository) any { return byPosition(c, r.Languages) },
		"watchers":    func(c *call, r *world.Repository) any { return countOnly(c, r.Watchers) },
		"refs": func(c *call, r *world.Repository) any {
			if c.args.text("refPrefix") != "refs/heads/" {
				c.refuse("refs other than branches")
			}
			return countOnly(c, choose.If(r.Head == nil, 0, 1+r.OtherBranches))
		},
		"repositoryTopics": func(c *call, r *world.Repository) any {
			var topics []topicName
			for _, name := range r.Topics {
				topics = append(topics, topicName{name})
			}
			return byPosition(c, topics)
		},
	})
	define(r, "License", fields[licenseID]{"spdxId": func(_ *call, l licenseID) any { return l.spdx }})
	define(r, "LanguageEdge", fields[*edge]{"size": func(_ *call, e *edge) any { return e.page.nodes[e.i].(world.Language).Bytes }})
	define(r, "RepositoryTopic", fields[topicName]{"topic": func(_ *call, t topicName) any { return t }})
	define(r, "Topic", fields[topicName]{"name": func(_ *call, t topicName) any { return t.name }})
	define(r, "Blob", fields[gitBlob]{"text": func(_ *call, b gitBlob) any { return b.text }})
	define(r, "Tree", fields[gitTree]{"entries": func(_ *call, t gitTree) any { return t.entries }})
	define(r, "TreeEntry", fields[treeEntry]{
		"name": func(_ *call, e treeEntry) any { return e.name },
		"type": func(_ *call, e treeEntry) any { return e.kind },
		"mode": func(_ *call, e treeEntry) any { return e.mode },
	})
}
