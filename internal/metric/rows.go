package metric

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
)

// List gives a page of the rows behind a measure, the newest first, and how many there are on all pages.
// For a ratio they are the denominator's rows. For a distinct count they are each value's first row,
// and for a running sum the items that are still counted at the range's end.
func (q *Query) List(m *Measure) (listed *table.Table, total int, err error) {
	q.noteMeasure(m)
	q.noteReading(m.Model(), m.Model().Listed...)
	m = cmp.Or(m.Whole, m)
	order := m.Source.Time + " DESC, " + q.tieBreakers(m)
	if (q.LargestFirst || m.ListsLargestFirst) && m.Value != "" && !m.countsValues() {
		order = "(" + q.value(m) + ") DESC, " + order
	}
	listed = &table.Table{}
	err = q.onEachClock(func(clocked *Query) error {
		page, count, err := clocked.Page(clocked.listSQL(m), order)
		if err == nil {
			listed.Columns, listed.Rows, total = page.Columns, append(listed.Rows, page.Rows...), total+count
		}
		return err
	})
	DescribeColumns(listed.Columns, m.Source.Time, m.Value)
	for _, group := range q.GroupColumns() {
		if at := listed.Index(group.Name); at >= 0 {
			listed.Columns[at].WhenNull = group.WhenNull
		}
	}
	return listed, total, err
}

// tieBreakers order rows of one moment, so that every run gives the same list, and its pages neither skip nor repeat a row.
func (q *Query) tieBreakers(m *Measure) string {
	return strings.Join(slices.Concat([]string{"url"}, groupKeys, q.ModelRead(m.Source.Model).Listed), ", ")
}

func (m *Measure) countsValues() bool { return m.Aggregate == Distinct || m.Aggregate == Firsts }

func (q *Query) listSQL(m *Measure) string {
	from, value := m.Source, q.value(m)
	conditions := []string{q.where(from), m.Where, q.BeforeEnd(q.timeOf(from))}
	if value != "" {
		conditions = append(conditions, "("+value+") IS NOT NULL")
	}
	if q.dropsNobody() {
		conditions = append(conditions, from.person()+" IS NOT NULL")
	}
	if m.Aggregate == Spanned {
		conditions = append(conditions, q.endsInRange(m))
	} else if m.Aggregate != Firsts && m.Aggregate != Running {
		conditions = append(conditions, q.SinceStart(q.timeOf(from)))
	}
	sql := fmt.Sprintf("SELECT %s FROM (%s)", strings.Join(q.listedColumns(m), ", "), q.grouped(from, "*", q.relation(from.Model), All(conditions...)))
	switch {
	case m.Aggregate == Running:
		sql += " QUALIFY turn = max(turn) OVER (PARTITION BY id) AND " + value + " > 0"
	case m.countsValues():
		partition := "group_name, subgroup_name, " + value
		if q.Subject != "" {
			partition += ", " + from.person()
		}
		if m.Aggregate == Distinct && q.By != "" {
			partition += ", " + q.PeriodOf(q.Period, from.Time)
		}
		sql += fmt.Sprintf(" QUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s, %s) = 1 AND %s", partition, from.Time, q.tieBreakers(m), q.SinceStart(from.Time))
	}
	return sql
}

// listedColumns gives the model's usual columns, with the group first and the measured value before the last.
func (q *Query) listedColumns(m *Measure) (selected []string) {
	names := slices.Clone(q.ModelRead(m.Source.Model).Listed)
	if m.Aggregate == Spanned {
		names = slices.Insert(names, len(names)-1, m.Source.Time, m.Until)
	}
	if m.Value != "" && !m.countsValues() && m.Aggregate != Running && !slices.Contains(names, m.Value) {
		names = slices.Insert(names, len(names)-1, m.Value)
	}
	for i, group := range q.GroupColumns() {
		if !slices.Contains(names, group.Name) {
			selected = append(selected, fmt.Sprintf(`nullif(%s, '') AS "%s"`, groupKeys[i], group.Name))
		}
	}
	for _, name := range names {
		selected = append(selected, q.column(m.Source.Model, name)+" AS "+name)
	}
	return selected
}

// Page gives the rows of a query that Limit and Offset choose, and how many there are on all pages.
func (q *Query) Page(sql, order string) (page *table.Table, total int, err error) {
	page, err = q.execute(sql + " ORDER BY " + order + q.LimitClause())
	if err != nil {
		return nil, 0, err
	}
	if q.Limit == 0 || (q.Offset == 0 && len(page.Rows) < q.Limit) {
		return page, len(page.Rows), nil
	}
	counted, err := q.Select("SELECT count(*) FROM (" + sql + ")")
	if err != nil {
		return nil, 0, err
	}
	return page, int(counted[0][0].(int64)), nil
}

// LimitClause gives Limit and Offset as the end of a query.
func (q *Query) LimitClause() string {
	if q.Limit == 0 {
		return ""
	}
	return fmt.Sprintf(" LIMIT %d OFFSET %d", q.Limit, q.Offset)
}

// DescribeColumns gives a list's columns their units by their names, and ranks those that say least as details, but for the essential ones.
func DescribeColumns(columns []table.Column, essential ...string) {
	for i := range columns {
		c := &columns[i]
		switch {
		case strings.HasSuffix(c.Name, "_hours"):
			c.Unit, c.Label, c.Detail = table.Hours, strings.TrimSuffix(c.Name, "_hours"), Fine
		case strings.HasSuffix(c.Name, "_days"):
			c.Unit, c.Label, c.Detail = table.Days, strings.TrimSuffix(c.Name, "_days"), Extra
		case strings.HasSuffix(c.Name, "_at") || c.Name == "oid":
			c.Detail = Fine
		case c.Name == "additions" || c.Name == "deletions":
			c.Unit, c.Detail = table.Count, Fine
		case c.Name == "author" && i > 0: // a list that starts with the author is one of people
			c.Detail = Extra
		}
		switch {
		case slices.Contains(essential, c.Name):
			c.Detail = Essential
		case slices.Contains([]string{"url", "first_review_hours", "merge_hours", "recovery_hours", "lead_hours"}, c.Name):
			c.Detail = Usual
		}
	}
}
