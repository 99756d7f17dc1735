package auth

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func newGate(t *testing.T) *Gate {
	t.Helper()
	g, err := NewGate(t.Context(), nil, Access{AdminToken: strings.Repeat("a", minTokenLength)}, "127.0.0.1:8080")
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// signedIn gives a request with the cookie that a sign-in from the earlier request gets.
func signedIn(t *testing.T, g *Gate, earlier *http.Request, role Role) *http.Request {
	t.Helper()
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, SignOutPath, nil)
	if err := g.startSession(w, earlier, Visitor{"x", role}); err != nil {
		t.Fatal(err)
	}
	r.Header.Set("Cookie", strings.Split(w.Header().Get("Set-Cookie"), ";")[0])
	return r
}

func TestOnlyALiveSessionOfThisGateIdentifies(t *testing.T) {
	gate, stranger := newGate(t), httptest.NewRequest(http.MethodGet, "/", nil)
	live, signedOut, replaced := signedIn(t, gate, stranger, Admin), signedIn(t, gate, stranger, Admin), signedIn(t, gate, stranger, Viewer)
	replacing := signedIn(t, gate, replaced, Admin)
	routes := http.NewServeMux()
	gate.Routes(routes)
	routes.ServeHTTP(httptest.NewRecorder(), signedOut)
	gate.sessions.Lifetime = -time.Hour
	for name, c := range map[string]struct {
		request *http.Request
		want    Role
	}{
		"live": {live, Admin}, "signed out": {signedOut, Stranger}, "replaced": {replaced, Stranger}, "replacing": {replacing, Admin},
		"expired": {signedIn(t, gate, stranger, Admin), Stranger}, "another gate's": {signedIn(t, newGate(t), stranger, Admin), Stranger},
	} {
		if got := gate.Identify(c.request).Role; got != c.want {
			t.Errorf("%s: role %d, want %d", name, got, c.want)
		}
	}
}

func TestASignInNeverEndsOnAnotherSite(t *testing.T) {
	for _, next := range []string{"//other.example", `/\other.example`, "/\t/other.example", "https://other.example"} {
		if got := localPath(next); got != "/" {
			t.Errorf("a sign-in would end at %q", got)
		}
	}
}
