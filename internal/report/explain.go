package report

import (
	"math"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
)

// Verdict is what an explanation comes to.
type Verdict string

// The verdicts.
const (
	// Found is a change beyond noise, in which a group stands out.
	Found Verdict = "found"
	// Widespread is a change beyond noise, in which none does.
	Widespread Verdict = "widespread"
	// UsualVariation is a change that cannot be told from noise.
	UsualVariation Verdict = "usual variation"
	// Unexplained is for ranges that cannot be compared.
	Unexplained Verdict = "unexplained"
)

// Explanation says what accounts for the change in a measure since the range before.
type Explanation struct {
	Comparison
	Unit    table.Unit
	Verdict Verdict
	// Sentence is the finding, and Caveat says how far to trust it.
	Sentence, Caveat string
	// Factors are the rows of the table, the largest share first.
	Factors []Factor
	// stage is the one that moved most over all items.
	stage metric.Stage
	// unread are the dimensions that could not be tried.
	unread []string
}

// Factor is one group's part in a change.
type Factor struct {
	// Group is empty for the items that are in no group of the dimension.
	Dimension, Group string
	// Share is the part of the change that goes away without the group's items.
	Share float64
	// Value and Previous are the group's own figures, or null.
	Value, Previous      any
	Items, PreviousItems int
	// How is changed, grew, shrank, or the first with one of the others.
	How, Stage string
	// StandsOut is false if chance would give some group as large a part.
	StandsOut bool
	// Rows and Command list its items.
	Rows    metric.Options
	Command string

	stageWords string
}

var factorColumns = []table.Column{
	{Name: "dimension"}, {Name: "group", WhenNull: metric.None}, {Name: "share", Unit: table.Share}, {Name: "value", Unit: table.ByRow}, {Name: "previous", Unit: table.ByRow},
	{Name: "unit"}, {Name: "items", Unit: table.Count, Detail: metric.Usual},
	{Name: "previous_items", Label: "before", Unit: table.Count, Detail: metric.Usual}, {Name: "how"}, {Name: "stage", Detail: metric.Extra},
	{Name: "stands_out", Detail: metric.Fine}, {Name: "note", Detail: metric.Extra}, {Name: "command", Detail: metric.Fine},
}

// CanExplain reports whether --explain takes the measure.
func CanExplain(m *metric.Measure) bool { return m != nil && m.CanReadItems() }

// explainable names the measures that --explain takes.
func (r *Report) explainable() (names []string) {
	for _, m := range r.Measures {
		if CanExplain(m) {
			names = append(names, m.Name)
		}
	}
	return names
}

// checkExplain refuses what has no meaning with --explain.
func (r *Report) checkExplain(o metric.Options) error {
	field, m := usage.Field{Name: "explain"}, r.Measure(o.Explain)
	switch {
	case o.Explain == "":
		return nil
	case m == nil:
		return field.Errorf("the %s report has no measure %.40q: %s", r.Name, o.Explain, suggest.Hint(o.Explain, r.explainable()))
	case !CanExplain(m):
		return field.Errorf("%s does not follow from the items of one range alone, so no group has a share in it: use --compare with --per, or explain one of %s",
			m.Name, strings.Join(r.explainable(), ", "))
	case o.Rows != "" || (o.By != "" && o.By != "all"):
		return field.Errorf("--explain sets two whole ranges side by side: leave out --by and --rows")
	case o.WorkingHours && o.IsPer("team"):
		return field.Errorf("--explain needs one clock for all items: leave out --working-hours or --per team")
	case o.IsPer("job") && len(o.Filters["job"]) == 0:
		return field.Errorf("a run has several jobs, so none has a share in its figures: name the jobs with --job, or leave out --per job")
	}
	return nil
}

