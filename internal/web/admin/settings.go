package admin

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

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
		under, fields = []string{"teams", name}, fields[1:]
		switch {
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
		// Labels and columns may hold commas and spaces. Logins and repositories cannot, so there a comma or a space starts a new entry.
		holdsNames := slices.Contains([]string{"members", "repos", "logins", "teams"}, field.Key)
		for _, entry := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || (holdsNames && (r == ',' || r == ' ')) }) {
			if entry := strings.TrimSpace(entry); entry != "" {
				edit.List = append(edit.List, entry)
			}
		}
		edits = append(edits, edit)
	}
	return edits, nil
}
