package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
)

// flowDays is how far back the cumulative flow goes without --from.
const flowDays = 30

var board = &Report{
	Name: "board", Summary: "Boards: cards and time in each column, cumulative flow, and work in progress",
	defaultRows: "cards", rowKinds: []string{"cards", "stays"},
	accepts: []string{"from", "to", "rows", "largest"}, configNotes: (*metric.Query).BoardNotes,
	models: []*metric.Model{metric.Stays}, list: boardSections,
}

var (
	columnColumns = []table.Column{
		{Name: "board"}, {Name: "status", Label: "column"}, {Name: "category", Detail: metric.Usual}, {Name: "cards", Unit: table.Count},
		{Name: "archived", Unit: table.Count, Detail: metric.Extra}, {Name: "stays", Unit: table.Count, Detail: metric.Extra},
		{Name: "median_days", Label: "median", Unit: table.Days}, {Name: "p90_days", Label: "p90", Unit: table.Days},
		{Name: "board_id", Detail: metric.Fine}, {Name: "url", Detail: metric.Fine},
	}
	flowColumns = []table.Column{
		{Name: "day"}, {Name: "board"}, {Name: "status", Label: "column"}, {Name: "category", Detail: metric.Extra}, {Name: "cards", Unit: table.Count},
		{Name: "board_id", Detail: metric.Fine},
	}
	stayColumns = []table.Column{
		{Name: "board", Detail: metric.Usual}, {Name: "status", Label: "column"}, {Name: "item"}, {Name: "title"},
		{Name: "archived", Detail: metric.Extra}, {Name: "since", Detail: metric.Extra}, {Name: "ended_at", Detail: metric.Extra},
		{Name: "age_days", Label: "for", Unit: table.Days}, {Name: "url", Detail: metric.Usual},
	}
	cardColumns = []table.Column{
		{Name: "board", Detail: metric.Usual}, {Name: "status", Label: "column"}, {Name: "category", Detail: metric.Fine}, {Name: "item"}, {Name: "title"},
		{Name: "type", Detail: metric.Fine}, {Name: "since", Detail: metric.Fine}, {Name: "age_days", Label: "age", Unit: table.Days},
		{Name: "board_id", Detail: metric.Fine}, {Name: "url", Detail: metric.Fine},
	}
)

// boardOrder keeps the columns as the board has them, after the cards with none and before former columns.
const boardOrder = "b.owner, b.number, status IS NOT NULL, position, status"

// cardTitle gives the reason in place of a missing title. A card's type and title go when it does, unless its item is stored.
const cardTitle = `coalesce(s.title, CASE WHEN s.type IS NULL THEN '(a card that has since been deleted)'
	WHEN s.type = 'REDACTED' THEN '(an item that the token cannot see)' END)`

func boardSections(r *run) ([]Section, error) {
	stays, err := withStays(r)
	if err != nil {
		return nil, err
	}
	labelled, err := labelledBoards(r)
	if err != nil {
		return nil, err
	}
	stays += labelled
	finished := metric.All("ended_at > started_at", r.BeforeEnd("ended_at"))
	if r.From != "" {
		finished = metric.All(finished, r.SinceStart("ended_at"))
	} else {
		r.Range.Start = metric.LastDays(flowDays, r.Range.LastDay()).Start
	}
	if r.Rows != "" {
		return stayRows(r, stays, finished)
	}
	columns, err := r.Select(stays + sqlOf("board/columns", "$finished", finished, "$board_order", boardOrder))
	if err != nil {
		return nil, err
	}
	flow, err := cumulativeFlow(r, stays, columns)
	if err != nil {
		return nil, err
	}
	cards, err := r.Select(stays + sqlOf("board/cards", "$title", cardTitle, "$now", r.SQL.Moment(r.Present), "$board_order", boardOrder))
	const age, isInProgress = 7, 10
	var wip [][]any
	for i, row := range cards {
		cards[i] = row[:isInProgress]
		if metric.IsTrue(row[isInProgress]) {
			wip = append(wip, cards[i])
		}
	}
	slices.SortStableFunc(wip, func(a, b []any) int { return cmp.Compare(b[age].(float64), a[age].(float64)) })
	return []Section{
		{Name: "columns", Title: "Columns", Table: &table.Table{Columns: columnColumns, Rows: columns}},
		{Name: "flow", Title: "Cumulative flow", Table: &table.Table{Columns: flowColumns, Rows: flow}},
		{Name: "wip", Title: "Work in progress", Table: &table.Table{Columns: cardColumns, Rows: r.onePage(wip)}},
		{Name: "cards", Title: "Cards", Table: &table.Table{Columns: cardColumns, Rows: r.onePage(cards)}},
	}, err
}

