package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

const (
	signInPath  = "/auth/sign-in"
	signOutPath = "/auth/sign-out"

	sessionCookie = "hubtally_session"
	sessionLife   = 12 * time.Hour
)

type role int

const (
	stranger role = iota
	viewer
	admin
)

type visitor struct {
	Name string
	Role role
}

// ticket is a signed cookie's content: a visitor, or a sign-in in progress.
type ticket struct {
	jwt.RegisteredClaims
	Visitor visitor `json:",omitzero"`
	Attempt attempt `json:",omitzero"`
}

// gate decides who a request is from.
type gate struct {
	site   *Site
	access Access
	origin *url.URL
	// key is new at each start, so that no session outlives the tokens and lists that admitted it.
	key      []byte
	provider *provider
}

func newGate(ctx context.Context, site *Site, access Access, listening string) (g *gate, err error) {
	if err := access.Validate(listening); err != nil {
		return nil, err
	}
	g = &gate{site: site, access: access, key: []byte(rand.Text() + rand.Text())}
	if g.origin, err = url.Parse(strings.TrimSuffix(cmp.Or(access.PublicURL, "http://"+listening), "/")); err == nil && access.Issuer != "" {
		g.provider, err = discover(ctx, access, g.origin.String()+callbackPath)
	}
	return g, err
}

func (g *gate) routes(mux *http.ServeMux) {
	if !g.access.hasSignIn() {
		return
	}
	mux.Handle("GET "+signInPath, g.guard(http.RedirectHandler("/", http.StatusSeeOther))) // a mistyped token leaves this address in the history
	mux.HandleFunc("POST "+signInPath, func(w http.ResponseWriter, r *http.Request) {
		who, next := g.holderOf(r.PostFormValue("token")), r.PostFormValue("next")
		if who.Role == stranger {
			g.askToSignIn(w, r, http.StatusUnauthorized, next, "That token is not right.")
			return
		}
		g.admit(w, r, who, next)
	})
	mux.HandleFunc("POST "+signOutPath, func(w http.ResponseWriter, r *http.Request) {
		g.setCookie(w, sessionCookie, ticket{}, -time.Second)
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	if g.provider != nil {
		mux.HandleFunc("GET "+startPath, g.startOIDC)
		mux.HandleFunc("GET "+callbackPath, g.finishOIDC)
	}
}

func (g *gate) guard(inner http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if g.identify(r).Role != stranger {
			inner.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Bearer realm="hubtally"`)
		switch {
		case strings.HasPrefix(r.URL.Path, "/api/") || r.URL.Path == "/metrics":
			writeAPIError(w, http.StatusUnauthorized, "sign in, or send a viewer or admin token as Authorization: Bearer TOKEN")
		case r.Method == http.MethodGet:
			g.askToSignIn(w, r, http.StatusUnauthorized, r.URL.RequestURI(), "")
		default:
			g.askToSignIn(w, r, http.StatusUnauthorized, "/", "Nothing was changed. Sign in, then try again.")
		}
	})
}

func (g *gate) identify(r *http.Request) visitor {
	if !g.access.hasSignIn() {
		return visitor{"local", admin}
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return g.holderOf(token)
	}
	return g.readCookie(r, sessionCookie).Visitor
}

func (g *gate) holderOf(token string) visitor {
	given := sha256.Sum256([]byte(strings.TrimSpace(token))) // so that the time taken does not tell the length either
	matches := func(secret string) bool {
		wanted := sha256.Sum256([]byte(secret))
		return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && secret != ""
	}
	switch {
	case matches(g.access.AdminToken):
		return visitor{"Admin", admin}
	case matches(g.access.ViewerToken):
		return visitor{"Viewer", viewer}
	}
	return visitor{}
}

func (g *gate) admit(w http.ResponseWriter, r *http.Request, who visitor, next string) {
	g.setCookie(w, sessionCookie, ticket{Visitor: who}, sessionLife)
	w.Header().Set("Location", localPath(next))
	w.WriteHeader(http.StatusSeeOther)
	g.site.Log.Debug("signed in", "visitor", who.Name, "from", r.RemoteAddr)
}

// localPath keeps a sign-in from ending on another site. Browsers read a backslash as a slash, and skip tabs.
func localPath(next string) string {
	const longest = 2000 // it has to fit in a cookie
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.HasPrefix(next, "/auth/") ||
		strings.ContainsAny(next, "\\\t\r\n") || len(next) > longest {
		return "/"
	}
	return next
}

type signInForm struct {
	Next, ProviderHref string
	TakesToken         bool
}

func (g *gate) askToSignIn(w http.ResponseWriter, r *http.Request, status int, next, problem string) {
	form := &signInForm{Next: localPath(next), TakesToken: g.access.hasTokens()}
	if g.provider != nil {
		// The attempt's cookie must be set on the host that the provider returns to.
		form.ProviderHref = g.origin.String() + startPath + "?" + url.Values{"next": {form.Next}}.Encode()
	}
	v := g.site.newView(r.Context(), &page{path: signInPath, title: "Sign in"}, nil)
	v.Problem = problem
	v.add(&block{Span: third, Admin: &adminForms{SignIn: form}})
	g.site.show(w, r, status, v)
}

func (g *gate) setCookie(w http.ResponseWriter, name string, t ticket, life time.Duration) {
	t.ExpiresAt = jwt.NewNumericDate(time.Now().Add(life))
	signed, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, t).SignedString(g.key) // fails only on a key of another type
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: signed, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: g.origin.Scheme == "https", SameSite: http.SameSiteLaxMode,
	})
}

// readCookie gives an empty ticket for a cookie that is missing, altered or expired.
func (g *gate) readCookie(r *http.Request, name string) (t ticket) {
	cookie, err := r.Cookie(name)
	if err == nil {
		_, err = jwt.ParseWithClaims(cookie.Value, &t, func(*jwt.Token) (any, error) { return g.key, nil },
			jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}))
	}
	if err != nil {
		return ticket{}
	}
	return t
}
