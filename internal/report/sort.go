package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
)

// maxSortedForPage bounds what a server reads in order to show one page of it.
const maxSortedForPage = 200_000

// sortedSections gives the sections, with --sort applied to each one that has its column.
func (r *run) sortedSections() ([]Section, error) {
	if r.Sort == "" {
		return r.sections()
	}
	name, direction, _ := strings.Cut(strings.ToLower(strings.TrimSpace(r.Sort)), ":")
	if !slices.Contains([]string{"", "asc", "desc"}, direction) {
		return nil, usage.Errorf("--sort ends in %.40q: use COLUMN, COLUMN:asc or COLUMN:desc", direction)
	}
	// A page can be cut only once all rows are in order.
	limit, offset := r.Limit, r.Offset
	if limit > 0 {
		r.Limit, r.Offset = maxSortedForPage+1, 0
	}
	sections, err := r.sections()
	r.Limit, r.Offset = limit, offset
	if err != nil {
		return nil, err
	}
	var names []string
	isFound, compared := false, r.comparedMeasures()
	for _, section := range sections {
		result := section.Table
		if limit > 0 && len(result.Rows) > maxSortedForPage {
			return nil, usage.Errorf("there are over %s rows to sort: narrow the range, or use the command line", termtext.Number(maxSortedForPage))
		}
		if at := columnCalled(result, name); at >= 0 {
			SortRows(result.Rows, at, direction)
			result.Columns[at].Detail = metric.Essential // a narrow table must show what it is ordered by
			isFound = true
		} else if at := columnCalled(compared, name); at >= 0 {
			sortComparison(result, at, len(compared.Columns), direction)
			isFound = true
		}
		result.Rows = r.onePage(result.Rows)
		for _, c := range slices.Concat(result.Columns, compared.Columns) {
			if !slices.Contains(names, c.Name) {
				names = append(names, c.Name)
			}
		}
	}
	if !isFound {
		return nil, usage.Errorf("the %s report has no column %.40q to sort by: %s", r.report.Name, name, suggest.Hint(name, names))
	}
	return sections, nil
}

// columnCalled finds a column by its name, or else by the short heading that a terminal shows. It gives -1 if there is none.
func columnCalled(result *table.Table, name string) int {
	if at := result.Index(name); at >= 0 || name == "" {
		return at
	}
	return slices.IndexFunc(result.Columns, func(c table.Column) bool { return c.Label == name })
}

// comparedMeasures has a column for each measure that --compare has turned into a row, so that --sort can still name it.
func (r *run) comparedMeasures() *table.Table {
	compared := &table.Table{}
	if r.Compare && r.Explain == "" {
		for _, m := range r.report.Measures {
			compared.Columns = append(compared.Columns, m.Column())
		}
	}
	return compared
}

// sortComparison orders the groups or people by the value of one measure. Each has a row for every measure, and these stay together.
func sortComparison(result *table.Table, measure, measures int, direction string) {
	lines, value := slices.Collect(slices.Chunk(result.Rows, measures)), result.Index("value")
	slices.SortStableFunc(lines, func(a, b [][]any) int { return orderOf(a[measure][value], b[measure][value], direction) })
	result.Rows = slices.Concat(lines...)
}

// SortRows orders rows as --sort does. The direction is asc, desc or empty. It keeps the order of equal rows.
func SortRows(rows [][]any, column int, direction string) {
	slices.SortStableFunc(rows, func(a, b []any) int { return orderOf(a[column], b[column], direction) })
}

// orderOf puts nulls last in either direction.
func orderOf(a, b any, direction string) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	}
	order, usualDirection := compareCells(a, b)
	if cmp.Or(direction, usualDirection) == "desc" {
		return -order
	}
	return order
}

// UsualDirection is the direction in which a column of such cells is sorted if none is named.
func UsualDirection(cell any) string {
	_, direction := compareCells(cell, cell)
	return direction
}

// compareCells orders two cells of a column, and gives the direction in which people expect their kind.
func compareCells(a, b any) (order int, usualDirection string) {
	switch a := a.(type) {
	case int64, float64:
		x, _ := metric.Number(a)
		y, _ := metric.Number(b)
		return cmp.Compare(x, y), "desc"
	case time.Time:
		return a.Compare(b.(time.Time)), "desc"
	case table.Date, bool:
		return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)), "desc"
	}
	return metric.CompareNames(fmt.Sprint(a), fmt.Sprint(b)), "asc"
}
