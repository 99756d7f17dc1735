package auth

import (
	"context"
	"net/http"
	"time"
)

const (
	sessionCookie = "hubtally_session"
	sessionLife   = 12 * time.Hour
)

// session loads the one that a request's cookie names. It is empty if that is unknown, expired or ended.
func (g *Gate) session(r *http.Request) (context.Context, error) {
	token := ""
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		token = cookie.Value
	}
	return g.sessions.Load(r.Context(), token)
}

func (g *Gate) visitorWithSession(r *http.Request) Visitor {
	session, err := g.session(r)
	if err != nil {
		return Visitor{}
	}
	return Visitor{g.sessions.GetString(session, "name"), Role(g.sessions.GetInt(session, "role"))}
}

// startSession replaces any earlier one, so that a cookie which was planted before a sign-in gains nothing.
func (g *Gate) startSession(w http.ResponseWriter, r *http.Request, who Visitor) error {
	session, err := g.session(r)
	if err != nil {
		return err
	}
	if err := g.sessions.RenewToken(session); err != nil {
		return err
	}
	g.sessions.Put(session, "name", who.Name)
	g.sessions.Put(session, "role", int(who.Role))
	token, _, err := g.sessions.Commit(session)
	if err == nil {
		g.setCookie(w, sessionCookie, "/", token, g.sessions.Lifetime)
	}
	return err
}

// endSession makes every copy of the cookie worthless.
func (g *Gate) endSession(w http.ResponseWriter, r *http.Request) error {
	session, err := g.session(r)
	if err != nil {
		return err
	}
	g.setCookie(w, sessionCookie, "/", "", -time.Second)
	return g.sessions.Destroy(session)
}

func (g *Gate) setCookie(w http.ResponseWriter, name, path, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: path, MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: g.origin.Scheme == "https", SameSite: http.SameSiteLaxMode,
	})
}
