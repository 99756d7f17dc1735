package catalog

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
)

func (f Filter) sortField() string {
	return cmp.Or(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(f.Sort)), "_", "-"), "score")
}

// SortColumn is the column that the filter orders by, or "" if Sort is unknown.
func (f Filter) SortColumn() string {
	if f.sortField() == "name" {
		return "name"
	}
	return cmp.Or(growthSorts[f.sortField()], Counts[f.sortField()], Dates[f.sortField()])
}

// SortsByGrowth reports whether the order is worked out from the snapshots.
func (f Filter) SortsByGrowth() bool { return growthSorts[f.sortField()] != "" }

// orderBy puts unknown values last either way. Ties have a fixed order, so that pages never overlap.
func (f Filter) orderBy() (string, error) {
	order, isDescending := f.SortColumn(), !f.Reverse
	switch {
	case order == "":
		field := usage.Field{Name: "sort", Typed: f.Sort, Suggestion: suggest.Closest(f.Sort, Sorts())}
		return "", field.Errorf("cannot sort by %.40q: %s", f.Sort, suggest.Hint(f.Sort, Sorts()))
	case f.Limit < 0 || f.Offset < 0:
		return "", usage.Errorf("the limit or the offset is negative: use 0 or more")
	case order == "name":
		order, isDescending = "lower(name)", f.Reverse
	}
	if isDescending {
		order += " DESC"
	}
	return " ORDER BY " + order + " NULLS LAST, stars DESC, id", nil
}

func (f Filter) limit() string {
	offset := " OFFSET " + strconv.Itoa(f.Offset)
	if f.Limit == 0 {
		return offset
	}
	return " LIMIT " + strconv.Itoa(f.Limit) + offset
}
