package auth

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// The variables that hold sign-in's secrets.
const (
	ViewerTokenName  = "HUBTALLY_VIEWER_TOKEN"
	AdminTokenName   = "HUBTALLY_ADMIN_TOKEN"
	ClientSecretName = "HUBTALLY_OIDC_CLIENT_SECRET"
	GitHubSecretName = "HUBTALLY_GITHUB_CLIENT_SECRET"

	minTokenLength = 24
)

// Access says where the server is reached, and who may use it.
type Access struct {
	PublicURL               string
	ViewerToken, AdminToken string

	Issuer, ClientID, ClientSecret string
	// TrustEmail takes the issuer's addresses as verified, whatever it says of them.
	TrustEmail bool
	GitHub     GitHubApp
	// Viewers and Admins hold e-mail addresses, @domains, org:NAME, team:ORG/SLUG and user:LOGIN.
	Viewers, Admins []string

	// Transport carries the requests to providers. Nil means net/http's default.
	Transport http.RoundTripper
}

func (a Access) client() *http.Client {
	return &http.Client{Transport: a.Transport, Timeout: requestTimeout}
}

func (a Access) hasProvider() bool { return a.Issuer != "" || a.GitHub.ClientID != "" }

func (a Access) hasTokens() bool { return a.ViewerToken+a.AdminToken != "" }

// HasSignIn reports whether visitors must sign in.
func (a Access) HasSignIn() bool { return a.hasTokens() || a.hasProvider() }

// Validate refuses settings that are partial, or that would leave the data open on the listening address.
func (a Access) Validate(listen string) error {
	host, port, err := net.SplitHostPort(listen)
	if _, notAPort := strconv.ParseUint(port, 10, 16); err != nil || notAPort != nil {
		return fmt.Errorf("--listen is %.60q: give a host and a port, such as 127.0.0.1:8080", listen)
	}
	if u, err := url.Parse(a.PublicURL); a.PublicURL != "" &&
		(err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") || !strings.EqualFold(strings.TrimSuffix(a.PublicURL, "/"), u.Scheme+"://"+u.Host)) {
		return errors.New("--public-url takes a scheme and a host with no path, such as https://tally.example.com")
	}
	for _, token := range [][2]string{{ViewerTokenName, a.ViewerToken}, {AdminTokenName, a.AdminToken}} {
		if token[1] != "" && len(token[1]) < minTokenLength {
			return fmt.Errorf("%s is shorter than %d characters: make one with `openssl rand -hex 24`", token[0], minTokenLength)
		}
	}
	if a.AdminToken != "" && a.AdminToken == a.ViewerToken {
		return fmt.Errorf("%s and %s are the same, which would make every viewer an admin: change one", ViewerTokenName, AdminTokenName)
	}
	if err := cmp.Or(a.validateEntries(), a.validateOIDC(), a.validateGitHub()); err != nil {
		return err
	}
	if a.hasProvider() && a.PublicURL == "" && !isLoopback(host) {
		return errors.New("sign-in with GitHub or OIDC needs --public-url, the address that the provider sends visitors back to")
	}
	if (!isLoopback(host) || a.PublicURL != "") && !a.HasSignIn() {
		return fmt.Errorf("others could reach this address, so it needs sign-in: set %s or %s in the environment, or use --github-client-id or --oidc-issuer", ViewerTokenName, AdminTokenName)
	}
	return nil
}

const githubEntryForms = orgPrefix + "NAME, " + teamPrefix + "ORG/SLUG or " + userPrefix + "LOGIN"

func (a Access) validateEntries() error {
	for _, entry := range a.entries() {
		if !addressEntry.MatchString(entry) && !githubEntry.MatchString(entry) {
			return fmt.Errorf("--viewers or --admins has %.60q: give an e-mail address or a domain as @example.com, or for GitHub %s", entry, githubEntryForms)
		}
	}
	return nil
}

func (a Access) validateOIDC() error {
	hasAddresses := slices.ContainsFunc(a.entries(), addressEntry.MatchString)
	if a.Issuer+a.ClientID == "" && !hasAddresses && !a.TrustEmail {
		return nil
	}
	issuer, err := url.Parse(a.Issuer)
	switch {
	case a.Issuer == "" || a.ClientID == "" || !hasAddresses:
		return errors.New("OIDC needs --oidc-issuer, --oidc-client-id, and an e-mail address or @domain in --viewers or --admins")
	case err != nil || (issuer.Scheme != "https" && (issuer.Scheme != "http" || !isLoopback(issuer.Hostname()))):
		return fmt.Errorf("--oidc-issuer is %.80q: give the provider's https address", a.Issuer)
	case a.TrustEmail && a.Issuer == googleIssuer:
		return errors.New("anyone can open a Google account on any address: remove --oidc-trust-email")
	}
	return nil
}

func (a Access) validateGitHub() error {
	hasNames := slices.ContainsFunc(a.entries(), githubEntry.MatchString)
	switch {
	case a.GitHub.ClientID == "" && !hasNames:
		return nil
	case a.GitHub.ClientID == "" || !hasNames:
		return fmt.Errorf("sign-in with GitHub needs --github-client-id, and %s in --viewers or --admins", githubEntryForms)
	case a.GitHub.ClientSecret == "":
		return fmt.Errorf("sign-in with GitHub needs the OAuth app's client secret: set %s in the environment", GitHubSecretName)
	}
	return nil
}
