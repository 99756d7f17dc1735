package github

import (
	"bytes"
	"context"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"golang.org/x/sync/semaphore"
)

const (
	renewalMargin = 5 * time.Minute
	appRemedy     = "check the App's id, installation id and private key in the config"
)

// App names an installation of a GitHub App.
type App struct {
	ID, InstallationID int64
	PrivateKeyPath     string
}

// appLogin trades the App's key for hour-long tokens. It signs and renews by
// GitHub's clock, because GitHub rejects a claim dated by a clock that is off.
type appLogin struct {
	app      App
	key      *rsa.PrivateKey
	renewing *semaphore.Weighted
	current  atomic.Pointer[installationToken]
}

type installationToken struct {
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expires_at"`
}

func newAppLogin(app App) (Credentials, error) {
	if app.ID <= 0 || app.InstallationID <= 0 || app.PrivateKeyPath == "" {
		return nil, fmt.Errorf("%w: the GitHub App is not fully set: %s", ErrBadToken, appRemedy)
	}
	if len(app.PrivateKeyPath) > 1024 {
		return nil, fmt.Errorf("%w: give the path of the App's private key file, not the key itself", ErrBadToken)
	}
	pem, err := os.ReadFile(app.PrivateKeyPath)
	if err != nil {
		return nil, fmt.Errorf("%w: %w: %s", ErrBadToken, err, appRemedy)
	}
	key, err := jwt.ParseRSAPrivateKeyFromPEM(bytes.TrimPrefix(pem, []byte("\ufeff")))
	if err != nil {
		return nil, fmt.Errorf("%w: %s is not an RSA private key: use the .pem file from the App's settings page",
			ErrBadToken, app.PrivateKeyPath)
	}
	return &appLogin{app: app, key: key, renewing: semaphore.NewWeighted(1)}, nil
}

func (a *appLogin) String() string { return fmt.Sprintf("GitHub App %d", a.app.ID) }

func (a *appLogin) token(ctx context.Context, c *Client) (string, *failure) {
	if err := a.renewing.Acquire(ctx, 1); err != nil {
		return "", fatal(err)
	}
	defer a.renewing.Release(1)
	if current := a.current.Load(); current != nil && current.ExpiresAt.Sub(c.Now()) > renewalMargin {
		return current.Token, nil
	}
	fresh, failed := a.exchange(ctx, c)
	if failed != nil {
		return "", failed
	}
	a.current.Store(fresh)
	return fresh.Token, nil
}

func (a *appLogin) rejected(token string) string {
	if current := a.current.Load(); current != nil && current.Token == token {
		a.current.CompareAndSwap(current, nil)
	}
	return appRemedy
}

func (a *appLogin) exchange(ctx context.Context, c *Client) (*installationToken, *failure) {
	now := c.Now()
	claim, err := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.RegisteredClaims{
		Issuer:    strconv.FormatInt(a.app.ID, 10),
		IssuedAt:  jwt.NewNumericDate(now.Add(-time.Minute)),
		ExpiresAt: jwt.NewNumericDate(now.Add(5 * time.Minute)),
	}).SignedString(a.key)
	if err != nil {
		return nil, fatal(fmt.Errorf("%w: sign with %s: %w", ErrBadToken, a.app.PrivateKeyPath, err))
	}
	address := fmt.Sprintf("%s/app/installations/%d/access_tokens", c.endpoint.REST, a.app.InstallationID)
	got, failed := c.send(ctx, outgoing{method: http.MethodPost, url: address}, claim)
	if failed == nil && got.status != http.StatusCreated && got.status != http.StatusOK {
		failed = classifyStatus(got)
	}
	if failed != nil {
		if refused, ok := errors.AsType[*RefusedError](failed.err); ok {
			if MentionsAllowList(refused.Message) {
				return nil, fatal(fmt.Errorf("%s cannot log in: %s", a, refused.Error())) // not wrapped: no one request is to blame
			}
			return nil, fatal(fmt.Errorf("%w: %s cannot log in (%s): %s",
				ErrBadToken, a, describeStatus(refused.Status, refused.Message), appRemedy))
		}
		if failed.kind == kindTooHeavy || failed.kind == kindServerFault {
			failed.kind = kindTransient // a smaller query would not help
		}
		return nil, failed
	}
	var fresh installationToken
	if err := json.Unmarshal(got.body, &fresh); err != nil || fresh.Token == "" {
		return nil, fail(kindTransient, "the App's login gave no token")
	}
	return &fresh, nil
}
