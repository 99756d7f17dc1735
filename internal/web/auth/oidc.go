package auth

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/golang-jwt/jwt/v4"
	"golang.org/x/oauth2"
)

const (
	startPath    = "/auth/oidc"
	callbackPath = "/auth/callback"

	attemptCookie   = "hubtally_attempt"
	attemptLife     = 10 * time.Minute
	providerTimeout = 10 * time.Second
)

// attempt ties the provider's answer to the browser that asked for it. It stays in a signed cookie,
// so that strangers cannot make the server store anything.
type attempt struct {
	jwt.RegisteredClaims
	State, Nonce, Verifier, Next string
}

// readAttempt gives an empty one for a cookie that is missing, altered or expired.
func (g *Gate) readAttempt(r *http.Request) (a attempt) {
	cookie, err := r.Cookie(attemptCookie)
	if err == nil {
		_, err = jwt.ParseWithClaims(cookie.Value, &a, func(*jwt.Token) (any, error) { return g.key, nil },
			jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}))
	}
	if err != nil {
		return attempt{}
	}
	return a
}

type provider struct {
	client   *http.Client
	oauth    oauth2.Config
	verifier *oidc.IDTokenVerifier
}

func discover(ctx context.Context, access Access, callback string) (*provider, error) {
	client := &http.Client{Timeout: providerTimeout}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, client), access.Issuer)
	if err != nil {
		return nil, fmt.Errorf("cannot use the OIDC provider: check --oidc-issuer (%.300s)", err.Error())
	}
	return &provider{
		client: client, verifier: found.Verifier(&oidc.Config{ClientID: access.ClientID}),
		oauth: oauth2.Config{
			ClientID: access.ClientID, ClientSecret: access.ClientSecret, Endpoint: found.Endpoint(),
			RedirectURL: callback, Scopes: []string{oidc.ScopeOpenID, "email"},
		},
	}, nil
}

func (g *Gate) startOIDC(w http.ResponseWriter, r *http.Request) {
	a := attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: localPath(r.URL.Query().Get("next"))}
	a.ExpiresAt = jwt.NewNumericDate(time.Now().Add(attemptLife))
	signed, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, a).SignedString(g.key) // fails only on a key of another type
	g.setCookie(w, attemptCookie, signed, attemptLife)
	http.Redirect(w, r, g.provider.oauth.AuthCodeURL(a.State, oidc.Nonce(a.Nonce), oauth2.S256ChallengeOption(a.Verifier)), http.StatusSeeOther)
}

func (g *Gate) finishOIDC(w http.ResponseWriter, r *http.Request) {
	a, query := g.readAttempt(r), r.URL.Query()
	if a.State == "" || a.State != query.Get("state") {
		g.askToSignIn(w, r, http.StatusBadRequest, "/", "That sign-in has expired, or began in another browser. Start again.")
		return
	}
	g.setCookie(w, attemptCookie, "", -time.Second)
	email, err := g.provider.verifiedEmail(r.Context(), query.Get("code"), a)
	switch who := (Visitor{email, g.access.roleOf(email)}); {
	case err != nil:
		g.site.Log.Warn("a sign-in failed", "error", err, "provider_error", query.Get("error"))
		g.askToSignIn(w, r, http.StatusUnauthorized, a.Next, "The provider did not confirm a verified e-mail address. The server's log says why.")
	case who.Role == Stranger:
		g.askToSignIn(w, r, http.StatusForbidden, a.Next, "The address "+email+" is not among the viewers. Ask an admin to add it.")
	default:
		g.finishSignIn(w, r, who, a.Next)
	}
}

func (p *provider) verifiedEmail(ctx context.Context, code string, a attempt) (string, error) {
	if code == "" {
		return "", errors.New("the provider sent no code")
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := p.oauth.Exchange(ctx, code, oauth2.VerifierOption(a.Verifier))
	if err != nil {
		return "", err
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := p.verifier.Verify(ctx, raw)
	if err != nil {
		return "", err
	}
	var claims struct {
		Email    string          `json:"email"`
		Verified json.RawMessage `json:"email_verified"` // some providers quote it
	}
	switch err := token.Claims(&claims); {
	case err != nil:
		return "", err
	case token.Nonce != a.Nonce:
		return "", errors.New("the ID token is for another sign-in")
	case claims.Email == "" || strings.Trim(string(claims.Verified), `"`) != "true":
		return "", errors.New("the ID token needs the claims email and email_verified")
	}
	return claims.Email, nil
}
