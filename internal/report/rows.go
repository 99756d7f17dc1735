package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
)

// rows lists what a measure counts or is taken over, the newest first: for a ratio the whole,
// for a distinct count each value's first row, and for the backlog what is open at the range's end.
func (s *session) rows(m *Measure) (*table.Table, error) {
	if m.aggregate == ratio {
		m = m.whole
	}
	from, value := m.source, s.valueOf(m)
	conditions := []string{s.where(from), m.where, s.beforeEnd(from.time)}
	if value != "" {
		conditions = append(conditions, "("+value+") IS NOT NULL")
	}
	if s.report.Subject != "" && !s.report.keepsNobody {
		conditions = append(conditions, from.personColumn()+" IS NOT NULL")
	}
	if m.aggregate != firsts && m.aggregate != running {
		conditions = append(conditions, s.sinceStart(from.time))
	}
	partition := "group_name"
	if s.report.Subject != "" {
		partition += ", " + from.personColumn()
	}
	if m.aggregate == distinct && s.request.By != "" {
		partition += ", " + s.periodOf(from.time)
	}
	qualify := "true"
	switch m.aggregate {
	case distinct, firsts:
		qualify = fmt.Sprintf("row_number() OVER (PARTITION BY %s, %s ORDER BY %s, url) = 1 AND %s", partition, value, from.time, s.sinceStart(from.time))
	case running:
		qualify = "turn = max(turn) OVER (PARTITION BY id) AND delta > 0"
	default:
	}

	columns := slices.Clone(from.rows)
	if slices.Contains([]string{"comments", "reviews"}, value) {
		columns = slices.Insert(columns, len(columns)-1, value)
	}
	if at := slices.Index(columns, "first_review_hours"); at >= 0 {
		columns[at] = s.valueOf(&Measure{value: columns[at]}) + " AS " + columns[at]
	}
	kept := "true"
	if per := GroupColumn(s.request.Per); per != "" {
		kept = "group_name <> ''"
		if !slices.Contains(columns, per) {
			columns = slices.Insert(columns, 0, "group_name AS "+per)
		}
	}

	order := from.time + " DESC, url"
	if s.request.LargestFirst && value != "" && m.aggregate != distinct && m.aggregate != firsts {
		order = "(" + value + ") DESC, " + order
	}
	var listed *table.Table
	err := s.onEachClock(func(clocked *session) error {
		conditions[0] = clocked.where(from)
		query := fmt.Sprintf("SELECT %s FROM (SELECT *, %s AS group_name FROM %s WHERE %s) WHERE %s",
			strings.Join(columns, ", "), clocked.groupOf(from), from.name, all(conditions...), kept)
		if qualify != "true" {
			query += " QUALIFY " + qualify
		}
		result, err := s.paged(query, order)
		if err == nil && listed != nil {
			result.Rows = append(listed.Rows, result.Rows...)
		}
		listed = result
		return err
	})
	if err != nil {
		return nil, err
	}
	describeRows(listed, from.time, value)
	return listed, nil
}

// paged gives the rows that Limit and Offset choose, and counts all if there may be more.
func (s *session) paged(query, order string) (*table.Table, error) {
	result, err := s.engine.Table(s.ctx, query+" ORDER BY "+order+s.limit())
	if err != nil {
		return nil, err
	}
	total := len(result.Rows)
	if s.request.Limit > 0 && (total == s.request.Limit || s.request.Offset > 0) {
		counted, err := s.query("SELECT count(*) FROM (" + query + ")")
		if err != nil {
			return nil, err
		}
		total = int(counted[0][0].(int64))
	}
	s.total += total
	return result, nil
}

func (s *session) limit() string {
	if s.request.Limit == 0 {
		return ""
	}
	return fmt.Sprintf(" LIMIT %d OFFSET %d", s.request.Limit, s.request.Offset)
}

// describeRows gives units to a list's columns, and ranks those that say least about the measure as details.
func describeRows(result *table.Table, dated, value string) {
	for i := range result.Columns {
		c := &result.Columns[i]
		switch {
		case strings.HasSuffix(c.Name, "_hours"):
			c.Unit, c.Label, c.Detail = table.Hours, strings.TrimSuffix(c.Name, "_hours"), fine
		case strings.HasSuffix(c.Name, "_days"):
			c.Unit, c.Label, c.Detail = table.Days, strings.TrimSuffix(c.Name, "_days"), extra
		case strings.HasSuffix(c.Name, "_at") || c.Name == "oid":
			c.Detail = fine
		case c.Name == "additions" || c.Name == "deletions":
			c.Unit, c.Detail = table.Count, fine
		case c.Name == "url":
			c.Detail = usual
		case c.Name == "author":
			c.Detail = extra
		}
		if c.Name == "first_review_hours" || c.Name == "merge_hours" {
			c.Detail = usual
		}
		if c.Name == dated || c.Name == strings.Split(value, " ")[0] {
			c.Detail = essential
		}
	}
}
