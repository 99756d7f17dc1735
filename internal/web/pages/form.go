package pages

import (
	"net/url"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/web/params"
)

// form is a set of controls that submits to the page itself.
type form struct {
	Fields []field
	// Kept is the rest of the page's URL, which is submitted along with the fields.
	Kept    url.Values
	Presets []preset
}

// field is an input, or a select if it has options.
type field struct {
	Name, Label, Value, Hint, Type string
	// Default is the value that changes nothing, and so goes unmentioned in the heading.
	Default string
	Options []option
	// Suggestions are offered, and anything else may be typed.
	Suggestions []string
	// SuggestFrom names the parameter whose stored names are offered as the visitor types.
	SuggestFrom string
	// TakesSeveral is set if commas separate values.
	TakesSeveral bool
	// IsUncommon puts it under "More filters".
	IsUncommon bool
	// Mistake is set if its value was refused.
	Mistake *mistake
	// ID is unique in the form, where a name may not be.
	ID int
}

type option struct{ Value, Text string }

func optionsOf(none string, values ...string) (options []option) {
	if none != "" {
		options = append(options, option{"", none})
	}
	for _, value := range values {
		options = append(options, option{value, value})
	}
	return options
}

// add appends a field, which takes the place of a kept parameter. A select always has its own value among its options.
func (f *form) add(one field) {
	if one.Options != nil && !slices.ContainsFunc(one.Options, func(o option) bool { return o.Value == one.Value }) {
		one.Options = append(one.Options, option{one.Value, one.Value})
	}
	one.ID = len(f.Fields)
	f.Fields, f.Kept = append(f.Fields, one), params.With(f.Kept, one.Name, "")
}

func (f *form) has(name string) bool {
	return slices.ContainsFunc(f.Fields, func(one field) bool { return one.Name == name })
}

// Uncommon gives the fields under "More filters".
func (f *form) Uncommon() []field {
	return slices.DeleteFunc(slices.Clone(f.Fields), func(one field) bool { return !one.IsUncommon })
}

// UsesUncommon opens "More filters", so that no filter works unseen.
func (f *form) UsesUncommon() bool { return slices.ContainsFunc(f.Uncommon(), field.isSet) }

func (f field) isSet() bool { return f.Value != "" && f.Value != f.Default }

// inWords is the field and its value, as the heading names them.
func (f field) inWords() string {
	if f.Type == checkbox {
		return f.Label
	}
	if at := slices.IndexFunc(f.Options, func(o option) bool { return o.Value == f.Value }); at >= 0 {
		return f.Label + ": " + f.Options[at].Text
	}
	return f.Label + ": " + strings.TrimSpace(f.Value)
}
