package catalog

import (
	"context"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// LastChecked says when a crawl or a poll last saw any repository. It is zero if none has.
func LastChecked(ctx context.Context, w *warehouse.Warehouse) (last time.Time, err error) {
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		seconds, err := warehouse.First[int64](ctx, lease, "SELECT coalesce(epoch(max(checked_at)), 0)::BIGINT FROM scout.repositories")
		if seconds != 0 {
			last = time.Unix(seconds, 0)
		}
		return err
	})
	return last, err
}
