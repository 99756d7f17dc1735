package metric

import (
	"fmt"
	"time"
)

// KeepLastDays makes the range so many days, up to its present end.
func (q *Query) KeepLastDays(days int) {
	q.Range, q.countsDays = LastDays(days, q.Range.LastDay()), true
}

// EndToday cuts the range off after today, so that days to come are not compared with days that were.
func (q *Query) EndToday() {
	if today := PeriodAt("day", q.Present); q.Range.End.After(today.End) && q.Range.Start.Before(today.End) {
		q.Range.End = today.End
	}
}

// Earlier gives the range that the query's own is compared with.
func (q *Query) Earlier() Range { return q.before(q.Range) }

// before steps back from a range by the length of the query's own: in months if that is whole months, and else in days.
func (q *Query) before(r Range) Range {
	if q.Range.isWholeMonths() && !q.countsDays {
		return r.monthsBefore()
	}
	return r.daysBefore()
}

// WithEarlier returns a query whose periods are this many ranges of equal length, of which the present range is the last.
func (q Query) WithEarlier(ranges int) *Query {
	q.Period, q.parts = "all", []Range{q.Range}
	for len(q.parts) < ranges {
		q.parts = append([]Range{q.before(q.parts[0])}, q.parts...)
	}
	q.Range.Start = q.parts[0].Start
	return &q
}

// FromAndTo spells the range so that another query has the same one, and the same one before it.
func (q *Query) FromAndTo() (from, to string) {
	to = q.Range.LastDay().Format(time.DateOnly)
	// As dates, these days would be compared with the month before.
	if q.countsDays && q.Earlier() != q.Range.monthsBefore() && q.Range.isWholeMonths() {
		return fmt.Sprintf("%dd", Range{q.Range.Start, PeriodAt("day", q.Present).End}.days()), to
	}
	return q.Range.Start.Format(time.DateOnly), to
}

// TakeRangeOf gives the query the days of another.
func (q *Query) TakeRangeOf(other Query) {
	q.From, q.To, q.Range, q.countsDays = other.From, other.To, other.Range, other.countsDays
}
