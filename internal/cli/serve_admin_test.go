package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/web/browsertest"
)

// adminTab is a browser on a server of its own, whose config file is the default one.
type adminTab struct{ browsertest.Tab }

func serveIn(b browsertest.Tab, hub *fakehub.Hub, configText string, flags ...string) adminTab {
	a := adminTab{b}
	a.writeConfig(configText)
	a.Root = startServing(b.T, append([]string{"serve", "--listen", "127.0.0.1:0", "--api-url", hub.URL}, flags...)...)
	a.Open("/admin")
	return a
}

func (a adminTab) writeConfig(text string) {
	if err := os.WriteFile(config.DefaultFile, []byte(text), 0o600); err != nil {
		a.Fatal(err)
	}
}

func (a adminTab) wantConfig(want string) {
	a.Helper()
	if got, err := os.ReadFile(config.DefaultFile); string(got) != want {
		a.Errorf("the config is\n%s\nwant\n%s\n%v", got, want, err)
	}
}

func inForm(form, selector string) string {
	return fmt.Sprintf(`form:has([name=form][value=%q]) %s`, form, selector)
}

func (a adminTab) fill(form, field, text string) {
	selector := inForm(form, "[name="+field+"]")
	browsertest.Evaluate[string](a.Tab, fmt.Sprintf(`document.querySelector(%q).value = %q`, selector, text))
}

// press clicks a button, whatever the status of the page that comes.
func (a adminTab) press(selector string) {
	a.Helper()
	if _, err := chromedp.RunResponse(a.Ctx, chromedp.MouseClickXY(a.Centre(selector))); err != nil {
		a.Fatal(err)
	}
}

func (a adminTab) save(form string) { a.press(inForm(form, "button")) }

func (a adminTab) want(selector, want string) {
	a.Helper()
	if got := strings.Join(a.Texts(selector), "\n"); !strings.Contains(got, want) {
		a.Errorf("%s has %q, want %q", selector, got, want)
	}
}

func (a adminTab) mustRun(line string) {
	a.Helper()
	if _, code := printedBy(a.Context(), strings.TrimPrefix(line, "hubtally ")); code != exitDone {
		a.Fatalf("%s: exit code %d", line, code)
	}
}

func (a adminTab) syncNow(runs int) {
	a.press(`form[action="/admin/sync"] button`)
	await(a.T, a.Root+"/metrics", fmt.Sprintf("hubtally_syncs_total %d\n", runs))
}

