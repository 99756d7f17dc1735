package metric

import (
	"cmp"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
)

// Kind is how a parameter takes its values.
type Kind int

const (
	// One takes a single value.
	One Kind = iota
	// List may be repeated, and may have commas between its values.
	List
	// Repeated may be repeated, and a comma is part of a value.
	Repeated
	// Switch is on or off.
	Switch
)

// Scope says which reports take a parameter, besides those that accept it by name.
type Scope int

const (
	// WherePossible is every report. For a dimension, it is every report whose models all have it.
	WherePossible Scope = iota
	// WithMeasures is every report that is made of measures.
	WithMeasures
	// WhereAccepted is no other report.
	WhereAccepted
)

// Parameter declares one option of the reports, under the same name as a flag and in a URL.
type Parameter struct {
	Name  string
	Kind  Kind
	Scope Scope
	// Help is the flag's help. Its word in backticks stands for the value.
	Help string
	// API and Manual replace Help in the OpenAPI description and in the manual's table.
	API, Manual string
	// InErrors replaces the flag in the message that it does not apply.
	InErrors string
	// Values, if set, are all that it takes.
	Values []string
	// Bare is its value when it is given with none.
	Bare string
	// Control shapes its field in the dashboard's filter bar. A dimension has a field even without one.
	Control *Control
	// PageOrder moves it before (-1) or after (1) the other parameters on a page.
	PageOrder int

	// Dimension makes it a filter. Any other parameter has one of the two fields below, which find its place in Options.
	Dimension *Dimension
	text      func(*Options) *string
	isOn      func(*Options) *bool
}

// Find gives the parameter of that name, or nil.
func Find(name string) *Parameter {
	if at := slices.IndexFunc(Parameters, func(p *Parameter) bool { return p.Name == name }); at >= 0 {
		return Parameters[at]
	}
	return nil
}

// Allowed lists the values that the parameter takes, or is nil if it takes any text.
func (p *Parameter) Allowed() (values []string) {
	if p.Name != "per" {
		return p.Values
	}
	for _, other := range Parameters {
		if other.Dimension != nil && other.Dimension.GroupColumn != "" {
			values = append(values, other.Name)
		}
	}
	return values
}

// Usage is the flag's help, with the dimensions that --per takes.
func (p *Parameter) Usage() string {
	if p.Name != "per" {
		return p.Help
	}
	groups := p.Allowed()
	return p.Help + ": " + strings.Join(groups[:len(groups)-1], ", ") + " or " + groups[len(groups)-1]
}

// Description is the parameter's text in the OpenAPI description.
func (p *Parameter) Description() string {
	return cmp.Or(p.API, strings.ToUpper(p.Help[:1])+strings.ReplaceAll(p.Help[1:], "`", ""))
}

// Options are the values of the parameters as the user gave them, and the settings that they are read under.
type Options struct {
	Filters Filters
	// Per has commas between its dimensions: see Groupings.
	From, To, By, Per string
	TZ, Clock, TeamOf string
	// Sort names the column that orders the rows, and may end in :asc or :desc.
	Sort string
	// Explain names the measure whose change to account for.
	Explain string
	// Rows names the measure whose items to list, or is DefaultRows.
	Rows                                string
	Compare, WorkingHours, LargestFirst bool

	// Totals takes everyone together, in a report that has a row for each person.
	Totals bool

	// Limit and Offset page through rows. A Limit of 0 gives all.
	Limit, Offset int
	// OmitsConfigNotes is for readers who may not know what the config names.
	OmitsConfigNotes bool
	// AsOf is zero unless the user chose another present than Now.
	AsOf, Now time.Time
	Project   config.Project
	// Log, if set, is told each query and its time.
	Log *slog.Logger
}

// Filters holds values by the name of their dimension. A row passes if it matches one value of each dimension.
type Filters map[string][]string

// with returns a copy in which the dimension has these values.
func (f Filters) with(name string, values []string) Filters {
	changed := Filters{}
	maps.Copy(changed, f)
	changed[name] = values
	return changed
}

// DefaultRows asks for the rows of a report's main measure.
const DefaultRows = "default"

// Nobody stands for deleted accounts and uncredited commits, where a login is expected.
const Nobody = None

// Set gives the parameter its values. A switch is on for "true".
func (o *Options) Set(p *Parameter, values ...string) {
	switch {
	case p.Kind == Switch:
		*p.isOn(o) = slices.Contains(values, "true")
	case p.Dimension == nil:
		*p.text(o) = strings.Join(values, ",")
	case p.Kind == One && strings.Join(values, "") == "":
		o.Filters = o.Filters.with(p.Name, nil)
	default:
		o.Filters = o.Filters.with(p.Name, values)
	}
}

// Has reports whether the parameter was given.
func (o *Options) Has(p *Parameter) bool {
	if p.Kind == Switch {
		return *p.isOn(o)
	}
	return len(o.Get(p)) > 0
}

// Get gives the values of a parameter that is not a switch.
func (o *Options) Get(p *Parameter) []string {
	if p.Name == "per" {
		return o.Groupings()
	}
	if p.Dimension == nil && *p.text(o) != "" {
		return []string{*p.text(o)}
	}
	return o.Filters[p.Name]
}

// Normalize checks the parameters that take one of a few values, and puts those in lower case.
func (o *Options) Normalize() error {
	for name := range o.Filters {
		if p := Find(name); p == nil || p.Dimension == nil {
			return usage.Errorf("there is no filter %.40q: see `hubtally report --help`", name)
		}
	}
	for _, p := range Parameters {
		allowed := p.Allowed()
		if (p.Kind != One && p.Dimension != nil) || allowed == nil || !o.Has(p) {
			continue
		}
		var values []string
		for _, typed := range o.Get(p) {
			value := strings.ToLower(strings.TrimSpace(typed))
			if value != "" && !slices.Contains(allowed, value) {
				field := usage.Field{Name: p.Name, Typed: value, Suggestion: suggest.Closest(value, allowed)}
				return field.Errorf("--%s cannot be %.40q: %s", p.Name, value, suggest.Hint(value, allowed))
			}
			if value != "" && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		o.Set(p, values...)
	}
	return o.checkGroupings()
}
