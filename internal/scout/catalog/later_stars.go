package catalog

import (
	"context"
	"fmt"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// LaterStars says how many matches show stars from after the filter's AsOf, for want of an earlier snapshot. It is empty if none do.
func LaterStars(ctx context.Context, w *warehouse.Warehouse, f Filter) (caveat string, err error) {
	if f.Moment.AsOf.IsZero() {
		return "", nil
	}
	where, err := f.where()
	if err != nil {
		return "", err
	}
	var later int
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		later, err = warehouse.First[int](ctx, lease, "WITH picked AS (FROM "+f.matches(where)+") "+f.Moment.fill("later_stars"), where.args...)
		return err
	})
	if err != nil || later == 0 {
		return "", err
	}
	return fmt.Sprintf("there is no snapshot as early as --as-of for %d of the matches, so their stars and scores rest on a later one", later), nil
}
