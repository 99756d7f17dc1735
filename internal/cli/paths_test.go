package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestPathsFilterAndGroupPullRequests(t *testing.T) {
	w := world.New(scriptNow.Add(-time.Hour))
	acme, otter := w.AddOrganization("acme"), w.AddUser("otter")
	mono := w.AddRepository(acme, "mono")
	for _, paths := range [][]string{{"db/a.sql", "db/old/b.sql", "db/old/c.sql", "go.mod"}, {"dbx/a.go", "db/a.sql"}, {"dbx/b.go"}, {"go.mod"}} {
		pull := w.OpenPull(mono, otter, "Change")
		pull.Paths, pull.ChangedFiles = paths, len(paths)
	}
	w.OpenIssue(mono, otter, "Has no files")
	t.Chdir(t.TempDir())
	if err := os.WriteFile(config.DefaultFile, []byte("teams: {storage: {paths: [db, dv]}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	hub := fakehub.Start(w, fakehub.Options{})
	t.Cleanup(hub.Close)

	periodKeys := regexp.MustCompile(`"period":"[^"]*","complete":\w+,`)
	const report = "report throughput --by all "
	for _, step := range []struct {
		line string
		code int
		want []string
	}{
		{line: "sync acme --api-url " + hub.URL},
		{line: report + "--path db", code: exitUsage, want: []string{"--with files"}},
		{line: report + "--team storage", want: []string{"--with files"}},
		{line: "sync acme --with files --api-url " + hub.URL},
		{line: report + "--path db --format json", want: []string{`"opened":2,`}},
		{line: report + "--path *.sql,go.mod --format json", want: []string{`"opened":3,`}},
		{line: report + "--path (none) --format json", want: []string{`"opened":1,`}},
		{line: report + "--path d", code: exitUsage},
		{line: report + "--per path --format json", want: []string{`"path":"db","opened":2,`, `"path":"dbx","opened":2,`, `"path":null,"opened":1,`}},
		{line: report + "--per path", want: []string{"a folder's lines are those of whole pull requests"}},
		{line: report + "--path db --per path --format json", want: []string{`"path":"db","opened":2,`, `"path":"db/old","opened":1,`}},
		{line: report + "--per team --format json", want: []string{`"team":"storage","opened":2,`}},
		{line: "report issues --team storage", want: []string{"only pull requests count", `path "dv" matches nothing`}},
	} {
		var printed strings.Builder
		code := Run(t.Context(), Process{
			Args: strings.Fields(step.line), Environ: []string{"GH_TOKEN=" + scriptToken}, Out: &printed, Err: &printed, Now: func() time.Time { return scriptNow },
		})
		out := periodKeys.ReplaceAllString(printed.String(), "")
		if code != step.code {
			t.Fatalf("%s exited %d:\n%s", step.line, code, out)
		}
		for _, want := range step.want {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q:\n%s", step.line, want, out)
			}
		}
	}
}
