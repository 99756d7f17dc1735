package report

import (
	"cmp"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// rowsOf gives the options that list a group's items in the range, or in the one before if it has none left.
func (r *run) rowsOf(f *Factor) metric.Options {
	o, days := r.request.Options, r.Range
	if f.Items == 0 {
		days = r.Earlier()
	}
	o.From, o.To = days.Start.Format(time.DateOnly), days.LastDay().Format(time.DateOnly)
	o.Rows, o.Explain, o.Per, o.By, o.Sort, o.Compare = r.Explain, "", "", "", "", false
	o.Set(metric.Find(f.Dimension), cmp.Or(f.Group, metric.None))
	if f.Dimension == "agent" && r.LeavesBotsOut() && !r.KeepsAgents() { // the filter would let in bots that were not counted
		o.Set(metric.Find("authors"), "humans")
	}
	return o
}

// commandOf spells a request as a command line.
func commandOf(report *Report, o metric.Options) string {
	words := []string{"hubtally", "report", report.Name}
	for _, p := range metric.Parameters {
		switch {
		case !o.Has(p):
		case p.Kind == metric.Switch:
			words = append(words, "--"+p.Name)
		case p.Bare != "":
			words = append(words, "--"+p.Name+"="+termtext.ShellWord(o.Get(p)[0]))
		default:
			for _, value := range o.Get(p) {
				if p.Kind == metric.List && strings.ContainsAny(value, `,"`) { // such a flag is read as CSV
					value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
				}
				words = append(words, "--"+p.Name, termtext.ShellWord(value))
			}
		}
	}
	if !o.AsOf.IsZero() {
		words = append(words, "--as-of", termtext.ShellWord(o.AsOf.Format(time.RFC3339)))
	}
	return strings.Join(words, " ")
}
