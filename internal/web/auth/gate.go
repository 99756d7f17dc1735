// Package auth decides who a visitor is, and signs people in and out.
package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/alexedwards/scs/v2"

	"github.com/hubtally/hubtally/internal/web/api"
	"github.com/hubtally/hubtally/internal/web/pages"
)

// Role is what a visitor may do.
type Role int

// A stranger may only sign in, a viewer may read, and an admin may also change settings.
const (
	Stranger Role = iota
	Viewer
	Admin
)

// Visitor is who sent a request.
type Visitor struct {
	Name string
	Role Role
}

type Gate struct {
	site   *pages.Site
	access Access
	origin *url.URL
	// sessions are kept in memory, so that none outlives the tokens and lists that admitted it.
	sessions *scs.SessionManager
	// key signs the cookie of a sign-in in progress.
	key       []byte
	providers []*provider
}

// NewGate checks the settings against the listening address, and looks up the OIDC provider if there is one.
func NewGate(ctx context.Context, site *pages.Site, access Access, listening string) (*Gate, error) {
	if err := access.Validate(listening); err != nil {
		return nil, err
	}
	origin, err := url.Parse(strings.TrimSuffix(cmp.Or(access.PublicURL, "http://"+listening), "/"))
	if err != nil {
		return nil, err
	}
	g := &Gate{site: site, access: access, origin: origin, sessions: scs.New(), key: []byte(rand.Text() + rand.Text())}
	g.sessions.Lifetime = sessionLife
	if access.GitHub.ClientID != "" {
		g.providers = append(g.providers, newGitHubProvider(access, site.Log))
	}
	if access.Issuer != "" {
		p, err := discoverOIDC(ctx, access)
		if err != nil {
			return nil, err
		}
		g.providers = append(g.providers, p)
	}
	return g, nil
}

// Origin is the scheme and host at which visitors reach the server.
func (g *Gate) Origin() string { return g.origin.String() }

// Guard lets viewers and admins through, and asks anyone else to sign in.
func (g *Gate) Guard(inner http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if g.Identify(r).Role != Stranger {
			inner.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Bearer realm="hubtally"`)
		switch {
		case strings.HasPrefix(r.URL.Path, "/api/") || r.URL.Path == "/metrics":
			api.WriteError(w, http.StatusUnauthorized, "sign in, or send a viewer or admin token as Authorization: Bearer TOKEN")
		case r.Method == http.MethodGet:
			g.askToSignIn(w, r, http.StatusUnauthorized, r.URL.RequestURI(), "")
		default:
			g.askToSignIn(w, r, http.StatusUnauthorized, "/", "Nothing was changed. Sign in, then try again.")
		}
	})
}

// Identify says who sent a request. With no sign-in, everyone is an admin.
func (g *Gate) Identify(r *http.Request) Visitor {
	if !g.access.HasSignIn() {
		return Visitor{"local", Admin}
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return g.visitorWithToken(token)
	}
	return g.visitorWithSession(r)
}

func (g *Gate) visitorWithToken(token string) Visitor {
	given := sha256.Sum256([]byte(strings.TrimSpace(token))) // hashed, so that timing does not reveal the token's length
	matches := func(secret string) bool {
		wanted := sha256.Sum256([]byte(secret))
		return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && secret != ""
	}
	switch {
	case matches(g.access.AdminToken):
		return Visitor{"Admin", Admin}
	case matches(g.access.ViewerToken):
		return Visitor{"Viewer", Viewer}
	}
	return Visitor{}
}

var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP"}

// AnswersTo keeps another site from reaching the server under a name of its own,
// and a proxy from passing strangers off as local visitors.
func (g *Gate) AnswersTo(r *http.Request) bool {
	host := hostOf(r.Host)
	if !g.access.HasSignIn() {
		return isLoopback(host) && !slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header.Get(name) != "" })
	}
	_, notAnIP := netip.ParseAddr(host)
	acceptsAnyName := g.access.PublicURL == "" && !isLoopback(g.origin.Hostname())
	return notAnIP == nil || isLoopback(host) || strings.EqualFold(host, g.origin.Hostname()) || acceptsAnyName
}

func hostOf(address string) string { return (&url.URL{Host: address}).Hostname() }

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}
