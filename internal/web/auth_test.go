package web

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v4"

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

func TestHealthAnswersUnderAnyHostName(t *testing.T) {
	for _, access := range []auth.Access{{}, {PublicURL: "https://tally.example", ViewerToken: strings.Repeat("v", 24)}} {
		g := startServer(t, &Server{Access: access})
		g.expect("GET /healthz", 200, "ok", "Host: balancer.example", "Via: 1.1 proxy")
		g.expect("GET /", 421, "does not answer", "Host: balancer.example")
	}
}

// outcome is the answer at the end of a sign-in that leads to the Admin page.
type outcome struct {
	status int
	text   string
}

var (
	asAdmin   = outcome{200, "Bug labels"}
	asViewer  = outcome{403, "Admins only"}
	notListed = outcome{403, "not among the viewers"}
	failed    = outcome{401, "failed. Try again"}
)

func (g *guest) expectSignIn(startPath string, want outcome) {
	g.t.Helper()
	g.expect("GET /admin", 401, startPath+"?next=%2Fadmin")
	g.expect("GET "+startPath+"?next=/admin", want.status, want.text)
	if want != asAdmin && want != asViewer {
		g.expect("GET /metrics", 401, "sign in")
	}
}

func TestOIDCAdmitsOnlyVerifiedListedAddresses(t *testing.T) {
	type claims = jwt.MapClaims
	verified := claims{"email_verified": true}
	unverified, unknown, personal := outcome{403, "has not verified"}, outcome{403, "--oidc-trust-email"}, outcome{403, "does not manage it"}
	for name, c := range map[string]struct {
		oidcShape
		trusts bool
		want   outcome
	}{
		"listed address":  {oidcShape{token: claims{"email": "Otter@acme.example", "email_verified": true}}, false, asAdmin},
		"listed domain":   {oidcShape{token: claims{"email": "lynx@acme.example", "email_verified": "true"}}, false, asViewer},
		"other domain":    {oidcShape{token: claims{"email": "lynx@notacme.example", "email_verified": true}}, false, notListed},
		"two domains":     {oidcShape{token: claims{"email": "lynx@other.example@acme.example", "email_verified": true}}, false, notListed},
		"unverified":      {oidcShape{token: claims{"email_verified": false}, userInfo: verified}, false, unverified},
		"no address":      {oidcShape{token: claims{"email": nil}, userInfo: claims{"email": nil}}, true, outcome{403, "no e-mail address"}},
		"another attempt": {oidcShape{token: claims{"email_verified": true, "nonce": "other"}}, false, failed},
		"another client":  {oidcShape{token: claims{"email_verified": true, "aud": "other"}}, false, failed},
		"expired":         {oidcShape{token: claims{"email_verified": true, "exp": 1}}, false, failed},

		"Entra":                    {oidcShape{token: claims{"xms_edov": true}}, false, asAdmin},
		"Entra, quoted":            {oidcShape{token: claims{"xms_edov": "1"}}, false, asAdmin},
		"Entra, foreign domain":    {oidcShape{token: claims{"xms_edov": false}}, false, unverified},
		"Entra, no claim":          {oidcShape{}, false, unknown},
		"Entra, no claim, trust":   {oidcShape{}, true, asAdmin},
		"trust admits no outsider": {oidcShape{token: claims{"email": "lynx@other.example"}}, true, notListed},

		"Okta":                  {oidcShape{userInfo: verified}, false, asAdmin},
		"Okta, thin token":      {oidcShape{token: claims{"email": nil}, userInfo: verified}, false, asAdmin},
		"Okta, unverified":      {oidcShape{userInfo: claims{"email_verified": false}}, false, unverified},
		"Okta, another sub":     {oidcShape{userInfo: claims{"email_verified": true, "sub": "lynx"}}, false, failed},
		"Okta, another address": {oidcShape{userInfo: claims{"email_verified": true, "email": "otter@other.example"}}, false, notListed},

		"Google Workspace":          {oidcShape{isGoogle: true, token: claims{"email_verified": true, "hd": "acme.example"}}, false, asAdmin},
		"Google, second domain":     {oidcShape{isGoogle: true, token: claims{"email_verified": true, "hd": "acme.example", "email": "lynx@labs.example"}}, false, asViewer},
		"Google, personal":          {oidcShape{isGoogle: true, token: verified}, false, personal},
		"Google, another Workspace": {oidcShape{isGoogle: true, token: claims{"email_verified": true, "hd": "other.example"}}, false, personal},
		"Gmail":                     {oidcShape{isGoogle: true, token: claims{"email_verified": true, "email": "x@gmail.com"}}, false, asViewer},
	} {
		t.Run(name, func(t *testing.T) {
			_, access := fakeOIDC(t, c.oidcShape)
			access.Viewers, access.Admins, access.TrustEmail = []string{"@acme.example", "@labs.example", "x@gmail.com"}, []string{"otter@acme.example"}, c.trusts
			g := startServer(t, &Server{Access: access})
			g.expect("POST /auth/sign-in token=", 401, "not right")
			g.expect("GET /auth/callback?code=otter&state=", 400, "Start again")
			g.expectSignIn("/auth/oidc", c.want)
			g.expect("GET /auth/oidc?another-account", 200, `id="lynx"`)
		})
	}
}

