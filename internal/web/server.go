// Package web is the server: it puts the pages, the API, sign-in and the settings page on one address.
package web

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"text/template"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/admin"
	"github.com/hubtally/hubtally/internal/web/api"
	"github.com/hubtally/hubtally/internal/web/auth"
	"github.com/hubtally/hubtally/internal/web/pages"
	"github.com/hubtally/hubtally/internal/web/source"
)

const (
	maxHeaderBytes = 32 << 10
	readTimeout    = 10 * time.Second
	writeTimeout   = time.Minute
	shutdownGrace  = 10 * time.Second
	// configPoll is how soon a hand edit reaches a running sync when nobody visits.
	configPoll = 2 * time.Second

	// healthPath answers under any host name, since a load balancer uses its own. It holds no data.
	healthPath = "/healthz"
)

type Server struct {
	Source *source.Source
	Config *config.Live
	Access auth.Access
	// Sync is nil if the server cannot sync.
	Sync admin.SyncFunc
	// SyncEvery is the pause between syncs. At zero, only an admin starts one.
	SyncEvery time.Duration

	gate     *auth.Gate
	schedule *admin.Schedule
}

// Serve answers on the listener until ctx ends, then lets the requests and the sync in progress finish.
// It calls ready once it can answer.
func (s *Server) Serve(ctx context.Context, listener net.Listener, ready func(address string)) (err error) {
	defer listener.Close()
	site := &pages.Site{Source: s.Source, Decorate: s.decorate}
	s.gate, err = auth.NewGate(ctx, site, s.Access, listener.Addr().String())
	if err != nil {
		return err
	}
	s.schedule = admin.NewSchedule(s.Source, s.Config, s.Sync, s.SyncEvery)
	s.Source.Project = func() config.Project {
		settings, _ := s.Config.Current()
		return settings.Project
	}
	server := &http.Server{
		Handler: s.handler(site), MaxHeaderBytes: maxHeaderBytes, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: time.Minute,
		ErrorLog: slog.NewLogLogger(s.Source.Log.Handler(), slog.LevelWarn),
	}
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if s.Sync != nil {
		background.Go(func() { s.schedule.Run(ctx) })
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	ready(s.gate.Origin())
	for poll := time.Tick(configPoll); ; {
		select {
		case <-poll:
			_, _ = s.Config.Current() // the pages show what is broken
		case err := <-failed:
			return err
		case <-ctx.Done():
			grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
			defer cancel()
			return cmp.Or(server.Shutdown(grace), server.Close())
		}
	}
}

func (s *Server) handler(site *pages.Site) http.Handler {
	guarded := http.NewServeMux()
	site.Routes(guarded)
	api.Routes(guarded, s.Source)
	settings := &admin.Page{Site: site, Gate: s.gate, Config: s.Config, Schedule: s.schedule}
	settings.Routes(guarded)
	guarded.HandleFunc("GET /metrics", s.serveMetrics)

	mux := http.NewServeMux()
	mux.Handle("/", s.gate.Guard(guarded))
	mux.Handle("GET /assets/{name}", guarded) // the sign-in page needs them, and they hold no data
	mux.HandleFunc("GET "+healthPath, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	s.gate.Routes(mux)

	sameOrigin := http.NewCrossOriginProtection()
	_ = sameOrigin.AddTrustedOrigin(s.gate.Origin()) // Access.Validate has checked its form
	inner := http.MaxBytesHandler(sameOrigin.Handler(mux), admin.MaxFormBytes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pages.ContentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if r.URL.Path != healthPath && !s.gate.AnswersTo(r) {
			http.Error(w, "This server does not answer to that address. Behind a proxy, start it with --public-url and sign-in.", http.StatusMisdirectedRequest)
			return
		}
		inner.ServeHTTP(w, r)
	})
}

// decorate adds the account, the Admin entry and the banners to a page's frame.
func (s *Server) decorate(r *http.Request, f *pages.Frame) {
	who := s.gate.Identify(r)
	if who.Role == auth.Stranger {
		f.Menu = nil
		return
	}
	if s.Access.HasSignIn() {
		f.Account, f.SignOut = who.Name, auth.SignOutPath
	}
	if who.Role == auth.Admin {
		f.Menu = append(f.Menu, pages.Link{Text: "Admin", Href: admin.Path, IsCurrent: f.Path == admin.Path})
	}
	if _, broken := s.Config.Current(); broken != nil {
		banner := "The config file has a mistake, so its last good settings are in use."
		if who.Role == auth.Admin {
			banner += " " + broken.Error()
		}
		f.Banners = append(f.Banners, banner)
	}
	if banner := s.schedule.Current(r.Context()).Banner(s.Source.Now()); banner != "" {
		f.Banners = append(f.Banners, banner)
	}
}

//go:embed metrics.tmpl
var metricsText string

var metricsTemplate = template.Must(template.New("").Parse(metricsText))

// serveMetrics writes Prometheus's text format.
func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	h, err := s.Source.Health(r.Context())
	if err != nil && !errors.Is(err, warehouse.ErrMissing) {
		http.Error(w, s.Source.Explain(err), source.StatusOf(err))
		return
	}
	now := s.Source.Now()
	metrics := struct {
		health.Assessment
		HasWarehouse, HasAge bool
		Age                  time.Duration
		Syncs                admin.SyncState
	}{h, err == nil, !h.Stalest.IsZero() && !h.IsMisdated(now), max(0, now.Sub(h.Stalest)), s.schedule.State()}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_ = metricsTemplate.Execute(w, metrics) // fails only if the visitor has left
}
