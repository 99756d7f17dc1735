package metric

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/table"
)

// Aggregate is how a measure turns its rows into one figure.
type Aggregate int

// The aggregates. All skip null values.
const (
	Count Aggregate = iota
	Sum
	Mean
	Median
	P90
	Distinct
	// Firsts counts the distinct values whose earliest row lies in the period.
	Firsts
	// Running is the sum over the period and all before it.
	Running
	// Ratio divides one measure by another.
	Ratio
	// Spanned is the hours of the period that lie between a row's Time and its Until. Within a repository, overlaps count once.
	Spanned
	// FewestForHalf is the fewest people who have at least half of the rows.
	FewestForHalf
	// sumOfFractions is how SQL takes a Sum of times.
	sumOfFractions
)

// The values of a column's Detail. A narrow table drops the Fine columns first, and never the Essential ones.
const (
	Essential = iota
	Usual
	Extra
	Fine
)

// Direction says which way a figure improves.
type Direction int

// The directions. With Neither, a change is reported but never called good or bad.
const (
	Neither Direction = iota
	Higher
	Lower
)

// Source is the rows of a model that several measures share. Measures of one source are taken in one query.
type Source struct {
	Model *Model
	// Time is the column that puts a row in a period.
	Time  string
	Where string
	// Person is whose row it is, in a report with a row for each person. The default is author.
	Person string
	// TeamMember is who must be in a team for the row to be that team's. The default is Person.
	TeamMember string
	// TeamMembers, if set, is a list of accounts in its place, of whom one in the team is enough.
	TeamMembers string
	// OlderThan, if set, leaves out the rows whose Time is more recent than that.
	OlderThan time.Duration
	// IsOfPresent counts all rows, whatever the range, in its latest period. Time then only orders a list of them.
	IsOfPresent bool
}

// timeOf gives the SQL for the time that puts a source's rows in a period.
func (q *Query) timeOf(s *Source) string {
	if !s.IsOfPresent {
		return s.Time
	}
	return q.SQL.Moment(slices.MinFunc([]time.Time{q.Present, q.Range.End.Add(-time.Second)}, time.Time.Compare))
}

func (s *Source) person() string { return cmp.Or(s.Person, "author") }

// Measure declares one figure. Its SQL, like its source's, must suit both DuckDB and ClickHouse.
type Measure struct {
	Name, Meaning string
	// Label is a short heading. The default is Name.
	Label string
	// Unit is table.Count by default.
	Unit   table.Unit
	Detail int
	// Better is the direction in which the figure improves.
	Better Direction
	// SettlesLate is true if a period's figure goes on changing after it ends, so that an older period has a head start.
	SettlesLate bool
	// JudgedByRest is true of a share near 100% whose trend is that of the rest: from 94% to 90%, failures rose by two thirds.
	JudgedByRest bool

	Source    *Source
	Aggregate Aggregate
	// Value is the column to aggregate. Scale, such as "/ 24", converts it to Unit.
	Value, Scale string
	Where        string
	// PreviousAt speeds up a Distinct count by person. It is the column that says when that person last had a row
	// with the same value, so the rows that are first in their period can simply be counted.
	PreviousAt string
	// Until is the column that ends a Spanned measure's rows.
	Until string
	// ListsLargestFirst orders its rows by Value, and not by time.
	ListsLargestFirst bool
	// Part and Whole are what a Ratio divides. It has no Source of its own.
	Part, Whole *Measure
}

// Column describes the measure as a column of a result.
func (m *Measure) Column() table.Column {
	return table.Column{Name: m.Name, Label: cmp.Or(m.Label, m.Name), Unit: cmp.Or(m.Unit, table.Count), Detail: m.Detail, Comment: m.Meaning}
}

func (m *Measure) Model() *Model { return cmp.Or(m.Whole, m).Source.Model }

// RestsOnFirsts reports whether the measure is about first times, which only a long history can tell from later ones.
func (m *Measure) RestsOnFirsts() bool { return m.Aggregate == Firsts || m.Model() == Newcomers }

// WhenEmpty is the measure's value in a period with no rows: 0 for a count or a sum, and otherwise null.
func (m *Measure) WhenEmpty() any {
	if slices.Contains([]Aggregate{Mean, Median, P90, Ratio, FewestForHalf}, m.Aggregate) {
		return nil
	}
	if m.hasFractions() {
		return 0.0
	}
	return int64(0)
}

func (m *Measure) hasFractions() bool {
	return m.Unit == table.Hours || m.Unit == table.Days || m.Unit == table.MachineHours
}

// Items gives the count of the items that the measure rests on. A count is its own.
func (m *Measure) Items() *Measure {
	switch m.Aggregate {
	case Ratio:
		return m.Whole.Items()
	case Sum, Spanned, Mean, Median, P90, FewestForHalf:
		return &Measure{Name: m.Name + " items", Aggregate: Count, Source: m.Source, Value: m.Value, Scale: m.Scale, Where: m.Where}
	}
	return m
}

// WithItems gives the measures, followed by the counts of the items that they rest on.
func WithItems(measures []*Measure) []*Measure {
	all := slices.Clone(measures)
	for _, m := range measures {
		if items := m.Items(); indexOfEqual(all, items) < 0 {
			all = append(all, items)
		}
	}
	return all
}

// indexOfEqual compares declarations, since Items makes a new one at each call.
func indexOfEqual(measures []*Measure, wanted *Measure) int {
	return slices.IndexFunc(measures, func(m *Measure) bool { return *m == *wanted })
}

// OfEveryone gives a measure that is declared for each person as one figure for all. Like their rows, it leaves out what has no account.
func (m *Measure) OfEveryone() *Measure {
	all := *m
	if m.Aggregate == Ratio {
		all.Part, all.Whole = m.Part.OfEveryone(), m.Whole.OfEveryone()
	} else {
		all.Where, all.PreviousAt = All(m.Where, m.Source.person()+" IS NOT NULL"), ""
	}
	return &all
}

// value gives the SQL that a measure aggregates. It is empty for a count of rows.
func (q *Query) value(m *Measure) string {
	return strings.TrimSpace(q.column(m.Source.Model, m.Value) + " " + m.Scale)
}
