package fakehub

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// Options configure a Hub. The zero value is github.com with any token accepted.
type Options struct {
	Token  string        // when set, any other token gets 401
	Limit  int           // points per window; 5,000 by default
	Window time.Duration // an hour by default
	Root   string        // the path of the API's root, such as /demo
	// Clock is the hub's time. By default it starts at World.Now and runs at real speed.
	Clock func() time.Time
}

// Stats count what a Hub has been asked.
type Stats struct {
	Requests    int // all of them, failed ones too
	Points      int
	RESTCalls   int // those charged, which a 304 is not
	Rows        int // list elements served
	Faults      int // requests failed on purpose
	RateLimited int // requests refused because the quota was spent
	Rejected    int // queries refused for the schema, a limit or a scope
	MaxInFlight int
}

// Hub is a running server. Its methods are safe for concurrent use.
type Hub struct {
	// URL is the API's root; GraphQL is at /graphql and /api/graphql.
	URL string

	server  *httptest.Server
	options Options

	mu       sync.Mutex
	index    *index
	queries  map[queryKey]*query
	skew     time.Duration
	faults   Faults
	dice     *rand.Rand
	stats    Stats
	inFlight int
	used     int
	resetAt  time.Time
}

// Start serves a world on 127.0.0.1 until Close.
func Start(w *world.World, options Options) *Hub {
	options.Limit = cmp.Or(options.Limit, 5000)
	options.Window = cmp.Or(options.Window, time.Hour)
	h := &Hub{options: options, index: newIndex(w), queries: map[queryKey]*query{}}
	if options.Clock == nil {
		h.options.Clock = time.Now
		if !w.Now.IsZero() {
			h.SetNow(w.Now)
		}
	}
	h.SetFaults(Faults{})
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+options.Root+"/graphql", h.serveGraphQL)
	mux.HandleFunc("POST /api/graphql", h.serveGraphQL)
	for _, root := range []string{options.Root, "/api/v3"} {
		mux.HandleFunc("GET "+root+"/repos/{owner}/{name}", h.serveREST(describeRepository))
		mux.HandleFunc("GET "+root+"/repos/{owner}/{name}/contributors", h.serveREST(listContributors))
		for path, answer := range h.actionsRoutes() {
			mux.HandleFunc("GET "+root+"/repos/{owner}/{name}/actions/"+path, h.serveREST(h.guardActions(answer)))
		}
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		notFound().send(w)
	})
	h.server = httptest.NewServer(mux)
	h.URL = h.server.URL + options.Root
	return h
}

// Close stops the server.
func (h *Hub) Close() {
	h.server.CloseClientConnections()
	h.server.Close()
}

// Edit gives change sole use of the world, with World.Now set to the hub's time.
// change must not call the hub's methods.
func (h *Hub) Edit(change func(*world.World)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	w := h.index.world
	w.Now = h.now()
	change(w)
	h.skew += max(0, w.Now.Sub(h.now()))
	h.index = newIndex(w)
}

func (h *Hub) now() time.Time { return h.options.Clock().Add(h.skew).UTC().Truncate(time.Second) }

// Now is the time that the hub sends in its Date header.
func (h *Hub) Now() time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.now()
}

// SetNow sets the hub's clock, which goes on from there.
func (h *Hub) SetNow(t time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.skew = t.Sub(h.options.Clock())
}

// Advance moves the hub's clock.
func (h *Hub) Advance(d time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.skew += d
}

// SetFaults replaces the faults and restarts their random sequence.
func (h *Hub) SetFaults(f Faults) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.faults, h.dice = f, rand.New(rand.NewPCG(f.Seed, 0))
}

// Stats returns the counts since Start or ResetStats.
func (h *Hub) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.stats
}

// ResetStats zeroes the counts. The quota is not refilled.
func (h *Hub) ResetStats() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stats = Stats{}
}
