package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
)

// Request asks for one report.
type Request struct {
	// Report is empty for the overview. Argument is what follows its name.
	Report, Argument string
	metric.Options

	// Measures, if set, narrows a report to those that it names.
	Measures []string
	// WantsTotals asks for Measures over the whole range and for everyone, against the range before.
	WantsTotals bool
	// WantsItems adds, after Measures, how many items each of them rests on.
	WantsItems bool
	// WantsChoices fills Result.Choices.
	WantsChoices bool
	// WantsQueues gives attention a second table, with the length of everyone's queue.
	WantsQueues bool
	// CommandFlags end each command in the result, so that it reads the same warehouse and config.
	CommandFlags string
}

func (q *Request) findReport() (*Report, error) {
	switch r := Find(strings.ToLower(q.Report)); {
	case r == nil:
		return nil, usage.Errorf("there is no report %.40q: %s", q.Report, suggest.Hint(q.Report, Names()))
	case r.Argument != "" && q.Argument == "":
		return nil, usage.Errorf("name whom it is about, as in `hubtally report %s %s`", r.Name, r.Argument)
	case r.Argument == "" && q.Argument != "":
		return nil, usage.Errorf("the %s report takes no argument such as %.40q: filter with --repo, --team or --author", r.Name, q.Argument)
	default:
		return r, nil
	}
}

// checkOptions refuses options that mean nothing for the report, rather than ignore them.
func (r *Report) checkOptions(o metric.Options) error {
	var refused []string
	only := r.Measure(cmp.Or(o.Explain, o.Rows))
	for _, p := range metric.Parameters {
		// --largest is refused below, for its lack of --rows.
		if o.Has(p) && !r.takesFor(only, p) && p.Name != "largest" {
			refused = append(refused, cmp.Or(p.InErrors, "--"+p.Name))
		}
		if o.IsPer(p.Name) && !r.takesFor(only, p) {
			refused = append(refused, "--per "+p.Name)
		}
	}
	rowNames := r.rowNames()
	switch {
	case refused != nil:
		return usage.Errorf("%s does not apply to the %s report: leave it out", slices.Min(refused), r.Name)
	case slices.Contains(o.Filters["authors"], metric.Outsiders) && !r.knowsOutsiders():
		return usage.Field{Name: "authors"}.Errorf(
			"--authors outsiders does not apply to the %s report, as GitHub says who is a member only on pull requests, issues and discussions: use humans", r.Name)
	case o.Compare && (o.Rows != "" || (o.By != "" && o.By != "all")):
		return usage.Errorf("--compare sets two whole ranges side by side: leave out --by and --rows")
	case o.Sort != "" && o.LargestFirst:
		return usage.Errorf("--sort and --largest both order the rows: keep one")
	case r.Argument != "" && len(o.Filters["author"]) > 0:
		return usage.Errorf("the %s report is about one login already: leave out --author", r.Name)
	case o.IsPer(r.Subject):
		return usage.Errorf("the %s report has a row per %s already: leave out --per", r.Name, r.Subject)
	case o.Rows == "" && (o.LargestFirst || len(o.Filters["status"]) > 0):
		return usage.Errorf("--largest and --status shape a list of rows: add --rows")
	case o.Rows != "" && o.Rows != metric.DefaultRows && !slices.Contains(rowNames, o.Rows):
		return usage.Errorf("the %s report has no measure %.40q: %s", r.Name, o.Rows, suggest.Hint(o.Rows, rowNames))
	}
	return r.checkExplain(o)
}
