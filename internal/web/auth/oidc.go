package auth

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const googleIssuer = "https://accounts.google.com"

// issuer identifies visitors by the e-mail address that an OIDC provider gives.
type issuer struct {
	access Access
	found  *oidc.Provider
	tokens *oidc.IDTokenVerifier
}

func discoverOIDC(ctx context.Context, access Access) (*provider, error) {
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, access.client()), access.Issuer)
	if err != nil {
		return nil, fmt.Errorf("cannot use the OIDC provider: check --oidc-issuer (%.300s)", err.Error())
	}
	p := &provider{
		name: "single sign-on", startPath: authPrefix + "oidc", callbackPath: authPrefix + "callback",
		oauth:         oauth2.Config{ClientID: access.ClientID, ClientSecret: access.ClientSecret, Endpoint: found.Endpoint(), Scopes: []string{oidc.ScopeOpenID, "email"}},
		accountPrompt: "login", // every provider must support it, and some reject select_account
		identify:      issuer{access, found, found.Verifier(&oidc.Config{ClientID: access.ClientID})}.identify,
	}
	if access.Issuer == googleIssuer {
		p.accountPrompt = "select_account"
	}
	return p, nil
}

// claimedFlag is a boolean claim, which some providers quote or give as a number.
type claimedFlag bool

func (f *claimedFlag) UnmarshalJSON(text []byte) error {
	*f = claimedFlag(slices.Contains([]string{"true", "1"}, strings.ToLower(strings.Trim(string(text), `"`))))
	return nil
}

type addressClaims struct {
	Email    string       `json:"email"`
	Verified *claimedFlag `json:"email_verified"`
	// DomainVerified is what Entra ID has instead of email_verified.
	DomainVerified *claimedFlag `json:"xms_edov"`
	// HostedDomain names the Google Workspace that manages the account.
	HostedDomain string `json:"hd"`
}

// verdict is nil if the claims do not say whether the address is verified.
func (c addressClaims) verdict() *claimedFlag {
	if c.Verified != nil {
		return c.Verified
	}
	return c.DomainVerified
}

func (i issuer) identify(ctx context.Context, tokens *oauth2.Token, a attempt) (Visitor, error) {
	claims, err := i.claims(ctx, tokens, a)
	if err != nil {
		return Visitor{}, err
	}
	verified, role := claims.verdict(), i.access.roleOf(addressEntries(claims.Email)...)
	switch {
	case claims.Email == "":
		return Visitor{}, refuse("The provider gave no e-mail address for this account. Ask its admin to send the claim email.")
	case verified == nil && !i.access.TrustEmail:
		return Visitor{}, refuse("The provider does not say whether %s is verified. Ask an admin to have it send the claim email_verified "+
			"(xms_edov in Entra ID), or to start this server with --oidc-trust-email.", claims.Email)
	case !i.access.TrustEmail && !bool(*verified):
		return Visitor{}, refuse("The provider has not verified the address %s. Verify it there, then try again.", claims.Email)
	case role == Stranger:
		return Visitor{}, refuse("The address %s is not among the viewers. Ask an admin to add it.", claims.Email)
	case i.access.Issuer == googleIssuer && !i.isManagedByGoogle(claims):
		return Visitor{}, refuse("This Google account uses the address %s, but the company's Google Workspace does not manage it. Use your work account.", claims.Email)
	}
	return Visitor{claims.Email, role}, nil
}

// isManagedByGoogle is false for a personal account on a company's address, which stays verified after its owner has left the company.
func (i issuer) isManagedByGoogle(c addressClaims) bool {
	domain, workspace := domainOf(foldASCII(c.Email)), "@"+foldASCII(c.HostedDomain)
	if c.HostedDomain == "" {
		return domain == "@gmail.com" || domain == "@googlemail.com"
	}
	return workspace == domain || i.access.roleOf(workspace) != Stranger // a Workspace can have several domains
}

// claims come from the ID token, or from /userinfo if the token says too little, as Okta's does.
// They are never mixed, since a verdict holds only for the address beside it.
func (i issuer) claims(ctx context.Context, tokens *oauth2.Token, a attempt) (addressClaims, error) {
	raw, _ := tokens.Extra("id_token").(string)
	token, err := i.tokens.Verify(ctx, raw)
	if err != nil {
		return addressClaims{}, err
	}
	if token.Nonce != a.Nonce {
		return addressClaims{}, errors.New("the ID token is for another sign-in")
	}
	var inToken, inUserInfo addressClaims
	if err := token.Claims(&inToken); err != nil {
		return addressClaims{}, err
	}
	isEnough := inToken.Email != "" && (inToken.verdict() != nil || i.access.TrustEmail)
	if isEnough || i.found.UserInfoEndpoint() == "" {
		return inToken, nil
	}
	info, err := i.found.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	switch {
	case err != nil:
		return addressClaims{}, fmt.Errorf("the ID token has no verified address, and /userinfo failed: %w", err)
	case info.Subject == "" || info.Subject != token.Subject:
		return addressClaims{}, errors.New("/userinfo describes another account than the ID token does")
	case info.Email == "":
		return inToken, nil
	}
	err = info.Claims(&inUserInfo)
	return inUserInfo, err
}