// withStays opens a query with the filtered stays, and the columns as options, of the reported boards.
func withStays(r *run) (string, error) {
	ids, err := r.ReportedBoards()
	if err != nil {
		return "", err
	}
	where := r.Where(metric.Stays)
	copied, err := r.Copy(fmt.Sprintf("FROM %s([%s]::VARCHAR[]) WHERE %s", metric.Stays.Name, r.SQL.List(ids), where))
	return fmt.Sprintf("WITH stays AS NOT MATERIALIZED (FROM %s), options AS (FROM status_columns() WHERE %s)", copied, r.SQL.Among("board_id", ids)), err
}

// labelledBoards continues a WITH clause with the boards and the labels that tell them apart.
func labelledBoards(r *run) (string, error) {
	boards, err := r.VisibleBoards()
	var ids, labels []string
	for _, b := range boards {
		ids, labels = append(ids, b.ID), append(labels, b.Label)
	}
	return fmt.Sprintf(", labelled_boards AS (FROM boards JOIN (SELECT unnest([%s]::VARCHAR[]) AS id, unnest([%s]::VARCHAR[]) AS label) USING (id))",
		r.SQL.List(ids), r.SQL.List(labels)), err
}

// cumulativeFlow counts the cards in each column at the end of each day, the newest day first.
func cumulativeFlow(r *run, stays string, columns [][]any) (flow [][]any, err error) {
	days, err := r.Range.Periods("day")
	if err != nil {
		return nil, err
	}
	days = slices.DeleteFunc(days, func(d metric.Range) bool { return d.Start.After(r.Present) })
	if len(days)*len(columns) > metric.MaxRows {
		return nil, usage.Errorf("the flow would have more than %d rows: name a --board, or shorten the range", metric.MaxRows)
	}
	changes, err := r.Select(stays + sqlOf("board/moves", "$day", r.PeriodOf("day", "moved_at"),
		"$first_day", fmt.Sprint(metric.DayNumber(r.Range.Start)), "$is_before_end", r.BeforeEnd("moved_at")))
	deltas := map[[3]any]int64{}
	for _, row := range changes {
		deltas[[3]any(row)] = row[3].(int64)
	}
	counts, byDay := make([]int64, len(columns)), make([][][]any, len(days))
	for d, one := range days {
		for i, c := range columns {
			if title, status, category, id := c[0], c[1], c[2], c[8]; status != nil {
				counts[i] += deltas[[3]any{id, status, metric.DayNumber(one.Start)}]
				byDay[d] = append(byDay[d], []any{metric.DateOf(one.Start), title, status, category, counts[i], id})
			}
		}
	}
	slices.Reverse(byDay)
	return slices.Concat(byDay...), err
}

// stayRows lists the cards behind the cumulative flow, or the finished stays behind the time in a column.
func stayRows(r *run, stays, finished string) ([]Section, error) {
	condition := finished
	if r.Rows == "cards" {
		condition = "ended_at IS NULL"
	}
	page, total, err := r.Page(stays+sqlOf("board/stays", "$title", cardTitle, "$now", r.SQL.Moment(r.Present), "$condition", condition), "days DESC, item")
	if err != nil {
		return nil, err
	}
	page.Columns, r.total = stayColumns, total
	return []Section{{Table: page}}, nil
}
