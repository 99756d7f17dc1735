package pages

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/params"
)

// commandOf spells a report's URL as a command. Like the report, it passes over parameters that are empty or unknown.
func (v *view) commandOf(a answer) string {
	words := []string{"hubtally", "report", a.Report.Name}
	if a.Report.Argument != "" {
		words = append(words, termtext.ShellWord(a.query.Get("login")))
	}
	for _, p := range metric.Parameters {
		words = append(words, flagsOf(p, a.query)...)
	}
	if asOf := a.query.Get("as-of"); asOf != "" {
		words = append(words, "--as-of="+termtext.ShellWord(asOf))
	} else if !v.site.AsOf.IsZero() {
		words = append(words, "--as-of="+termtext.ShellWord(v.site.AsOf.Format(time.RFC3339Nano)))
	}
	// A backtick would end the code in a note. It stands within single quotes, so the shell is left to spell it.
	return strings.ReplaceAll(strings.Join(words, " "), "`", `'"$(printf '\140')"'`)
}

func flagsOf(p *metric.Parameter, query url.Values) (flags []string) {
	var values []string
	switch {
	case !query.Has(p.Name):
	case p.Kind == metric.List:
		values = params.List(query, p.Name)
	case p.Kind == metric.Repeated:
		values = params.Values(query, p.Name)
	case p.Kind == metric.Switch:
		if isOn, _ := params.Flag(query, p.Name); isOn { // the report has refused any other value
			return []string{"--" + p.Name}
		}
	case p.Bare != "" && cmp.Or(query.Get(p.Name), p.Bare) == p.Bare:
		return []string{"--" + p.Name}
	case query.Get(p.Name) != "":
		values = []string{query.Get(p.Name)}
	}
	for _, value := range values {
		flags = append(flags, "--"+p.Name+"="+termtext.ShellWord(value))
	}
	return flags
}
