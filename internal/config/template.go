package config

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"text/template"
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

	ApprovalComments []Proposed
	MergedByCommit   string // the evidence for it, if any
	MergedLabels     []Proposed

	Sources    []ProposedSource
	Categories []ProposedCategory
}

// ProposedCategory is a rule for a kind of work.
type ProposedCategory struct {
	Name     string   `db:"name"`
	Evidence string   `db:"evidence"`
	Labels   []string `db:"labels"`
	Types    []string `db:"types"`
	Titles   []string `db:"titles"`
}

// ProposedSource is where a repository's deployments may come from.
type ProposedSource struct {
	Repository, Evidence string
	Source
}

// Proposed is a name, and the reason for proposing it.
type Proposed struct {
	Name     string `db:"name"`
	Evidence string `db:"evidence"`
}

// ProposedTeam is a group of people.
type ProposedTeam struct {
	Name     string   `db:"name"`
	Evidence string   `db:"evidence"`
	Members  []string `db:"members"`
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

//go:embed template.yaml.tmpl
var templateText string

var fileTemplate = template.Must(template.New("config").Funcs(template.FuncMap{
	"text": yamlText, "list": yamlList, "comment": yamlComment, "seenFrom": seenFrom, "thresholds": thresholdLines,
}).Parse(templateText))

// Template gives the text of a config file at path. Notes start with "## ", and settings that are off with "# ".
func (p Proposal) Template(path string) string {
	data := struct {
		Proposal
		Path, DefaultDB string
		Defaults        Project
		ColumnsIn       map[string][]string // by category
	}{p, path, DefaultDB, Defaults(), map[string][]string{}}
	for _, column := range p.Columns {
		data.ColumnsIn[column.Evidence] = append(data.ColumnsIn[column.Evidence], column.Name)
	}
	var text strings.Builder
	if err := fileTemplate.Execute(&text, data); err != nil {
		panic(err) // no proposal can cause this, only a mistake in the template
	}
	return text.String()
}

func thresholdLines(group any) (lines []string) {
	for field, setting := range reflect.ValueOf(group).Fields() {
		value := fmt.Sprint(setting)
		if grades, ok := reflect.TypeAssert[Grades](setting); ok {
			value = fmt.Sprintf("{warn: %g, bad: %g}", grades.Warn, grades.Bad)
		}
		lines = append(lines, field.Tag.Get("yaml")+": "+value)
	}
	return lines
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
