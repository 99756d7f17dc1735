package fakehub

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestEachShapeFailsOneRequest(t *testing.T) {
	const lost = 0
	wants := map[Shape]struct {
		status           int
		inBody, inHeader string
	}{
		BadGatewayHTML:     {502, "<title>502 Bad Gateway", "Content-Type: text/html"},
		Timeout502:         {502, `{"data":null,"errors":[{"message":"Something went wrong`, ""},
		Timeout502String:   {502, `{"data":"null"`, ""},
		Timeout200:         {200, "Something went wrong", ""},
		GatewayTimeout:     {504, `{"message":"We couldn't respond`, ""},
		ValidationTimeout:  {200, "Timeout on validation", ""},
		EmptyBody:          {200, "", "Content-Length: 0"},
		TruncatedJSON:      {200, `{"data":`, ""},
		BrokenBody:         {lost, `{"data":`, ""},
		DroppedConnection:  {lost, "", ""},
		ResourceLimits:     {200, `null]}}},"errors":[{"type":"RESOURCE_LIMITS_EXCEEDED"`, ""},
		ServiceUnavailable: {200, `"SERVICE_UNAVAILABLE"`, ""},
		RateLimit:          {200, `"type":"RATE_LIMIT",`, "X-Ratelimit-Remaining: 0"},
		RateLimited:        {200, `"type":"RATE_LIMITED"`, "X-Ratelimit-Reset: 1780272007"},
		Secondary403:       {403, "secondary rate limit", "Retry-After: 7"},
		Secondary429:       {429, "secondary-rate-limits", "Retry-After: 7"},
		Secondary200:       {200, `{"errors":[{"message":"You have exceeded a secondary`, "Retry-After: 7"},
		StrayUnauthorized:  {401, "Bad credentials", "X-Ratelimit-Remaining: 0"},
	}
	const query = `{repository(owner:"acme",name:"uniform"){pullRequests(first:20){nodes{body}}}}`
	h := serve(t, sample.Uniform(20), Options{})
	good := post(h, query, nil).body
	for _, shape := range AllShapes() {
		h.SetFaults(Faults{Next: []Shape{shape}, RetryAfter: 7 * time.Second})
		r, want := post(h, query, nil), wants[shape]
		var header strings.Builder
		_ = r.header.Write(&header) // a Builder never fails
		status := choose.If(r.lost != nil, lost, r.status)
		if r.body == good || status != want.status || !strings.Contains(r.body, want.inBody) || !strings.Contains(header.String(), want.inHeader) {
			t.Errorf("%s: got %d %v\n%s%.300s", shape, r.status, r.lost, &header, r.body)
		}
		if next := post(h, query, nil); next.body != good {
			t.Errorf("after %s: got %.300s", shape, next.body)
		}
	}
	if got := h.Stats().Faults; got != len(wants) {
		t.Errorf("counted %d faults, want %d", got, len(wants))
	}
}

func TestLastingFaults(t *testing.T) {
	const list = `{o:organization(login:"acme"){repositories(first:9){nodes{name}}}}`
	ids := newShop() // every shop has the same ids
	byID := `{node(id:"` + ids.issue.ID + `"){__typename}}`
	hidden, forbidden := Faults{Hidden: []string{"ACME/shop"}}, Faults{Forbidden: []string{ids.repository.ID}}
	runShopCases(t, []shopCase{
		{name: "hidden from lists", faults: hidden, query: list, want: "{o:{repositories:{nodes:[{name:other}]}}}"},
		{name: "hidden by name", faults: hidden, query: inShop(`id`), want: "{r:null} !NOT_FOUND[r]"},
		{name: "hidden by id", faults: hidden, query: byID, want: "{node:null} !NOT_FOUND[node]"},
		{name: "forbidden in lists", faults: forbidden, query: list, want: "{o:{repositories:{nodes:[null,{name:other}]}}} !FORBIDDEN[o,repositories,nodes,0]"},
		{name: "forbidden by id", faults: forbidden, query: byID, want: "{node:null} !FORBIDDEN[node]"},
		{name: "teams", faults: Faults{TeamsForbidden: true}, query: `{o:organization(login:"acme"){teams{totalCount}}}`, want: "{o:null} !FORBIDDEN[o,teams]"},
		{name: "members", faults: Faults{MembersForbidden: true}, query: `{o:organization(login:"acme"){m:membersWithRole{totalCount}}}`, want: "{o:null} !FORBIDDEN[o,m]"},
		{name: "too many rows", faults: Faults{MaxRows: 1}, query: list, want: "null !"},
		{name: "few enough rows", faults: Faults{MaxRows: 2}, query: list, want: "{o:{repositories:{nodes:[{name:shop},{name:other}]}}}"},
		{name: "an id that times out", faults: Faults{TimeoutIDs: []string{ids.issue.ID}}, query: byID, want: "null !"},
	})
}

func TestRandomFaultsRepeatForASeed(t *testing.T) {
	h := serve(t, newShop().World, Options{})
	run := func() (statuses []int) {
		h.SetFaults(Faults{Rate: 0.5, Seed: 3, Shapes: []Shape{Secondary403}, OmitRetryAfter: true})
		for range 20 {
			r := post(h, `{viewer{id}}`, nil)
			statuses = append(statuses, r.status)
			if wait := r.header.Get("Retry-After"); wait != "" {
				t.Errorf("Retry-After: %s", wait)
			}
		}
		return statuses
	}
	if first, second := run(), run(); !slices.Equal(first, second) || !slices.Contains(first, 200) || !slices.Contains(first, 403) {
		t.Errorf("got %v, then %v", first, second)
	}
}

func TestQuotaRunsOutAndRefills(t *testing.T) {
	h := serve(t, newShop().World, Options{Limit: 2})
	const query = `{rateLimit{remaining resetAt}}`
	expect(t, h, query, "{rateLimit:{remaining:1,resetAt:2026-06-01T14:00:00Z}}")
	expect(t, h, query, "{rateLimit:{remaining:0,resetAt:2026-06-01T14:00:00Z}}")
	expect(t, h, query, "!RATE_LIMIT")
	h.Edit(func(w *world.World) { w.Advance(time.Hour) })
	header := post(h, query, nil).header
	got := header.Get("Date") + " " + header.Get("X-Ratelimit-Remaining") + " " + header.Get("X-Ratelimit-Reset")
	if want := "Mon, 01 Jun 2026 14:00:00 GMT 1 " + strconv.FormatInt(testTime.Add(3*time.Hour).Unix(), 10); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := h.Stats(), (Stats{Requests: 4, Points: 3, RateLimited: 1, MaxInFlight: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestToken(t *testing.T) {
	for token, want := range map[string]int{"good": http.StatusOK, "another": http.StatusUnauthorized} {
		if got := post(serve(t, newShop().World, Options{Token: token}), `{viewer{id}}`, nil).status; got != want {
			t.Errorf("a hub that wants %s gave %d", token, got)
		}
	}
}

func TestOnRequestMayBlock(t *testing.T) {
	h := serve(t, newShop().World, Options{})
	var arrived, answered sync.WaitGroup
	arrived.Add(3)
	h.SetFaults(Faults{OnRequest: func(Request) {
		arrived.Done()
		arrived.Wait()
	}})
	for range 3 {
		answered.Go(func() { expect(t, h, inShop(`name`), "{r:{name:shop}}") })
	}
	answered.Wait()
	if got := h.Stats().MaxInFlight; got != 3 {
		t.Errorf("%d in flight, want 3", got)
	}
}
