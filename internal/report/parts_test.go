package report

import (
	"bytes"
	"log/slog"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
)

// Each connection must have the config's bots, the time of --as-of, and rollouts of its own, as the fixture stores none.
func TestPartsGiveTheSameOnAnyNumberOfConnections(t *testing.T) {
	var requests []Request
	for _, q := range []Request{{}, {Report: "signals"}, inMarch(Request{Report: "digest"}), {Report: "person", Argument: "heron"}} {
		q.AsOf = fixtureNow.AddDate(0, 0, -25)
		requests = append(requests, configured(q, func(p *config.Project) { p.Bots.Logins = []string{"lynx"} }))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	onOne := answers(t, requests...)
	runtime.GOMAXPROCS(4)
	for i, onFour := range answers(t, requests...) {
		for at, section := range onFour.Sections {
			if want := onOne[i].Sections[at].Table; !reflect.DeepEqual(section.Table, want) {
				t.Errorf("%s, %s\n got %v\nwant %v", onFour.Report.Name, section.Name, section.Table.Rows, want.Rows)
			}
		}
	}
}

func TestTheOverviewPlansEachModelAsSeldomAsItCan(t *testing.T) {
	var statements bytes.Buffer
	request := configured(Request{})
	request.Log = slog.New(slog.NewTextHandler(&statements, &slog.HandlerOptions{Level: slog.LevelDebug}))
	answers(t, request)
	// Pull requests are counted for everyone, and timed without bots. The fixture has no workflow runs.
	for model, want := range map[string]int{
		"dated_pull_requests": 1, "pull_request_flow": 1, "dated_issues": 1, "issue_flow": 0, "urgent_pull_requests": 1,
		"judged_deployments": 1, "deployment_flow": 0, "ci_runs": 0,
	} {
		if got := strings.Count(statements.String(), "FROM "+model); got != want {
			t.Errorf("%s is read %d times, want %d", model, got, want)
		}
	}
}

// Of the signals, only those of deployments rest on labels.
func TestAGapBehindSignalsThatAreLeftOutIsNotNoted(t *testing.T) {
	const gap = `; INSERT INTO gaps (subject, stream, reason, is_retryable, subject_id, repository_id, missing_from)
		VALUES ('acme/app#1', 'pulls', 'fails', false, 'p1', 'app', ['item_labels'])`
	w := warehouseOf(t, fixtureFacts+gap)
	for _, c := range []struct {
		source  config.Source
		isNoted bool
	}{{config.Source{Word: "releases"}, true}, {config.Source{Workflow: "never run"}, false}} {
		request := configured(Request{Report: "signals"})
		request.Project.Delivery.Sources = map[string]config.Source{"acme/app": c.source}
		result, err := Run(t.Context(), w, request)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(result.Notice, "gap") != c.isNoted {
			t.Errorf("with deployments from %v, the notice is %q", c.source, result.Notice)
		}
	}
}

// A server recovers from a panic only on the goroutine of the request. On any other, it would end the server and its sync.
func TestAPartThatPanicsFailsOnlyItsReport(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	err := metric.Read(t.Context(), warehouseOf(t, fixtureFacts), metric.Options{}, func(s *metric.Snapshot) error {
		var started sync.WaitGroup
		started.Add(2)
		broken := func(metric.Query) error {
			started.Done()
			started.Wait() // so each has a connection of its own
			panic("out of range")
		}
		return (&metric.Query{Snapshot: s}).Together(broken, broken)
	})
	if err == nil || !strings.Contains(err.Error(), "out of range") {
		t.Errorf("got %v", err)
	}
}
