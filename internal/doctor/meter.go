package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
)

// No request starts once this much is spent. One that has started may be sent 8 times, which still keeps within the limits.
const (
	streamBudget = 24
	wholeBudget  = MaxPoints - 8
	callBudget   = MaxCalls - 8
)

var errBudget = errors.New("the points for the trial are spent")

// meter sends requests one at a time, stops at a budget, and notes what GitHub charged and complained of.
type meter struct {
	client *github.Client
	budget int
	// unrun counts the queries that GitHub turned down for a scope or a field, and so did not charge for.
	unrun int
	// calls counts the REST requests.
	calls int
	// priced counts the answers that gave their cost, and charged adds it up.
	priced, charged int
	complaints      map[Complaint]int
}

// Complaint is an error in an answer, without its message, which may hold names.
type Complaint struct{ Type, Field string }

func (*meter) Concurrency() int { return 1 }

// spent takes an attempt that failed for charged, as GitHub does not say.
func (m *meter) spent() int {
	status := m.client.Status()
	return max(status.Points, status.Requests-m.calls-m.unrun+m.charged-m.priced)
}

func (m *meter) Query(ctx context.Context, request github.Request) (*github.Response, error) {
	if m.spent() >= m.budget {
		return nil, errBudget
	}
	response, err := m.client.Query(ctx, request)
	if batch.IsUnsupported(err) {
		m.unrun++
	}
	if err != nil {
		return nil, err
	}
	var rateLimit struct{ Cost int }
	if err := json.Unmarshal(response.Data["rateLimit"], &rateLimit); err == nil && rateLimit.Cost > 0 {
		m.priced++
		m.charged += rateLimit.Cost
	}
	for _, e := range response.Errors {
		m.complaints[complaintOf(e, request.Query)]++
	}
	return response, nil
}

// Get keeps REST calls, which have a quota of their own, out of the budget of points.
func (m *meter) Get(ctx context.Context, request github.RESTRequest) (*github.RESTResponse, error) {
	if m.calls >= callBudget {
		return nil, errBudget
	}
	before := m.client.Status().Requests
	response, err := m.client.Get(ctx, request)
	m.calls += m.client.Status().Requests - before
	return response, err
}

var (
	errorType = regexp.MustCompile(`^[A-Z_]{1,40}$`)
	fieldName = regexp.MustCompile(`^[A-Za-z]+$`)
)

// complaintOf keeps only the steps of the path that the query itself names.
func complaintOf(e github.GraphQLError, query string) Complaint {
	fields := slices.DeleteFunc(slices.Clone(e.Path), func(step string) bool {
		return !fieldName.MatchString(step) || !strings.Contains(query, step)
	})
	return Complaint{errorType.FindString(e.Type), strings.Join(fields, ".")}
}