func TestGitHubAdmitsByOrganizationTeamOrLogin(t *testing.T) {
	invited, saml := outcome{403, "has not accepted its invitation"}, outcome{403, "needs SAML single sign-on"}
	for _, c := range []struct {
		viewers, admins string
		want            outcome
	}{
		{"org:acme", "", asViewer},
		{"", "org:ACME", asAdmin},
		{"org:acme", "team:acme/platform", asAdmin},
		{"org:acme", "team:acme/other", asViewer},
		{"user:lynx", "user:Otter", asAdmin},
		{"user:lynx org:other team:acme/other org:otter", "", notListed},
		{"org:invited", "", invited},
		{"team:acme/invited", "", invited},
		{"org:restricted", "", outcome{403, "restricts OAuth apps"}},
		{"team:restricted/platform", "", outcome{403, "/settings/connections/applications/tally"}},
		{"org:closed", "", outcome{403, "GitHub said: No &lt;b&gt;"}},
		{"org:saml", "", saml},
		{"org:hidden-saml", "", saml},
		{"org:acme", "org:saml org:down", asViewer},
		{"org:limited", "", failed},
		{"org:down", "", failed},
	} {
		t.Run(c.viewers+","+c.admins, func(t *testing.T) {
			_, access := fakeGitHub(t)
			access.Viewers, access.Admins = strings.Fields(c.viewers), strings.Fields(c.admins)
			startServer(t, &Server{Access: access}).expectSignIn("/auth/github", c.want)
		})
	}
}

func TestGitHubSignInFailsOnAWrongSecret(t *testing.T) {
	_, access := fakeGitHub(t)
	access.GitHub.ClientSecret, access.Viewers = "mistyped", []string{"user:otter"}
	startServer(t, &Server{Access: access}).expectSignIn("/auth/github", failed)
}

func TestAnAttemptBelongsToOneBrowserAndProvider(t *testing.T) {
	hub, withGitHub := fakeGitHub(t)
	_, access := fakeOIDC(t, oidcShape{token: jwt.MapClaims{"email": "user:otter", "email_verified": true}})
	access.GitHub, access.Transport, access.Admins = withGitHub.GitHub, hub.Client().Transport, []string{"user:otter", "@acme.example"}
	g := startServer(t, &Server{Access: access})
	g.expectSignIn("/auth/oidc", notListed) // an address cannot pass for a login
	g.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	var answer string
	for range 30 { // more abandoned attempts than the limit on headers could hold
		_, _, header := g.send("GET /auth/github?next=/" + strings.Repeat("x", 1900))
		location, err := url.Parse(header.Get("Location"))
		if err != nil || !location.Query().Has("state") {
			t.Fatalf("no sign-in began: %v", header)
		}
		answer = "?code=otter&state=" + location.Query().Get("state")
	}
	elsewhere := &guest{t: t, base: g.base, client: &http.Client{}}
	elsewhere.expect("GET /auth/github/callback"+answer, 400, "another browser")
	g.expect("GET /auth/callback"+answer, 400, "Start again")
}
