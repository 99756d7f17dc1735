package metric

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// beforeRange is the period of the rows that a running sum starts from.
const beforeRange = -1 << 20

// scan is the measures that one SQL query takes together.
type scan struct {
	*Source
	// kind is Firsts, Running or Spanned, which also need the rows before the range, or FewestForHalf, or else Count.
	kind     Aggregate
	measures []*Measure
}

func scansOf(measures []*Measure) (scans []*scan) {
	for _, m := range measures {
		if m.Aggregate == Ratio {
			continue
		}
		kind := Count
		if m.Aggregate == Firsts || m.Aggregate == Running || m.Aggregate == Spanned || m.Aggregate == FewestForHalf {
			kind = m.Aggregate
		}
		// Each person's counts add up to everyone's, so a count can share the scan of a FewestForHalf.
		isShared := func(s *scan) bool { return s.kind == kind || (s.kind == FewestForHalf && m.Aggregate == Count) }
		at := slices.IndexFunc(scans, func(s *scan) bool { return s.Source == m.Source && isShared(s) })
		if at >= 0 && (kind == Count || kind == Running) {
			scans[at].measures = append(scans[at].measures, m)
		} else {
			scans = append(scans, &scan{m.Source, kind, []*Measure{m}})
		}
	}
	return scans
}

// input gives what one row contributes to a measure, and the SQL aggregate to apply to that.
func (q *Query) input(m *Measure) (value string, how Aggregate) {
	value, how = cmp.Or(q.value(m), "1"), m.Aggregate
	switch {
	case how == Sum && m.hasFractions():
		how = sumOfFractions
	case how == Running:
		how = Sum
	case how == Firsts:
		how = Count
	case m.PreviousAt != "" && !q.Totals:
		isFirstInPeriod := fmt.Sprintf("NOT (%s) OR (%s) <> (%s)",
			q.SinceStart(m.PreviousAt), q.PeriodOf(q.Period, m.PreviousAt), q.PeriodOf(q.Period, m.Source.Time))
		value, how = fmt.Sprintf(q.SQL.pick, m.PreviousAt+" IS NULL", "1", fmt.Sprintf(q.SQL.pick, isFirstInPeriod, "1", "NULL")), Count
	}
	if m.Where != "" {
		value = fmt.Sprintf(q.SQL.pick, m.Where, value, "NULL")
	}
	return value, how
}

// scanSQL gives rows of period, group, subgroup, person and then each of the scan's measures.
func (q *Query) scanSQL(s *scan, relation string) string {
	if len(s.times()) > 1 {
		s, relation = q.underEachTime(s, relation)
	}
	subject, kept := "''", ""
	if q.Subject != "" {
		subject = q.subjectOf(s.Source)
	}
	picked := []string{q.timeOf(s.Source) + " AS dated_at", subject + " AS subject_name"}
	var totals []string
	aliases := map[string]string{} // so that a median and its p90 share one sort
	for _, m := range s.measures {
		value, how := q.input(m)
		if aliases[value] == "" {
			aliases[value] = fmt.Sprint("value_", len(aliases))
			picked = append(picked, value+" AS "+aliases[value])
		}
		totals = append(totals, fmt.Sprintf(q.SQL.aggregates[how], aliases[value])+" AS "+totalName(len(totals)))
	}

	period, conditions := q.PeriodOf(q.Period, "dated_at"), All(q.where(s.Source), q.BeforeEnd(q.timeOf(s.Source)))
	if s.kind != Running && s.kind != Firsts {
		conditions = All(conditions, q.SinceStart(q.timeOf(s.Source)))
	}
	if q.Totals && q.dropsNobody() {
		conditions = All(conditions, s.person()+" IS NOT NULL")
	}
	rows := q.grouped(s.Source, strings.Join(picked, ", "), relation, conditions)
	switch s.kind {
	case Running:
		period = fmt.Sprintf(q.SQL.pick, q.SinceStart("dated_at"), period, fmt.Sprint(beforeRange))
	case Firsts:
		const others = "group_name, subgroup_name, subject_name, value_0"
		rows = fmt.Sprintf("SELECT first_at AS dated_at, %s FROM (SELECT min(dated_at) AS first_at, %[1]s FROM (%s) GROUP BY %[1]s)", others, rows)
		kept = q.SinceStart("dated_at")
	}

	selected, keys := q.cellKeys(period)
	if q.Subject != "" {
		selected, keys = append(selected, "subject_name"), append(keys, "subject_name")
	} else {
		selected = append(selected, "'' AS no_subject_name")
	}
	sql := fmt.Sprintf("SELECT %s FROM (%s) WHERE %s", strings.Join(append(selected, totals...), ", "), rows, All(kept))
	if len(keys) > 0 {
		sql += " GROUP BY " + strings.Join(keys, ", ")
	}
	return sql
}

// totalName is the column of one of a scan's measures.
func totalName(index int) string { return fmt.Sprint("total_", index) }

// cellKeys gives the columns of period, group and subgroup, and the names of those to group by.
// These are only the ones in use, since a constant would cost as much as a column.
func (q *Query) cellKeys(period string) (selected, keys []string) {
	selected = []string{"0 AS no_period_day", "'' AS no_group_name", "'' AS no_subgroup_name"}
	if period != "0" {
		selected[0], keys = period+" AS period_day", append(keys, "period_day")
	}
	for i := range q.Groupings() {
		selected[1+i], keys = groupKeys[i], append(keys, groupKeys[i])
	}
	return selected, keys
}
