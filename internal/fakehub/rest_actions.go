package fakehub

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// How far the list of runs can be paged, with a filter and without.
const (
	maxFilteredRuns = 1000
	maxRuns         = 40_000
)

// actionsRoutes are the answers under a repository's /actions/.
func (h *Hub) actionsRoutes() map[string]restAnswer {
	return map[string]restAnswer{
		"workflows":            listWorkflows,
		"workflows/{workflow}": describeWorkflow,
		"runs":                 h.listRuns,
		"runs/{run}":           h.onRun(func(request *http.Request, run *world.Run) reply { return taggedReply(request, newRESTRun(run)) }),
		"runs/{run}/jobs":      h.onRun(listJobs),
	}
}

// guardActions puts the token's permissions and the passing failures before an answer.
func (h *Hub) guardActions(answer restAnswer) restAnswer {
	return func(request *http.Request, r *world.Repository) reply {
		if refused := choose.If(h.faults.ActionsForbidden, notForApps(), h.faults.forbids(r)); refused != nil {
			return messageReply(http.StatusForbidden, refused.Message)
		}
		shape := h.nextShape()
		if shape == "" {
			return answer(request, r)
		}
		h.stats.Faults++
		switch shape {
		case EmptyBody, TruncatedJSON, BrokenBody:
			return damage(answer(request, r), shape)
		case GatewayTimeout, DroppedConnection, Secondary403, Secondary429, StrayUnauthorized:
		default: // the other shapes are GraphQL's
			shape = BadGatewayHTML
		}
		refusal, _ := h.refusal(shape)
		return refusal
	}
}

func listWorkflows(request *http.Request, r *world.Repository) reply {
	listed := choose.Filter(r.Workflows, func(f *world.Workflow) bool { return !f.Deleted })
	return listReply(request, "workflows", listed, len(listed), newRESTWorkflow)
}

func describeWorkflow(request *http.Request, r *world.Repository) reply {
	flow := withDatabaseID(r.Workflows, request.PathValue("workflow"))
	if flow == nil {
		return notFound()
	}
	return taggedReply(request, newRESTWorkflow(flow))
}

func withDatabaseID[T identified](list []T, id string) (found T) {
	wanted, _ := strconv.ParseInt(id, 10, 64) // no object has the id 0
	if i := slices.IndexFunc(list, func(n T) bool { return n.Identity().DatabaseID == wanted }); i >= 0 {
		return list[i]
	}
	return found
}

func (h *Hub) onRun(answer func(*http.Request, *world.Run) reply) restAnswer {
	return func(request *http.Request, r *world.Repository) reply {
		run := withDatabaseID(r.Runs, request.PathValue("run"))
		if run == nil || !run.IsKept(h.now()) {
			return notFound()
		}
		return answer(request, run)
	}
}

func listJobs(request *http.Request, run *world.Run) reply {
	jobs := choose.If(request.URL.Query().Get("filter") == "all", run.Jobs, run.LatestJobs())
	return listReply(request, "jobs", jobs, len(jobs), newRESTJob)
}

type runsKey struct{ repository *world.Repository }

// listRuns lists the newest first. With a filter, it counts all that match and lists only the first of them.
func (h *Hub) listRuns(request *http.Request, r *world.Repository) reply {
	tests, ok := runFilters(request.URL.Query())
	if !ok {
		return messageReply(http.StatusUnprocessableEntity, "fakehub does not understand the filters "+request.URL.RawQuery)
	}
	size, page := pageAsked(request)
	if len(tests) == 0 && (page-1)*size >= cmp.Or(h.faults.MaxRuns, maxRuns) {
		return messageReply(http.StatusUnprocessableEntity, "In order to keep the API fast for everyone, pagination is limited for this resource.")
	}
	newestFirst := cached(h.index, runsKey{r}, func() []*world.Run {
		runs := sortedBy(r.Runs, func(run *world.Run) string { return timeKey(run.CreatedAt, run) })
		slices.Reverse(runs)
		return runs
	})
	now := h.now()
	runs := choose.Filter(newestFirst, func(run *world.Run) bool {
		return run.IsKept(now) && !slices.ContainsFunc(tests, func(test func(*world.Run) bool) bool { return !test(run) })
	})
	total := len(runs)
	if len(tests) > 0 {
		runs = runs[:min(total, cmp.Or(h.faults.MaxFilteredRuns, maxFilteredRuns))]
	}
	return listReply(request, "workflow_runs", runs, total, newRESTRun)
}

// runFilters reports false for a parameter that it does not know or cannot read.
func runFilters(query url.Values) (tests []func(*world.Run) bool, ok bool) {
	add := func(test func(*world.Run) bool) { tests = append(tests, test) }
	for name := range query {
		value := query.Get(name)
		from, to, isRange := searchRange(value)
		switch {
		case name == "page" || name == "per_page" || name == "exclude_pull_requests":
		case name == "created" && isRange:
			add(func(run *world.Run) bool { return from <= run.CreatedAt.Unix() && run.CreatedAt.Unix() <= to })
		case name == "status":
			add(func(run *world.Run) bool {
				return strings.EqualFold(runStatus(run), value) || strings.EqualFold(run.Conclusion, value)
			})
		case name == "branch":
			add(func(run *world.Run) bool { return run.Branch == value })
		case name == "event":
			add(func(run *world.Run) bool { return run.Event == value })
		case name == "head_sha":
			add(func(run *world.Run) bool { return run.Commit.OID == value })
		default:
			return nil, false
		}
	}
	return tests, true
}
