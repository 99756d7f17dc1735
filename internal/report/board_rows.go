package report

import (
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
)

var stayColumns = []table.Column{
	{Name: "board", Detail: usual}, {Name: "status", Label: "column"}, {Name: "item"}, {Name: "title"}, {Name: "archived", Detail: extra},
	{Name: "since", Detail: extra}, {Name: "ended_at", Detail: extra}, {Name: "age_days", Label: "for", Unit: table.Days}, {Name: "url", Detail: usual},
}

// boardRows lists the cards behind the cumulative flow, or the finished stays behind the time in a column.
func (s *session) boardRows(stays, finished string) ([]Section, error) {
	conditions := []string{finished}
	if s.request.Rows == "cards" {
		conditions = []string{"ended_at IS NULL"}
	}
	if statuses := s.request.Statuses; statuses != nil {
		conditions = append(conditions, "lower(status) IN ("+strings.ToLower(s.sql.list(statuses))+")")
	}
	now := s.sql.moment(s.now)
	table, err := s.paged(stays+fmt.Sprintf(`SELECT b.title AS board, status, item, s.title, is_archived, started_at, ended_at,
			greatest(0, hours_between(started_at, coalesce(ended_at, %s))) / 24 AS days, coalesce(s.url, b.url) AS url
		FROM stays s JOIN boards b ON b.id = board_id WHERE %s`, now, all(conditions...)), "days DESC, item")
	if err != nil {
		return nil, err
	}
	table.Columns = stayColumns
	return []Section{{Table: table}}, nil
}
