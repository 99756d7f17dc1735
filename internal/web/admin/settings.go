package admin

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
)

// settingsForm edits the keys under one place in the config file.
type settingsForm struct {
	ID, title, note string
	under           []string
	Fields          []setting
	IsTeam          bool
	// Version stands for the saved values, so that a save can tell whether they changed since the form was shown.
	Version string
	// Warnings are about what is saved, and Questions about a change that waits for a yes.
	Warnings, Questions []string
	// IsReturned is set if the form was posted and not saved, and IsRemoving if that was to remove the team.
	IsReturned, IsRemoving bool
}

// setting is a text input, or a text area with an entry on each line.
type setting struct {
	Key, Label, Value, Hint string
	IsList                  bool
	// Saved is the present value, if it is in conflict with what was typed.
	Saved   string
	entries []string
}

func listSetting(key, label, hint string, entries []string) setting {
	return setting{Key: key, Label: label, Hint: hint, Value: strings.Join(entries, "\n"), IsList: true, entries: entries}
}

const (
	newTeamForm    = "new-team"
	teamFormPrefix = "team:"
)

// settingsForms ends with the form that adds a team.
func settingsForms(s config.Settings) []*settingsForm {
	teamFields := func(team config.Team) []setting {
		return []setting{
			listSetting("members", "Members", "otter", team.Members), listSetting("repos", "Repositories", "acme/api", team.Repos),
			listSetting("paths", "Paths", "services/billing", team.Paths),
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
		forms = append(forms, &settingsForm{ID: teamFormPrefix + name, title: "Team " + name, under: []string{"teams", name}, Fields: teamFields(s.Teams[name]), IsTeam: true})
	}
	forms = append(forms, &settingsForm{ID: newTeamForm, title: "Add a team", Fields: append([]setting{{Key: "name", Label: "Name"}}, teamFields(config.Team{})...)})
	for _, form := range forms {
		var values []string
		for _, field := range form.Fields {
			values = append(values, field.Value)
		}
		form.Version = digest(values)
	}
	return forms
}

func digest(texts []string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", texts)))
}

// Confirmation is the answer to these very questions, so that a yes does not cover what is typed after them.
func (f *settingsForm) Confirmation() string { return digest(f.Questions) }

// keepTyped puts what was posted into the fields. After a conflict, those that differ show the saved value too.
func (f *settingsForm) keepTyped(posted url.Values, isConflict bool) {
	f.IsReturned = true
	for i, field := range f.Fields {
		if !posted.Has(field.Key) {
			continue
		}
		f.Fields[i].Value = posted.Get(field.Key)
		if isConflict && !slices.Equal(strings.Fields(field.Value), strings.Fields(posted.Get(field.Key))) {
			f.Fields[i].Saved = cmp.Or(strings.ReplaceAll(field.Value, "\n", ", "), "nothing")
		}
	}
}
