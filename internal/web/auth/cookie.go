package auth

import (
	"net/http"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

const (
	sessionCookie = "hubtally_session"
	sessionLife   = 12 * time.Hour
)

// ticket is a signed cookie's content: a visitor, or a sign-in in progress.
type ticket struct {
	jwt.RegisteredClaims
	Visitor Visitor `json:",omitzero"`
	Attempt attempt `json:",omitzero"`
}

func (g *Gate) setCookie(w http.ResponseWriter, name string, t ticket, life time.Duration) {
	t.ExpiresAt = jwt.NewNumericDate(time.Now().Add(life))
	signed, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, t).SignedString(g.key) // fails only on a key of another type
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: signed, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: g.origin.Scheme == "https", SameSite: http.SameSiteLaxMode,
	})
}

// readCookie gives an empty ticket for a cookie that is missing, altered or expired.
func (g *Gate) readCookie(r *http.Request, name string) (t ticket) {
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
