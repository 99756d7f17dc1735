package mirror

import (
	"context"
	"errors"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func (r *run) recordStart(c *changes) {
	c.before = append(c.before, func(ctx context.Context, lease *warehouse.Lease, _ *Tally) error {
		if err := lease.BindHost(ctx, r.client.Endpoint().Host); err != nil {
			return err
		}
		return lease.StoreSettings(ctx, r.request.Project)
	})
	c.Exec("INSERT INTO runs (id, command, targets, started_at) SELECT coalesce(max(id), 0) + 1, ?, ?, ? FROM runs",
		map[bool]string{false: "sync", true: "verify"}[r.request.Verify], r.result.Targets, r.startedAt)
}

// recordEnd completes the newest run, which is this one since syncs exclude each other.
func (r *run) recordEnd(c *changes, stopped error) {
	status := r.client.Status()
	c.after = append(c.after, func(ctx context.Context, lease *warehouse.Lease, last *Tally) error {
		earlier := r.store.tally
		_, err := lease.Exec(ctx, `UPDATE runs SET finished_at = ?, outcome = ?, new = ?, changed = ?, deleted = ?,
			gaps = (SELECT count(*) FROM gaps), requests = ?, points = ? WHERE id = (SELECT max(id) FROM runs)`,
			r.client.Now(), r.outcome(stopped), earlier.New+last.New, earlier.Changed+last.Changed, earlier.Deleted+last.Deleted,
			status.Requests-r.spentBefore.Requests, status.Points-r.spentBefore.Points)
		return err
	})
	if quota := status.GraphQL; quota.Known {
		c.Exec("UPDATE runs SET quota_remaining = ?, quota_limit = ?, quota_reset_at = ? WHERE id = (SELECT max(id) FROM runs)",
			quota.Remaining, quota.Limit, quota.Reset)
	}
}

func (r *run) outcome(stopped error) string {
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
