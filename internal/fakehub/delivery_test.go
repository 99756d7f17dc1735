package fakehub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestDeployments(t *testing.T) {
	twice := func(s *shop) {
		s.Deploy(s.repository.Head, s.otter, "production")
		s.Deploy(s.repository.Head, s.otter, "staging")
		s.Advance(time.Hour)
		s.Deploy(s.repository.Head, s.otter, "production")
	}
	production := inShop(`d:deployments(first:9,environments:["production"]){nodes{state statuses(first:9){nodes{state}}}}`)
	runShopCases(t, []shopCase{
		{
			name: "a success replaces the one before", change: twice, query: production,
			want: "{r:{d:{nodes:[{state:INACTIVE,statuses:{nodes:[{state:INACTIVE},{state:SUCCESS}]}},{state:ACTIVE,statuses:{nodes:[{state:SUCCESS}]}}]}}}",
		},
		{
			name: "only the newest status outlives retention", change: func(s *shop) { twice(s); s.Advance(91 * day) }, query: production,
			want: "{r:{d:{nodes:[{state:INACTIVE,statuses:{nodes:[{state:INACTIVE}]}},{state:ACTIVE,statuses:{nodes:[{state:SUCCESS}]}}]}}}",
		},
		{
			name: "newest first, without a deleted one", change: func(s *shop) { twice(s); s.DeleteDeployment(s.repository.Deployments[2]) },
			query: inShop(`d:deployments(first:1,orderBy:{field:CREATED_AT,direction:DESC}){totalCount nodes{environment latestStatus{state}}}`),
			want:  "{r:{d:{totalCount:2,nodes:[{environment:staging,latestStatus:{state:SUCCESS}}]}}}",
		},
		{
			name: "a side branch leads back, and a discarded commit is null",
			change: func(s *shop) {
				s.Deploy(s.SideCommit(s.repository.Head, s.otter, "Patch"), s.otter, "production")
				s.DiscardCommit(s.Deploy(s.SideCommit(s.repository.Head, s.otter, "Gone"), s.otter, "production").Commit)
			},
			query: inShop(`d:deployments(first:9){nodes{commit{history(first:9){nodes{message}}}}}`),
			want:  "{r:{d:{nodes:[{commit:{history:{nodes:[{message:Patch},{message:Initial commit}]}}},{commit:null}]}}}",
		},
		{name: "no permission", faults: Faults{DeploymentsForbidden: true}, query: production, want: "{r:null} !FORBIDDEN[r,d]"},
	})
}

type actionsPage struct {
	*httptest.ResponseRecorder
	Total int       `json:"total_count"`
	Runs  []restRun `json:"workflow_runs"`
	Jobs  []restJob `json:"jobs"`
}

func getActions(h *Hub, path, etag string) actionsPage {
	request := httptest.NewRequest(http.MethodGet, h.URL+"/repos/acme/shop/actions/"+path, http.NoBody)
	request.Header.Set("If-None-Match", etag)
	page := actionsPage{ResponseRecorder: httptest.NewRecorder()}
	h.server.Config.Handler.ServeHTTP(page.ResponseRecorder, request)
	_ = json.Unmarshal(page.Body.Bytes(), &page) // a 304 has no body
	return page
}

// brief is the status, the count, the runs' numbers, and whether a page follows.
func (p actionsPage) brief() string {
	var numbers []int
	for _, run := range p.Runs {
		numbers = append(numbers, run.Number)
	}
	return fmt.Sprint(p.Code, p.Total, numbers, strings.Contains(p.Header().Get("Link"), `rel="next"`))
}

func TestRunsArePagedFilteredCappedAndDiscarded(t *testing.T) {
	s := newShop()
	for _, conclusion := range []string{world.Success, world.Failure, world.Success, world.Success, world.Success} {
		s.FinishRun(s.StartRun(s.repository.Head, s.otter, "CI"), conclusion)
		s.Advance(day)
	}
	s.StartRun(s.repository.Head, s.otter, "CI")
	h := serve(t, s.World, Options{})
	h.SetFaults(Faults{MaxFilteredRuns: 3, MaxRuns: 4})
	want := func(path, etag, want string) {
		t.Helper()
		if got := getActions(h, path, etag).brief(); got != want {
			t.Errorf("%s: %s, want %s", path, got, want)
		}
	}
	want("runs?per_page=2&page=2", "", "200 6 [4 3] true")
	want("runs?per_page=2&page=3", "", "422 0 [] false")
	want("runs?created=>=2026-06-02", "", "200 5 [6 5 4] false")
	want("runs?created=2026-06-01T13:00:01Z..2026-06-03T13:00:00Z", "", "200 2 [3 2] false")
	want("runs?status=failure", "", "200 1 [2] false")
	want("runs?status=queued", "", "200 1 [6] false")
	etag := getActions(h, "runs", "").Header().Get("ETag")
	want("runs", etag, "304 0 [] false")

	h.Advance(88 * day)
	want("runs", etag, "200 3 [6 5 4] false")
	oldest := s.repository.Runs[0]
	want(fmt.Sprint("runs/", oldest.DatabaseID), "", "404 0 [] false")
	expect(t, h, `{node(id:"`+oldest.Suite.ID+`"){id}}`, "{node:null} !NOT_FOUND[node]")
	h.SetFaults(Faults{ActionsForbidden: true})
	want("runs", "", "403 0 [] false")
}

func TestRerunListsUntouchedJobsAgain(t *testing.T) {
	s := newShop()
	run := s.StartRun(s.repository.Head, s.otter, "CI")
	s.RunJobs(run, world.JobResult{Name: "lint", Conclusion: world.Success, Takes: time.Minute}, world.JobResult{Name: "test", Conclusion: world.Failure, Takes: time.Hour})
	failed := s.RerunFailedJobs(run, s.heron)
	s.RunJobs(run, world.JobResult{Name: failed[0], Conclusion: world.Success, Takes: time.Hour})
	h := serve(t, s.World, Options{})
	query := `{node(id:"` + run.Suite.ID + `"){...on CheckSuite{checkRuns(first:9,filterBy:{checkType:ALL}){nodes{name conclusion}}}}}`
	expect(t, h, query, "{node:{checkRuns:{nodes:[{name:lint,conclusion:SUCCESS},{name:test,conclusion:FAILURE},{name:lint,conclusion:SUCCESS},{name:test,conclusion:SUCCESS}]}}}")

	h.SetFaults(Faults{ChecksForbidden: true})
	expect(t, h, query, "{node:null} !FORBIDDEN[node]")
	path := fmt.Sprintf("runs/%d/jobs", run.DatabaseID)
	var got []string
	for _, job := range getActions(h, path+"?filter=all", "").Jobs {
		got = append(got, fmt.Sprint(job.Attempt, " ", job.Name, " ", job.StartedAt.Hour()))
	}
	if want := "1 lint 13, 1 test 13, 2 lint 13, 2 test 14"; strings.Join(got, ", ") != want {
		t.Errorf("all jobs: %q, want %s", got, want)
	}
	if latest := getActions(h, path, "").Total; latest != 2 {
		t.Errorf("%d jobs in the latest attempt, want 2", latest)
	}
}
