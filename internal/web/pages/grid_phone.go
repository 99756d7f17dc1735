package pages

import (
	"cmp"
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
)

// phoneColumns is how many columns fit a phone. One of prose counts twice.
const phoneColumns = 4

// keptOnAPhone picks, from the columns at these positions, the one that names a row, the one that orders them, and then the least detailed.
func keptOnAPhone(result *table.Table, positions []int, sortedBy string) (kept []int) {
	if len(positions) == 0 {
		return nil
	}
	titled := slices.IndexFunc(positions, func(at int) bool { return slices.Contains([]string{"title", "headline"}, result.Columns[at].Name) })
	detailOf := func(at int) int {
		switch c := result.Columns[at]; {
		case at == positions[max(titled, 0)] || c.Name == sortedBy:
			return metric.Essential - 1
		case titled >= 0 && slices.Contains([]string{"repository", "number", "item"}, c.Name):
			return metric.Extra // the title leads to the item
		default:
			return c.Detail
		}
	}
	room := phoneColumns
	for _, at := range slices.SortedStableFunc(slices.Values(positions), func(a, b int) int { return cmp.Compare(detailOf(a), detailOf(b)) }) {
		width := 1
		if classOf(result, at) == "prose" {
			width = 2
		}
		if width <= room {
			kept, room = append(kept, at), room-width
		}
	}
	return kept
}