func TestAdminInABrowser(t *testing.T) {
	t.Chdir(t.TempDir())
	hub := fakehub.Start(scriptWorld(), fakehub.Options{})
	t.Cleanup(hub.Close)
	b := browsertest.Start(t, "")
	adminTab{b}.mustRun("sync acme --api-url " + hub.URL)

	b.Case("a list in braces is emptied, after a yes", func(b browsertest.Tab) {
		const before = "bots: {logins: [robot], teams: [acme/core]} # ours\n"
		a := serveIn(b, hub, before)
		a.fill("bots", "logins", "")
		a.save("bots")
		a.want(".question", "This removes robot from Logins")
		a.wantConfig(before)
		a.fill("bots", "teams", "")
		a.save("bots")
		a.want(".question", "This removes acme/core from Teams")
		a.save("bots")
		a.want(".done", "Saved")
		a.wantConfig("bots: {logins: null, teams: null} # ours\n")
	})

	b.Case("a team is removed on a phone, after a yes", func(b browsertest.Tab) {
		const before = "teams:\n  # old: {members: [lynx]}\n  ops: {members: [otter]}\n  # the site\n  web: {members: [heron]}\n"
		b.OnAPhone()
		a := serveIn(b, hub, before)
		a.press(inForm("team:ops", "[name=remove]"))
		a.want(".question", "removes the team ops")
		a.press(".actions a")
		a.press(inForm("team:ops", "[name=remove]"))
		a.Follow(chromedp.Evaluate[chromedp.Void]("history.back()"))
		a.wantConfig(before)
		a.press(inForm("team:ops", "[name=remove]"))
		if width := browsertest.Evaluate[int](a.Tab, "document.documentElement.scrollWidth"); width > browsertest.PhoneWidth {
			a.Errorf("the page is %d wide", width)
		}
		a.save("team:ops")
		a.wantConfig("teams:\n  # old: {members: [lynx]}\n  # the site\n  web: {members: [heron]}\n")
	})

	b.Case("a team that would mislead is refused or questioned", func(b browsertest.Tab) {
		const before = "teams: {ops: {members: [otter]}}\n"
		a := serveIn(b, hub, before)
		a.fill("team:ops", "members", "")
		a.save("team:ops")
		a.want(".problem", "needs a member or a repository")
		a.fill("team:ops", "repos", "acme/app")
		a.save("team:ops")
		a.want(".question", "counts everyone's work")
		a.Open("/admin")
		a.fill("new-team", "name", "@night")
		a.fill("new-team", "members", "heron")
		a.save("new-team")
		a.want(".problem", "no comma, slash or @")
		a.fill("new-team", "name", "Core")
		a.save("new-team")
		a.want(".question", "takes the name of acme/core")
		a.wantConfig(before)
	})

	b.Case("such a team in the file is warned of", func(b browsertest.Tab) {
		a := serveIn(b, hub, `teams: {blank: {members: []}, core: {members: [heron]}, "@ops": {members: [otter]}}`)
		a.want(inForm("team:blank", ".notice"), "matches nothing")
		a.want(inForm("team:core", ".notice"), "takes the name of acme/core")
		a.Open("/flow?team=blank")
		a.want(".notice", "has no member and no repository")
		a.Open("/flow?team=core")
		a.want(".notice", "differ from those of acme/core")
		for team, wantRows := range map[string]bool{"blank": false, "@ops": true} {
			rows, _ := await(a.T, a.Root+"/api/v1/reports/throughput?rows=opened&from=90d&team="+team, "")
			if strings.Contains(rows, "acme/app") != wantRows || strings.Contains(rows, `"error"`) {
				a.Errorf("%s has %s", team, rows)
			}
		}
	})

	b.Case("a second admin sees the conflict", func(b browsertest.Tab) {
		a := serveIn(b, hub, "bug_labels: [bug]\n")
		postTo(a.T, a.Root+"/admin", "form=bugs&bug_labels=bug%0Atheirs")
		a.fill("bugs", "bug_labels", "bug\nmine")
		a.save("bugs")
		a.want(".problem", "someone changed this")
		a.want(".saved", "bug, theirs")
		a.want("textarea", "bug\nmine")
		a.wantConfig("bug_labels: [bug, theirs]\n")
		a.fill("bugs", "bug_labels", "bug\ntheirs\nmine")
		a.save("bugs")
		a.wantConfig("bug_labels: [bug, theirs, mine]\n")
	})

	b.Case("a save waits for a missing file", func(b browsertest.Tab) {
		a := serveIn(b, hub, "targets: [acme]\nbug_labels: [bug]\n")
		if err := os.Rename(config.DefaultFile, "away.yaml"); err != nil {
			a.Fatal(err)
		}
		a.fill("bugs", "bug_labels", "bug\nmine")
		a.save("bugs")
		a.want(".problem", "hubtally.yaml is missing")
		a.wantConfig("")
		if err := os.Rename("away.yaml", config.DefaultFile); err != nil {
			a.Fatal(err)
		}
		a.save("bugs")
		a.wantConfig("targets: [acme]\nbug_labels: [bug, mine]\n")
	})

	b.Case("a mistyped target is named until a sync succeeds", func(b browsertest.Tab) {
		a := serveIn(b, hub, "targets: [acne]\n")
		a.syncNow(1)
		a.Open("/flow")
		a.want(".notice", "GitHub does not find acne")
		a.writeConfig("targets: [acme, lynks]\n")
		a.Open("/admin")
		a.syncNow(2)
		a.Open("/flow")
		a.want(".notice", "GitHub does not find lynks")
		a.writeConfig("targets: [acme]\n")
		a.mustRun("sync --api-url " + hub.URL)
		a.Open("/admin")
		if left := a.Texts(".notice, pre"); len(left) > 0 {
			a.Errorf("left over: %q", left)
		}
	})

	b.Case("a rejected token is named", func(b browsertest.Tab) {
		strict := fakehub.Start(scriptWorld(), fakehub.Options{Token: "another"})
		b.Cleanup(strict.Close)
		a := serveIn(b, strict, "targets: [acme]\n", "--db", "rejected.duckdb")
		a.syncNow(1)
		a.Open("/")
		a.want(".notice", "token was rejected")
		a.Open("/admin")
		a.want("pre", "GH_TOKEN")
	})

	b.Case("the command on an empty page works from any folder", func(b browsertest.Tab) {
		file, _ := filepath.Abs(config.DefaultFile)
		a := serveIn(b, hub, "targets: [acme]\n", "--db", "other.duckdb", "--config", file)
		a.Open("/")
		line := a.Texts(".empty pre")[0]
		a.Case("elsewhere", func(b browsertest.Tab) {
			b.Chdir(b.TempDir())
			adminTab{b}.mustRun(line)
		})
		a.Open("/data")
		a.want("td", "acme/app")
		a.Open("/rows?report=throughput&rows=opened")
		a.want("code", "other.duckdb --config "+file)
	})

	b.Case("a running sync is stopped", func(b browsertest.Tab) {
		slow := fakehub.Start(scriptWorld(), fakehub.Options{})
		b.Cleanup(slow.Close)
		slow.SetFaults(fakehub.Faults{Latency: 20 * time.Second})
		a := serveIn(b, slow, "targets: [acme]\n", "--db", "slow.duckdb", "--sync-every", "1d")
		a.press(`[formaction="/admin/sync/stop"]`)
		await(a.T, a.Root+"/metrics", "hubtally_syncs_total 1\n")
		a.Open("/admin")
		a.want(".settings", "The last sync was stopped")
		a.want(".settings", "The next try is in 1d")
	})
}
