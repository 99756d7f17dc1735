package admin

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/web/pages"
)

var (
	errChanged     = errors.New("someone changed this since you opened it. Compare your text with what is saved, then save again")
	errTeamGone    = errors.New("that team is not there any more. Save to add it again")
	errUnconfirmed = errors.New("the change waits for a yes")
)

// post saves a form. Otherwise it shows that form alone, with what was typed, and says why.
func (p *Page) post(w http.ResponseWriter, r *http.Request) {
	err := r.ParseForm()
	values := slices.Concat(slices.Collect(maps.Values(r.PostForm))...)
	if err != nil || !utf8.ValidString(strings.Join(values, " ")) { // the config file could hold other bytes only in base 64
		p.show(w, r, http.StatusBadRequest, fmt.Sprintf("Nothing was saved: the form is garbled, or larger than %d KiB.", MaxFormBytes>>10))
		return
	}
	form, err := p.save(r)
	if err == nil {
		p.Site.Log.Info("settings changed", "form", form.ID, "by", p.Gate.Identify(r).Name)
		http.Redirect(w, r, Path+"?saved", http.StatusSeeOther)
		return
	}
	status, problem := http.StatusBadRequest, "Nothing was saved: "+err.Error()+"."
	switch {
	case form == nil:
		p.show(w, r, status, problem)
		return
	case errors.Is(err, errUnconfirmed):
		status, problem = http.StatusOK, ""
	case errors.Is(err, errChanged), errors.Is(err, errTeamGone), errors.Is(err, config.ErrFileGone):
		status = http.StatusConflict
	}
	form.keepTyped(r.PostForm, errors.Is(err, errChanged))
	page := p.frame(problem)
	page.Cards = append(page.Cards, form.card(pages.Full))
	p.Site.Show(w, r, status, page)
}

func (p *Page) save(r *http.Request) (*settingsForm, error) {
	p.saving.Lock()
	defer p.saving.Unlock()
	posted := r.PostForm
	settings, broken := p.Config.Current()
	forms := settingsForms(settings)
	at := slices.IndexFunc(forms, func(f *settingsForm) bool { return f.ID == posted.Get("form") })
	if name, isTeam := strings.CutPrefix(posted.Get("form"), teamFormPrefix); at < 0 && isTeam && !posted.Has("remove") {
		posted.Set("name", name)
		return forms[len(forms)-1], errTeamGone
	} else if at < 0 {
		return nil, errors.New("that setting or team is not there")
	}
	form := forms[at]
	if posted.Has("version") && posted.Get("version") != form.Version {
		return form, errChanged
	}
	if errors.Is(broken, config.ErrFileGone) {
		return form, broken
	}
	edits, err := p.review(r, form, settings)
	if err != nil {
		return form, err
	}
	if len(form.Questions) > 0 && posted.Get("confirmed") != form.Confirmation() {
		return form, errUnconfirmed
	}
	form.Questions = nil
	err = p.Config.Save(edits...)
	_, _ = p.Config.Current() // so that a running sync follows at once
	return form, err
}

// review gives the edits that were posted, and notes on the form what the admin must confirm.
func (p *Page) review(r *http.Request, form *settingsForm, settings config.Settings) (edits []config.Edit, err error) {
	posted, under := r.PostForm, form.under
	if form.IsTeam && posted.Has("remove") {
		form.IsRemoving, form.Questions = true, []string{"This removes the team " + under[1] + " from the config, with all its settings."}
		return []config.Edit{{Key: under, Removes: true}}, nil
	}
	if form.ID == newTeamForm {
		under = []string{"teams", strings.TrimSpace(posted.Get("name"))}
	}
	if form.IsTeam || form.ID == newTeamForm {
		form.Questions, err = p.teams(r.Context(), settings).review(under[1], !form.IsTeam, posted)
		if err != nil {
			return nil, err
		}
	}
	for _, field := range form.Fields {
		if !posted.Has(field.Key) || field.Key == "name" { // a field that was not sent stays as it is
			continue
		}
		edit := config.Edit{Key: append(slices.Clone(under), field.Key)}
		if field.IsList {
			edit.List = entriesOf(posted, field.Key)
		} else {
			edit.Text = field.textOf(posted)
		}
		if edit.Text+strings.Join(edit.List, "\n") == field.Value { // the file may share it by an anchor, which writing would undo
			continue
		}
		removed := slices.DeleteFunc(slices.Clone(field.entries), func(entry string) bool { return slices.Contains(edit.List, entry) })
		if len(removed) > 0 {
			form.Questions = append(form.Questions, "This removes "+strings.Join(removed, ", ")+" from "+field.Label+".")
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// textOf reads a posted text. A time zone may be in any case, as in the filter bar; the config refuses an unknown one.
func (s setting) textOf(posted url.Values) string {
	text := strings.TrimSpace(posted.Get(s.Key))
	if s.Key == "timezone" && text != "" {
		if zone, err := metric.ParseZone(text); err == nil {
			return zone.String()
		}
	}
	return text
}

// entriesOf reads a posted list, with each entry once.
func entriesOf(posted url.Values, key string) (entries []string) {
	// Labels and columns may hold commas and spaces. Logins and repositories cannot, so there a comma or a space starts a new entry.
	holdsNames := slices.Contains([]string{"members", "repos", "logins", "teams"}, key)
	isListed := map[string]bool{"": true}
	for _, entry := range strings.FieldsFunc(posted.Get(key), func(r rune) bool { return r == '\n' || (holdsNames && (r == ',' || unicode.IsSpace(r))) }) {
		if entry := strings.TrimSpace(entry); !isListed[entry] {
			isListed[entry], entries = true, append(entries, entry)
		}
	}
	return entries
}
