package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"

	"github.com/hubtally/hubtally/internal/web/pages"
)

// GitHubApp is the OAuth app that signs visitors in with GitHub.
type GitHubApp struct {
	ClientID, ClientSecret string
	// WebURL is such as https://github.com, and APIURL is the root of its REST API.
	WebURL, APIURL string
}

func newGitHubProvider(access Access, log *slog.Logger) *provider {
	app := access.GitHub
	p := &provider{
		name: "GitHub", startPath: authPrefix + "github", callbackPath: authPrefix + "github/callback", accountPrompt: "select_account",
		oauth: oauth2.Config{ClientID: app.ClientID, ClientSecret: app.ClientSecret, Endpoint: oauth2.Endpoint{
			AuthURL: app.WebURL + "/login/oauth/authorize", TokenURL: app.WebURL + "/login/oauth/access_token", AuthStyle: oauth2.AuthStyleInParams,
		}},
		identify: func(ctx context.Context, tokens *oauth2.Token, _ attempt) (Visitor, error) {
			account := githubAccount{access: access, token: tokens, log: log}
			return account.identify(ctx)
		},
	}
	if slices.ContainsFunc(access.entries(), isGroupEntry) {
		p.oauth.Scopes = []string{"read:org"}
	}
	return p
}

// githubAccount asks GitHub about a visitor with the visitor's own token, which is dropped after the sign-in.
type githubAccount struct {
	access Access
	token  *oauth2.Token
	log    *slog.Logger
	login  string
}

// identify gives the highest role that GitHub confirms. An organization that will not answer
// does not keep out a visitor whom another entry admits.
func (a *githubAccount) identify(ctx context.Context) (Visitor, error) {
	user, err := a.get(ctx, "/user")
	if err != nil {
		return Visitor{}, err
	}
	if user.status != http.StatusOK || user.Login == "" {
		return Visitor{}, user.unexpected()
	}
	a.login = user.Login
	var obstacles []error
	for _, role := range []Role{Admin, Viewer} {
		for _, entry := range a.access.entriesOf(role) {
			isMatch, err := a.matches(ctx, entry)
			if isMatch {
				return Visitor{a.login, role}, nil
			}
			if err != nil {
				a.log.Warn("a membership could not be confirmed", "login", a.login, "entry", entry, "error", err)
				obstacles = append(obstacles, err)
			}
		}
	}
	if len(obstacles) > 0 {
		return Visitor{}, errors.Join(obstacles...)
	}
	return Visitor{}, refuse("The GitHub account %s is not among the viewers. Ask an admin to add it.", a.login)
}

func (a *githubAccount) matches(ctx context.Context, entry string) (bool, error) {
	if !isGroupEntry(entry) {
		return entry == userPrefix+foldASCII(a.login), nil
	}
	_, group, _ := strings.Cut(entry, ":")
	org, team, isTeam := strings.Cut(group, "/")
	// The organization is asked first, since a team that the token may not see is simply not found.
	isMember, err := a.isActiveMember(ctx, org, "/user/memberships/orgs/"+org)
	if !isMember || !isTeam {
		return isMember, err
	}
	return a.isActiveMember(ctx, org, "/orgs/"+org+"/teams/"+team+"/memberships/"+url.PathEscape(a.login))
}

func (a *githubAccount) isActiveMember(ctx context.Context, org, path string) (bool, error) {
	answer, err := a.get(ctx, path)
	app, isForbidden := a.access.GitHub, answer.status == http.StatusForbidden
	switch {
	case err != nil:
		return false, err
	case answer.status == http.StatusOK && answer.State == "pending":
		return false, refusal{
			fmt.Sprintf("The GitHub account %s has not accepted its invitation to %s. Accept it, then try again.", a.login, org),
			pages.Link{Text: "Open the invitation", Href: app.WebURL + "/orgs/" + org + "/invitation"},
		}
	case answer.status == http.StatusOK:
		return answer.State == "active", nil
	case answer.needsSSO || (isForbidden && strings.Contains(answer.Message, "SAML")):
		return false, refusal{
			fmt.Sprintf("The organization %s needs SAML single sign-on before it confirms that %s is a member. Sign in to it on GitHub, then try again.", org, a.login),
			pages.Link{Text: "Sign in to " + org, Href: app.WebURL + "/orgs/" + org + "/sso"},
		}
	case isForbidden && strings.Contains(answer.Message, "OAuth App access restrictions"):
		return false, refusal{
			fmt.Sprintf("The organization %s restricts OAuth apps, so it does not confirm that %s is a member. One of its owners must approve this app.", org, a.login),
			pages.Link{Text: "Request approval", Href: app.WebURL + "/settings/connections/applications/" + url.PathEscape(app.ClientID)},
		}
	case isForbidden && !strings.Contains(answer.Message, "rate limit"):
		return false, refuse("The organization %s does not confirm that %s is a member. If it restricts apps, one of its owners must approve this one. GitHub said: %.300s", org, a.login, answer.Message)
	case answer.status == http.StatusNotFound:
		return false, nil
	}
	return false, answer.unexpected()
}

// githubAnswer holds the few fields that sign-in reads from a user, a membership or an error.
type githubAnswer struct {
	Login, State, Message string

	path     string
	status   int
	needsSSO bool
}

func (a githubAnswer) unexpected() error {
	return fmt.Errorf("GitHub answered %s with status %d: %.300q", a.path, a.status, a.Message)
}

func (a *githubAccount) get(ctx context.Context, path string) (githubAnswer, error) {
	const maxBytes = 1 << 20
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.access.GitHub.APIURL+path, http.NoBody)
	if err != nil {
		return githubAnswer{}, err
	}
	request.Header.Set("Accept", "application/vnd.github+json")
	a.token.SetAuthHeader(request)
	response, err := a.access.client().Do(request)
	if err != nil {
		return githubAnswer{}, err
	}
	defer response.Body.Close()
	answer := githubAnswer{path: path, status: response.StatusCode, needsSSO: strings.HasPrefix(response.Header.Get("X-GitHub-SSO"), "required")}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxBytes)).Decode(&answer); err != nil {
		return githubAnswer{}, fmt.Errorf("%w, and no JSON: %w", answer.unexpected(), err)
	}
	return answer, nil
}
