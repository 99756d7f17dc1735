package metric

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/usage"
)

// ItemGroup is the items that are in one group of a dimension.
type ItemGroup struct {
	// Name is empty for the items that are in no group of the dimension.
	Dimension, Name string
	// Members are places in Items.All, in order.
	Members []int
}

// readGroups adds the groups of one dimension. It passes over one that has nothing to go by, as where there are no teams.
func (items *Items) readGroups(q Query, p *Parameter, copied string) error {
	m := items.Measure
	if m.Whole != nil {
		m = m.Whole
	}
	model := q.ModelRead(m.Model())
	q.Per = p.Name
	if q.ModelRead(m.Model()) != model { // its groups are of other rows
		return nil
	}
	if _, err := p.resolveFilter(&q, q.Get(p)); usage.Is(err) {
		return nil
	} else if err != nil {
		return err
	}
	lacksFiles, err := q.lacksFilesFor(p, m.Model(), copied)
	if err != nil {
		return err
	}
	if lacksFiles {
		items.Unread = append(items.Unread, p.Name)
		return nil
	}
	rows, err := q.Select(fmt.Sprintf(`
		SELECT group_name, list(item_number) FROM (SELECT DISTINCT item_number, group_name FROM (SELECT item_number, %s AS group_name FROM %s))
		WHERE group_name <> '' GROUP BY group_name ORDER BY group_name`,
		p.Dimension.group(&q, m.Source), p.Dimension.joinLookup(&q, m.Model(), copied)))
	if err != nil || len(rows) == 0 {
		return err
	}
	// What is not read yet is mostly old, so its groups would only seem to grow.
	if slices.ContainsFunc(rows, func(row []any) bool { return Text(row[0]) == p.Dimension.unreadGroup }) {
		items.Unread = append(items.Unread, p.Name)
		return nil
	}
	q.noteReading(m.Model())
	hasGroup := make([]bool, len(items.All))
	for _, row := range rows {
		group := ItemGroup{Dimension: p.Name, Name: Text(row[0])}
		for _, number := range row[1].([]any) {
			group.Members = append(group.Members, int(number.(int64)))
			hasGroup[number.(int64)] = true
		}
		slices.Sort(group.Members)
		if q.canNarrowTo(p, group.Name) {
			items.Groups = append(items.Groups, group)
		}
	}
	others := ItemGroup{Dimension: p.Name}
	for i, has := range hasGroup {
		if !has {
			others.Members = append(others.Members, i)
		}
	}
	if q.canNarrowTo(p, None) {
		items.Groups = append(items.Groups, others)
	}
	return nil
}

// lacksFilesFor reports whether a dimension goes by changed files that are read for only some of the copied rows.
// Its groups would then seem to grow wherever the reading began.
func (q *Query) lacksFilesFor(p *Parameter, m *Model, copied string) (bool, error) {
	goesByFiles := p.Name == "path" || (p.Name == "category" && q.Project.Categories.HasPaths())
	for _, team := range q.Project.Teams {
		goesByFiles = goesByFiles || (p.Name == "team" && len(team.Paths) > 0)
	}
	if !goesByFiles || pullRequestOn[m] == "" {
		return false, nil
	}
	rows, err := q.Select(fmt.Sprintf(`SELECT DISTINCT id IN (SELECT pull_request_id FROM %s) FROM %s WHERE id IN (SELECT %s FROM %s)`,
		q.SQL.Table("file_listings"), q.SQL.Table("pull_requests"), pullRequestOn[m], copied))
	return len(rows) > 1, err
}

// canNarrowTo reports whether a filter can select just a group's rows. Under --label bug, none selects those that also have another label.
func (q *Query) canNarrowTo(p *Parameter, group string) bool {
	return !p.Dimension.IsList || !q.Has(p) || slices.ContainsFunc(q.Get(p), func(typed string) bool {
		typed = strings.Trim(typed, "/ ")
		isBelowIt := strings.HasPrefix(group, typed+"/") && p.Name == "path"
		return isBelowIt || (strings.EqualFold(group, typed) && len(q.Get(p)) > 1)
	})
}
