package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/hubtally/hubtally/internal/web/pages"
)

const (
	requestTimeout = 10 * time.Second
	// identifyTimeout bounds all the requests of one sign-in, so that the visitor is answered before the server's write timeout.
	identifyTimeout = 40 * time.Second
)

// provider is a service that signs visitors in by OAuth's code flow.
type provider struct {
	// name follows "Continue with".
	name                    string
	startPath, callbackPath string
	oauth                   oauth2.Config
	// accountPrompt is the value of OAuth's prompt that lets a visitor choose another account.
	accountPrompt string
	// identify says whose the tokens are. For an account that may not enter, its error is a refusal.
	identify func(ctx context.Context, tokens *oauth2.Token, a attempt) (Visitor, error)
}

// refusal tells a visitor why an account may not enter. Other errors go only to the log.
type refusal struct {
	reason string
	// remedy, if set, leads to where the visitor can remove the cause.
	remedy pages.Link
}

func (r refusal) Error() string { return r.reason }

func refuse(format string, args ...any) refusal { return refusal{reason: fmt.Sprintf(format, args...)} }

func (g *Gate) oauthOf(p *provider) *oauth2.Config {
	config := p.oauth
	config.RedirectURL = g.Origin() + p.callbackPath
	return &config
}

// startHref is absolute, since the attempt's cookie must be set on the host that the provider returns to.
// It is for a link: the content policy's form-action would stop a form's redirect to the provider.
func (g *Gate) startHref(p *provider, next string) string {
	return g.Origin() + p.startPath + "?" + url.Values{"next": {localPath(next)}}.Encode()
}

func (g *Gate) sendToProvider(w http.ResponseWriter, r *http.Request, p *provider) {
	a := g.beginAttempt(w, r, p)
	options := []oauth2.AuthCodeOption{oidc.Nonce(a.Nonce), oauth2.S256ChallengeOption(a.Verifier)}
	if r.URL.Query().Has(anotherAccount) {
		options = append(options, oauth2.SetAuthURLParam("prompt", p.accountPrompt))
	}
	http.Redirect(w, r, g.oauthOf(p).AuthCodeURL(a.State, options...), http.StatusSeeOther)
}

func (g *Gate) returnFromProvider(w http.ResponseWriter, r *http.Request, p *provider) {
	a, found := g.takeAttempt(w, r, p)
	switch {
	case !found && g.Identify(r).Role != Stranger: // Back leads here after a sign-in
		http.Redirect(w, r, "/", http.StatusSeeOther)
		return
	case !found:
		g.askToSignIn(w, r, http.StatusBadRequest, "/", "That sign-in has expired, or began in another browser. Start again.")
		return
	}
	who, err := g.identifyWith(r.Context(), p, r.URL.Query(), a)
	var refused refusal
	switch {
	case errors.Is(err, errCancelled):
		g.askToSignIn(w, r, http.StatusUnauthorized, a.Next, "The sign-in with "+p.name+" was cancelled.")
	case errors.As(err, &refused):
		g.site.Log.Info("a sign-in was refused", "reason", refused.reason)
		form := g.newSignInForm(a.Next)
		form.Remedy, form.AnotherAccountHref = refused.remedy, g.startHref(p, a.Next)+"&"+anotherAccount
		g.showSignIn(w, r, http.StatusForbidden, form, refused.reason)
	case err != nil:
		g.site.Log.Warn("a sign-in failed", "error", err)
		g.askToSignIn(w, r, http.StatusUnauthorized, a.Next, "The sign-in with "+p.name+" failed. Try again. If it fails again, the server's log tells an admin why.")
	default:
		g.finishSignIn(w, r, who, a.Next)
	}
}

var errCancelled = errors.New("the visitor cancelled")

func (g *Gate) identifyWith(ctx context.Context, p *provider, answer url.Values, a attempt) (Visitor, error) {
	const denied = "access_denied"
	switch code, description := answer.Get("error"), answer.Get("error_description"); {
	case code == denied && strings.Contains(description, "not assigned"): // Okta has one code for this and for cancelling
		return Visitor{}, refuse("The provider has not assigned this account to the dashboard. Ask its admin to do that.")
	case code == denied:
		g.site.Log.Info("a sign-in was cancelled", "description", fmt.Sprintf("%.300s", description))
		return Visitor{}, errCancelled
	case code != "" || answer.Get("code") == "":
		return Visitor{}, fmt.Errorf("the provider sent no code, and the error %.60q: %.300q", code, description)
	}
	ctx, cancel := context.WithTimeout(oidc.ClientContext(ctx, g.access.client()), identifyTimeout)
	defer cancel()
	tokens, err := g.oauthOf(p).Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(a.Verifier))
	if err != nil {
		return Visitor{}, err
	}
	return p.identify(ctx, tokens, a)
}
