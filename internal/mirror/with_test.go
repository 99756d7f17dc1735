package mirror

import (
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
)

func TestWithIsKeptUntilItIsGivenAgain(t *testing.T) {
	t.Parallel()
	with, without := Choices{With: listOf(" CI ")}, Choices{With: listOf("none")}
	onlyPulls, onlyAll := Choices{Only: listOf("pulls")}, Choices{Only: listOf("all")}
	for name, c := range map[string]struct {
		syncs []Choices
		want  string
	}{
		"by default":            {[]Choices{onlyAll}, "pulls issues"},
		"kept":                  {[]Choices{with, {}, onlyAll}, "pulls issues ci"},
		"beside another":        {[]Choices{with, {With: listOf("files")}}, "pulls issues ci"},
		"replaced":              {[]Choices{with, {With: listOf("none", "files")}}, "pulls issues"},
		"switched off":          {[]Choices{with, without}, "pulls issues"},
		"off with no word":      {[]Choices{with, {With: listOf()}}, "pulls issues"},
		"only means only":       {[]Choices{with, onlyPulls}, "pulls"},
		"back after only":       {[]Choices{with, onlyPulls, onlyAll}, "pulls issues ci"},
		"added to only":         {[]Choices{onlyPulls, with}, "pulls ci"},
		"taken from only again": {[]Choices{onlyPulls, with, without}, "pulls"},
		"skipped":               {[]Choices{with, {Skip: listOf("ci")}}, "pulls issues"},
		"after a skip":          {[]Choices{{Skip: listOf("ci", "issues")}, with}, "pulls ci"},
	} {
		var options Options
		for _, choices := range c.syncs {
			options = choices.over(options)
		}
		var on []string
		for _, s := range streams {
			if options.wants(s) && slices.Contains([]string{"pulls", "issues", "ci"}, s.Name) {
				on = append(on, s.Name)
			}
		}
		want(t, name, on, strings.Fields(c.want)...)
	}
	for says, choices := range map[string]Choices{
		`no stream "cii"`: {With: listOf("cii")},
		`no stream "all"`: {With: listOf("all")},
		"both name ci":    {With: listOf("ci"), Skip: listOf("ci")},
	} {
		if err := choices.Validate(); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestTheConfigSwitchesAStreamOnAndOff(t *testing.T) {
	g := newRig(t, newScene().World)
	configured := func(with ...string) Request {
		return Request{Configured: []Name{"acme"}, Project: config.Project{With: append([]string{}, with...)}}
	}
	const state = "SELECT with_streams, (SELECT reason FROM unsynced_streams WHERE stream = 'ci') FROM targets"
	g.sync(configured("ci"))
	g.wantRows(state, "[ci] <nil>")
	g.sync(configured())
	g.wantRows(state, "[] off until `hubtally sync --with ci`")
	if _, err := g.try(t.Context(), configured("cii")); err == nil || !strings.Contains(err.Error(), `with: there is no stream "cii"`) {
		t.Errorf("a misspelt stream gave %v", err)
	}
}
