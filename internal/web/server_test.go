package web

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/admin"
	"github.com/hubtally/hubtally/internal/web/source"
)

// guest is a browser on a running server that has no warehouse.
type guest struct {
	t           *testing.T
	base        string
	client      *http.Client
	concurrency atomic.Int64 // as last told to a running sync
}

func startServer(t *testing.T, s *Server) *guest {
	t.Helper()
	dir := t.TempDir()
	flags := config.Flags{Config: filepath.Join(dir, config.DefaultFile)}
	saving := os.WriteFile(flags.Config, nil, 0o600)
	settings, loading := config.Load(flags, func(string) string { return "" })
	listener, listening := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(saving, loading, listening); err != nil {
		t.Fatal(err)
	}
	jar, _ := cookiejar.New(nil)
	g := &guest{t: t, base: "http://" + listener.Addr().String(), client: &http.Client{Jar: jar}}
	s.Config = config.Follow(settings, flags, func(now config.Settings) { g.concurrency.Store(int64(now.Concurrency)) })
	s.Source = &source.Source{Warehouse: warehouse.New(warehouse.Options{Path: filepath.Join(dir, config.DefaultDB)}), Now: time.Now, Log: slog.New(slog.DiscardHandler)}
	ready, ended := make(chan string), make(chan error, 1)
	go func() { ended <- s.Serve(t.Context(), listener, func(address string) { ready <- address }) }()
	select {
	case <-ready:
	case err := <-ended:
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Errorf("stopping: %v", err)
		}
	})
	return g
}

// send makes a request such as "POST /admin a=b", with headers as "Name: value".
func (g *guest) send(line string, headers ...string) (status int, body string, header http.Header) {
	g.t.Helper()
	parts := append(strings.SplitN(line, " ", 3), "")
	request, _ := http.NewRequest(parts[0], g.base+parts[1], strings.NewReader(parts[2]))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, h := range headers {
		name, value, _ := strings.Cut(h, ": ")
		request.Header.Set(name, value)
		if name == "Host" {
			request.Host = value
		}
	}
	response, err := g.client.Do(request)
	if err != nil {
		g.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text), response.Header
}

func (g *guest) expect(line string, wantStatus int, want string, headers ...string) {
	g.t.Helper()
	if status, body, _ := g.send(line, headers...); status != wantStatus || !strings.Contains(body, want) {
		g.t.Errorf("%.80s %v: want %d and %q, got %d\n%.2000s", line, headers, wantStatus, want, status, body)
	}
}

func TestServerGuardsALocalAddress(t *testing.T) {
	g := startServer(t, &Server{})
	g.expect("GET /healthz", 200, "ok")
	g.expect("GET /", 200, `href="/admin"`, "Host: localhost:9")
	g.expect("GET /", 421, "--public-url", "Host: rebound.example")
	for _, header := range []string{"X-Forwarded-For: 192.0.2.1", "X-Real-IP: 192.0.2.1", "X-Forwarded-Host: tally.example", "Via: 1.1 proxy"} {
		g.expect("GET /", 421, "--public-url", header)
	}
	g.expect("POST /admin form=concurrency&concurrency=2", 403, "", "Sec-Fetch-Site: cross-site")
	g.expect("POST /admin form=concurrency&concurrency=2", 403, "", "Origin: http://other.example")
	g.expect("POST /admin form=bugs&bug_labels="+strings.Repeat("x", admin.MaxFormBytes), 400, "256 KiB")
	g.expect("GET /?q="+strings.Repeat("x", 2*maxHeaderBytes), 431, "")
	g.expect("POST /admin/sync", 409, "does not sync")
	if _, _, header := g.send("GET /"); !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none';") {
		t.Errorf("headers: %v", header)
	}
}

