package report

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// hr counts hours from 2026-03-02. Runs are synced from 10 February in app and lib, and not at all in off.
const ciFacts = `
CREATE TEMP MACRO hr(h) AS TIMESTAMP '2026-03-02' + to_minutes((h * 60)::BIGINT);
INSERT INTO repositories (id, name) SELECT r, 'acme/' || r FROM unnest(['app', 'lib', 'off']) t(r);
-- app's default branch is known, and lib's follows from its merges.
INSERT INTO sync_marks (repository_id, stream, default_branch) VALUES ('app', 'commits', 'main');
INSERT INTO pull_requests (id, repository_id, number, state, base_ref, created_at, updated_at, merged_at)
VALUES ('p1', 'app', 1, 'MERGED', 'topic', hr(0), hr(1), hr(1)), ('p2', 'lib', 1, 'MERGED', 'main', hr(0), hr(1), hr(1));
INSERT INTO coverage SELECT r, 'ci', '2026-02-10', hr(731), true FROM unnest(['app', 'lib']) t(r);
INSERT INTO workflow_runs (id, number, url, repository_id, workflow, event, branch, is_from_fork, attempt, conclusion, created_at)
SELECT n, n, n, repo, workflow, event, branch, n = 7, attempt, conclusion, hr(h) FROM (VALUES
  (1, 'app', 'CI', 'push', 'main', 1, 'SUCCESS', 0), (2, 'app', 'CI', 'push', 'main', 1, 'FAILURE', 19),
  (3, 'app', 'Docs', 'push', 'main', 1, 'TIMED_OUT', 21), (4, 'app', 'CI', 'push', 'main', 1, 'SUCCESS', 25),
  (5, 'app', 'Docs', 'push', 'main', 1, 'SUCCESS', 29), (6, 'app', 'CI', 'push', 'main', 2, 'SUCCESS', 48),
  (7, 'app', 'CI', 'push', 'main', 1, 'FAILURE', 72), (8, 'app', 'CI', 'pull_request', 'topic', 1, 'CANCELLED', 73),
  (9, 'app', 'CI', 'pull_request', 'topic', 1, 'SKIPPED', 74), (10, 'app', 'CI', 'issue_comment', 'main', 1, 'STARTUP_FAILURE', 75),
  (11, 'app', 'CI', 'push', 'main', 1, NULL, 76),
  (12, 'lib', 'Gone', 'push', 'main', 1, 'FAILURE', 19), (13, 'lib', 'Late', 'schedule', 'main', 1, 'FAILURE', 726)
) v(n, repo, workflow, event, branch, attempt, conclusion, h);
INSERT INTO workflow_jobs (id, run_id, name, conclusion, started_at, completed_at)
SELECT concat(run, name, began), run, name, conclusion, hr(began), hr(ended) FROM (VALUES
  (1, 'test', 'SUCCESS', 0.5, 2), (1, 'lint', 'SUCCESS', 0.5, 0.75), (2, 'test', 'FAILURE', 19, 20), (2, 'lint', 'SUCCESS', 19, 19.25),
  (3, 'test', 'TIMED_OUT', 21, 22), (4, 'test', 'SUCCESS', 25, 26), (5, 'test', 'SUCCESS', 29, 30),
  (6, 'test', 'SUCCESS', 48, 49), (6, 'lint', 'FAILURE', 48, 48.5), (6, 'lint', 'SUCCESS', 51, 51.5),
  (7, 'test', 'FAILURE', 72, 73), (8, 'test', 'CANCELLED', 73, 73.5), (11, 'test', NULL, 76, NULL),
  -- Two jobs of one attempt share a name.
  (12, 'build', 'FAILURE', 19, 20), (12, 'build', 'SUCCESS', 20, 21), (13, 'build', 'FAILURE', 726, 727)
) v(run, name, conclusion, began, ended);`

func ciWarehouse(t *testing.T) *warehouse.Warehouse {
	t.Helper()
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "ci.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(t.Context(), ciFacts)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return w
}

// askCI takes options as name=value, with commas between. By default it asks about acme/app in March.
func askCI(t *testing.T, w *warehouse.Warehouse, options string) *Result {
	t.Helper()
	request := configured(inMarch(Request{Report: "ci"}))
	for option := range strings.SplitSeq(strings.TrimSuffix("repo=app,"+options, ","), ",") {
		name, value, _ := strings.Cut(option, "=")
		if name == "as-of" {
			request.AsOf, _ = time.Parse(time.DateTime, value)
		} else {
			request.Set(metric.Find(name), value)
		}
	}
	result, err := Run(t.Context(), w, request)
	if err != nil {
		t.Fatalf("%s: %v", options, err)
	}
	return result
}

