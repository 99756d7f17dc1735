package web

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const adminPath = "/admin"

// adminForms is the content of a block that only a server shows. One of its parts is set.
type adminForms struct {
	SignIn   *signInForm
	Sync     *syncForm
	Settings *settingsForm
}

type syncForm struct {
	Status, Failure string
	CanStart        bool
}

// settingsForm edits the keys under one place in the config file.
type settingsForm struct {
	ID, title, note string
	under           []string
	Fields          []setting
	IsTeam          bool
}

// setting is a text input, or a text area with an entry on each line.
type setting struct {
	Key, Label, Value, Hint string
	IsList                  bool
}

func listSetting(key, label, hint string, entries []string) setting {
	return setting{Key: key, Label: label + ", one a line", Hint: hint, Value: strings.Join(entries, "\n"), IsList: true}
}

const newTeamForm = "new-team"

func settingsForms(s config.Settings) []*settingsForm {
	teamFields := func(team config.Team) []setting {
		return []setting{
			listSetting("members", "Members", "otter", team.Members), listSetting("repos", "Repositories", "acme/api", team.Repos),
			{Key: "timezone", Label: "Time zone", Hint: "Europe/Paris", Value: team.Timezone},
		}
	}
	forms := []*settingsForm{
		{ID: "concurrency", title: "Concurrency", note: "A sync that is running follows it too.", Fields: []setting{
			{Key: "concurrency", Label: fmt.Sprintf("Most requests in flight, 1 to %d", config.MaxConcurrency), Value: strconv.Itoa(s.Concurrency)},
		}},
		{ID: "bugs", title: "Bug labels", note: "With none, a label with the word bug or bugs marks a bug.", Fields: []setting{listSetting("bug_labels", "Labels", "defect", s.BugLabels)}},
		{ID: "bots", title: "Bots", note: "Apps count as bots already.", under: []string{"bots"}, Fields: []setting{
			listSetting("logins", "Logins or globs", "*-ci", s.Bots.Logins), listSetting("teams", "Teams", "acme/bots", s.Bots.Teams),
		}},
		{ID: "statuses", title: "Status categories", note: "The columns of boards, beside the usual names.", under: []string{"statuses"}, Fields: []setting{
			listSetting("new", "New", "Ideas", s.Statuses.New), listSetting("in_progress", "In progress", "QA", s.Statuses.InProgress),
			listSetting("done", "Done", "Live", s.Statuses.Done),
		}},
	}
	for _, name := range slices.Sorted(maps.Keys(s.Teams)) {
		forms = append(forms, &settingsForm{ID: "team:" + name, title: "Team " + name, under: []string{"teams", name}, Fields: teamFields(s.Teams[name]), IsTeam: true})
	}
	return append(forms, &settingsForm{ID: newTeamForm, title: "Add a team", Fields: append([]setting{{Key: "name", Label: "Name"}}, teamFields(config.Team{})...)})
}

// edits reads what was posted to the form. A field that was not sent stays as it is.
func (f *settingsForm) edits(posted url.Values, now config.Settings) (edits []config.Edit, err error) {
	under, fields := f.under, f.Fields
	if f.IsTeam && posted.Has("remove") {
		return []config.Edit{{Key: under, Removes: true}}, nil
	}
	if f.ID == newTeamForm {
		name := strings.TrimSpace(posted.Get("name"))
		isTaken := slices.ContainsFunc(slices.Collect(maps.Keys(now.Teams)), func(other string) bool { return strings.EqualFold(other, name) })
		switch under, fields = []string{"teams", name}, fields[1:]; {
		case name == "" || isTaken || strings.Contains(name, ",") || termtext.Line(name) != name:
			return nil, errors.New("give the team a name of its own, with no comma")
		case strings.TrimSpace(posted.Get("members")+posted.Get("repos")) == "":
			return nil, errors.New("give the team a member or a repository")
		}
	}
	for _, field := range fields {
		if !posted.Has(field.Key) {
			continue
		}
		edit, text := config.Edit{Key: append(slices.Clone(under), field.Key)}, strings.TrimSpace(posted.Get(field.Key))
		if !field.IsList {
			edit.Text, text = text, ""
		}
		// Labels and columns may hold commas and spaces. Logins and repositories cannot, so there they divide.
		isWords := slices.Contains([]string{"members", "repos", "logins", "teams"}, field.Key)
		for _, entry := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || (isWords && (r == ',' || r == ' ')) }) {
			if entry = strings.TrimSpace(entry); entry != "" {
				edit.List = append(edit.List, entry)
			}
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

func (s *Server) adminRoutes(mux *http.ServeMux) {
	handle := func(pattern string, handler http.HandlerFunc) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if s.gate.identify(r).Role != admin {
				s.Site.showMessage(w, r, http.StatusForbidden, "Admins only", "You are signed in as a viewer. Ask an admin to make this change.")
				return
			}
			handler(w, r)
		})
	}
	handle("GET "+adminPath, func(w http.ResponseWriter, r *http.Request) { s.showAdmin(w, r, http.StatusOK, "") })
	handle("POST "+adminPath, s.saveSettings)
	handle("POST "+adminPath+"/sync", func(w http.ResponseWriter, r *http.Request) {
		if s.Sync == nil {
			s.showAdmin(w, r, http.StatusConflict, "This server does not sync.")
			return
		}
		s.schedule.startNow()
		http.Redirect(w, r, adminPath, http.StatusSeeOther)
	})
}

