package web

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"golang.org/x/oauth2"

	"github.com/hubtally/hubtally/internal/web/auth"
)

// codeFlow is what the stand-ins for GitHub and for an OIDC provider share: OAuth's code flow, with PKCE.
// It signs otter in at once, unless it is asked for a choice or alwaysAsks is set.
type codeFlow struct {
	*httptest.Server
	mux *http.ServeMux
	// accountPrompt is the only prompt that it supports.
	accountPrompt string
	alwaysAsks    bool
	requests      sync.Map // the query that asked for a code, by its PKCE challenge
}

func newCodeFlow(t *testing.T, authorizePath, accountPrompt string) *codeFlow {
	f := &codeFlow{mux: http.NewServeMux(), accountPrompt: accountPrompt}
	f.Server = httptest.NewServer(f.mux)
	t.Cleanup(f.Close)
	f.mux.HandleFunc(authorizePath, f.authorize)
	return f
}

func (f *codeFlow) authorize(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	f.requests.Store(query.Get("code_challenge"), query)
	back := query.Get("redirect_uri") + "?state=" + query.Get("state") + "&"
	switch prompt := query.Get("prompt"); {
	case prompt != "" && prompt != f.accountPrompt:
		http.Redirect(w, r, back+"error=invalid_request", http.StatusFound)
	case prompt == "" && !f.alwaysAsks:
		http.Redirect(w, r, back+"code=otter", http.StatusFound)
	default:
		fmt.Fprintf(w, `<!doctype html><p><a id="otter" href="%[1]scode=otter">otter</a><p><a id="lynx" href="%[1]scode=lynx">lynx</a>
			<p><a id="cancel" href="%[1]serror=access_denied">Cancel</a><p><a id="fail" href="%[1]serror=server_error">Fail</a>
			<p><a id="unassigned" href="%[1]serror=access_denied&error_description=User+is+not+assigned+to+the+client+application.">Unassigned</a>`, html.EscapeString(back))
	}
}

// redeem gives the query that asked for the code, if the verifier and the secret are right.
func (f *codeFlow) redeem(r *http.Request, secret string) (url.Values, bool) {
	stored, _ := f.requests.LoadAndDelete(oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")))
	query, isKnown := stored.(url.Values)
	return query, isKnown && secret == "secret" && query.Get("redirect_uri") == r.FormValue("redirect_uri")
}

// RoundTrip sends every request to this stand-in, whatever host it names.
func (f *codeFlow) RoundTrip(r *http.Request) (*http.Response, error) {
	local := r.Clone(r.Context())
	local.URL.Scheme, local.URL.Host = "http", f.Listener.Addr().String()
	return f.Client().Transport.RoundTrip(local)
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}

var signingKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

const google = "https://accounts.google.com"

// oidcShape is what a provider says over the account's sub and its address at acme.example.
type oidcShape struct {
	isGoogle        bool
	token, userInfo jwt.MapClaims
}

func fakeOIDC(t *testing.T, shape oidcShape) (*codeFlow, auth.Access) {
	key, err := signingKey()
	if err != nil {
		t.Fatal(err)
	}
	f := newCodeFlow(t, "/authorize", "login")
	issuer := f.URL
	if shape.isGoogle {
		issuer, f.accountPrompt = google, "select_account"
	}
	claimsOf := func(account string, over jwt.MapClaims) jwt.MapClaims {
		claims := jwt.MapClaims{"sub": account, "email": account + "@acme.example"}
		maps.Copy(claims, over)
		return claims
	}
	f.mux.HandleFunc("/.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"issuer":%q,"authorization_endpoint":"%[2]s/authorize","token_endpoint":"%[2]s/token","jwks_uri":"%[2]s/keys","userinfo_endpoint":"%[2]s/userinfo"}`, issuer, f.URL)
	})
	f.mux.HandleFunc("/keys", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"keys":[{"kty":"RSA","e":"AQAB","n":%q}]}`, base64.RawURLEncoding.EncodeToString(key.N.Bytes()))
	})
	f.mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		_, secret, _ := r.BasicAuth()
		asked, isRight := f.redeem(r, secret)
		if !isRight {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		claims := jwt.MapClaims{"iss": issuer, "aud": "tally", "exp": time.Now().Add(time.Hour).Unix(), "nonce": asked.Get("nonce")}
		maps.Copy(claims, claimsOf(r.FormValue("code"), shape.token))
		signed, _ := jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key)
		writeJSON(w, map[string]string{"access_token": r.FormValue("code"), "id_token": signed})
	})
	f.mux.HandleFunc("/userinfo", func(w http.ResponseWriter, r *http.Request) {
		writeJSON(w, claimsOf(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), shape.userInfo))
	})
	return f, auth.Access{Issuer: issuer, ClientID: "tally", ClientSecret: "secret", Transport: f}
}

// fakeGitHub is an Enterprise Server. Only otter belongs to anything, and each organization behaves as its name says.
func fakeGitHub(t *testing.T) (*codeFlow, auth.Access) {
	f := newCodeFlow(t, "/login/oauth/authorize", "select_account")
	f.mux.HandleFunc("POST /login/oauth/access_token", func(w http.ResponseWriter, r *http.Request) {
		if asked, isRight := f.redeem(r, r.FormValue("client_secret")); isRight {
			writeJSON(w, map[string]string{"access_token": r.FormValue("code") + "+" + asked.Get("scope"), "token_type": "bearer"})
		} else {
			writeJSON(w, map[string]string{"error": "incorrect_client_credentials"}) // with status 200, as GitHub does
		}
	})
	type answer struct {
		status    int
		body, sso string
	}
	active, pending := answer{200, `{"state":"active"}`, ""}, answer{200, `{"state":"pending"}`, ""}
	answers := map[string]answer{
		"user/memberships/orgs/acme":                 active,
		"orgs/acme/teams/platform/memberships/otter": active,
		"orgs/acme/teams/invited/memberships/otter":  pending,
		"user/memberships/orgs/invited":              pending,
		"user/memberships/orgs/restricted":           {403, `{"message":"the organization has enabled OAuth App access restrictions"}`, ""},
		"user/memberships/orgs/closed":               {403, `{"message":"No <b>access</b>"}`, ""},
		"user/memberships/orgs/saml":                 {403, `{"message":"Resource protected by organization SAML enforcement."}`, ""},
		"user/memberships/orgs/hidden-saml":          {404, `{"message":"Not Found"}`, "required; url=" + f.URL},
		"user/memberships/orgs/limited":              {403, `{"message":"API rate limit exceeded"}`, ""},
		"user/memberships/orgs/down":                 {502, `<html>`, ""},
	}
	f.mux.HandleFunc("GET /api/v3/{path...}", func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		a, isKnown := answers[r.PathValue("path")]
		if login, _, _ := strings.Cut(token, "+"); r.PathValue("path") == "user" {
			a = answer{200, fmt.Sprintf(`{"login":%q}`, login), ""}
		} else if !isKnown || token != "otter+read:org" {
			a = answer{404, `{"message":"Not Found"}`, ""}
		}
		w.Header().Set("X-GitHub-SSO", a.sso)
		w.WriteHeader(a.status)
		fmt.Fprint(w, a.body)
	})
	return f, auth.Access{GitHub: auth.GitHubApp{ClientID: "tally", ClientSecret: "secret", WebURL: f.URL, APIURL: f.URL + "/api/v3"}, Transport: f}
}
