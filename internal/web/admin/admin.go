// Package admin is the settings page, and the syncs that a server runs.
package admin

import (
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/auth"
	"github.com/hubtally/hubtally/internal/web/pages"
)

// Path is the address of the settings page.
const Path = "/admin"

// MaxFormBytes is the largest form that the server accepts.
const MaxFormBytes = 256 << 10

//go:embed forms.html
var formsText string

var formTemplates = template.Must(template.New("").Parse(formsText))

// Page shows and saves the settings, and starts a sync.
type Page struct {
	Site     *pages.Site
	Gate     *auth.Gate
	Config   *config.Live
	Schedule *Schedule
}

// Routes adds the page and the addresses that its forms post to.
func (p *Page) Routes(mux *http.ServeMux) {
	handle := func(pattern string, handler http.HandlerFunc) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if p.Gate.Identify(r).Role != auth.Admin {
				p.Site.ShowMessage(w, r, http.StatusForbidden, "Admins only", "You are signed in as a viewer. Ask an admin to make this change.")
				return
			}
			handler(w, r)
		})
	}
	handle("GET "+Path, func(w http.ResponseWriter, r *http.Request) { p.show(w, r, http.StatusOK, "") })
	handle("POST "+Path, p.saveSettings)
	handle("POST "+Path+"/sync", func(w http.ResponseWriter, r *http.Request) {
		if p.Schedule.sync == nil {
			p.show(w, r, http.StatusConflict, "This server does not sync.")
			return
		}
		p.Schedule.startNow()
		http.Redirect(w, r, Path, http.StatusSeeOther)
	})
}

func (p *Page) saveSettings(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil || !isText(r.PostForm) {
		p.show(w, r, http.StatusBadRequest, fmt.Sprintf("Nothing was saved: the form is garbled, or larger than %d KiB.", MaxFormBytes>>10))
		return
	}
	settings, _ := p.Config.Current()
	forms := settingsForms(settings)
	at := slices.IndexFunc(forms, func(f *settingsForm) bool { return f.ID == r.PostForm.Get("form") })
	if at < 0 {
		p.show(w, r, http.StatusBadRequest, "Nothing was saved: that setting or team is not there.")
		return
	}
	edits, err := forms[at].edits(r.PostForm, settings)
	if err == nil {
		err = p.Config.Save(edits...)
	}
	if err != nil {
		p.show(w, r, http.StatusBadRequest, "Nothing was saved: "+err.Error()+".")
		return
	}
	_, _ = p.Config.Current() // so that a running sync follows at once
	p.Site.Log.Info("settings changed", "form", forms[at].ID, "by", p.Gate.Identify(r).Name)
	http.Redirect(w, r, Path+"?saved", http.StatusSeeOther)
}

// isText is false for bytes that the config file could hold only in base 64.
func isText(form url.Values) bool {
	return utf8.ValidString(strings.Join(slices.Concat(slices.Collect(maps.Values(form))...), " "))
}

func (p *Page) show(w http.ResponseWriter, r *http.Request, status int, problem string) {
	page := pages.FormPage{Path: Path, Title: "Admin", Summary: "Changes apply at once, and are kept in `" + p.Config.Path() + "`.", Problem: problem}
	if r.URL.Query().Has("saved") {
		page.Done = "Saved."
	}
	page.Cards = []pages.FormCard{{Title: "Sync", Span: pages.Third, Template: formTemplates.Lookup("sync"), Data: p.syncForm()}}
	settings, _ := p.Config.Current()
	for _, form := range settingsForms(settings) {
		for i, field := range form.Fields {
			if r.PostForm.Get("form") == form.ID && r.PostForm.Has(field.Key) { // what was refused is not lost
				form.Fields[i].Value = r.PostForm.Get(field.Key)
			}
		}
		card := pages.FormCard{Title: form.title, Note: form.note, Span: pages.Half, Template: formTemplates.Lookup("settings"), Data: form}
		if len(form.Fields) == 1 {
			card.Span = pages.Third
		} else if form.ID == newTeamForm && len(settings.Teams)%2 == 0 { // alone in its row
			card.Span = pages.Full
		}
		page.Cards = append(page.Cards, card)
	}
	p.Site.Show(w, r, status, page)
}

type syncForm struct {
	Status, Failure string
	CanStart        bool
}

func (p *Page) syncForm() syncForm {
	if p.Schedule.sync == nil {
		return syncForm{Status: "This server does not sync."}
	}
	state, now := p.Schedule.State(), p.Site.Now()
	last := "This server has finished no sync yet."
	if !state.Ended.IsZero() {
		last = "The last sync ended " + termtext.Duration(now.Sub(state.Ended)) + " ago."
	}
	form := syncForm{Status: last + " " + state.nextSync(now), CanStart: !state.IsRunning}
	if state.failure != nil {
		form.Failure = state.failure.Error()
	}
	return form
}