// takesFor is Takes, and more for a request about one measure, whose model may have a dimension that the report's others lack.
func (r *Report) takesFor(m *metric.Measure, p *metric.Parameter) bool {
	isOnItsModel := m != nil && p.Dimension != nil && p.Dimension.GroupColumn != "" && p.Dimension.IsOn(m.Model())
	return r.Takes(p) || (isOnItsModel && r.list == nil && !slices.Contains(r.refuses, p.Name))
}

// dimensionsToTry are those that --per names, or else all but the ones whose groups are people.
func (r *run) dimensionsToTry(m *metric.Measure) (dimensions []*metric.Parameter) {
	for _, p := range metric.Parameters {
		canGroup := p.Dimension != nil && p.Dimension.GroupColumn != "" && p.Dimension.IsOn(m.Model()) && r.report.takesFor(m, p)
		if canGroup && (r.IsPer(p.Name) || (r.Per == "" && !p.Dimension.IsOfPeople)) {
			dimensions = append(dimensions, p)
		}
	}
	return dimensions
}

// explain gives the table of the groups that account for the change in a measure.
func explain(r *run) (Section, error) {
	r.EndToday()
	m, whole := r.report.Measure(r.Explain), r.as(r.report)
	whole.Subject = ""
	if r.KeepsAgents() && r.Resolved("agent") == nil { // a filter that admits all keeps them as --per did
		whole.Narrow("agent", append([]string{""}, metric.Find("agent").Values...))
	}
	if r.Subject != "" && !r.KeepsNobody {
		m = m.OfEveryone()
	}
	compared, err := compare(whole, m)
	if err != nil {
		return Section{}, err
	}
	e := &Explanation{Comparison: Comparison{Measure: m, AreBothStored: true, Note: noFigure}, Unit: m.Column().Unit, Verdict: Unexplained}
	if len(compared.Comparisons) > 0 {
		e.Comparison = compared.Comparisons[0]
	}
	if r.WorkingHours {
		e.Unit = workingUnit(e.Unit)
	}
	if e.obstacle() == "" {
		items, err := whole.ReadItems(m, r.dimensionsToTry(m))
		if err != nil {
			return Section{}, err
		}
		e.analyze(items)
	}
	e.Sentence, e.Caveat = e.sentence(), e.caveat()
	r.basis, r.whyUnknown = strings.TrimSpace(e.Sentence+" "+r.basis), whole.whyUnknown
	result := &table.Table{Columns: slices.Clone(factorColumns), Rows: [][]any{}}
	for i := range e.Factors {
		f := &e.Factors[i]
		f.Rows = r.rowsOf(f)
		f.Command = commandOf(r.report, f.Rows) + r.request.CommandFlags
		var note any
		if !f.StandsOut {
			note = map[Verdict]string{Found: withinUsual, UsualVariation: withinUsual, Widespread: "no more than chance gives"}[e.Verdict]
		}
		result.Rows = append(result.Rows, []any{
			f.Dimension, orNull(f.Group), f.Share, f.Value, f.Previous, string(e.Unit), int64(f.Items), int64(f.PreviousItems),
			f.How, orNull(f.Stage), f.StandsOut, note, f.Command,
		})
	}
	return Section{Table: result, Note: e.Caveat, Earlier: compared.Earlier, Explanation: e}, nil
}

// obstacle says why the ranges cannot be compared, or is empty.
func (e *Explanation) obstacle() string {
	switch {
	case !e.AreBothStored:
		return e.Note + "; choose days that are, or run `hubtally sync`, with an earlier --since for older ones"
	case e.Note == noFigure || e.Note == firstsUnknown || (e.Note == notSettled && e.Value == nil):
		return e.Note
	case e.Value == nil || e.Previous == nil || (!isTotal(e.Measure) && e.Note == tooFew && e.Change == nil):
		return "a range has too few items to compare; choose a longer one"
	}
	return ""
}

// cellOf gives a figure the type that the measure has in every other table.
func cellOf(m *metric.Measure, value float64) any {
	switch {
	case math.IsNaN(value):
		return nil
	case m.WhenEmpty() == int64(0):
		return int64(math.Round(value))
	}
	return value
}
