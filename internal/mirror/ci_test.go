package mirror

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

var onlyCI = of("acme").with(Choices{Only: listOf("ci")})

// integrate makes runs of two jobs, of which "test" ends as given, with a pause after each.
func (s *scene) integrate(count int, conclusion string, pause time.Duration) (made []*world.Run) {
	commit := s.Commit(s.app, s.otter, "Try")
	for range count {
		run := s.StartRun(commit, s.otter, "CI")
		s.RunJobs(run, world.JobResult{Name: "lint", Conclusion: world.Success}, world.JobResult{Name: "test", Conclusion: conclusion})
		s.Advance(pause)
		made = append(made, run)
	}
	return made
}

func (s *scene) rerunTest(run *world.Run) {
	s.Advance(time.Minute)
	s.RerunFailedJobs(run, s.heron)
	s.RunJobs(run, world.JobResult{Name: "test", Conclusion: world.Success, Takes: time.Minute})
}

func (g *rig) wantRuns(all ...*world.Run) {
	g.t.Helper()
	var lines []string
	for _, run := range all {
		lines = append(lines, fmt.Sprintf("%s %s %d (%s)", run.ID, run.Workflow.Name, run.Attempt, run.Conclusion))
		for _, job := range run.Jobs {
			if !job.Relisted {
				lines = append(lines, fmt.Sprintf("%s %s (%s)", run.ID, job.Name, job.Conclusion))
			}
		}
	}
	g.wantRows(`SELECT concat(id, ' ', workflow, ' ', attempt, ' (', conclusion, ')') FROM workflow_runs
		UNION ALL SELECT concat(run_id, ' ', name, ' (', conclusion, ')') FROM workflow_jobs`, slices.Sorted(slices.Values(lines))...)
}

func (g *rig) wantRunsFrom(from time.Time) {
	g.t.Helper()
	g.wantRows("SELECT coalesce(covered_from, '0001-01-01')::DATE::VARCHAR FROM coverage WHERE stream = 'ci'", from.Format(time.DateOnly))
}

func TestRunsAreSlicedPastTheCapAndResumed(t *testing.T) {
	s := newScene()
	all := slices.Concat(s.integrate(1150, world.Success, time.Minute), s.integrate(150, world.Failure, 0))
	g := newRig(t, s.World)
	items, points := g.sync(Request{Targets: onlyCI.Targets, Choices: onlyCI.Choices, DryRun: true}).Estimate.Of("ci")
	want(t, "estimate", []int{items, points}, 1300, 26)

	asked := 0
	g.options.Concurrency = 1
	g.interrupt(onlyCI, func(request fakehub.Request) bool {
		asked += min(1, strings.Count(request.Query, "checkRuns"))
		return asked == 6
	})
	g.wantRows("FROM coverage")
	kept := len(g.query("SELECT id FROM workflow_runs"))
	if kept < 400 {
		t.Errorf("only %d runs were kept of five requests' jobs", kept)
	}
	g.options.Concurrency = 0
	wantTally(t, g.sync(onlyCI), Tally{New: len(all) - kept})
	g.wantRuns(all...)
	if idle := g.sync(onlyCI).cost; idle.RESTCalls != 0 || idle.Points > 4 {
		t.Errorf("an idle sync cost %+v", idle)
	}
}

func TestRunsOfOneSecondPastTheCapAreAGap(t *testing.T) {
	s := newScene()
	s.integrate(1001, world.Success, 0)
	g := newRig(t, s.World)
	want(t, "gaps", gapNames(g.sync(onlyCI).Gaps), "acme/app ci")
	g.wantRows("SELECT count(*) FROM workflow_runs", "1000")
}

func TestRunsChangeLate(t *testing.T) {
	for name, faults := range map[string]fakehub.Faults{"check suites": {}, "REST": {ChecksForbidden: true}} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			failed, passed := s.integrate(1, world.Failure, time.Hour)[0], s.integrate(1, world.Success, time.Hour)[0]
			running := s.StartRun(failed.Commit, s.otter, "Matrix")
			for i := range 130 {
				s.StartJob(running, fmt.Sprint("shard ", i))
			}
			s.Advance(day)
			all := append(s.integrate(101, world.Success, time.Hour), failed, passed, running)
			g := newRig(t, s.World)
			g.hub.SetFaults(faults)
			want(t, "gaps", gapNames(g.sync(onlyCI).Gaps))
			g.wantRuns(all...)

			g.edit(func() {
				s.rerunTest(failed)
				s.FinishRun(running, world.Success)
				failed.Workflow.Name = "Tests"
				all = append(all, s.integrate(1, world.Success, 0)...)
			})
			wantTally(t, g.sync(onlyCI), Tally{New: 1, Changed: 2})
			g.wantRuns(all...)

			g.edit(func() { s.rerunTest(passed) })
			want(t, "findings", g.sync(Request{Verify: true}).Findings, Finding{fmt.Sprint("acme/app run ", passed.DatabaseID), "stale", "ci"})
			wantTally(t, g.sync(Request{Full: true}), Tally{Changed: 1})
			wantTally(t, g.sync(Request{Refetch: true}), Tally{})
			g.wantRuns(all...)
		})
	}
}

