package metric

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
)

// Dimension is something that rows can be filtered or grouped by.
type Dimension struct {
	// On is its SQL expression on each model that has it. If On is nil, all models have it as Everywhere.
	On         map[*Model]string
	Everywhere string
	// Lookup, if set, gives the values by item. On then holds the item's id.
	Lookup Lookup
	// IsList is true if the expression is a list, or Lookup has several rows for an item. A row then matches, and is in the group of, each entry.
	IsList bool
	// Unfiltered is the condition on a model when the filter is not given.
	Unfiltered map[*Model]string
	// GroupColumn, if set, lets --per take the dimension, and names the column that it adds.
	GroupColumn string
	// IsOfPeople is true if each group is one person, whom --explain names only when asked.
	IsOfPeople bool
	// Group is the expression to group by, where the filter's own is an id.
	Group string
	// StoredIn has the columns, by table, that hold its values. It is not needed if the parameter has Values.
	StoredIn map[string]string
	// Noun is what the error for an unknown value calls it. The default is the parameter's name.
	Noun string
	// unreadGroup, if set, is the group of the rows for which a sync has yet to read it.
	unreadGroup string
	// restsOn are the tables of facts that it needs besides the model's own.
	restsOn []string

	// These replace what follows from the fields above.
	resolve   func(q *Query, typed []string) (values []string, err error)
	condition func(q *Query, from *Source, values []string) string
	groups    func(q *Query, from *Source) (list string)
	// loadGroups reads what groups needs.
	loadGroups func(q *Query) error
	// choices gives the stored names that the filter bar offers.
	choices func(q *Query) ([]string, error)
	// names gives stored names that are too many to offer at once, and are suggested as one types.
	names func(q *Query) ([]string, error)
}

func sameOn(expression string, models ...*Model) map[*Model]string {
	on := map[*Model]string{}
	for _, m := range models {
		on[m] = expression
	}
	return on
}

// IsOn reports whether the model has the dimension.
func (d *Dimension) IsOn(m *Model) bool { return d.On == nil || d.On[m] != "" }

// resolveValues turns what the user typed into the values that the models hold.
func (p *Parameter) resolveValues(q *Query, typed []string) ([]string, error) {
	d := p.Dimension
	noun := cmp.Or(d.Noun, p.Name)
	if q.IsPer(p.Name) && d.loadGroups != nil {
		if err := d.loadGroups(q); err != nil {
			return nil, err
		}
	}
	switch {
	case d.resolve != nil:
		return d.resolve(q, typed)
	case d.StoredIn != nil && len(typed) > 0:
		return d.storedSpellings(q, noun, typed)
	}
	offered := p.Values
	if d.Lookup != nil {
		offered = append(slices.Clone(offered), None)
	}
	for _, value := range typed {
		if !slices.Contains(p.Values, value) {
			field := usage.Field{Typed: value, Suggestion: suggest.Closest(value, offered)}
			return nil, field.Errorf("there is no %s %.40q: %s", noun, value, suggest.Hint(value, offered))
		}
	}
	return typed, nil
}

// isNullGroup reports whether a typed value asks for the rows that are in no group. The empty value stands for those once resolved.
func (d *Dimension) isNullGroup(typed string) bool {
	return d.GroupColumn != "" && strings.EqualFold(strings.TrimSpace(typed), Nobody)
}

// storedSpellings gives every stored value that equals a typed one but for its case.
func (d *Dimension) storedSpellings(q *Query, noun string, typed []string) (values []string, err error) {
	known, err := q.storedValues(d)
	if err != nil {
		return nil, err
	}
	spellings := func(text string) []string {
		// Looked-up values that differ in case are groups of their own, and a group's name must select that group alone.
		if d.Lookup != nil && slices.Contains(known, text) {
			return []string{text}
		}
		return slices.DeleteFunc(slices.Clone(known), func(value string) bool { return !strings.EqualFold(value, strings.TrimSpace(text)) })
	}
	for _, one := range typed {
		// A comma separates values, unless a stored value has it and so matches whole.
		parts := strings.Split(strings.TrimRight(one, ", "), ",")
		if len(spellings(one)) > 0 {
			parts = []string{one}
		}
		for _, part := range parts {
			found := spellings(part)
			if d.isNullGroup(part) {
				found = append(found, "")
			}
			if len(found) == 0 {
				return nil, unknownName(noun, part, known)
			}
			values = append(values, found...)
		}
	}
	return values, nil
}

// storedValues lists, in order, the values in a dimension's StoredIn.
func (s *Snapshot) storedValues(d *Dimension) (values []string, err error) {
	var queries []string
	for _, name := range slices.Sorted(maps.Keys(d.StoredIn)) {
		queries = append(queries, "SELECT DISTINCT "+d.StoredIn[name]+" FROM "+s.SQL.Table(name)+" WHERE "+d.StoredIn[name]+" IS NOT NULL")
	}
	rows, err := s.Select(strings.Join(queries, " UNION ALL "))
	for _, row := range rows {
		values = append(values, Text(row[0]))
	}
	slices.Sort(values)
	return slices.Compact(values), err
}

// where gives the condition that a row has one of the values. Nil values admit all rows.
func (d *Dimension) where(q *Query, from *Source, values []string) string {
	expression := cmp.Or(d.On[from.Model], d.Everywhere)
	switch {
	case !d.IsOn(from.Model):
		return ""
	case d.condition != nil:
		return d.condition(q, from, values)
	case values == nil:
		return d.Unfiltered[from.Model]
	case d.Lookup != nil:
		return d.Lookup.hasAny(q, expression, values)
	case d.IsList:
		return fmt.Sprintf(q.SQL.hasAny, expression, q.SQL.List(values))
	}
	return q.SQL.amongOrNull(expression, values)
}

// unknownName is the error for a name that nothing in the warehouse has.
func unknownName(noun, typed string, known []string) error {
	const mostListed = 8
	hint := "check the spelling, or sync it first"
	field := usage.Field{Typed: typed, Suggestion: suggest.Closest(typed, known)}
	if field.Suggestion != "" || (len(known) > 0 && len(known) <= mostListed) {
		hint = suggest.Hint(typed, known)
	}
	return field.Errorf("there is no %s %.80q: %s", noun, typed, hint)
}
