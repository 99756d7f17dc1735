package batch

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// times is how often GitHub would fetch a field: fixed + perRow × $first.
type times struct{ fixed, perRow int }

func (t times) at(first int) int { return t.fixed + t.perRow*first }

// add counts more fields, which are fetched each times apiece.
func (t *times) add(each times, fields int) {
	t.fixed += each.fixed * fields
	t.perRow += each.perRow * fields
}

// printer writes selections compactly and adds up what GitHub charges for them.
type printer struct {
	library *Library
	text    strings.Builder
	made    selection
}

func (p *printer) result() *selection {
	p.made.text = p.text.String()
	return &p.made
}

func (p *printer) block(set ast.SelectionSet, each times) {
	p.text.WriteByte('{')
	before := p.text.Len()
	p.selections(set, each)
	if p.text.Len() == before {
		p.text.WriteString("__typename") // all of it was dropped, and a block cannot be empty
	}
	p.text.WriteByte('}')
}

func (p *printer) selections(set ast.SelectionSet, each times) {
	for _, entry := range set {
		switch entry := entry.(type) {
		case *ast.Field:
			p.field(entry, each)
		case *ast.InlineFragment:
			p.text.WriteString("...on " + entry.TypeCondition)
			p.block(entry.SelectionSet, each)
		case *ast.FragmentSpread:
			p.spread(entry.Name, each)
		}
	}
}

func (p *printer) spread(name string, each times) {
	if slices.Contains(p.library.dropped, name) {
		return
	}
	p.text.WriteString("..." + name + " ")
	p.made.spreads = append(p.made.spreads, name)
	shared := p.library.shared(name)
	p.made.connections.add(each, shared.connections.fixed)
	p.made.timelines.add(each, shared.timelines.fixed)
}

func (p *printer) field(field *ast.Field, each times) {
	if field.Alias != field.Name {
		p.text.WriteString(field.Alias + ":")
	}
	p.text.WriteString(field.Name)
	if len(field.Arguments) > 0 {
		p.text.WriteByte('(')
		for _, argument := range field.Arguments {
			p.named(argument.Name, argument.Value)
		}
		p.text.WriteByte(')')
	}
	if field.Name == "timelineItems" {
		p.made.timelines.add(each, 1)
	}
	// A connection without a page size only counts, and is free.
	if bound := cmp.Or(field.Arguments.ForName("first"), field.Arguments.ForName("last")); bound != nil {
		p.made.connections.add(each, 1)
		if size, err := strconv.Atoi(bound.Value.Raw); err == nil {
			each = times{each.fixed * size, each.perRow * size}
		} else {
			each = times{perRow: each.at(MaxPage)}
		}
	}
	if len(field.SelectionSet) > 0 {
		p.block(field.SelectionSet, each)
	} else {
		p.text.WriteByte(' ')
	}
}

func (p *printer) named(name string, value *ast.Value) {
	p.text.WriteString(name + ":")
	switch value.Kind {
	case ast.Variable:
		p.text.WriteString("$" + value.Raw + groupMark)
		if !slices.Contains(p.made.variables, value.Raw) {
			p.made.variables = append(p.made.variables, value.Raw)
		}
	case ast.ObjectValue:
		p.text.WriteByte('{')
		for _, child := range value.Children {
			p.named(child.Name, child.Value)
		}
		p.text.WriteByte('}')
	default:
		p.text.WriteString(value.String())
	}
	p.text.WriteByte(' ')
}
