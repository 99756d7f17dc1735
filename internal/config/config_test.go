package config

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

type texts = map[string]string

func load(t *testing.T, flags Flags, env, files texts) (Settings, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(flags, func(name string) string { return env[name] })
}

func mustLoad(t *testing.T, flags Flags, env, files texts) Settings {
	t.Helper()
	settings, err := load(t, flags, env, files)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func TestPrecedence(t *testing.T) {
	flags := Flags{DB: "flag", Concurrency: "1", LogLevel: "ERROR"}
	env := texts{"DB_PATH": "env", "GITHUB_MAX_CONCURRENCY": " 2 ", "LOG_LEVEL": "Warning"}
	files := texts{
		".env":      "HUBTALLY_DB=dotenv\nGITHUB_MAX_CONCURRENCY=3\nLOG_LEVEL=INFO",
		DefaultFile: "db: file\nconcurrency: 4\nlog_level: debug",
	}
	expect := func(db string, concurrency int, level slog.Level) {
		t.Helper()
		if s := mustLoad(t, flags, env, files); s.DB != db || s.Concurrency != concurrency || s.LogLevel != level {
			t.Errorf("got %s %d %s, want %s %d %s", s.DB, s.Concurrency, s.LogLevel, db, concurrency, level)
		}
	}
	expect("flag", 1, slog.LevelError)
	flags = Flags{}
	expect("env", 2, slog.LevelWarn)
	env = nil
	expect("dotenv", 3, slog.LevelInfo)
	delete(files, ".env")
	expect("file", 4, slog.LevelDebug)
	files = texts{DefaultFile: "# nothing yet\n", ".env/pyvenv.cfg": ""}
	expect(DefaultDB, 8, slog.LevelInfo)
}

func TestDotEnvGivesOnlyOwnNamesAndNoAddress(t *testing.T) {
	files := texts{".env": "not ours!\nOTHER='open\nHTTPS_PROXY=x\nGH_HOST=x.example\nGITHUB_API_URL=x\n export GH_TOKEN = \"filed\" # note\n"}
	s := mustLoad(t, Flags{}, nil, files)
	if s.APIURL+s.Host+s.Getenv("GH_HOST")+s.Getenv("HTTPS_PROXY") != "" || len(s.IgnoredAddresses) != 2 {
		t.Errorf("took a foreign name or an address: %+v", s)
	}
	if s.Getenv("GH_TOKEN") != "filed" || os.Getenv("GH_TOKEN") == "filed" {
		t.Errorf("the token %q must be read, and stay out of the process", s.Getenv("GH_TOKEN"))
	}
	s = mustLoad(t, Flags{}, texts{"GITHUB_TOKEN": "shell"}, files)
	if s.Getenv("GH_TOKEN") != "" || s.Getenv("GITHUB_TOKEN") != "shell" {
		t.Error("the token in .env beat the shell's")
	}
	files = texts{".env": "GH_TOKEN=public\nGITHUB_ENTERPRISE_TOKEN=filed"}
	s = mustLoad(t, Flags{}, nil, files)
	if s.Getenv("GITHUB_ENTERPRISE_TOKEN") != "filed" {
		t.Error("an Enterprise Server's token in .env was not read")
	}
	s = mustLoad(t, Flags{}, texts{"GH_ENTERPRISE_TOKEN": "shell"}, files)
	if s.Getenv("GITHUB_ENTERPRISE_TOKEN") != "" || s.Getenv("GH_TOKEN") != "public" {
		t.Error("the shell's token for an Enterprise Server must hide the file's, and not the one for github.com")
	}
}

func TestFileAsUsersSaveIt(t *testing.T) {
	const clean = `targets: [acme, " cli/cli "]
app: {id: "7", installation_id: 5000000000, private_key_path: key.pem}
teams:
  payments: &team {members: [amber-otter, 007], repos: [acme/billing], timezone: Europe/Paris}
  risk: {<<: *team, timezone: UTC}
emails: {amber-otter: [otter@example.com]}
bots: {logins: [release-robot], teams: [acme/bots]}
bug_labels: [défaut]
statuses: {in_progress: [Doing, QA], done: [Shipped]}
`
	members, repos := []string{"amber-otter", "007"}, []string{"acme/billing"}
	want := Project{
		Targets:   []string{"acme", "cli/cli"},
		App:       &App{7, 5000000000, filepath.Join("etc", "key.pem")},
		Teams:     map[string]Team{"payments": {members, repos, nil, "Europe/Paris", WorkingHours{}}, "risk": {members, repos, nil, "UTC", WorkingHours{}}},
		Emails:    map[string][]string{"amber-otter": {"otter@example.com"}},
		Bots:      Bots{[]string{"release-robot"}, []string{"acme/bots"}},
		BugLabels: []string{"défaut"},
		Statuses:  Statuses{InProgress: []string{"Doing", "QA"}, Done: []string{"Shipped"}},
	}
	want.Scout = Defaults().Scout
	want.WorkingHours, want.Attention, want.Signals = Defaults().WorkingHours, Defaults().Attention, Defaults().Signals
	for name, save := range map[string]func(string) string{
		"clean":   func(s string) string { return s },
		"Notepad": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "  \r\n") },
		"CR":      func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
	} {
		s := mustLoad(t, Flags{}, nil, texts{".env": save("# ours\nHUBTALLY_CONFIG=etc/h.yaml\n"), "etc/h.yaml": save(clean)})
		if diff := cmp.Diff(want, s.Project); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestBadFileNamesPlaceAndRemedy(t *testing.T) {
	for text, want := range (texts{
		"db: a\ntragets: [a]":            `hubtally.yaml:2: unknown key "tragets": did you mean "targets"?`,
		"teams:\n  a:\n    member: [x]":  `hubtally.yaml:3: unknown key "teams.a.member": did you mean "members"?`,
		"api_url: http://x":              "never comes from a file",
		"targets: acme":                  "hubtally.yaml:1: targets must be a list",
		"targets: [[a]]":                 "an entry of targets must be a single value",
		"targets: [a, null]":             "targets has an empty entry",
		"targets: &a [*a]":               "must be a single value",
		"- a":                            "the file must be",
		"db: a\ndb: b":                   "hubtally.yaml:2: db is already set on line 1",
		"db: a\n---\ndb: b":              "a second YAML document",
		"db: [":                          "hubtally.yaml is not valid YAML",
		"\nconcurrency: 33":              `hubtally.yaml:2: concurrency is "33": use a whole number from 1 to 32`,
		"bots:\n\tlogins: [a]":           "indent with spaces",
		"db: a\nconcurrency:\u00a04\n":   "a plain space",
		"log_level: loud":                "use debug, info, warn or error",
		"app: {id: x}":                   "app.id must be a whole number",
		"app: {id: 1}":                   "app needs all of",
		"teams: {a: {timezone: Paris}}":  `teams.a.timezone is "Paris"`,
		"teams: {a: {repos: [billing]}}": "write it as owner/name",
		"statuses: {boards: {7: {new: [Q A], done: [✅ qa]}}}": "statuses.boards.7.done",
		"statuses: {new: [QA], done: [qa]}":                   "also under new",
		strings.Repeat("#", MaxTextBytes+1):                   "larger than the limit of 1 MiB",
	}) {
		if _, err := load(t, Flags{}, nil, texts{DefaultFile: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestNamedFileMustExist(t *testing.T) {
	if _, err := load(t, Flags{Config: DefaultFile}, nil, nil); err == nil || !strings.Contains(err.Error(), "--config names") {
		t.Errorf("got %v", err)
	}
}

func TestBrokenDotEnvDoesNotQuoteTheToken(t *testing.T) {
	_, err := load(t, Flags{}, nil, texts{".env": "\nGH_TOKEN=\"secret"})
	if err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), ".env:2: GH_TOKEN") {
		t.Errorf("got %v", err)
	}
}

func TestDotEnvVariables(t *testing.T) {
	home, err := os.UserHomeDir()
	if err != nil {
		t.Skip(err)
	}
	env := texts{"DATA": "/data", "GH_TOKEN": "shell"}
	for text, want := range (texts{
		"DB_PATH=$DATA/w": "/data/w",
		"DIR=${DATA}/sub\nDB_PATH=\"${DIR}/w\" # $X": "/data/sub/w",
		"DB_PATH=${DB_PATH:-w}":                      "w",
		"DB_PATH=  # a comment, $(not run)":          DefaultDB,
		"DB_PATH=# a comment":                        DefaultDB,
		"DB_PATH=\t#comment":                         DefaultDB,
		"DB_PATH=#w":                                 "#w",
		"DB_PATH= '# w'":                             "# w",
		"DIR= # none\nDB_PATH=${DIR:-w}":             "w",
		"DB_PATH=${DB_PATH}":                         DefaultDB,
		"DB_PATH='$DATA'":                            "$DATA",
		"DB_PATH=~/w":                                filepath.Join(home, "w"),
		"GH_TOKEN=$(gh auth token)":                  DefaultDB,
	}) {
		if got := mustLoad(t, Flags{}, env, texts{".env": text}).DB; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	for text, want := range (texts{
		"DB_PATH=$NOWHERE/w": ".env:1: DB_PATH uses $NOWHERE, which is not set",
		"DB_PATH=$(pwd)/w":   "runs a command",
		"A=" + strings.Repeat("x", maxValueBytes) + "\nDB_PATH=$A$A": "expands to more than",
	}) {
		if _, err := load(t, Flags{}, env, texts{".env": text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}
