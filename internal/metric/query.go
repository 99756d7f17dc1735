// Package metric turns measures, dimensions and parameters into SQL for DuckDB or ClickHouse.
//
// A Measure is declared once over a flat Model. A Query takes it for each period and group, or lists the rows behind it.
// The package knows no report.
package metric

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/usage"
)

// Population says whose rows a query counts, and whether it counts each person apart.
type Population struct {
	// Subject, if set, gives each person a row, and names that column. Such a query covers its whole range by default.
	Subject string
	// KeepsNobody also gives a row to what belongs to no account.
	KeepsNobody bool
	// HumansByDefault leaves out what bots authored, unless a filter asks for it.
	HumansByDefault bool
}

// Query is a set of options, checked and resolved against a snapshot. A copy can be changed to ask a related question.
type Query struct {
	*Snapshot
	Options
	Population
	// Present is AsOf or else Now, in the query's time zone.
	Present time.Time
	// SyncedUntil, if set, is how far the stored data reaches. See ObservedUntil.
	SyncedUntil time.Time
	Range       Range
	// Period is By, or its default.
	Period string
	// SpreadsScans makes Take run its scans Together. That pays where several are slow to plan.
	SpreadsScans bool

	// resolved has the filters' values as the models hold them. A dimension with nil values admits all.
	resolved Filters
	// teams are those that it filters or groups by.
	teams []*team
	// countsDays is true if the range was given as a number of days, which it stays even where they make up a month.
	countsDays bool
	// usualSpellings has, under --per label, the name of the group for each label that is spelled otherwise.
	usualSpellings map[string]string
	// parts, if set, are the periods that the range is cut into.
	parts []Range
	// layer, if set, is read in place of the view of the model that is being scanned.
	layer string
	// tablesRead is shared by a query's copies.
	tablesRead map[string]bool
}

// NewQuery checks what can be checked without the data. Call Resolve next.
func NewQuery(options Options, population Population) (q Query, err error) {
	zone, err := ParseZone(options.TZ)
	if err != nil {
		return q, err
	}
	q = Query{Options: options, Population: population, Present: cmp.Or(options.AsOf, options.Now).In(zone), Period: cmp.Or(options.By, "month")}
	if q.Compare || q.Explain != "" || (q.Subject != "" && q.By == "") {
		q.Period = "all"
	}
	if q.Totals {
		q.Subject = ""
	}
	q.countsDays = relativeDays.MatchString(q.From)
	q.Range, err = parseRange(q.From, q.To, q.Present)
	if err == nil {
		_, err = q.Range.Periods(q.Period)
	}
	return q, err
}

// Resolve binds the query to a snapshot, and looks up the names in its filters.
func (q *Query) Resolve(s *Snapshot) error {
	q.Snapshot, q.tablesRead = s, map[string]bool{}
	for _, p := range Parameters {
		if p.Dimension == nil || (!q.Has(p) && !q.IsPer(p.Name)) {
			continue
		}
		values, err := p.resolveFilter(q, q.Get(p))
		if err != nil {
			return usage.InField(p.Name, err)
		}
		if q.Has(p) {
			q.Narrow(p.Name, values)
		}
	}
	return nil
}

// Resolved gives a filter's values as the models hold them, such as ids. It is nil if the filter admits all.
func (q *Query) Resolved(name string) []string { return q.resolved[name] }

// Narrow replaces a filter's resolved values. Copies of the query keep theirs.
func (q *Query) Narrow(name string, values []string) { q.resolved = q.resolved.with(name, values) }

// Where gives the filters as a condition on a model's rows.
func (q *Query) Where(m *Model) string { return q.where(&Source{Model: m}) }

func (q *Query) where(from *Source) string {
	q.noteReading(from.Model)
	conditions := []string{from.Where}
	if from.OlderThan > 0 {
		conditions = append(conditions, from.Time+" < "+q.SQL.Moment(q.Present.Add(-from.OlderThan)))
	}
	for _, p := range Parameters {
		if p.Dimension != nil {
			conditions = append(conditions, p.Dimension.filter(q, from, q.resolved[p.Name]))
		}
	}
	return All(conditions...)
}

// SinceStart is the condition that a time is not before the range.
func (q *Query) SinceStart(column string) string {
	return column + " >= " + q.SQL.Moment(q.Range.Start)
}

// BeforeEnd is the condition that a time is neither after the range nor after --as-of.
func (q *Query) BeforeEnd(column string) string {
	end := q.Range.End
	if cut := q.AsOf.Truncate(time.Second).Add(time.Second); !q.AsOf.IsZero() && cut.Before(end) {
		end = cut
	}
	return column + " < " + q.SQL.Moment(end)
}

// PeriodOf gives the DayNumber on which a time's period starts. Under "all", a range with no parts is period 0.
func (q *Query) PeriodOf(by, column string) string {
	if by != "all" {
		return fmt.Sprintf(q.SQL.periodOf[by], q.SQL.localSeconds(column, q.Range))
	}
	period := "0"
	for _, part := range q.parts {
		period = fmt.Sprintf(q.SQL.pick, column+" >= "+q.SQL.Moment(part.Start), fmt.Sprint(DayNumber(part.Start)), period)
	}
	return period
}