func TestRunsOutliveRetention(t *testing.T) {
	s := newScene()
	s.integrate(1, world.Success, 100*day)
	kept := s.integrate(2, world.Failure, 20*day)
	g := newRig(t, s.World)
	g.sync(onlyCI)
	start := s.Now.Add(-90 * day)
	g.wantRunsFrom(start)

	g.hub.Advance(60 * day)
	for _, request := range []Request{{}, {Full: true}, {Refetch: true}, {Verify: true, Repair: true}} {
		want(t, "findings", g.sync(request).Findings)
		g.wantRuns(kept...)
		g.wantRunsFrom(start)
	}

	g.edit(func() { s.integrate(1, world.Success, 100*day) })
	wantWarning(t, g.sync(Request{}), "GitHub has discarded")
	g.wantRuns(kept...)
	g.wantRunsFrom(s.Now.Add(-90 * day))
}

func TestRunsWidenWithSince(t *testing.T) {
	s := newScene()
	all := s.integrate(3, world.Success, 10*day)
	g := newRig(t, s.World)
	since := newYear.Add(15 * day)
	g.sync(onlyCI.with(Choices{Only: listOf("ci"), Since: new(since.Format(time.DateOnly))}))
	g.wantRuns(all[2])
	g.wantRunsFrom(since)
	g.sync(onlyCI.with(Choices{Since: new("all")}))
	g.wantRuns(all...)
	g.wantRunsFrom(time.Time{}) // the repository is younger than the retention
}

func TestRunsNameTheirPermission(t *testing.T) {
	s := newScene()
	all := s.integrate(1, world.Success, 0)
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{ActionsForbidden: true})
	wantWarning(t, g.sync(onlyCI), "grant the token the Actions permission")
	g.wantRows("SELECT subject, stream, is_retryable FROM gaps", "acme/app ci false")
	g.hub.SetFaults(fakehub.Faults{})
	g.sync(onlyCI)
	g.wantRuns(all...)
	g.wantRows("FROM gaps")
}

// withoutJobs spoils the address of every REST list of jobs.
type withoutJobs struct{}

func (withoutJobs) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.Path = strings.Replace(request.URL.Path, "/jobs", "/nothing", 1)
	return http.DefaultTransport.RoundTrip(request)
}

func TestRunsWithUnreadJobsAreAGap(t *testing.T) {
	s := newScene()
	all := s.integrate(2, world.Success, time.Hour)
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{ChecksForbidden: true})
	g.options.Transport = withoutJobs{}
	g.sync(onlyCI)
	g.wantRows("SELECT reason FROM gaps", "the jobs of 2 of its workflow runs are unread: GitHub does not find it")

	g.options.Transport = nil
	g.edit(func() { s.DeleteRun(all[0]) })
	g.sync(onlyCI)
	g.wantRows("SELECT reason FROM gaps", "GitHub discarded 1 of its workflow runs before their jobs were read")
	g.wantRows("SELECT run_id, count(*) FROM workflow_jobs GROUP BY ALL", all[1].ID+" 2")
}

func TestRunsAreRepaired(t *testing.T) {
	s := newScene()
	all := s.integrate(1, world.Failure, time.Hour)
	s.rerunTest(all[0])
	g := newRig(t, s.World)
	g.sync(onlyCI)
	// The job that was listed twice stands under another id, as if GitHub had given the attempts in another order.
	g.exec("DELETE FROM workflow_jobs WHERE name = 'test'", "UPDATE workflow_jobs SET id = id || 'x'")
	want(t, "findings", g.sync(Request{Verify: true, Repair: true}).Findings, Finding{fmt.Sprint("acme/app run ", all[0].DatabaseID), "missing", "jobs"})
	g.wantRuns(all...)
}

// answering gives its own answer to the REST paths that end in suffix.
type answering struct {
	suffix string
	status int
	body   string
}

func (a answering) RoundTrip(request *http.Request) (*http.Response, error) {
	if !strings.HasSuffix(request.URL.Path, a.suffix) {
		return http.DefaultTransport.RoundTrip(request)
	}
	header := http.Header{"Content-Type": {"application/json"}}
	return &http.Response{StatusCode: a.status, Header: header, Body: io.NopCloser(strings.NewReader(a.body)), Request: request}, nil
}

func TestRunsHeedAShorterRetention(t *testing.T) {
	for name, c := range map[string]struct {
		status int
		body   string
		kept   time.Duration
	}{
		"shorter": {http.StatusOK, `{"days": 14, "maximum_allowed_days": 400}`, 14 * day},
		"longer":  {http.StatusOK, `{"days": 400, "maximum_allowed_days": 400}`, 90 * day},
		"refused": {http.StatusForbidden, `{"message": "Resource not accessible by integration"}`, 90 * day},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			s.Advance(100 * day)
			s.integrate(1, world.Success, day)
			g := newRig(t, s.World)
			g.options.Transport = answering{"/repos/acme/app/actions/permissions/artifact-and-log-retention", c.status, c.body}
			want(t, "gaps", gapNames(g.sync(onlyCI).Gaps))
			g.wantRunsFrom(s.Now.Add(-c.kept))
		})
	}
}

func TestRunsOnAServerWithoutActions(t *testing.T) {
	g := newRig(t, newScene().World)
	g.options.Transport = answering{"/actions/runs", http.StatusNotFound, `{"message": "Not Found"}`}
	g.sync(onlyCI)
	g.wantRows("SELECT subject, reason LIKE '%Actions is switched off%' FROM gaps", "acme/app true")
	g.wantRows("FROM coverage")
}
