package fakehub

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

var testTime = time.Date(2026, time.June, 1, 12, 0, 0, 0, time.UTC)

// serve starts a hub whose clock stands still.
func serve(t testing.TB, w *world.World, options Options) *Hub {
	t.Helper()
	start := w.Now
	options.Clock = func() time.Time { return start }
	h := Start(w, options)
	t.Cleanup(h.Close)
	return h
}

type response struct {
	status int
	header http.Header
	body   string
	lost   error // the connection failed

	Data   json.RawMessage
	Errors []apiError
}

func post(h *Hub, query string, variables map[string]any) response {
	request, err := http.NewRequest(http.MethodPost, h.URL+"/graphql", bytes.NewReader(encode(Request{Query: query, Variables: variables})))
	if err != nil {
		return response{lost: err}
	}
	request.Header.Set("Authorization", "Bearer good")
	answer, err := h.server.Client().Do(request)
	if err != nil {
		return response{lost: err}
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	r := response{status: answer.StatusCode, header: answer.Header, body: string(body), lost: err}
	_ = json.Unmarshal(body, &r) // some faults are not JSON
	return r
}

// data runs a query that must succeed.
func data[T any](t testing.TB, h *Hub, query string, variables map[string]any) (result T) {
	t.Helper()
	r := post(h, query, variables)
	if err := json.Unmarshal(r.Data, &result); err != nil || len(r.Errors) > 0 {
		t.Fatalf("%s\ngave %d %s (%v, %v)", query, r.status, r.body, r.lost, err)
	}
	return result
}

// brief is a response's data without quotes, then each error's type, code and path.
func (r response) brief() string {
	text := string(r.Data)
	for _, e := range r.Errors {
		text += " !" + e.Type
		if code, ok := e.Extensions["code"].(string); ok {
			text += code
		}
		if e.Path != nil {
			text += string(encode(e.Path))
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(text, `"`, ""))
}

func expect(t *testing.T, h *Hub, query, want string) {
	t.Helper()
	if r := post(h, query, nil); r.brief() != want {
		t.Errorf("%s\n got %s\nwant %s\nbody %.400s %v", query, r.brief(), want, r.body, r.lost)
	}
}

// shop is a small world: acme/shop with pull request 1 and issue 2, and an empty acme/other.
type shop struct {
	*world.World
	otter, heron      *world.Actor
	org               *world.Organization
	team              *world.Team
	repository, other *world.Repository
	pull, issue       *world.Item
}

func newShop() *shop {
	s := &shop{World: world.New(testTime)}
	s.otter, s.heron = s.AddUser("otter"), s.AddUser("heron")
	s.org = s.AddOrganization("acme", s.otter)
	s.team = s.AddTeam(s.org, "Core", s.heron)
	s.repository, s.other = s.AddRepository(s.org, "shop"), s.AddRepository(s.org, "other")
	s.pull, s.issue = s.OpenPull(s.repository, s.otter, "Pull"), s.OpenIssue(s.repository, s.heron, "Issue")
	s.Advance(time.Hour)
	return s
}

func inShop(fields string) string  { return `{r:repository(owner:"acme",name:"shop"){` + fields + `}}` }
func inPull(fields string) string  { return inShop(`p:pullRequest(number:1){` + fields + `}`) }
func inIssue(fields string) string { return inShop(`i:issue(number:2){` + fields + `}`) }

// shopCase changes a new shop, and then asks it one query.
type shopCase struct {
	name        string
	change      func(*shop)
	faults      Faults
	query, want string
}

func runShopCases(t *testing.T, cases []shopCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := newShop()
			if c.change != nil {
				c.change(s)
			}
			h := serve(t, s.World, Options{})
			h.SetFaults(c.faults)
			expect(t, h, c.query, c.want)
		})
	}
}
