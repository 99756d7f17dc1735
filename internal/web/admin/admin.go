// Package admin is the settings page, and the syncs that a server runs.
package admin

import (
	"context"
	_ "embed"
	"html/template"
	"net/http"
	"sync"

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

// Page shows and saves the settings, and starts and stops a sync.
type Page struct {
	Site     *pages.Site
	Gate     *auth.Gate
	Config   *config.Live
	Schedule *Schedule

	// saving keeps one admin's change from coming between the check and the write of another's.
	saving sync.Mutex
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
	handle("POST "+Path, p.post)
	handle("POST "+Path+"/sync", func(w http.ResponseWriter, r *http.Request) {
		if p.Schedule.sync == nil {
			p.show(w, r, http.StatusConflict, "This server does not sync.")
			return
		}
		p.Schedule.startNow()
		http.Redirect(w, r, Path, http.StatusSeeOther)
	})
	handle("POST "+Path+"/sync/stop", func(w http.ResponseWriter, r *http.Request) {
		p.Schedule.stop()
		p.Site.Log.Info("asked to stop the sync", "by", p.Gate.Identify(r).Name)
		http.Redirect(w, r, Path, http.StatusSeeOther)
	})
}

func (p *Page) frame(problem string) pages.FormPage {
	return pages.FormPage{Path: Path, Title: "Admin", Summary: "Changes apply at once, and are kept in `" + p.Config.Path() + "`.", Problem: problem}
}

func (f *settingsForm) card(span int) pages.FormCard {
	return pages.FormCard{Title: f.title, Note: f.note, Span: span, Template: formTemplates.Lookup("settings"), Data: f}
}

func (p *Page) show(w http.ResponseWriter, r *http.Request, status int, problem string) {
	page := p.frame(problem)
	if r.URL.Query().Has("saved") {
		page.Done = "Saved."
	}
	page.Cards = []pages.FormCard{{Title: "Sync", Span: pages.Third, Template: formTemplates.Lookup("sync"), Data: p.syncForm(r.Context())}}
	settings, _ := p.Config.Current()
	var known teams
	if len(settings.Teams) > 0 {
		known = p.teams(r.Context(), settings)
	}
	for _, form := range settingsForms(settings) {
		span := pages.Half
		if len(form.Fields) == 1 {
			span = pages.Third
		} else if form.ID == newTeamForm && len(settings.Teams)%2 == 0 { // alone in its row
			span = pages.Full
		}
		if form.IsTeam {
			form.Warnings = known.warnings(form.under[1])
		}
		page.Cards = append(page.Cards, form.card(span))
	}
	p.Site.Show(w, r, status, page)
}

type syncForm struct {
	Status, Failure   string
	CanStart, CanStop bool
}

func (p *Page) syncForm(ctx context.Context) syncForm {
	if p.Schedule.sync == nil {
		return syncForm{Status: "This server does not sync."}
	}
	state, now := p.Schedule.Current(ctx), p.Site.Now()
	ago := termtext.Duration(now.Sub(state.Ended)) + " ago."
	last := "This server's last sync ended " + ago
	switch {
	case state.Ended.IsZero():
		last = "This server has finished no sync yet."
	case state.wasStopped:
		last = "The last sync was stopped " + ago + " What it fetched is kept."
	case state.failure != nil:
		last = "This server's last sync ended with an error " + ago
	}
	form := syncForm{Status: last + " " + state.nextSync(now), CanStart: !state.IsRunning, CanStop: state.IsRunning && !state.isStopping}
	if state.failure != nil {
		form.Failure = p.Site.CompleteCommands(state.failure.Error())
	}
	return form
}