func (s *Server) saveSettings(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil || !isText(r.PostForm) {
		s.showAdmin(w, r, http.StatusBadRequest, fmt.Sprintf("Nothing was saved: the form is garbled, or larger than %d KiB.", maxBodyBytes>>10))
		return
	}
	settings, _ := s.Config.Current()
	forms := settingsForms(settings)
	at := slices.IndexFunc(forms, func(f *settingsForm) bool { return f.ID == r.PostForm.Get("form") })
	if at < 0 {
		s.showAdmin(w, r, http.StatusBadRequest, "Nothing was saved: that setting or team is not there.")
		return
	}
	edits, err := forms[at].edits(r.PostForm, settings)
	if err == nil {
		err = s.Config.Save(edits...)
	}
	if err != nil {
		s.showAdmin(w, r, http.StatusBadRequest, "Nothing was saved: "+err.Error()+".")
		return
	}
	_, _ = s.Config.Current() // so that a running sync follows at once
	s.Site.Log.Info("settings changed", "form", forms[at].ID, "by", s.gate.identify(r).Name)
	http.Redirect(w, r, adminPath+"?saved", http.StatusSeeOther)
}

// isText is false for bytes that the config file could hold only in base 64.
func isText(form url.Values) bool {
	return utf8.ValidString(strings.Join(slices.Concat(slices.Collect(maps.Values(form))...), " "))
}

func (s *Server) showAdmin(w http.ResponseWriter, r *http.Request, status int, problem string) {
	v := s.Site.newView(r.Context(), &page{path: adminPath, title: "Admin", summary: "Changes apply at once, and are kept in `" + s.Config.Path() + "`."}, nil)
	if v.Problem = problem; r.URL.Query().Has("saved") {
		v.Done = "Saved."
	}
	v.add(&block{Title: "Sync", Span: third, Admin: &adminForms{Sync: s.syncForm()}})
	settings, _ := s.Config.Current()
	for _, form := range settingsForms(settings) {
		for i, field := range form.Fields {
			if r.PostForm.Get("form") == form.ID && r.PostForm.Has(field.Key) { // what was refused is not lost
				form.Fields[i].Value = r.PostForm.Get(field.Key)
			}
		}
		span := half
		if len(form.Fields) == 1 {
			span = third
		} else if form.ID == newTeamForm && len(settings.Teams)%2 == 0 { // alone in its row
			span = full
		}
		v.add(&block{Title: form.title, Note: form.note, Span: span, Admin: &adminForms{Settings: form}})
	}
	s.Site.show(w, r, status, v)
}

func (s *Server) syncForm() *syncForm {
	if s.Sync == nil {
		return &syncForm{Status: "This server does not sync."}
	}
	state, now := s.schedule.read(), s.Site.Now()
	form := &syncForm{CanStart: !state.isRunning}
	if !state.ended.IsZero() {
		form.Status = "The last sync ended " + termtext.Duration(now.Sub(state.ended)) + " ago."
	}
	if form.Status = cmp.Or(form.Status, "This server has finished no sync yet.") + " " + state.outlook(now); state.failure != nil {
		form.Failure = state.failure.Error()
	}
	return form
}
