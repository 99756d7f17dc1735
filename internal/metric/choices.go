package metric

import (
	"context"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// Choices are the stored names that a page offers as filters.
type Choices struct {
	// Names are by the parameter's name.
	Names map[string][]string
	// Boards has the active ones first.
	Boards []Board
}

// ReadChoices is Query.Choices for a caller that has no query.
func ReadChoices(ctx context.Context, w *warehouse.Warehouse, options Options) (c Choices, err error) {
	err = Read(ctx, w, options, func(s *Snapshot) (err error) {
		c, err = (&Query{Snapshot: s, Options: options}).Choices()
		return err
	})
	return c, err
}

// Choices lists the names that the query may see.
func (q *Query) Choices() (c Choices, err error) {
	c.Names = map[string][]string{}
	for _, p := range Parameters {
		if p.Dimension == nil || p.Dimension.choices == nil {
			continue
		}
		c.Names[p.Name], err = p.Dimension.choices(q)
		if err != nil {
			return c, err
		}
	}
	boards, err := q.VisibleBoards()
	for _, wantsActive := range []bool{true, false} {
		for _, b := range boards {
			if b.IsActive == wantsActive {
				c.Boards = append(c.Boards, b)
			}
		}
	}
	return c, err
}
