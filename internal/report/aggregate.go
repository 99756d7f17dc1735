package report

import (
	"cmp"
	"fmt"
	"strings"
)

// beforeRange is the period of the rows that a running sum starts from.
const beforeRange = -1 << 20

// scan is the measures that one query can take together.
type scan struct {
	*source
	// kind is firsts or running, which also need the rows before the range, or else count.
	kind     aggregate
	measures []*Measure
}

func scansOf(measures []*Measure) (scans []*scan) {
next:
	for _, m := range measures {
		kind := count
		switch m.aggregate {
		case ratio:
			continue
		case firsts, running:
			kind = m.aggregate
		default:
		}
		for _, one := range scans {
			if one.source == m.source && one.kind == kind && kind != firsts {
				one.measures = append(one.measures, m)
				continue next
			}
		}
		scans = append(scans, &scan{m.source, kind, []*Measure{m}})
	}
	return scans
}

// valueOf is the measure's value under the chosen clock.
func (s *session) valueOf(m *Measure) string {
	if s.request.Clock == "opened" && m.value == "first_review_hours" {
		return "first_review_hours + draft_hours"
	}
	return m.value
}

// groupOf is the expression that gives a row's group, or several rows if it has several.
func (s *session) groupOf(from *source) string {
	switch s.request.Per {
	case "repo":
		return "repository"
	case "author":
		return "author"
	case "label":
		return fmt.Sprintf(s.sql.each, "labels")
	case "team":
		var names []string
		for _, t := range s.filter.teams {
			names = append(names, fmt.Sprintf(s.sql.pick, s.inTeam(t, from), s.sql.quote(t.name), "''"))
		}
		return fmt.Sprintf(s.sql.each, "["+strings.Join(names, ", ")+"]")
	default:
		return "''"
	}
}

func (s *session) periodOf(column string) string {
	if s.by == "all" {
		period := "0"
		for _, part := range s.parts {
			period = fmt.Sprintf(s.sql.pick, column+" >= "+s.sql.moment(part.Start), fmt.Sprint(dayNumber(part.Start)), period)
		}
		return period
	}
	return fmt.Sprintf(s.sql.periodOf[s.by], s.sql.localSeconds(column, s.span))
}

func (s *session) beforeEnd(column string) string { return column + " < " + s.sql.moment(s.end()) }

func (s *session) sinceStart(column string) string {
	return column + " >= " + s.sql.moment(s.span.Start)
}

// aggregateSQL gives rows of period, group, person and then each of the scan's measures.
func (s *session) aggregateSQL(one *scan, table string) string {
	subject := "''"
	if s.report.Subject != "" {
		subject = one.personColumn()
	}
	picked := []string{one.time + " AS dated_at", s.groupOf(one.source) + " AS group_name", subject + " AS subject_name"}
	var totals []string
	aliases := map[string]string{} // so that a median and its p90 share one sort
	alias := func(expression string) string {
		if aliases[expression] == "" {
			aliases[expression] = fmt.Sprint("picked_", len(picked))
			picked = append(picked, expression+" AS "+aliases[expression])
		}
		return aliases[expression]
	}
	for _, m := range one.measures {
		how := m.aggregate
		switch how {
		case running:
			how = sum
		case firsts:
			how = count
		default:
		}
		value := cmp.Or(s.valueOf(m), "1")
		if m.repeatOf != "" {
			isFirstInPeriod := fmt.Sprintf("NOT (%s) OR (%s) <> (%s)", s.sinceStart(m.repeatOf), s.periodOf(m.repeatOf), s.periodOf(one.time))
			how, value = count, fmt.Sprintf(s.sql.pick, m.repeatOf+" IS NULL", "1", fmt.Sprintf(s.sql.pick, isFirstInPeriod, "1", "NULL"))
		}
		if m.where != "" {
			value = fmt.Sprintf(s.sql.pick, m.where, value, "NULL")
		}
		totals = append(totals, fmt.Sprintf(s.sql.aggregates[how], alias(value)))
	}

	period, inRange := s.periodOf("dated_at"), s.beforeEnd(one.time)
	if one.kind == count {
		inRange = all(inRange, s.sinceStart(one.time))
	}
	rows := fmt.Sprintf("SELECT %s FROM %s WHERE %s", strings.Join(picked, ", "), table, all(s.where(one.source), inRange))
	kept := ""
	if s.request.Per != "" {
		kept = "group_name <> ''"
	}
	if one.kind == running {
		period = fmt.Sprintf(s.sql.pick, s.sinceStart("dated_at"), period, fmt.Sprint(beforeRange))
	}
	if one.kind == firsts {
		value := alias(one.measures[0].value)
		rows = fmt.Sprintf("SELECT first_at AS dated_at, group_name, subject_name, %s FROM "+
			"(SELECT min(dated_at) AS first_at, group_name, subject_name, %[1]s FROM (%s) GROUP BY group_name, subject_name, %[1]s)", value, rows)
		kept = all(kept, s.sinceStart("dated_at"))
	}
	// Grouping by a constant costs as much as by a column.
	var keys, selected []string
	for _, key := range [][3]string{{"period_day", period, "0"}, {"group_name", s.groupOf(one.source), "''"}, {"subject_name", subject, "''"}} {
		switch name, value, constant := key[0], key[1], key[2]; {
		case value == constant:
			selected = append(selected, constant+" AS no_"+name)
		case name == "period_day":
			keys, selected = append(keys, name), append(selected, value+" AS "+name)
		default:
			keys, selected = append(keys, name), append(selected, name)
		}
	}
	query := fmt.Sprintf("SELECT %s FROM (%s) WHERE %s", strings.Join(append(selected, totals...), ", "), rows, all(kept))
	if len(keys) > 0 {
		query += " GROUP BY " + strings.Join(keys, ", ")
	}
	return query
}
