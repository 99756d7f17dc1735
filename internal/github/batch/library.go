package batch

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// Library holds the GraphQL fragments that asks name. It is not safe for concurrent use.
//
// A fragment that an ask names may use variables, and is written out in place.
// A fragment that is spread by another may not, and is sent once per request.
type Library struct {
	fragments  ast.FragmentDefinitionList
	dropped    []string
	selections map[string]*selection
	printed    map[string]*selection
}

// selection is fragment text made ready for a request.
type selection struct {
	text      string   // variables end in groupMark, which a request replaces
	variables []string // in order of first use
	spreads   []string // direct ones
	// Connections are what GitHub charges for.
	connections, timelines times
}

const groupMark = "\x00"

// Load parses every .graphql file at the top of each folder.
func Load(folders ...fs.FS) (*Library, error) {
	var fragments ast.FragmentDefinitionList
	for _, files := range folders {
		names, err := fs.Glob(files, "*.graphql")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			text, err := fs.ReadFile(files, name)
			if err != nil {
				return nil, err
			}
			document, err := parser.ParseQuery(&ast.Source{Name: name, Input: string(text)})
			if err != nil {
				return nil, err
			}
			fragments = append(fragments, document.Fragments...)
		}
	}
	for _, fragment := range fragments {
		if fragments.ForName(fragment.Name) != fragment {
			return nil, fmt.Errorf("two GraphQL fragments are named %s", fragment.Name)
		}
	}
	return (&Library{fragments: fragments}).Without(), nil
}

// Without returns a library that leaves out the named fragments wherever they are used.
// One field that a token or a server lacks fails a whole query, even under @skip.
func (l *Library) Without(names ...string) *Library {
	return &Library{
		fragments:  l.fragments,
		dropped:    slices.Concat(l.dropped, names),
		selections: map[string]*selection{},
		printed:    map[string]*selection{},
	}
}

func (l *Library) definition(name string) *ast.FragmentDefinition {
	found := l.fragments.ForName(name)
	if found == nil {
		panic("no GraphQL fragment is named " + name)
	}
	return found
}

// selection joins the named fragments. One on Query gives its single field, for the caller to alias.
func (l *Library) selection(names []string) *selection {
	key := strings.Join(names, " ")
	if made, ok := l.selections[key]; ok {
		return made
	}
	p := printer{library: l}
	for _, name := range names {
		if slices.Contains(l.dropped, name) {
			continue
		}
		fragment := l.definition(name)
		if fragment.TypeCondition == "Query" {
			p.selections(fragment.SelectionSet, times{fixed: 1})
			continue
		}
		p.text.WriteString("...on " + fragment.TypeCondition)
		p.block(fragment.SelectionSet, times{fixed: 1})
	}
	if p.text.Len() == 0 {
		p.text.WriteString("__typename") // all of it was dropped
	}
	l.selections[key] = p.result()
	return l.selections[key]
}

// shared gives the definition of a fragment that others spread.
func (l *Library) shared(name string) *selection {
	if made, ok := l.printed[name]; ok {
		return made
	}
	fragment := l.definition(name)
	p := printer{library: l}
	fmt.Fprintf(&p.text, "fragment %s on %s", name, fragment.TypeCondition)
	p.block(fragment.SelectionSet, times{fixed: 1})
	l.printed[name] = p.result()
	return l.printed[name]
}
