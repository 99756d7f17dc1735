package github

import (
	"context"
	"fmt"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
)

// Credentials supply the token of each request. Printing them shows their
// source and never the secret.
type Credentials interface {
	fmt.Stringer
	token(ctx context.Context, c *Client) (string, *failure)
	// rejected is told of a token that got a 401, and returns what the user can do.
	rejected(token string) (remedy string)
}

// FindCredentials tries the token variables through lookup, then app if it is
// not nil, then gh's login.
func FindCredentials(endpoint Endpoint, lookup func(name string) string, app *App) (Credentials, error) {
	names := []string{"GH_TOKEN", "GITHUB_TOKEN"}
	if endpoint.isEnterpriseServer() {
		names = append([]string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}, names...)
	}
	for _, name := range names {
		if value := lookup(name); strings.TrimSpace(value) != "" {
			return checkedToken(value, name, "put a valid token in "+name)
		}
	}
	if app != nil {
		return newAppLogin(*app)
	}
	login := "run `gh auth login`"
	if endpoint.Host != dotCom {
		login = "run `gh auth login --hostname " + endpoint.Host + "`"
	}
	if value, _ := auth.TokenForHost(endpoint.Host); strings.TrimSpace(value) != "" {
		return checkedToken(value, "gh's login", login)
	}
	return nil, fmt.Errorf("%w for %s: set %s in the environment or in .env, or %s", ErrNoToken, endpoint.Host, names[0], login)
}

// StaticToken returns credentials that always give one token. If it is empty
// or malformed, requests fail without being sent.
func StaticToken(token string) Credentials {
	return newStaticToken(token, "the given token", "put a valid token in GH_TOKEN, or run `gh auth login`")
}

type staticToken struct {
	// secret is a function so that no formatting verb can print it.
	secret         func() string
	source, remedy string
}

func newStaticToken(value, source, remedy string) staticToken {
	value = strings.TrimSpace(value)
	return staticToken{secret: func() string { return value }, source: source, remedy: remedy}
}

func checkedToken(value, source, remedy string) (Credentials, error) {
	token := newStaticToken(value, source, remedy)
	return token, token.check()
}

func (t staticToken) check() error {
	if t.secret() == "" {
		return fmt.Errorf("%w: %s", ErrNoToken, t.remedy)
	}
	if strings.ContainsFunc(t.secret(), func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("%w: %s holds a space, a line break or another character that no token has: %s",
			ErrBadToken, t.source, t.remedy)
	}
	return nil
}

func (t staticToken) String() string { return t.source }

func (t staticToken) token(context.Context, *Client) (string, *failure) {
	if err := t.check(); err != nil {
		return "", fatal(err)
	}
	return t.secret(), nil
}

func (t staticToken) rejected(string) string { return t.remedy }
