package auth

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"golang.org/x/oauth2"
)

const (
	// attemptCookiePrefix is followed by the state, so that each tab has a cookie of its own.
	attemptCookiePrefix = "hubtally_attempt_"
	attemptLife         = 10 * time.Minute
	// maxAttempts keeps a browser's cookies within the server's limit on headers.
	maxAttempts = 6
)

// attempt ties the provider's answer to the browser that asked for it. It stays in a signed cookie,
// so that strangers cannot make the server store anything.
type attempt struct {
	jwt.RegisteredClaims
	Provider, State, Nonce, Verifier, Next string
}

func (g *Gate) beginAttempt(w http.ResponseWriter, r *http.Request, p *provider) attempt {
	earlier := slices.DeleteFunc(r.Cookies(), func(c *http.Cookie) bool { return !strings.HasPrefix(c.Name, attemptCookiePrefix) })
	for len(earlier) >= maxAttempts { // browsers send the oldest first
		g.setCookie(w, earlier[0].Name, authPrefix, "", -time.Second)
		earlier = earlier[1:]
	}
	a := attempt{Provider: p.name, State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: localPath(r.URL.Query().Get("next"))}
	a.ExpiresAt = jwt.NewNumericDate(time.Now().Add(attemptLife))
	signed, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, a).SignedString(g.key) // fails only on a key of another type
	g.setCookie(w, attemptCookiePrefix+a.State, authPrefix, signed, attemptLife)
	return a
}

// takeAttempt finds the attempt that the provider is answering, and removes its cookie.
// There is none if the cookie is missing, altered or expired.
func (g *Gate) takeAttempt(w http.ResponseWriter, r *http.Request, p *provider) (a attempt, found bool) {
	state := r.URL.Query().Get("state")
	cookie, err := r.Cookie(attemptCookiePrefix + state)
	if err != nil {
		return attempt{}, false
	}
	g.setCookie(w, cookie.Name, authPrefix, "", -time.Second)
	_, err = jwt.ParseWithClaims(cookie.Value, &a, func(*jwt.Token) (any, error) { return g.key, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}))
	return a, err == nil && a.State == state && a.Provider == p.name
}
