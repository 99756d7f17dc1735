package metric

import (
	"fmt"
	"slices"
	"strings"
)

// joinScans makes one scan of those that add up the same rows by different times, such as what was opened and what was closed.
// That saves planning the model again. Other aggregates stay apart, as their values would be worked out for every time.
func (q *Query) joinScans(scans []*scan) (joined []*scan) {
	if q.SQL != duckDB {
		return scans
	}
	for _, s := range scans {
		at := slices.IndexFunc(joined, func(other *scan) bool { return other.canJoin(s) })
		if at < 0 {
			joined = append(joined, s)
		} else {
			joined[at].measures = append(joined[at].measures, s.measures...)
		}
	}
	return joined
}

func (s *scan) canJoin(other *scan) bool {
	redated := *other.Source
	redated.Time = s.Time
	return redated == *s.Source && s.onlyAddsUp() && other.onlyAddsUp() && s.OlderThan == 0 && !s.IsOfPresent
}

func (s *scan) onlyAddsUp() bool {
	return !slices.ContainsFunc(s.measures, func(m *Measure) bool { return m.Aggregate != Count && m.Aggregate != Sum })
}

// times lists the columns that put a scan's rows in periods. Only a joined scan has several.
func (s *scan) times() (columns []string) {
	for _, m := range s.measures {
		if !slices.Contains(columns, m.Source.Time) {
			columns = append(columns, m.Source.Time)
		}
	}
	return columns
}

// underEachTime restates a joined scan as a plain one, over a relation that repeats each row for each of the times.
func (q *Query) underEachTime(s *scan, relation string) (*scan, string) {
	times, source := s.times(), *s.Source
	var inRange []string
	source.Time = "NULL"
	for i, column := range times {
		source.Time = fmt.Sprintf(q.SQL.pick, fmt.Sprint("time_index = ", i), column, source.Time)
		inRange = append(inRange, All(q.SinceStart(column), q.BeforeEnd(column)))
	}
	plain := &scan{Source: &source, kind: s.kind}
	for _, m := range s.measures {
		own := *m
		own.Where = All(fmt.Sprint("time_index = ", slices.Index(times, m.Source.Time)), m.Where)
		plain.measures = append(plain.measures, &own)
	}
	return plain, fmt.Sprintf("(FROM (FROM %s WHERE %s), range(%d) times(time_index))", relation, strings.Join(inRange, " OR "), len(times))
}
