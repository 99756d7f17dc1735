package github

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func noVariables(string) string { return "" }

func TestFindCredentials(t *testing.T) {
	// Keep the real gh and its login out of the test.
	for _, name := range []string{"PATH", "GH_PATH", "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"} {
		t.Setenv(name, "")
	}
	t.Setenv("GH_CONFIG_DIR", filepath.Dir(writeFile(t, "hosts.yml", "git.example:\n  oauth_token: from-gh\n")))
	cloud, _ := EndpointForHost("github.com")
	enterprise, _ := EndpointForHost("git.example")
	all := map[string]string{"GH_ENTERPRISE_TOKEN": "e", "GH_TOKEN": " a\r\n", "GITHUB_TOKEN": "b"}
	for _, test := range []struct {
		endpoint  Endpoint
		variables map[string]string
		want      string
		err       error
	}{
		{cloud, all, "a", nil},
		{enterprise, all, "e", nil},
		{enterprise, map[string]string{"GH_TOKEN": " ", "GITHUB_TOKEN": "b"}, "b", nil},
		{enterprise, nil, "from-gh", nil},
		{cloud, map[string]string{"GH_ENTERPRISE_TOKEN": "e"}, "", ErrNoToken},
		{cloud, map[string]string{"GH_TOKEN": "secret\nmore"}, "", ErrBadToken},
	} {
		credentials, err := FindCredentials(test.endpoint, func(name string) string { return test.variables[name] }, nil)
		if !errors.Is(err, test.err) || strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("%v: got %v, want %v", test.variables, err, test.err)
		}
		if err == nil {
			token, _ := credentials.token(t.Context(), nil)
			equal(t, "token", token, test.want)
		}
	}
}

func TestStaticToken(t *testing.T) {
	printed := fmt.Sprintf("%v %+[1]v %#[1]v", StaticToken(testToken))
	equal(t, "token printed", strings.Contains(printed, testToken), false)
	for token, want := range map[string]error{" ": ErrNoToken, "a\x00b": ErrBadToken} {
		s := script(success)
		equal(t, want.Error(), errors.Is(query(t, s.client(Options{Credentials: StaticToken(token)})), want), true)
		equal(t, "requests", len(s.requests), 0)
	}
}

// appServer issues hour-long tokens by a clock of its own.
type appServer struct {
	key    *rsa.PublicKey
	mu     sync.Mutex
	now    time.Time
	issued int
	valid  string
}

func (s *appServer) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Date", s.now.Format(http.TimeFormat))
	bearer := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	var claims jwt.RegisteredClaims
	_, err := jwt.NewParser(jwt.WithoutClaimsValidation()).ParseWithClaims(bearer, &claims, func(*jwt.Token) (any, error) { return s.key, nil })
	signed := err == nil && claims.Issuer == "1" && claims.VerifyIssuedAt(s.now, true) && claims.VerifyExpiresAt(s.now, true)
	switch {
	case r.URL.Path == "/graphql" && bearer == s.valid:
		fmt.Fprint(w, success.body)
	case !signed:
		w.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path == "/app/installations/2/access_tokens":
		s.issued++
		s.valid = fmt.Sprint("ghs_", s.issued)
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"token":%q,"expires_at":%q}`, s.valid, s.now.Add(time.Hour).Format(time.RFC3339))
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

func TestAppLogin(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	text := string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	path := writeFile(t, "app.pem", "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	s := &appServer{key: &key.PublicKey, now: time.Now().UTC().AddDate(0, -4, 0)}
	endpoint := loopbackEndpoint(t, s.serve)
	login := func(app App) *Client {
		credentials, err := FindCredentials(endpoint, noVariables, &app)
		if err != nil {
			t.Fatal(err)
		}
		return New(Options{Endpoint: endpoint, Credentials: credentials, BackoffUnit: time.Millisecond})
	}

	c := login(App{1, 2, path})
	for i, change := range []func(){
		func() {},
		func() { s.now = s.now.Add(57 * time.Minute) },
		func() { s.valid = "revoked" },
	} {
		s.mu.Lock()
		change()
		s.mu.Unlock()
		for range 3 {
			mustQuery(t, c)
		}
		s.mu.Lock()
		equal(t, "tokens issued", s.issued, i+1)
		s.mu.Unlock()
	}

	for _, app := range []App{{9, 2, path}, {1, 9, path}} {
		err := query(t, login(app))
		equal(t, "bad credentials", errors.Is(err, ErrBadToken), true)
		mentions(t, err, "installation id")
	}
	for _, app := range []App{{1, 0, path}, {1, 2, path + ".missing"}, {1, 2, writeFile(t, "x.pem", "words")}, {1, 2, text}} {
		_, err := FindCredentials(endpoint, noVariables, &app)
		equal(t, "refused without the key", errors.Is(err, ErrBadToken) && !strings.Contains(err.Error(), "BEGIN"), true)
	}
}
