// Package report declares the reports, each in a file of its own, and answers requests for them.
//
// Most are a list of measures, which package metric takes. The others are lists, which query the models themselves.
package report

import (
	"maps"
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

// Reports lists every report that has a name.
func Reports() []*Report {
	return []*Report{throughput, flow, reviews, issues, releases, delivery, commits, attention, bots, person, signals, board, tasks, links, ci, community, digest, labels}
}

// Report is a named result: measures joined on period and group, or else a list.
type Report struct {
	Name, Summary string
	Measures      []*metric.Measure
	metric.Population
	// Argument names what the report needs after its name, such as LOGIN.
	Argument string

	// accepts names the parameters that it takes besides those whose Scope includes it.
	accepts []string
	// refuses names those that it does not take, although their Scope includes it.
	refuses []string
	// leavesOutBots is true if it never counts what bots authored, so that it has no use for --authors bots.
	leavesOutBots bool
	// defaultRows is what a bare --rows lists. rowKinds are what --rows may name in a list.
	defaultRows string
	rowKinds    []string
	// otherRows are what --rows may name besides the measures.
	otherRows map[string]rowLister
	// check, if set, prepares or refuses a request once its filters are resolved.
	check func(*run) error
	// amend, if set, takes out the figures that would mislead.
	amend func(*run, *metric.Figures)

	// list gives the tables of a report that has no measures, and models are those that it reads.
	list   func(*run) ([]Section, error)
	models []*metric.Model
	// compose, if set, words the finished result as a document.
	compose func(*run, *Result)
	// takesTags is true if --from and --to may name releases, so that check must read them.
	takesTags bool
	// optionalModel is one whose figures the list leaves out under a filter that the model lacks.
	optionalModel *metric.Model

	// shownWith, if set, is a count. The report's signals and headlines are absent where it is 0.
	shownWith *metric.Measure

	// configNotes, if set, names the config's entries that only this report uses and that match nothing.
	configNotes func(*metric.Query) ([]string, error)
	// caveat, if set, gives a note on what the figures leave out, or the empty text.
	caveat func(*metric.Query) (string, error)
	// noteCounts are what a note needs of the whole range. They are no columns.
	noteCounts []*metric.Measure
	// spreadsScans is true if it has several slow scans, which then run side by side.
	spreadsScans bool
	// whenNotSynced, if set, says how to get a stream that is off by default. Periods that no sync reached are then null, not 0.
	whenNotSynced string
	// ranksPer names a --per that covers the whole range by default. arrange, if set, orders the table of periods and writes its note.
	ranksPer string
	arrange  func(*run, *Section)
	// caveats is caveat for several notes, which draw on what check has read.
	caveats func(*run) ([]string, error)
	// asOfNote is a caveat for an --as-of that lies well before the last sync.
	asOfNote string
	// needsNoHistory is true if it is about what is open, however old. alwaysCompares is true if it reads the range before too.
	needsNoHistory, alwaysCompares bool
}

// rowLister gives a page of rows, and how many there are on all pages.
type rowLister func(*run) (*table.Table, int, error)

func Names() (names []string) {
	for _, r := range Reports() {
		names = append(names, r.Name)
	}
	return names
}

// Find gives the report of that name, the overview for no name, or else nil.
func Find(name string) *Report {
	if name == "" {
		return overview
	}
	if at := slices.Index(Names(), name); at >= 0 {
		return Reports()[at]
	}
	return nil
}

// Measure finds one of the report's measures, or returns nil.
func (r *Report) Measure(name string) *metric.Measure {
	if at := slices.IndexFunc(r.Measures, func(m *metric.Measure) bool { return m.Name == name }); at >= 0 {
		return r.Measures[at]
	}
	return nil
}

// Takes reports whether a parameter applies to the report.
func (r *Report) Takes(p *metric.Parameter) bool {
	switch {
	case slices.Contains(r.accepts, p.Name):
		return true
	case slices.Contains(r.refuses, p.Name):
		return false
	case p.Name == "totals":
		return r.Subject != "" && r.Subject != metric.LabelSubject
	case p.Scope == metric.WithMeasures:
		return r.list == nil
	case p.Scope == metric.WhereAccepted:
		return false
	}
	lacksIt := func(m *metric.Model) bool { return m != r.optionalModel && !p.Dimension.IsOn(m) }
	return p.Dimension == nil || !slices.ContainsFunc(r.allModels(), lacksIt)
}

// Allowed lists the values of a parameter that the report takes. It is nil for any text.
func (r *Report) Allowed(p *metric.Parameter) []string {
	switch p.Name {
	case "rows":
		return append([]string{metric.DefaultRows}, r.rowNames()...)
	case "explain":
		return r.explainable()
	case "authors":
		return slices.DeleteFunc(slices.Clone(p.Values), func(kind string) bool {
			return (kind == metric.Outsiders && !r.knowsOutsiders()) || (kind == "bots" && r.leavesOutBots)
		})
	case "per":
		return slices.DeleteFunc(p.Allowed(), func(group string) bool { return r.checkOptions(metric.Options{Per: group}) != nil })
	}
	return p.Allowed()
}

func (r *Report) knowsOutsiders() bool {
	return !slices.ContainsFunc(r.allModels(), func(m *metric.Model) bool { return m != r.optionalModel && !m.KnowsOutsiders() })
}

// rowNames are what --rows may name.
func (r *Report) rowNames() []string {
	names := slices.Clone(r.rowKinds)
	for _, m := range r.Measures {
		names = append(names, m.Name)
	}
	return append(names, slices.Sorted(maps.Keys(r.otherRows))...)
}

func (r *Report) allModels() []*metric.Model {
	all := slices.Clone(r.models)
	for _, m := range r.Measures {
		all = append(all, m.Model())
	}
	return all
}
