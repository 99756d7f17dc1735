package web

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"golang.org/x/oauth2"

	"github.com/hubtally/hubtally/internal/web/auth"
)

func TestTokensGuardAllButHealth(t *testing.T) {
	viewerToken, adminToken := strings.Repeat("v", 24), strings.Repeat("a", 24)
	g := startServer(t, &Server{Access: auth.Access{ViewerToken: viewerToken, AdminToken: adminToken}})
	g.expect("GET /healthz", 200, "ok")
	for _, path := range []string{"/", "/data", "/flow?csv=0", "/admin", "/metrics", "/api/v1/reports", "/api/v1/openapi.json", "/nothing"} {
		g.expect("GET "+path, 401, "ign in", "Authorization: Bearer ")
	}
	g.expect("GET /metrics", 200, "hubtally_", "Authorization: Bearer "+viewerToken)
	g.expect("POST /admin form=bugs&bug_labels=x", 403, "Admins only", "Authorization: Bearer "+viewerToken)
	g.expect("POST /auth/sign-in token=wrong", 401, "not right")
	g.expect("POST /auth/sign-in next=/admin&token="+adminToken, 200, "Bug labels")
	g.expect("GET /admin", 200, "Sign out")
	g.expect("GET /auth/sign-in", 200, "Overview")
	g.expect("POST /auth/sign-out", 401, "Sign in")
	g.expect("GET /auth/sign-in", 401, "Sign in")
}

// fakeProvider signs anyone in at once, with the given claims over its usual ones.
func fakeProvider(t *testing.T, key *rsa.PrivateKey, claims jwt.MapClaims) string {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	var asked sync.Map
	mux.HandleFunc("/.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"issuer":"%[1]s","authorization_endpoint":"%[1]s/authorize","token_endpoint":"%[1]s/token","jwks_uri":"%[1]s/keys"}`, server.URL)
	})
	mux.HandleFunc("/keys", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"keys":[{"kty":"RSA","e":"AQAB","n":%q}]}`, base64.RawURLEncoding.EncodeToString(key.N.Bytes()))
	})
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.FormValue("code_challenge"), r.FormValue("nonce"))
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+r.FormValue("state"), http.StatusFound)
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		nonce, isKnown := asked.Load(oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")))
		if _, secret, _ := r.BasicAuth(); !isKnown || secret != "secret" {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		all := jwt.MapClaims{"iss": server.URL, "aud": "tally", "exp": time.Now().Add(time.Hour).Unix(), "nonce": nonce, "email": "Otter@acme.example", "email_verified": true}
		maps.Copy(all, claims)
		signed, _ := jwt.NewWithClaims(jwt.SigningMethodRS256, all).SignedString(key)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token":"x","id_token":%q}`, signed)
	})
	return server.URL
}

func TestOIDCAdmitsOnlyVerifiedListedAddresses(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		claims jwt.MapClaims
		status int
		want   string
	}{
		{nil, 200, "Bug labels"},
		{jwt.MapClaims{"email": "lynx@acme.example", "email_verified": "true"}, 403, "Admins only"},
		{jwt.MapClaims{"email": "lynx@notacme.example"}, 403, "not among the viewers"},
		{jwt.MapClaims{"email_verified": false}, 401, "did not confirm"},
		{jwt.MapClaims{"nonce": "other"}, 401, "did not confirm"},
		{jwt.MapClaims{"aud": "other"}, 401, "did not confirm"},
		{jwt.MapClaims{"exp": 1}, 401, "did not confirm"},
	} {
		g := startServer(t, &Server{Access: auth.Access{
			Issuer: fakeProvider(t, key, c.claims), ClientID: "tally", ClientSecret: "secret",
			Viewers: []string{"@acme.example"}, Admins: []string{"otter@acme.example"},
		}})
		g.expect("GET /admin", 401, "/auth/oidc?next=%2Fadmin")
		g.expect("POST /auth/sign-in token=", 401, "not right")
		g.expect("GET /auth/callback?code=c&state=", 400, "Start again")
		g.expect("GET /auth/oidc?next=/admin", c.status, c.want)
	}
}