func TestCIRules(t *testing.T) {
	w := ciWarehouse(t)
	const threeDays = "from=2026-03-02,to=2026-03-04,by=day"
	for _, c := range []struct{ name, options, columns, want string }{
		{"timeouts and start-up failures fail", "", "runs failed success_rate cancelled skipped", "8 4 0.5 1 1"},
		{"time is of first attempts that succeeded", "", "median_run_hours p90_run_hours", "1 1.8"},
		{"all attempts cost time", "", "job_hours flaky flaky_rate reruns", "9.5 1 0.125 1"},
		{"overlapping workflows are red once", "", "red_hours", "13"},
		{"each workflow is red by itself", "per=workflow", "workflow red_hours", "CI 9 | Docs 8"},
		{"red time is split at midnight", threeDays, "red_hours", "4 | 6 | 3"},
		{"and at the zone's midnight", threeDays + ",tz=Europe/Paris", "red_hours", "3 | 7 | 3"},
		{"and at the range's start", "from=2026-03-03", "red_hours", "9"},
		{"a fork's branch is another", "per=branch", "branch runs red_hours", "fork:main 1 0 | main 7 13 | topic 0 0"},
		{"an open failure lasts a week, or to the last sync", "repo=lib,to=2026-04", "red_hours", "168 | 4"},
		{"repositories add up", "repo=*", "red_hours", "181"},
		{"namesakes in one attempt are not flaky", "repo=lib,per=job", "job flaky failed", "Gone / build 0 1"},
		{"jobs have their own figures", "from=2026-02,per=job", "job runs failed flaky reruns job_hours median_run_hours red_hours",
			"CI / lint 3 0 1 1 1.5 0.25 3 | CI / test 5 2 0 0 6 1 6 | Docs / test 2 1 0 0 2 1 8"},
		{"a job by its name", "job=TEST", "runs job_hours", "7 8"},
		{"a job with its workflow", "job=Docs / test", "runs job_hours", "2 2"},
		{"events", "per=event", "event runs", "issue_comment 1 | pull_request 0 | push 7"},
		{"filters", "workflow=CI,branch=main,event=push", "runs", "4"},
		{"before the retention nothing is zero", "from=2026-01", "complete runs job_hours red_hours", "false - - - | false 0 0 0 | true 8 9.5 13"},
		{"nor in a comparison", "from=2026-02,compare=true,sort=measure", "previous", strings.Repeat("- | ", len(ci.Measures)-1) + "-"},
		{"before its re-run a run had failed", "from=2026-03-04,as-of=2026-03-04 02:00:00", "runs failed flaky reruns job_hours red_hours", "1 1 0 0 1.5 1.5"},
		{"during it the run has no outcome", "from=2026-03-04,as-of=2026-03-04 03:15:00", "runs reruns red_hours", "0 1 2.75"},
		{"rows of flaky runs", "rows=flaky", "number outcome", "6 success"},
		{"rows of a job", "rows=job_hours,job=lint", "job job_hours", "CI / lint 1 | CI / lint 0.25 | CI / lint 0.25"},
		{"rows of red time include what began before", "from=2026-03-03,rows=red_hours", "number red_hours", "6 3 | 3 8 | 2 6"},
	} {
		if got := spelled(askCI(t, w, c.options).Sections[0].Table, c.columns); got != c.want {
			t.Errorf("%s: %s\n got %s\nwant %s", c.name, c.columns, got, c.want)
		}
	}
	if note := askCI(t, w, "per=job").Sections[0].Note; !strings.Contains(note, `Costliest: "CI / test". Flakiest: "CI / lint".`) {
		t.Errorf("the note under the jobs is %q", note)
	}
	if off := askCI(t, w, "repo=off"); len(off.Sections[0].Table.Rows) > 0 || !strings.Contains(off.Notice, "sync --with ci") {
		t.Errorf("with the stream off: %v, and the notice %q", off.Sections[0].Table.Rows, off.Notice)
	}
}

func TestCISignalsAndHeadlinesAppearOnlyWithRuns(t *testing.T) {
	w := ciWarehouse(t)
	for repository, want := range map[string]string{
		"app": "ci_success_rate 0.5, ci_median_run_hours 1, ci_flaky_rate 0.125 bad, ci_run_hours 1 -", "off": "",
	} {
		request := configured(inMarch(Request{Options: metric.Options{Filters: metric.Filters{"repo": {repository}}}}))
		result, err := Run(t.Context(), w, request)
		if err != nil {
			t.Fatal(err)
		}
		rows := spelled(result.Sections[0].Table, "measure value") + " | " + spelled(result.Sections[1].Table, "signal value grade")
		own := slices.DeleteFunc(strings.Split(rows, " | "), func(row string) bool { return !strings.HasPrefix(row, "ci_") })
		if got := strings.Join(own, ", "); got != want {
			t.Errorf("%s: got %s\nwant %s", repository, got, want)
		}
	}
}

func TestCISuccessIsJudgedByItsFailures(t *testing.T) {
	for _, c := range []struct {
		value, previous float64
		want            string
	}{{0.90, 0.94, Worse}, {0.99, 0.96, Better}, {0.985, 0.99, Steady}, {0.51, 0.49, Steady}} {
		if got := new(run).trendOf(ci.Measure("success_rate"), c.value, c.previous); got != c.want {
			t.Errorf("from %v to %v is %s, want %s", c.previous, c.value, got, c.want)
		}
	}
}

func TestCICountsThatGrowWithTheRunsGetNoVerdict(t *testing.T) {
	for _, name := range []string{"flaky", "reruns"} {
		if got := new(run).trendOf(ci.Measure(name), 20, 10); got != "" {
			t.Errorf("twice the %s is %s", name, got)
		}
	}
}

func TestCIJobTimeIsNeverInDays(t *testing.T) {
	if got := render.Figure(ci.Measure("job_hours").Unit, 1588.5); got != "1,588h 30m" {
		t.Errorf("got %s", got)
	}
}
