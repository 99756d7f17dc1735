package metric

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
)

// None is what people call the null group, and the value of a filter that selects it. In SQL and in a Line, it is the empty text.
const None = "(none)"

// groupKeys are the names in SQL of a row's group under the first and the second --per.
var groupKeys = []string{"group_name", "subgroup_name"}

// Groupings are the names of the dimensions under --per.
func (o *Options) Groupings() []string {
	return strings.FieldsFunc(o.Per, func(r rune) bool { return r == ',' })
}

// IsPer reports whether --per names the dimension.
func (o *Options) IsPer(name string) bool { return slices.Contains(o.Groupings(), name) }

func (o *Options) checkGroupings() error {
	if count := len(o.Groupings()); count > len(groupKeys) {
		return usage.Field{Name: "per"}.Errorf("--per takes at most two dimensions, and has %d: keep two, and filter by the others", count)
	}
	return nil
}

// GroupColumns are the columns that --per adds.
func (o *Options) GroupColumns() (columns []table.Column) {
	for _, name := range o.Groupings() {
		columns = append(columns, table.Column{Name: Find(name).Dimension.GroupColumn, WhenNull: None})
	}
	return columns
}

// GroupIn gives a line's group in one dimension. It is empty for the null group, and if --per does not name the dimension.
func (o *Options) GroupIn(l Line, name string) string {
	switch slices.Index(o.Groupings(), name) {
	case 0:
		return l.Group
	case 1:
		return l.Subgroup
	}
	return ""
}

// OverlapNote warns that the groups add up to more than the whole, if they can.
func (q *Query) OverlapNote() string {
	names := slices.DeleteFunc(q.Groupings(), func(name string) bool { return !Find(name).Dimension.Overlaps() })
	if len(names) == 0 {
		return ""
	}
	note := "an item counts under each " + strings.Join(names, " and each ") + " that it has, so the groups can add up to more than the whole"
	if q.IsPer("path") {
		note += ", and a folder's lines are those of whole pull requests"
	}
	return note
}

// Overlaps reports whether a row can be in several of the dimension's groups.
func (d *Dimension) Overlaps() bool { return d.IsList || d.groups != nil }

// isListInRow is false for a Lookup, whose join has repeated the row already.
func (d *Dimension) isListInRow() bool { return d.groups != nil || (d.IsList && d.Lookup == nil) }

// grouped gives a SELECT of some columns and of groupKeys, which repeats a row for each group, or pair of groups, that it is in.
func (q *Query) grouped(from *Source, columns, relation, conditions string) string {
	keys, lists := []string{"'' AS " + groupKeys[0], "'' AS " + groupKeys[1]}, 0
	for i, name := range q.Groupings() {
		d := Find(name).Dimension
		keys[i] = d.group(q, from) + " AS " + groupKeys[i]
		if d.isListInRow() {
			lists++
		}
	}
	if lists > 1 && q.SQL == duckDB { // it would walk two lists of one SELECT in step
		relation = fmt.Sprintf("(SELECT *, %s AS first_group FROM %s WHERE %s)", Find(q.Groupings()[0]).Dimension.group(q, from), relation, conditions)
		keys[0], conditions = "first_group AS "+groupKeys[0], All()
	}
	return fmt.Sprintf("SELECT %s, %s FROM %s WHERE %s", columns, strings.Join(keys, ", "), relation, conditions)
}

// group gives the expression for a row's group, which is the empty text for none. It repeats a row that is in several.
func (d *Dimension) group(q *Query, from *Source) string {
	if d.isListInRow() {
		return fmt.Sprintf(q.SQL.eachOrEmpty, d.groupNames(q, from))
	}
	return "coalesce(" + d.groupNames(q, from) + ", '')"
}

// groupNames gives the expression for the name of a row's group, or for a list of them if isListInRow.
func (d *Dimension) groupNames(q *Query, from *Source) string {
	switch {
	case d.groups != nil:
		return d.groups(q, from)
	case d.Lookup != nil:
		return d.lookedUp()
	}
	return cmp.Or(d.Group, d.On[from.Model], d.Everywhere)
}

// resolveFilter is resolveValues with the empty value for None.
func (p *Parameter) resolveFilter(q *Query, typed []string) ([]string, error) {
	named := slices.DeleteFunc(slices.Clone(typed), p.Dimension.isNullGroup)
	if len(named) == len(typed) {
		return p.resolveValues(q, typed)
	}
	values, err := p.resolveValues(q, named)
	return append(values, ""), err
}

// filter is where, with the empty value for the null group.
func (d *Dimension) filter(q *Query, from *Source, values []string) string {
	isPlain := !d.isListInRow() && d.condition == nil
	if !slices.Contains(values, "") || isPlain || d.GroupColumn == "" || !d.IsOn(from.Model) {
		return d.where(q, from, values)
	}
	hasNone := d.inNoGroup(q, from)
	named := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" })
	if len(named) == 0 {
		return hasNone
	}
	return "(" + d.where(q, from, named) + ") OR " + hasNone
}

func (d *Dimension) inNoGroup(q *Query, from *Source) string {
	switch {
	case d.Lookup != nil:
		return d.Lookup.hasAny(q, d.On[from.Model], []string{""})
	case d.isListInRow():
		everyTeam := *q // what is in a team that the filter does not name is still in a team
		everyTeam.teams = q.allTeams
		return fmt.Sprintf(q.SQL.hasNoEntry, d.groupNames(&everyTeam, from))
	}
	return d.group(q, from) + " = ''"
}

// admitsTeamless reports whether the filters let through what is in no team.
func (q *Query) admitsTeamless() bool { return admits(q.resolved["team"], "") }
