// Package admin is the settings page, and the syncs that a server runs.
package admin

import (
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/auth"
	"github.com/hubtally/hubtally/internal/web/pages"
)

// The address of the settings page, and the largest form that the server accepts.
const (
	Path         = "/admin"
	MaxFormBytes = 256 << 10
)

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
	handle("POST "+Path, func(w http.ResponseWriter, r *http.Request) {
		if err := p.save(r); err != nil {
			p.show(w, r, http.StatusBadRequest, "Nothing was saved: "+err.Error()+".")
			return
		}
		http.Redirect(w, r, Path+"?saved", http.StatusSeeOther)
	})
	handle("POST "+Path+"/sync", func(w http.ResponseWriter, r *http.Request) {
		if p.Schedule.sync == nil {
			p.show(w, r, http.StatusConflict, "This server does not sync.")
			return
		}
		p.Schedule.startNow()
		http.Redirect(w, r, Path, http.StatusSeeOther)
	})
}

func (p *Page) save(r *http.Request) error {
	err := r.ParseForm()
	values := slices.Concat(slices.Collect(maps.Values(r.PostForm))...)
	if err != nil || !utf8.ValidString(strings.Join(values, " ")) { // the config file could hold other bytes only in base 64
		return fmt.Errorf("the form is garbled, or larger than %d KiB", MaxFormBytes>>10)
	}
	settings, _ := p.Config.Current()
	forms := settingsForms(settings)
	at := slices.IndexFunc(forms, func(f *settingsForm) bool { return f.ID == r.PostForm.Get("form") })
	if at < 0 {
		return errors.New("that setting or team is not there")
	}
	edits, err := forms[at].edits(r.PostForm, settings)
	if err != nil {
		return err
	}
	if err := p.Config.Save(edits...); err != nil {
		return err
	}
	_, _ = p.Config.Current() // so that a running sync follows at once
	p.Site.Log.Info("settings changed", "form", forms[at].ID, "by", p.Gate.Identify(r).Name)
	return nil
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
	Status   string
	Failure  error
	CanStart bool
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
	return syncForm{Status: last + " " + state.nextSync(now), Failure: state.failure, CanStart: !state.IsRunning}
}
