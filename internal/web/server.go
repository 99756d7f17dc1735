package web

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hubtally/hubtally/internal/config"
)

const (
	maxHeaderBytes = 32 << 10
	maxBodyBytes   = 256 << 10
	readTimeout    = 10 * time.Second
	writeTimeout   = time.Minute
	shutdownGrace  = 10 * time.Second
	// configPoll is how soon a hand edit reaches a running sync when nobody visits.
	configPoll = 2 * time.Second

	contentPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Server puts the API, sign-in, the settings page and background syncs around a Site.
type Server struct {
	Site   *Site
	Config *config.Live
	Access Access
	// Sync runs one sync under the given settings. It is nil if the server cannot sync.
	Sync func(context.Context, config.Settings) error
	// SyncEvery is the pause between syncs. At zero, only an admin starts one.
	SyncEvery time.Duration

	gate     *gate
	schedule schedule
}

// Serve answers on the listener until ctx ends, then lets the requests and the sync in progress finish.
// It calls ready once it can answer.
func (s *Server) Serve(ctx context.Context, listener net.Listener, ready func(address string)) (err error) {
	defer listener.Close()
	if s.gate, err = newGate(ctx, s.Site, s.Access, listener.Addr().String()); err != nil {
		return err
	}
	s.Site.Frame, s.schedule.wake = s.decorate, make(chan struct{}, 1)
	s.Site.Project = func() config.Project {
		settings, _ := s.Config.Current()
		return settings.Project
	}
	server := &http.Server{
		Handler: s.handler(), MaxHeaderBytes: maxHeaderBytes, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: time.Minute,
		ErrorLog: slog.NewLogLogger(s.Site.Log.Handler(), slog.LevelWarn),
	}
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if s.Sync != nil {
		background.Go(func() { s.syncRegularly(ctx) })
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	ready(s.gate.origin.String())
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

func (s *Server) handler() http.Handler {
	guarded := http.NewServeMux()
	s.Site.Routes(guarded)
	s.Site.apiRoutes(guarded)
	s.adminRoutes(guarded)
	guarded.HandleFunc("GET /metrics", s.serveMetrics)

	mux := http.NewServeMux()
	mux.Handle("/", s.gate.guard(guarded))
	mux.Handle("GET /assets/{name}", guarded) // the sign-in page needs them, and they hold no data
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	s.gate.routes(mux)

	sameOrigin := http.NewCrossOriginProtection()
	_ = sameOrigin.AddTrustedOrigin(s.gate.origin.String()) // Access.Validate has checked its form
	inner := http.MaxBytesHandler(sameOrigin.Handler(mux), maxBodyBytes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if !s.gate.answersTo(r) {
			http.Error(w, "This server does not answer to that address. Behind a proxy, start it with --public-url and sign-in.", http.StatusMisdirectedRequest)
			return
		}
		inner.ServeHTTP(w, r)
	})
}

var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP"}

// answersTo keeps another site from reaching the server under a name of its own,
// and a proxy from passing strangers off as local visitors.
func (g *gate) answersTo(r *http.Request) bool {
	host := hostOf(r.Host)
	if !g.access.hasSignIn() {
		return isLoopback(host) && !slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header.Get(name) != "" })
	}
	_, notAnAddress := netip.ParseAddr(host)
	namesAreUnknown := g.access.PublicURL == "" && !isLoopback(g.origin.Hostname())
	return notAnAddress == nil || isLoopback(host) || strings.EqualFold(host, g.origin.Hostname()) || namesAreUnknown
}

func hostOf(address string) string { return (&url.URL{Host: address}).Hostname() }

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// decorate adds the account, the Admin entry and the banners to a page's frame.
func (s *Server) decorate(r *http.Request, f *frame) {
	who := s.gate.identify(r)
	if who.Role == stranger {
		f.Menu = nil
		return
	}
	if s.Access.hasSignIn() {
		f.Account, f.SignOut = who.Name, signOutPath
	}
	if who.Role == admin {
		f.Menu = append(f.Menu, link{Text: "Admin", Href: adminPath, IsCurrent: f.Path == adminPath})
	}
	if _, broken := s.Config.Current(); broken != nil {
		banner := "The config file has a mistake, so its last good settings are in use."
		if who.Role == admin {
			banner += " " + broken.Error()
		}
		f.Banners = append(f.Banners, banner)
	}
	if banner := s.schedule.read().banner(s.Site.Now()); banner != "" {
		f.Banners = append(f.Banners, banner)
	}
}
