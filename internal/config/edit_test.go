package config

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func following(t *testing.T, text string, flags Flags) (live *Live, content func() string) {
	t.Helper()
	flags.Config = filepath.Join(t.TempDir(), DefaultFile)
	if err := os.WriteFile(flags.Config, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := Load(flags, func(string) string { return "" })
	if err != nil {
		t.Fatal(err)
	}
	return Follow(settings, flags, func(Settings) {}), func() string {
		saved, _ := os.ReadFile(flags.Config)
		return string(saved)
	}
}

func TestSaveKeepsCommentsAndOtherKeys(t *testing.T) {
	labels := []string{"bug", "kind: bug, #1", "*", "null", "12"}
	proposed := Proposal{Targets: []Proposed{{"acme", "synced"}}, BugLabels: []Proposed{{"bug", "on 3 issues"}},
		BotLogins: []Proposed{{"robot", "its name"}}, Teams: []ProposedTeam{{Name: "core", Evidence: "seen", Members: []string{"otter"}}}}
	for name, text := range map[string]string{
		"empty": "", "comments alone": Proposal{}.Template(DefaultFile), "proposed": proposed.Template(DefaultFile),
		"windows": "\ufeff# mine\r\ntargets: [acme] # too\r\n\r\nbug_labels: # none yet\r\nteams:\r\n", "marker": "---\n# mine\n",
	} {
		live, content := following(t, text, Flags{})
		before, _ := live.Current()
		err := live.Save(Edit{Key: []string{"concurrency"}, Text: "3"}, Edit{Key: []string{"bug_labels"}, List: labels},
			Edit{Key: []string{"bots", "logins"}}, Edit{Key: []string{"teams", "a.b", "members"}, List: []string{"lynx"}})
		after, broken := live.Current()
		if err != nil || broken != nil || after.Concurrency != 3 || !slices.Equal(after.BugLabels, labels) || len(after.Bots.Logins) > 0 ||
			len(after.Teams) != len(before.Teams)+1 || !slices.Equal(after.Targets, before.Targets) {
			t.Errorf("%s: %v, %v, %+v\n%s", name, err, broken, after.Project, content())
		}
		for team := range after.Teams {
			if err := live.Save(Edit{Key: []string{"teams", team}, Removes: true}); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		for line := range strings.Lines(text) {
			_, comment, _ := strings.Cut(strings.TrimSpace(line), "#")
			if !strings.Contains(content(), comment) && !strings.Contains(comment, "its name") && !strings.Contains(comment, "seen") {
				t.Errorf("%s: lost the comment %q in\n%s", name, comment, content())
				break
			}
		}
		after, _ = live.Current()
		if len(after.Teams) > 0 || strings.Contains(content(), blankMark) {
			t.Errorf("%s: left over:\n%s", name, content())
		}
	}
}

func TestSaveKeepsHowTheFileIsWritten(t *testing.T) {
	for name, text := range map[string]string{
		"windows":           "\ufeff# mine\r\ntargets: [acme]\r\n\r\nconcurrency: 2\r\n",
		"emoji":             "bug_labels: [\"🐛 bug\"]\nconcurrency: 2\n",
		"a literal escape":  "bug_labels: ['\\U0001F41B']\nconcurrency: 2\n",
		"a value with gaps": "conventions:\n  approval_comments:\n    - |-\n      ACK\n\n      tested\nconcurrency: 2\n",
	} {
		live, content := following(t, text, Flags{})
		err := live.Save(Edit{Key: []string{"concurrency"}, Text: "3"})
		if want := strings.Replace(text, "concurrency: 2", "concurrency: 3", 1); err != nil || content() != want {
			t.Errorf("%s: %v, and %q, not %q", name, err, content(), want)
		}
	}
}

func TestAnInheritedValueCanBeEmptied(t *testing.T) {
	live, content := following(t, "teams:\n  ops: &base {repos: [acme/app], timezone: Asia/Tokyo}\n  web:\n    <<: *base\n    members: [lynx]\n", Flags{})
	err := live.Save(Edit{Key: []string{"teams", "web", "repos"}}, Edit{Key: []string{"teams", "web", "timezone"}})
	after, _ := live.Current()
	if web := after.Teams["web"]; err != nil || len(web.Repos) > 0 || web.Timezone != "" || len(after.Teams["ops"].Repos) != 1 {
		t.Errorf("%v\n%s", err, content())
	}
}

func TestARefusedEditLeavesTheFile(t *testing.T) {
	const text = "bug_labels: &shared [bug]\nstatuses: {new: *shared}\n"
	for want, edit := range map[string]Edit{
		"anchor":     {Key: []string{"bug_labels"}, List: []string{"x"}},
		"owner/name": {Key: []string{"teams", "core", "repos"}, List: []string{"api"}},
		"outranks":   {Key: []string{"concurrency"}, Text: "4"},
	} {
		live, content := following(t, text, Flags{Concurrency: "2"})
		if err := live.Save(edit); err == nil || !strings.Contains(err.Error(), want) || content() != text {
			t.Errorf("want %q, got %v and\n%s", want, err, content())
		}
	}
}

func TestAListInBracesCanBeEmptied(t *testing.T) {
	live, content := following(t, "bots: {logins: [robot], teams: }\nteams:\n  ops: {members: [otter], repos: [acme/app], timezone: UTC}\n", Flags{})
	err := live.Save(Edit{Key: []string{"bots", "logins"}}, Edit{Key: []string{"teams", "ops", "repos"}}, Edit{Key: []string{"teams", "ops", "timezone"}})
	after, broken := live.Current()
	if ops := after.Teams["ops"]; err != nil || broken != nil || len(after.Bots.Logins)+len(ops.Repos)+len(ops.Timezone) > 0 || len(ops.Members) != 1 {
		t.Errorf("%v, %v\n%s", err, broken, content())
	}
}

func TestARemovalKeepsEveryCommentLineInOrder(t *testing.T) {
	const text = `# 1
teams:
  # 2
  ops:
    # 3
    members:
      # 4
      - otter
      # 5
      - lynx
      # 6
    # 7
  # 8

  # 9
  web: {members: [heron]}
  # 10

# 11
bug_labels:
  # 12
  - bug
  # 13

  # 14
  - defect
# 15
`
	members, labels := []string{"teams", "ops", "members"}, []string{"bug_labels"}
	ops, web := Edit{Key: []string{"teams", "ops"}, Removes: true}, Edit{Key: []string{"teams", "web"}, Removes: true}
	comments := regexp.MustCompile(`#.*`)
	for _, edits := range [][]Edit{
		{ops}, {web}, {ops, web}, {{Key: members}}, {{Key: members, List: []string{"otter"}}}, {{Key: members, List: []string{"lynx"}}},
		{{Key: labels}}, {{Key: labels, List: []string{"bug"}}}, {{Key: labels, List: []string{"defect"}}}, {{Key: labels, List: []string{"other"}}},
	} {
		live, content := following(t, text, Flags{})
		if err := live.Save(edits...); err != nil || !slices.Equal(comments.FindAllString(content(), -1), comments.FindAllString(text, -1)) {
			t.Errorf("%+v: %v\n%s", edits, err, content())
		}
	}
}

func TestDurationsTakeDays(t *testing.T) {
	for text, want := range map[string]time.Duration{"1d": 24 * time.Hour, "1d12h": 36 * time.Hour, "0.5d": 12 * time.Hour, "15m": 15 * time.Minute, "d": 0, "7": 0, "1dd": 0, "9999999d": 0} {
		if got, err := ParseDuration(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("%s gave %v, %v", text, got, err)
		}
	}
	live, _ := following(t, "attention: {stale_days: 9d}\nsignals: {merge_hours: {warn: 1d, bad: 60}}", Flags{})
	settings, _ := live.Current()
	crawl, err := settings.Crawl(CrawlFlags{RefreshTTL: "2d"})
	if err != nil || crawl.RefreshTTL != 48*time.Hour || settings.Attention.StaleDays != 9 || settings.Signals.MergeHours != (Grades{24, 60}) {
		t.Errorf("%v, %+v, %+v", err, crawl, settings.Project)
	}
}
