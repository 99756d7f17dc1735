package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/publish"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/admin"
)

// backgroundBackoff ends a sync soon in an outage, since the next one comes anyway and visitors are then told why.
const backgroundBackoff = 100 * time.Millisecond

// backgroundSync runs a server's syncs, with no panel and no waiting for the quota.
type backgroundSync struct {
	app       *app
	publishTo *publish.Destination
	client    atomic.Pointer[github.Client]
	// concurrency is the config's last value. Setting it again would undo the client's own slowing down.
	concurrency atomic.Int64
}

func (b *backgroundSync) follow(settings config.Settings) {
	changed := b.concurrency.Swap(int64(settings.Concurrency)) != int64(settings.Concurrency)
	if client := b.client.Load(); client != nil && changed {
		client.SetConcurrency(settings.Concurrency)
	}
}

func (b *backgroundSync) run(ctx context.Context, settings config.Settings) error {
	err := b.syncAndPublish(ctx, settings)
	if cause := causeOf(err); cause != "" {
		if errors.Is(err, github.ErrBadToken) || errors.Is(err, github.ErrNoToken) {
			err = fmt.Errorf("%w. After a change to its environment, restart the server", err)
		}
		return admin.SyncError{Err: err, Cause: cause}
	}
	return err
}

// causeOf words a failure for any visitor, without the server's files and credentials. It is empty if it has no words for it.
func causeOf(err error) string {
	unknown, isUnknown := errors.AsType[mirror.UnknownError](err)
	switch {
	case isUnknown:
		return unknown.Error()
	case errors.Is(err, github.ErrUnavailable), errors.Is(err, github.ErrUnreachable):
		return "GitHub is not answering"
	case errors.Is(err, github.ErrBadToken):
		return "The server's GitHub token was rejected, and the Admin page says how to replace it"
	case errors.Is(err, github.ErrNoToken):
		return "The server has no GitHub token, and the Admin page says how to give it one"
	case errors.Is(err, mirror.ErrNoTargets):
		return "There is nothing to sync yet: name an organization, a user or a repository under targets in the config file"
	case is[*warehouse.BusyError](err):
		return "The server did not sync, because another sync was running"
	}
	return ""
}

func (b *backgroundSync) syncAndPublish(ctx context.Context, settings config.Settings) error {
	a := *b.app
	a.settings = settings
	client, err := a.client(github.Options{NoWait: true, BackoffUnit: backgroundBackoff}) // a new one each time, to pick up a renewed login
	if err != nil {
		return err
	}
	b.client.Store(client)
	client.SetConcurrency(int(b.concurrency.Load())) // it may have changed meanwhile
	request := mirror.Request{Project: settings.Project}
	_, request.Configured, err = a.syncTargets(ctx, nil)
	if err != nil {
		return err
	}
	result, err := mirror.Sync(ctx, client, a.warehouse(), request, progress.New())
	if quota, isQuota := errors.AsType[*github.QuotaError](err); isQuota {
		return admin.SyncError{Err: err, Cause: "GitHub's rate limit is reached", RetryAfter: max(0, quota.Reset.Sub(client.Now())) + 2*time.Second}
	}
	if err != nil {
		return err
	}
	var flawed, unpublished error
	if err := errors.Join(unfinished(result), a.checkAfterSync(ctx, result.Touched)); err != nil {
		flawed = admin.SyncError{Err: err, Cause: "The last sync left gaps or failed a check, which the Data page shows"}
	}
	// Gaps are published too, so they hold nothing back.
	if b.publishTo != nil {
		if _, err := publish.Publish(ctx, a.warehouse(), settings.Project, *b.publishTo, nil); err != nil {
			unpublished = admin.SyncError{Err: err, Cause: "The last sync could not be published to ClickHouse", IsOfPublishing: true}
		}
	}
	return cmp.Or(unpublished, flawed)
}
