package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// apiCalls each end with the parameter that they test, whose value changes the demo's answer.
var apiCalls = []string{
	"reports/throughput?repo=api", "reports/throughput?team=web", "reports/throughput?author=amber-otter", "reports/throughput?label=bug",
	"reports/throughput?base=next", "reports/throughput?authors=bots", "reports/throughput?from=30d", "reports/throughput?to=2026-01",
	"reports/throughput?agent=assisted",
	"reports/throughput?by=week", "reports/throughput?per=repo", "reports/throughput?from=60d&by=day&tz=Pacific/Auckland", "reports/throughput?from=30d&compare",
	"reports/throughput?as-of=2026-01-15", "reports/throughput?from=30d&rows=opened", "reports/flow?from=30d&rows=median_merge_hours&largest",
	"reports/flow?clock=opened", "reports/flow?working-hours", "reports/reviews?reviewer=amber-otter", "reports/attention?reason=stale", "reports/tasks?board=2",
	"reports/throughput?per=repo&by=year&sort=merged", "reports?from=90d",
	"reports/flow?by=all&per=team&per=label", "reports/reviews?per=repo&totals",
	"reports/issues?exclude-label=bug", "reports/issues?assignee=amber-otter", "reports/tasks?team=web&team-of=assignee",
	"reports/board?rows=cards&status=Done", "reports/person?login=amber-otter", "reports/releases?format=csv",
	"reports/attention?waiting-for=amber-otter", "reports/issues?had-label=bug",
	"reports/community?kind=issue", "reports/flow?from=30d&explain=median_merge_hours",
	"reports/throughput?category=fixes",
	"reports/throughput?size=10-to-49", "reports/issues?type=Bug", "reports/issues?milestone=(none)",
	"reports/flow?path=db",
	"reports/ci?workflow=Nightly", "reports/ci?job=lint", "reports/ci?branch=main", "reports/ci?event=push",

	"search?limit=9&q=the", "search?limit=9&q=the&state=closed", "search?q=the&limit=3", "search?limit=9&q=the&format=csv",
	"search?limit=9&q=the&repo=acme/cli", "thread?item=acme/api%232",

	"scout/search?name=otter", "scout/search?query=nothing", "scout/search?language=go", "scout/search?license=mit", "scout/search?label=nothing",
	"scout/search?topic=cli", "scout/search?tier=seed", "scout/search?fork=true", "scout/search?archived=true", "scout/search?public", "scout/search?gone",
	"scout/search?sort=stars", "scout/search?reverse", "scout/search?limit=3", "scout/search?offset=3", "scout/search?format=csv",
	"scout/search?sort=forecast", "scout/search?sort=gained", "scout/search?sort=growth", "scout/search?window=7", "scout/search?as-of=2026-01-15",
	"scout/search?stars=100..500", "scout/search?created=2020-01-01..2025-01-01",
}

// commandFor spells an API call as a command line.
func commandFor(call string) string {
	path, query, _ := strings.Cut(call, "?")
	command := strings.NewReplacer("reports", "report", "thread", "show", "/", " ").Replace(path)
	flags := strings.ReplaceAll("&"+query, "&", " --")
	return command + " --db " + demoDB + " --format json" + strings.NewReplacer("--login=", "", "--q=", "", "--item=", "", "%23", "#").Replace(flags)
}

// withoutSpaces lets JSON differ in its indentation.
func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// checkAPIParameters needs the demo's server.
func checkAPIParameters(t *testing.T, address string) {
	// The demo lacks a vanished and a private repository for scout, a second workflow and a second base branch.
	err := warehouse.New(warehouse.Options{Path: demoDB}).Write(t.Context(), func(lease *warehouse.Lease) error {
		const best = "(SELECT arg_max(id, potential_score) FROM scout.repositories WHERE gone_at IS NULL)"
		_, err := lease.Exec(t.Context(), "UPDATE scout.repositories SET gone_at = checked_at WHERE id = "+best+
			"; UPDATE scout.repositories SET is_private = true WHERE id = "+best+
			"; UPDATE workflow_runs SET workflow = 'Nightly' WHERE number % 5 = 0"+
			"; UPDATE pull_request_digests SET base_ref = 'next' WHERE number % 5 = 0")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(config.DefaultFile, demoConfig, 0o600); err != nil {
		t.Fatal(err)
	}
	tested := map[string]bool{}
	for _, call := range apiCalls {
		last := strings.LastIndexAny(call, "?&")
		endpoint := call[:strings.IndexAny(call, "/?")]
		name, _, _ := strings.Cut(call[last+1:], "=")
		tested[endpoint+" "+name] = true

		want, code := printedBy(t.Context(), commandFor(call))
		want = strings.ReplaceAll(want, " --db "+demoDB, "") // a command in the answer repeats the caller's own flags
		got, _ := await(t, address+"/api/v1/"+call, "")
		if withoutSpaces(got) != withoutSpaces(want) || code != exitDone {
			t.Errorf("%s gave\n%.300s\nbut %s exited %d with\n%.300s", call, got, commandFor(call), code, want)
		}
		if without, _ := await(t, address+"/api/v1/"+call[:last], ""); got == without {
			t.Errorf("%s gives the same without %s", call, name)
		}
	}

	var described struct {
		Paths map[string]struct {
			Get struct{ Parameters []struct{ Name string } }
		}
	}
	text, _ := await(t, address+"/api/v1/openapi.json", "")
	if err := json.Unmarshal([]byte(text), &described); err != nil || len(described.Paths) == 0 {
		t.Fatalf("%v in %.300s", err, text)
	}
	for path, methods := range described.Paths {
		endpoint, _, _ := strings.Cut(strings.TrimPrefix(path, "/api/v1/"), "/")
		for _, p := range methods.Get.Parameters {
			isRange := endpoint == "scout" && catalog.Counts[p.Name]+catalog.Dates[p.Name] != "" // all are read by one loop
			// Search reads its filters as the reports do, and has no flag for the offset.
			isShared := endpoint == "search" && (metric.Find(p.Name) != nil || p.Name == "offset")
			if !isRange && !isShared && !tested[endpoint+" "+p.Name] {
				t.Errorf("%s takes %s: add a call with it to apiCalls", path, p.Name)
			}
		}
	}
}
