package auth

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestOnlyALiveCookieOfThisGateIdentifies(t *testing.T) {
	newGate := func() *Gate {
		g, err := NewGate(t.Context(), nil, Access{AdminToken: strings.Repeat("a", minTokenLength)}, "127.0.0.1:8080")
		if err != nil {
			t.Fatal(err)
		}
		return g
	}
	gate := newGate()
	for _, c := range []struct {
		name   string
		issuer *Gate
		life   time.Duration
		want   Role
	}{{"its own", gate, time.Hour, Admin}, {"expired", gate, -time.Hour, Stranger}, {"another gate's", newGate(), time.Hour, Stranger}} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
		c.issuer.setCookie(w, sessionCookie, ticket{Visitor: Visitor{"x", Admin}}, c.life)
		r.Header.Set("Cookie", strings.Split(w.Header().Get("Set-Cookie"), ";")[0])
		if got := gate.Identify(r).Role; got != c.want {
			t.Errorf("%s: role %d, want %d", c.name, got, c.want)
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
