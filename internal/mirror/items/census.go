package items

import (
	"context"
	"slices"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// census counts a pass's items that were opened within its coverage, all of which belong in the warehouse.
// GitHub's count less this one stays the same from pass to pass, and falls only when an item has left.
type census struct {
	stored []int // their numbers when the sync began, sorted
	// changed has true for each number that the pass has met besides, and false for each that it found gone.
	changed map[int]bool
}

func (c *census) set(number int, isPresent bool) {
	if _, wasStored := slices.BinarySearch(c.stored, number); wasStored == isPresent {
		delete(c.changed, number)
	} else {
		c.changed[number] = isPresent
	}
}

func (c *census) count() int {
	count := len(c.stored)
	for _, isPresent := range c.changed {
		if isPresent {
			count++
		} else {
			count--
		}
	}
	return count
}

func loadCensuses(ctx context.Context, lease *warehouse.Lease, passes map[stream.Key]*pass) error {
	type row struct {
		RepositoryID string `db:"repository_id"`
		Numbers      []int  `db:"numbers"`
	}
	for _, kind := range itemKinds {
		var ids []string
		var starts []int64
		for _, p := range passes {
			if p.kind == kind {
				ids, starts = append(ids, p.repo.ID), append(starts, p.from.Unix())
			}
		}
		rows, err := warehouse.Select[row](ctx, lease, `SELECT repository_id, list_sort(list_distinct(list(number))) AS numbers FROM `+kind.table+`
			JOIN (SELECT unnest(?::VARCHAR[]) AS repository_id, unnest(?::BIGINT[]) AS start) USING (repository_id)
			WHERE epoch(created_at) >= start GROUP BY repository_id`, ids, starts)
		if err != nil {
			return err
		}
		for _, found := range rows {
			passes[stream.Key{ID: found.RepositoryID, Stream: kind.stream}].census.stored = found.Numbers
		}
	}
	return nil
}

// unstored is how many more items GitHub counts than the census does.
func (p *pass) unstored() int { return p.total - p.census.count() }

// settledUnstored is what the next pass holds its own figure against. A surplus of stored items counts as
// settled only once each was looked up, or an item that arrived after GitHub's count could hide a deletion.
func (p *pass) settledUnstored() int {
	if p.hasHunted {
		return p.unstored()
	}
	_, last := p.env.Coverage.Of(p.key)
	return max(p.unstored(), min(0, last.Unstored))
}
