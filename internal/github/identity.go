package github

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// TokenKind is the sort of a token, in words for its user.
type TokenKind string

// The kinds that GitHub issues. Tokens from before 2021 have no prefix to tell theirs by.
const (
	ClassicToken      TokenKind = "classic personal token"
	OAuthToken        TokenKind = "OAuth token"
	FineGrainedToken  TokenKind = "fine-grained personal token"
	InstallationToken TokenKind = "token of an App or of GitHub Actions"
	AppUserToken      TokenKind = "user token of an App"
	UnknownToken      TokenKind = "token of an unknown kind"
)

var kindByPrefix = map[string]TokenKind{
	"ghp": ClassicToken, "gho": OAuthToken, "github": FineGrainedToken, "ghs": InstallationToken, "ghu": AppUserToken,
}

// HasPermissions reports whether such a token has permissions in place of scopes.
// GitHub names a scope that a token lacks, but may answer with an empty list for a permission.
func (k TokenKind) HasPermissions() bool {
	return k == FineGrainedToken || k == InstallationToken || k == AppUserToken
}

// TokenKind tells the token's kind without a request.
func (c *Client) TokenKind() TokenKind {
	token, isStatic := c.credentials.(staticToken)
	if !isStatic {
		return InstallationToken
	}
	prefix, _, _ := strings.Cut(token.secret(), "_")
	if kind, isKnown := kindByPrefix[prefix]; isKnown {
		return kind
	}
	return UnknownToken
}

// Identity is what GitHub's answers have said of the server and the token.
type Identity struct {
	// Product names the kind of server, and nothing of its address.
	Product string
	// Version is an Enterprise Server's.
	Version string
	// Scopes is nil unless GitHub lists the token's scopes.
	Scopes []string
	// TokenSource says where the token came from.
	TokenSource string
}

// Identity reads the headers of the latest good answer.
func (c *Client) Identity() Identity {
	header, _ := c.goodHeader.Load().(http.Header)
	identity := identityIn(header)
	identity.Product, identity.TokenSource = "another server", c.credentials.String()
	switch {
	case c.endpoint.Host == dotCom:
		identity.Product = dotCom
	case strings.HasSuffix(c.endpoint.Host, tenantSuffix):
		identity.Product = "Enterprise Cloud with data residency"
	case identity.Version != "" || c.endpoint.isEnterpriseServer():
		identity.Product = "Enterprise Server"
	}
	return identity
}

func identityIn(header http.Header) Identity {
	identity := Identity{Version: header.Get("X-Github-Enterprise-Version")}
	if listed := header.Values("X-Oauth-Scopes"); listed != nil {
		identity.Scopes = append([]string{}, strings.Fields(strings.ReplaceAll(listed[0], ",", " "))...)
	}
	return identity
}

// ScopeList is the same for the same scopes. It is "" only if GitHub does not list them.
func (i Identity) ScopeList() string {
	if i.Scopes == nil {
		return ""
	}
	return fmt.Sprint(slices.Sorted(slices.Values(i.Scopes)))
}

func (c *Client) keepIdentity(response *http.Response) {
	if response.StatusCode == http.StatusOK {
		c.goodHeader.Store(response.Header)
	}
}
