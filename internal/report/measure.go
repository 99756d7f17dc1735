package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/table"
)

// model is a flat view that measures read, with what the filters need to know of it.
// Each has repository_id, repository, author_id, author and author_is_bot.
type model struct {
	name               string
	streams            []string // those that fill it
	hasLabels, hasBase bool
	// hasBoard is true if each item has a row for every board_id, and one where that is empty for all boards.
	hasBoard bool
	// isCostly is true if it pays to evaluate the view once for all of a report's scans.
	isCostly bool
	// rows are the columns that --rows lists.
	rows []string
}

// aggregate is how a measure sums its rows up.
type aggregate int

const (
	count aggregate = iota
	sum
	mean
	median
	p90
	distinct
	// firsts counts the distinct values whose earliest row lies in the period.
	firsts
	// running is the sum over the period and all before it.
	running
	// ratio divides one measure by another.
	ratio
)

// source is the rows of a model that a group of measures shares, and the time that dates them.
// Conditions and values keep to SQL that DuckDB and ClickHouse both understand.
type source struct {
	*model
	time, where string
	// person is whose row it is, for --team and for a report with a row per person: author or actor.
	person string
	// olderThan, if set, leaves out the rows that are dated more recently than that.
	olderThan time.Duration
}

func (s *source) personColumn() string { return cmp.Or(s.person, "author") }

// Measure declares one figure. The command line, the API, the dashboard and --rows all come from it.
type Measure struct {
	table.Column
	source       *source
	aggregate    aggregate
	value, where string
	// repeatOf, in a distinct count by person, is the time of the last row with the same value. It spares hashing every value.
	repeatOf    string
	part, whole *Measure // of a ratio
}

// Detail ranks, from the columns that every table keeps to those it drops first.
const (
	essential = iota
	usual
	extra
	fine
)

func column(name, label string, unit table.Unit, detail int, meaning string) table.Column {
	return table.Column{Name: name, Label: label, Unit: unit, Detail: detail, Comment: meaning}
}

func (s *source) counting(name, label string, detail int, where, meaning string) *Measure {
	return &Measure{Column: column(name, label, table.Count, detail, meaning), source: s, where: where}
}

func (s *source) taking(how aggregate, value string, c table.Column) *Measure {
	return &Measure{Column: c, source: s, aggregate: how, value: value}
}

func (m *Measure) when(where string) *Measure {
	m.where = where
	return m
}

func (m *Measure) repeating(column string) *Measure {
	m.repeatOf = column
	return m
}

func share(name, label string, detail int, part, whole *Measure, meaning string) *Measure {
	return &Measure{Column: column(name, label, table.Share, detail, meaning), source: whole.source, aggregate: ratio, part: part, whole: whole}
}

// isCount reports whether no rows give 0, and not null.
func (m *Measure) isCount() bool {
	return !slices.Contains([]aggregate{mean, median, p90, ratio}, m.aggregate)
}

// Report is a named result: measures joined on period and group, or else a list.
type Report struct {
	Name, Summary string
	Measures      []*Measure
	// Subject names the column of a report that has a row per person. Such a report covers its whole range by default.
	Subject string
	// Argument names what the report needs after its name, such as LOGIN.
	Argument string

	defaultRows     string
	rowKinds        []string // what --rows may name in a list
	humansByDefault bool
	keepsNobody     bool     // what belongs to no account gets a row
	accepts         []string // its own options, beside the filters
	list            func(*session) ([]Section, error)
	models          []*model // those that a list reads
}

// Reports lists every report.
func Reports() []*Report {
	return []*Report{throughput, flow, reviews, issues, releases, commits, attention, bots, person, signals, board, tasks, links}
}

// Names lists the reports' names.
func Names() (names []string) {
	for _, r := range Reports() {
		names = append(names, r.Name)
	}
	return names
}

// Measure finds one of the report's measures, or returns nil.
func (r *Report) Measure(name string) *Measure {
	if at := slices.IndexFunc(r.Measures, func(m *Measure) bool { return m.Name == name }); at >= 0 {
		return r.Measures[at]
	}
	return nil
}

func (r *Report) allModels() []*model {
	all := slices.Clone(r.models)
	for _, m := range r.Measures {
		if !slices.Contains(all, m.source.model) {
			all = append(all, m.source.model)
		}
	}
	return all
}
