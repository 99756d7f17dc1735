package mirror

import (
	"context"
	"errors"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// runRecord keeps a sync's row in the runs table.
type runRecord struct {
	client      *github.Client
	request     Request
	result      *Result
	spentBefore github.Status
}

func (r runRecord) start(c *stream.Changes, startedAt time.Time) {
	c.Before = append(c.Before, func(ctx context.Context, lease *warehouse.Lease, _ *Tally) error {
		if err := lease.BindHost(ctx, r.client.Endpoint().Host); err != nil {
			return err
		}
		return lease.StoreSettings(ctx, r.request.Project)
	})
	r.insert(c, startedAt)
}

// failedToStart records a sync that GitHub did not answer, if there is a warehouse to hold that. It returns the error.
func (r runRecord) failedToStart(env *stream.Env, cause error) error {
	if _, isUnanswered := errors.AsType[unansweredError](cause); !isUnanswered || errors.Is(cause, context.Canceled) {
		return cause
	}
	hasWarehouse := false
	err := env.Read(func(*warehouse.Lease) error {
		hasWarehouse = true
		return nil
	})
	if err != nil || !hasWarehouse {
		return cause
	}
	r.request.Repair = false // nothing was read, so there is nothing to refresh
	env.Sink.Write(func(c *stream.Changes) {
		r.insert(c, r.client.Now())
		r.end(c, cause)
	})
	return errors.Join(cause, env.Sink.Commit())
}

func (r runRecord) insert(c *stream.Changes, startedAt time.Time) {
	command := "sync"
	if r.request.Verify {
		command = "verify"
	}
	c.Exec("INSERT INTO runs (id, command, targets, started_at) SELECT coalesce(max(id), 0) + 1, ?, ?, ? FROM runs",
		command, r.result.Targets, startedAt)
}

// end completes the newest run, which is this one since syncs exclude each other.
func (r runRecord) end(c *stream.Changes, stopped error) {
	status := r.client.Status()
	c.After = append(c.After, func(ctx context.Context, lease *warehouse.Lease, last *Tally) error {
		if r.request.Repair {
			if err := lease.RefreshAllItems(ctx); err != nil {
				return err
			}
		}
		// An interrupt does not wait for this. Readers then work it out for themselves.
		if !errors.Is(stopped, context.Canceled) {
			if err := lease.StoreRollouts(ctx, r.request.Project.Delivery); err != nil {
				return err
			}
		}
		all := r.result.Plus(*last)
		_, err := lease.Exec(ctx, `UPDATE runs SET finished_at = ?, outcome = ?, new = ?, changed = ?, deleted = ?,
			gaps = (SELECT count(*) FROM gaps), requests = ?, points = ? WHERE id = (SELECT max(id) FROM runs)`,
			r.client.Now(), r.outcome(stopped), all.New, all.Changed, all.Deleted,
			status.Requests-r.spentBefore.Requests, status.Points-r.spentBefore.Points)
		return err
	})
	if stopped != nil && !errors.Is(stopped, context.Canceled) {
		c.Exec("UPDATE runs SET cause = ? WHERE id = (SELECT max(id) FROM runs)", termtext.Line(stopped.Error()))
	}
	if quota := status.GraphQL; quota.Known {
		c.Exec("UPDATE runs SET quota_remaining = ?, quota_limit = ?, quota_reset_at = ? WHERE id = (SELECT max(id) FROM runs)",
			quota.Remaining, quota.Limit, quota.Reset)
	}
}

func (r runRecord) outcome(stopped error) string {
	_, isQuota := errors.AsType[*github.QuotaError](stopped)
	switch {
	case errors.Is(stopped, context.Canceled):
		return "interrupted"
	case stopped != nil && !isQuota:
		return "failed"
	case isQuota || len(r.result.Unread()) > 0 || len(r.result.Unknown) > 0:
		return "incomplete"
	default:
		return "complete"
	}
}