func TestAPIWordsItsErrors(t *testing.T) {
	g := startServer(t, &Server{})
	g.expect("GET /api/v1/reports/flwo", 404, `did you mean \"flow\"`)
	g.expect("GET /api/v1/reports/flow?rep=x", 400, `did you mean \"repo\"`)
	g.expect("GET /api/v1/reports/flow?team=", 400, "team is empty")
	g.expect("GET /api/v1/reports/flow?by=day&by=week", 400, "more than once")
	g.expect("GET /api/v1/reports/flow?team=%zz", 400, "percent-encode")
	g.expect("GET /api/v1/reports/flow?format=xml", 400, "json, csv")
	g.expect("GET /api/v1/reports/flow?from=0001-01-01&by=day", 400, `{"error":`)
	g.expect("GET /api/v1/scout/search?limit=1001", 400, "1 to 1000")
	g.expect("GET /api/v1/reports/flow", 503, "no warehouse")
	g.expect("GET /api/v1/sql", 404, "/api/v1/openapi.json")
	g.expect("GET /api/v1/openapi.json", 200, `"review_coverage":{"description":`)
}

func TestAdminChangesAndHandEditsApply(t *testing.T) {
	s := &Server{}
	g := startServer(t, s)
	g.expect("POST /admin form=concurrency&concurrency=3", 200, "Saved")
	g.expect("POST /admin form=concurrency&concurrency=99", 400, `value="99"`)
	if got := g.concurrency.Load(); got != 3 {
		t.Errorf("concurrency is %d", got)
	}
	g.expect("POST /admin form=new-team&name=<b>&members=otter,+lynx%0D%0Aheron", 200, "Team &lt;b&gt;")
	g.expect("GET /admin", 200, ">otter\nlynx\nheron<")
	g.expect("POST /admin form=new-team&name=<B>&members=otter", 400, "name of its own")
	g.expect("POST /admin form=team:<b>&remove=true", 200, "Yes, remove the team")
	g.expect("POST /admin form=team:gone&members=otter", 409, "not there")
	g.expect("POST /admin form=bugs&bug_labels=%ff", 400, "garbled")
	g.expect("POST /admin form=statuses&new=QA&done=qa", 400, "keep it in one")
	for _, step := range [][2]string{{"bug_labels: [defect]", ">defect<"}, {"bug_label: [", "last good settings"}, {"bots: 3", ">defect<"}} {
		if err := os.WriteFile(s.Config.Path(), []byte(step[0]), 0o600); err != nil {
			t.Fatal(err)
		}
		g.expect("GET /admin", 200, step[1])
	}
}

func TestAdminWritesOnlyTheFieldsThatChanged(t *testing.T) {
	s := &Server{}
	g := startServer(t, s)
	const shared = "teams:\n  ops:\n    repos: &apps [acme/app]\n  web:\n    repos: *apps\n"
	if err := os.WriteFile(s.Config.Path(), []byte(shared), 0o600); err != nil {
		t.Fatal(err)
	}
	g.expect("POST /admin form=team:web&repos=acme/app&members=otter%09lynx&timezone=europe/paris", 200, "Saved")
	g.expect("POST /admin form=team:web&timezone=Mars", 400, "IANA")
	if saved, err := os.ReadFile(s.Config.Path()); string(saved) != shared+"    members: [otter, lynx]\n    timezone: Europe/Paris\n" {
		t.Errorf("%v\n%s", err, saved)
	}
}

func TestAFailedSyncSaysWhenTheNextComes(t *testing.T) {
	outcomes := make(chan error)
	s := &Server{SyncEvery: time.Hour, Sync: func(ctx context.Context, _ config.Settings) error {
		select {
		case err := <-outcomes:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}}
	g := startServer(t, s)
	finish := func(err error) {
		runs := s.schedule.State().Runs
		for outcomes <- err; s.schedule.State().Runs == runs; {
			time.Sleep(time.Millisecond)
		}
	}
	finish(admin.SyncError{Err: errors.New("detail"), Cause: "Limited", RetryAfter: 5 * time.Minute})
	g.expect("GET /", 200, "Limited. The next try is in ")
	g.expect("GET /admin", 200, "<pre>detail</pre>")
	g.expect("GET /admin", 200, "ended with an error")
	if state := s.schedule.State(); state.Next.Sub(state.Ended) != 5*time.Minute {
		t.Errorf("the retry does not follow the reset: %+v", state)
	}
	for range 3 {
		g.expect("POST /admin/sync", 200, "A sync is running")
	}
	finish(nil)
	g.expect("GET /metrics", 200, "\nhubtally_syncs_total 2\n")
	g.expect("GET /metrics", 200, "\nhubtally_sync_running 0\n")
	if _, body, _ := g.send("GET /"); strings.Contains(body, "Limited") {
		t.Error("the banner outlived the failure")
	}
}
