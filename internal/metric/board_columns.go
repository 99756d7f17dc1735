package metric

import (
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/usage"
)

// ReportedBoards gives the ids of the boards named, or else of those in use. Under --as-of, any may have been.
func (q *Query) ReportedBoards() (ids []string, err error) {
	if named := q.Filters["board"]; len(named) > 0 {
		return resolveBoards(q, named)
	}
	boards, err := q.VisibleBoards()
	for _, b := range boards {
		if b.IsActive || !q.AsOf.IsZero() {
			ids = append(ids, b.ID)
		}
	}
	return ids, err
}

// resolveColumns gives the reported boards' columns that match the typed names, as those in the config would.
func resolveColumns(q *Query, typed []string) (columns []string, err error) {
	boards, err := q.ReportedBoards()
	if err != nil {
		return nil, err
	}
	for _, one := range typed {
		rows, err := q.Select(fmt.Sprintf(
			"SELECT status, status_key(status) = status_key(%s) FROM columns_ever() WHERE %s GROUP BY status ORDER BY min(position), status",
			q.SQL.quote(one), q.SQL.Among("board_id", boards)))
		if err != nil {
			return nil, err
		}
		var known, matched []string
		for _, row := range rows {
			known = append(known, Text(row[0]))
			if IsTrue(row[1]) {
				matched = append(matched, Text(row[0]))
			}
		}
		if matched == nil {
			return nil, unknownColumn(one, known)
		}
		columns = append(columns, matched...)
	}
	return columns, nil
}

func unknownColumn(typed string, known []string) error {
	const mostListed = 30
	if known == nil {
		return usage.Errorf("there is no column %.80q, since no board in this report has any: sync one, or name a closed one with --board", typed)
	}
	var names []string
	for _, name := range known[:min(len(known), mostListed)] {
		names = append(names, fmt.Sprintf("%q", name))
	}
	choices := strings.Join(names, ", ")
	if len(known) > mostListed {
		choices += fmt.Sprintf(" and %d more, which --board narrows", len(known)-mostListed)
	}
	return usage.Errorf("there is no column %.80q: choose from %s", typed, choices)
}
