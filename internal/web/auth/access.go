package auth

import (
	"errors"
	"fmt"
	"net"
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

	minTokenLength = 24
)

// Access says where the server is reached, and who may use it.
type Access struct {
	PublicURL               string
	ViewerToken, AdminToken string

	Issuer, ClientID, ClientSecret string
	// Viewers and Admins hold e-mail addresses, and domains as @example.com.
	Viewers, Admins []string
}

func (a Access) hasTokens() bool { return a.ViewerToken+a.AdminToken != "" }

// HasSignIn reports whether visitors must sign in.
func (a Access) HasSignIn() bool { return a.hasTokens() || a.Issuer != "" }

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
	if err := a.validateOIDC(host); err != nil {
		return err
	}
	if (!isLoopback(host) || a.PublicURL != "") && !a.HasSignIn() {
		return fmt.Errorf("others could reach this address, so it needs sign-in: set %s or %s in the environment, or use --oidc-issuer", ViewerTokenName, AdminTokenName)
	}
	return nil
}

func (a Access) validateOIDC(listenHost string) error {
	people := slices.Concat(a.Viewers, a.Admins)
	if a.Issuer+a.ClientID == "" && len(people) == 0 {
		return nil
	}
	issuer, err := url.Parse(a.Issuer)
	switch {
	case a.Issuer == "" || a.ClientID == "" || len(people) == 0:
		return errors.New("OIDC needs --oidc-issuer, --oidc-client-id, and someone in --viewers or --admins")
	case err != nil || (issuer.Scheme != "https" && (issuer.Scheme != "http" || !isLoopback(issuer.Hostname()))):
		return fmt.Errorf("--oidc-issuer is %.80q: give the provider's https address", a.Issuer)
	case a.PublicURL == "" && !isLoopback(listenHost):
		return errors.New("OIDC needs --public-url, the address that the provider sends visitors back to")
	}
	for _, entry := range people {
		if _, domain, _ := strings.Cut(strings.TrimSpace(entry), "@"); domain == "" || strings.ContainsAny(strings.TrimSpace(entry), "* ;") {
			return fmt.Errorf("--viewers or --admins has %.60q: give an e-mail address, or a domain as @example.com", entry)
		}
	}
	return nil
}

func (a Access) roleOf(email string) Role {
	// Only ASCII is folded: Unicode would make the Kelvin sign of a look-alike address into a k.
	fold := func(text string) string {
		return strings.Map(func(r rune) rune {
			if 'A' <= r && r <= 'Z' {
				return r + 'a' - 'A'
			}
			return r
		}, text)
	}
	matches := func(entry string) bool {
		entry = fold(strings.TrimSpace(entry))
		return entry == fold(email) || (strings.HasPrefix(entry, "@") && strings.HasSuffix(fold(email), entry))
	}
	switch {
	case slices.ContainsFunc(a.Admins, matches):
		return Admin
	case slices.ContainsFunc(a.Viewers, matches):
		return Viewer
	}
	return Stranger
}
