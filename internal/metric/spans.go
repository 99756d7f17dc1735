package metric

import (
	"fmt"
	"slices"
)

// endsInRange is the condition that a Spanned measure's row lasts into the range.
func (q *Query) endsInRange(m *Measure) string { return m.Until + " > " + q.SQL.Moment(q.Range.Start) }

// spansSQL gives rows of group, subgroup, repository, start and end in seconds, in that order.
func (q *Query) spansSQL(m *Measure) string {
	spans := fmt.Sprintf("repository_id, %s AS span_start, %s AS span_end", q.seconds(m.Source.Time), q.seconds(m.Until))
	rows := q.grouped(m.Source, spans, q.relation(m.Source.Model),
		All(q.where(m.Source), m.Where, q.BeforeEnd(m.Source.Time), q.endsInRange(m)))
	const columns = "group_name, subgroup_name, repository_id, span_start, span_end"
	return fmt.Sprintf("SELECT %s FROM (%s) ORDER BY %[1]s", columns, rows)
}

// fillSpans takes a Spanned measure. It is worked out here, as ClickHouse 18 has no window functions to find the overlaps with.
func (f *Figures) fillSpans(q *Query, m *Measure, rows [][]any) error {
	type owner struct{ group, subgroup, repository string }
	countedUntil, at := map[owner]int64{}, slices.Index(f.Measures, m)
	for _, row := range rows {
		whose, l := owner{Text(row[0]), Text(row[1]), Text(row[2])}, Line{Group: Text(row[0]), Subgroup: Text(row[1])}
		start := max(row[3].(int64), countedUntil[whose], q.Range.Start.Unix())
		end := min(row[4].(int64), q.Range.End.Unix())
		if end <= start {
			continue
		}
		countedUntil[whose] = end
		if err := f.ensureLine(l); err != nil {
			return err
		}
		for i, period := range f.Periods {
			if seconds := min(end, period.End.Unix()) - max(start, period.Start.Unix()); seconds > 0 {
				f.Cells[l][i][at] = added(f.Cells[l][i][at], float64(seconds)/3600)
			}
		}
	}
	return nil
}
