package batch

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/github"
)

// group is the asks of one request that differ only in their id, and so share one field.
type group struct {
	selection *selection
	asks      []*Ask
}

func (g *group) accepts(ask *Ask, s *selection) bool {
	lead := g.asks[0]
	return ask.ID != "" && len(g.asks) < MaxPage && s == g.selection && ask.First == lead.First && ask.After == lead.After &&
		sameArgs(ask, lead)
}

func sameArgs(a, b *Ask) bool {
	return slices.EqualFunc(a.Args, b.Args, func(a, b Arg) bool { return a.Name == b.Name && bytes.Equal(a.value, b.value) })
}

func (l *Library) group(asks []*Ask) []*group {
	var groups []*group
	for _, ask := range asks {
		s := l.selection(ask.Fragments)
		if at := slices.IndexFunc(groups, func(g *group) bool { return g.accepts(ask, s) }); at >= 0 {
			groups[at].asks = append(groups[at].asks, ask)
		} else {
			groups = append(groups, &group{s, []*Ask{ask}})
		}
	}
	return groups
}

func alias(index int) string { return "g" + strconv.Itoa(index) }

// request writes the query. Every value travels as a variable, so none can become syntax.
func (l *Library) request(groups []*group) github.Request {
	var declared, fields strings.Builder
	variables := map[string]json.RawMessage{}
	var spreads []string
	for index, g := range groups {
		suffix := "_" + strconv.Itoa(index)
		declare := func(arg Arg) {
			declared.WriteString("$" + arg.Name + suffix + ":" + arg.Type + " ")
			if arg.value != nil {
				variables[arg.Name+suffix] = arg.value
			}
		}
		lead := g.asks[0]
		for _, name := range g.selection.variables {
			declare(lead.arg(name))
		}
		text := strings.ReplaceAll(g.selection.text, groupMark, suffix)
		if lead.ID != "" {
			ids := make([]string, len(g.asks))
			for i, ask := range g.asks {
				ids[i] = ask.ID
			}
			declare(List("ids", "ID", ids))
			text = "nodes(ids:$ids" + suffix + "){" + text + "}"
		}
		fields.WriteString(alias(index) + ":" + text + "\n")
		spreads = append(spreads, g.selection.spreads...)
	}

	var query strings.Builder
	query.WriteString("query")
	if declared.Len() > 0 {
		query.WriteString("(" + declared.String() + ")")
	}
	query.WriteString("{\n" + fields.String() + "rateLimit{cost}}")
	written := map[string]bool{}
	for i := 0; i < len(spreads); i++ {
		if name := spreads[i]; !written[name] {
			written[name] = true
			query.WriteString("\n" + l.shared(name).text)
			spreads = append(spreads, l.shared(name).spreads...)
		}
	}
	return github.Request{Query: query.String(), Variables: variables}
}

func (a *Ask) arg(name string) Arg {
	if at := slices.IndexFunc(a.Args, func(arg Arg) bool { return arg.Name == name }); at >= 0 {
		return a.Args[at]
	}
	switch {
	case name == "first":
		return Arg{name, "Int!", encode(a.First)}
	case name == "after" && a.After != "":
		return Text(name, "String", a.After)
	default:
		return Arg{Name: name, Type: "String"}
	}
}

var errNoAnswer = errors.New("GitHub gave no value and no reason")

// answers splits a response into one answer for each ask of the group at index.
func (g *group) answers(index int, response *github.Response) []Answer {
	field, isRoot := alias(index), g.asks[0].ID == ""
	values := []json.RawMessage{response.Data[field]}
	if !isRoot {
		if github.Unmarshal(response.Data[field], &values) != nil || len(values) != len(g.asks) {
			values = make([]json.RawMessage, len(g.asks))
		}
	}
	answers := make([]Answer, len(g.asks))
	for i, ask := range g.asks {
		prefix := []string{field}
		if !isRoot {
			prefix = append(prefix, strconv.Itoa(i))
		}
		answers[i] = answerAt(prefix, values[i], response.Errors)
		answers[i].First = ask.First
	}
	return answers
}

func answerAt(prefix []string, value json.RawMessage, all []github.GraphQLError) Answer {
	var own []github.GraphQLError
	notFound := false
	for _, e := range all {
		// An error above the node, or with no path, may be the reason for any null in it.
		shared := min(len(prefix), len(e.Path))
		if slices.Equal(e.Path[:shared], prefix[:shared]) {
			notFound = notFound || (e.Type == "NOT_FOUND" && len(e.Path) == len(prefix))
			e.Path = e.Path[shared:]
			own = append(own, e)
		}
	}
	switch {
	case len(value) > 0 && string(value) != "null":
		return Answer{Data: value, Errors: own}
	case notFound:
		return Answer{Err: ErrNotFound}
	case len(own) > 0:
		// A refusal beside a fault must not hide that asking again may help.
		return Answer{Err: &FieldError{own[max(0, slices.IndexFunc(own, isFault))]}}
	case len(prefix) == 1 && value != nil:
		return Answer{Err: ErrNotFound} // repositoryOwner reports an unknown login as a bare null
	default:
		return Answer{Err: errNoAnswer}
	}
}

// isFaulty reports whether asking again might give a better answer.
func (a Answer) isFaulty() bool {
	if field, ok := errors.AsType[*FieldError](a.Err); ok {
		return isFault(field.GraphQLError)
	}
	return errors.Is(a.Err, errNoAnswer) || slices.ContainsFunc(a.Errors, isFault)
}
