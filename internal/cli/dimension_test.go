package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/metric"
)

func TestANewFilterIsOneDeclaration(t *testing.T) {
	const parity = "CASE WHEN number % 2 = 0 THEN 'even' ELSE 'odd' END"
	registered := metric.Parameters
	t.Cleanup(func() { metric.Parameters = registered })
	metric.Parameters = append(slices.Clone(registered), &metric.Parameter{
		Name: "parity", Kind: metric.List, Values: []string{"even", "odd"}, Help: "only pull requests whose number has this `parity`",
		Control: &metric.Control{Label: "Parity", Any: "Any number"},
		Dimension: &metric.Dimension{
			On: map[*metric.Model]string{metric.PullRequests: parity, metric.Acts: parity, metric.UrgentPullRequests: parity}, GroupColumn: "parity",
		},
	})

	// Each of its two repositories has merged numbers 1 to 50, and one has 51 to 55 open.
	t.Chdir(t.TempDir())
	hub := fakehub.Start(signalsWorld(), fakehub.Options{})
	t.Cleanup(hub.Close)
	if _, code := printedBy(t.Context(), "sync acme --api-url "+hub.URL); code != exitDone {
		t.Fatalf("exit code %d", code)
	}
	for line, wanted := range map[string][]string{
		"report --help": {"--parity parity", " or parity"},
		"report throughput --by all --parity odd --format json": {`"opened":53,"merged":50,`},
		"report throughput --by all --per parity --format json": {`"parity":"even"`, `"opened":52,`, `"parity":"odd"`, `"opened":53,`},
		"report throughput --rows --per parity --format csv":    {"parity,repository,", "\neven,acme/slowing,50,"},
		"report signals --parity odd --format csv":              {"unreviewed_pull_requests,ok,3,", "--parity odd", "commits cannot be filtered by --parity"},
	} {
		out, code := printedBy(t.Context(), line)
		for _, want := range wanted {
			if code != exitDone || !strings.Contains(out, want) {
				t.Errorf("%s exited %d without %q:\n%.2000s", line, code, want, out)
			}
		}
	}
	for _, line := range []string{"report issues --parity odd", "report issues --per parity", "report flow --parity prime"} {
		if _, code := printedBy(t.Context(), line); code != exitUsage {
			t.Errorf("%s exited %d", line, code)
		}
	}

	address := startServing(t, "serve", "--listen", "127.0.0.1:0", "--api-url", hub.URL)
	for path, want := range map[string]string{
		"/api/v1/reports/throughput?by=all&parity=even": `"opened":52,`,
		"/api/v1/openapi.json":                          "Only pull requests whose number has this parity",
		"/flow?parity=odd":                              `<option value="odd" selected`,
		"/attention?parity=odd":                         "Pull requests (3)",
		"/rows?report=flow&rows=merged&parity=odd":      "Parity: odd.",
	} {
		if body, _ := await(t, address+path, ""); !strings.Contains(body, want) {
			t.Errorf("%s lacks %q:\n%.2000s", path, want, body)
		}
	}
	if body, _ := await(t, address+"/issues", "Repositories"); strings.Contains(body, "Any number") {
		t.Error("the Issues page offers a filter that issues do not have")
	}
}
