package pages

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/params"
)

// mistake is why a field's value was refused.
type mistake struct {
	Message string
	// Suggestion leads to the same view with the value corrected.
	Suggestion *Link
}

// refusal is the page with its form as it was filled in, and no figures.
func (v *view) refusal(ctx context.Context, err error) *view {
	refused := v.site.newView(ctx, v.page, v.query)
	refused.Form, refused.Choices, refused.refused = v.Form, v.Choices, usage.FieldOf(err)
	refused.Problem = cmp.Or(refused.refused.InForm, flagsAsLabels(v.site.Explain(err)))
	if usage.Is(err) && refused.Choices.Names == nil {
		_ = refused.readChoices() // without them the form only offers less
	}
	return refused
}

// flagOrQuoted also matches commands and typed text, whose flags are to be left alone.
var flagOrQuoted = regexp.MustCompile("`[^`]*`" + `|"(?:[^"\\]|\\.)*"|--[a-z][a-z-]*`)

func flagsAsLabels(message string) string {
	return flagOrQuoted.ReplaceAllStringFunc(message, func(found string) string {
		name, isFlag := strings.CutPrefix(found, "--")
		if p := metric.Find(name); isFlag && p != nil {
			return p.FullControl().Label
		}
		return name
	})
}

// placeMistake puts the view's problem beside its field, and reports whether the bar has that field.
// The text counts for more than the name, since a page may pass a field on under another, as People does a login.
func (v *view) placeMistake(bar *form) bool {
	isNamed := func(f field) bool { return f.Name == v.refused.Name }
	holdsText := func(f field) bool { return f.corrected(v.refused.Typed, "") != f.Value }
	isBoth := func(f field) bool { return isNamed(f) && holdsText(f) }
	for _, matches := range []func(field) bool{isBoth, holdsText, isNamed} {
		if at := slices.IndexFunc(bar.Fields, matches); at >= 0 {
			bar.Fields[at].Mistake = &mistake{v.Problem, v.suggestionFor(bar, at)}
			return true
		}
	}
	return false
}

func (v *view) suggestionFor(bar *form, at int) *Link {
	if v.refused.Suggestion == "" {
		return nil
	}
	name := bar.Fields[at].Name
	query := params.With(v.query, name, "", "page", "", "csv", "")
	for _, f := range bar.Fields {
		if f.Name == name {
			query.Add(name, f.corrected(v.refused.Typed, v.refused.Suggestion))
		}
	}
	return &Link{Text: "Use " + v.refused.Suggestion, Href: v.site.href(v.page.path, query)}
}

// corrected is the field's value with the typed text replaced, where that is all of it or one of its values.
func (f field) corrected(typed, replacement string) string {
	isTyped := func(text string) bool { return strings.EqualFold(strings.TrimSpace(text), strings.TrimSpace(typed)) }
	if isTyped(f.Value) {
		return replacement
	}
	values := strings.Split(f.Value, ",")
	for i, value := range values {
		if isTyped(value) {
			values[i] = replacement
		}
	}
	return strings.Join(values, ",")
}
