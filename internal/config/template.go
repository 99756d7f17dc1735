package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Proposal is what a new config file starts from. Any part may be empty.
type Proposal struct {
	DB        string
	App       *App
	Targets   []Proposed
	Teams     []ProposedTeam
	BotLogins []Proposed
	BotTeams  []Proposed
	BugLabels []Proposed
	Columns   []Proposed // of boards, each with its default category as the evidence
}

// Proposed is a name, and the reason for proposing it.
type Proposed struct {
	Name     string `db:"name"`
	Evidence string `db:"evidence"`
}

// ProposedTeam is a group of people, and where they mostly work.
type ProposedTeam struct {
	Name     string   `db:"name"`
	Evidence string   `db:"evidence"`
	Members  []string `db:"members"`
	Repos    []string `db:"repos"`
}

// LoadToReplace is Load for a command that writes the config file, whose path it gives in Settings.File.
// A file that is missing or broken counts as empty; broken says what is wrong with one that is there.
func LoadToReplace(flags Flags, getenv func(string) string) (settings Settings, broken, err error) {
	settings, broken = Load(flags, getenv)
	if broken != nil {
		withoutFile := flags
		withoutFile.Config = os.DevNull
		settings, err = Load(withoutFile, getenv)
		if err != nil {
			return Settings{}, nil, err
		}
	}
	settings.File = cmp.Or(strings.TrimSpace(flags.Config), settings.env.lookup("HUBTALLY_CONFIG").text, DefaultFile)
	if _, err := os.Stat(settings.File); errors.Is(err, fs.ErrNotExist) {
		broken = nil
	}
	return settings, broken, nil
}

// Template gives the text of a config file at path. Notes start with "## ", and settings that are off with "# ".
func (p Proposal) Template(path string) string {
	var t template
	t.note("Settings for hubtally. Every key is optional. To switch one on, remove the single # and the space before it.")

	t.section("What a bare `hubtally sync` collects: owners, or repositories as owner/name.")
	t.list("targets", p.Targets, "acme, cli/cli")

	t.section("The warehouse file. Paths are relative to this file.")
	if p.DB == "" || p.DB == DefaultDB {
		t.off("db: %s", DefaultDB)
	} else {
		t.on("db: %s", yamlText(seenFrom(path, p.DB)))
	}
	if app := p.App; app != nil {
		t.section("The GitHub App to log in as.")
		t.on("app: {id: %d, installation_id: %d, private_key_path: %s}", app.ID, app.InstallationID, yamlText(seenFrom(path, app.PrivateKeyPath)))
	}
	t.teams(p.Teams)

	t.section("Commit addresses that GitHub has not linked to an account, by login.")
	t.off("emails: {otter: [otter@example.com]}")

	t.section("Machine accounts that GitHub takes for people, by login, glob or team. Apps count as bots already.")
	if len(p.BotLogins)+len(p.BotTeams) == 0 {
		t.off("bots:")
	} else {
		t.note("These are guesses: remove any that is a person.")
		t.on("bots:")
	}
	t.list("  logins", p.BotLogins, `release-robot, "*-ci"`)
	t.list("  teams", p.BotTeams, "acme/bots")

	t.section("Labels that mark a bug, whole and in any case. With no list, a label with the word bug or bugs does.")
	t.note("An issue of the type Bug always counts.")
	t.list("bug_labels", p.BugLabels, "bug, defect")

	t.statuses(p.Columns)
	t.defaults()
	return t.String()
}

type template struct{ strings.Builder }

func (t *template) on(format string, args ...any)  { fmt.Fprintf(t, format+"\n", args...) }
func (t *template) off(format string, args ...any) { t.on("# "+format, args...) }
func (t *template) note(text string)               { t.on("## %s", yamlComment(text)) }

func (t *template) section(text string) {
	t.on("")
	t.note(text)
}

// list writes the entries with their evidence, or else an example that is off. The key carries its indent.
func (t *template) list(key string, entries []Proposed, example string) {
	if len(entries) == 0 {
		t.off("%s: [%s]", key, example)
		return
	}
	t.on("%s:", key)
	indent := strings.Repeat(" ", strings.Count(key, " ")+2)
	for _, entry := range entries {
		t.on("%s- %s  # %s", indent, yamlText(entry.Name), yamlComment(entry.Evidence))
	}
}

func (t *template) teams(teams []ProposedTeam) {
	t.section("Groups for --team. An organization's own teams work without being listed here.")
	t.note("Where a team has both members and repos, both must hold. It may also have a timezone and working_hours.")
	t.off("teams:")
	if len(teams) == 0 {
		t.off("  payments: {members: [otter, heron], repos: [acme/billing], timezone: Europe/Paris}")
	}
	for _, team := range teams {
		t.off("  %s:  # %s", yamlText(team.Name), yamlComment(team.Evidence))
		t.off("    members: %s", yamlList(team.Members))
		if len(team.Repos) > 0 {
			t.off("    repos: %s", yamlList(team.Repos))
		}
	}
}

func (t *template) statuses(columns []Proposed) {
	t.section("Board columns, each in one category. Usual names such as Todo, In Progress and Done need no entry.")
	for _, category := range []string{"new", "in_progress", "done", "undefined"} {
		var names []string
		for _, column := range columns {
			if column.Evidence == category {
				names = append(names, column.Name)
			}
		}
		switch {
		case names == nil:
		case category == "undefined":
			t.note("Your boards' " + yamlList(names) + " have no category: sort them below.")
		default:
			t.note("Your boards' " + yamlList(names) + " count as " + category + ".")
		}
	}
	t.off("statuses:")
	t.off("  new: [Inbox]")
	t.off("  in_progress: [Doing, QA]")
	t.off("  done: [Shipped]")
	t.off("  boards: {Roadmap: {done: [QA]}}  # by title, number or owner/number")
}

func (t *template) defaults() {
	defaults := Defaults()
	week := defaults.WorkingHours
	t.section("The time that --working-hours counts. The values from here on are the defaults.")
	t.off("working_hours: {days: %s, start: %q, end: %q}", yamlList(week.Days), week.Start, week.End)
	t.section("Days after which an open pull request needs attention.")
	t.thresholds("attention", reflect.ValueOf(defaults.Attention))
	t.section("Where a signal turns warn and bad. Coverage, drops and shares are in percent.")
	t.thresholds("signals", reflect.ValueOf(defaults.Signals))
}

func (t *template) thresholds(key string, group reflect.Value) {
	t.off("%s:", key)
	for field, setting := range group.Fields() {
		if grades, ok := reflect.TypeAssert[Grades](setting); ok {
			t.off("  %s: {warn: %g, bad: %g}", field.Tag.Get("yaml"), grades.Warn, grades.Bad)
		} else {
			t.off("  %s: %v", field.Tag.Get("yaml"), setting)
		}
	}
}

// seenFrom undoes file.resolve: it gives a path from the working directory as the config file must spell it.
func seenFrom(configPath, path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil || filepath.IsAbs(path) {
		return path
	}
	folder, _ := filepath.Abs(filepath.Dir(configPath)) // fails only where the call above does
	if relative, err := filepath.Rel(folder, absolute); err == nil {
		return filepath.ToSlash(relative)
	}
	return absolute
}

var (
	plainText = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)
	yamlWord  = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

// yamlText keeps any text on one line. YAML's double quotes know every escape that Go writes.
func yamlText(text string) string {
	if plainText.MatchString(text) && !yamlWord.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

func yamlList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = yamlText(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// yamlComment blanks whatever would end a comment, or is not allowed in one.
func yamlComment(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}
