package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
)

// flowDays is how far back the cumulative flow goes without --from.
const flowDays = 30

var boardCards = &source{model: &model{streams: []string{"boards"}, hasLabels: true}}

var board = &Report{
	Name: "board", Summary: "Boards: cards and time in each column, cumulative flow, and work in progress",
	defaultRows: "cards", rowKinds: []string{"cards", "stays"},
	accepts: []string{boardOption, rangeOption, rowsOption, statusOption}, models: []*model{boardCards.model}, list: (*session).board,
}

var (
	columnColumns = []table.Column{
		{Name: "board"}, {Name: "status", Label: "column"}, {Name: "category", Detail: usual}, {Name: "cards", Unit: table.Count},
		{Name: "archived", Unit: table.Count, Detail: extra}, {Name: "stays", Unit: table.Count, Detail: extra},
		{Name: "median_days", Label: "median", Unit: table.Days}, {Name: "p90_days", Label: "p90", Unit: table.Days},
		{Name: "board_id", Detail: fine}, {Name: "url", Detail: fine},
	}
	flowColumns = []table.Column{
		{Name: "day"}, {Name: "board"}, {Name: "status", Label: "column"}, {Name: "category", Detail: extra}, {Name: "cards", Unit: table.Count},
		{Name: "board_id", Detail: fine},
	}
	cardColumns = []table.Column{
		{Name: "board", Detail: usual}, {Name: "status", Label: "column"}, {Name: "category", Detail: fine}, {Name: "item"}, {Name: "title"},
		{Name: "type", Detail: fine}, {Name: "since", Detail: fine}, {Name: "age_days", Label: "age", Unit: table.Days},
		{Name: "board_id", Detail: fine}, {Name: "url", Detail: fine},
	}
)

// itemsSQL gives issues and pull requests with the columns that filters read.
const itemsSQL = `
SELECT i.*, r.name || '#' || number AS item, r.url || if(type = 'ISSUE', '/issues/', '/pull/') || number AS url, coalesce(a.is_bot, false) AS author_is_bot
FROM (SELECT id, 'ISSUE' AS type, repository_id, number, title, author_id, labels FROM issue_digests
  UNION ALL SELECT id, 'PULL_REQUEST', repository_id, number, title, author_id, labels FROM pull_request_digests) i
  LEFT JOIN repository_names() r ON r.id = repository_id LEFT JOIN logins() a ON a.id = author_id`

// staysSQL gives the filtered stays. Cards that are in no column at the moment get one with a null status.
const staysSQL = `
WITH spans AS MATERIALIZED (FROM status_spans WHERE %[1]s), members AS (
  SELECT board_id, item_id, id AS card_id FROM cards WHERE %[1]s AND (created_at > as_of()) IS NOT TRUE
  UNION ALL
  SELECT board_id, item_id, NULL FROM events WHERE %[1]s AND type IN ('AddedToProjectV2Event', 'RemovedFromProjectV2Event')
  GROUP BY ALL HAVING arg_max(type, (created_at, position)) FILTER (created_at <= as_of()) = 'AddedToProjectV2Event'
    AND bool_or(type = 'RemovedFromProjectV2Event' AND created_at > as_of())
), unsorted AS (
  SELECT board_id, item_id, card_id FROM members m
  WHERE board_id NOT IN (SELECT id FROM boards WHERE gone_at <= as_of())
    AND NOT EXISTS (FROM spans s WHERE ended_at IS NULL AND s.board_id = m.board_id AND s.card_id = m.card_id)
    AND NOT EXISTS (FROM spans s WHERE ended_at IS NULL AND s.board_id = m.board_id AND s.item_id = m.item_id)
), archivings AS (
  SELECT card_id, coalesce(arg_max(change = 'archived', changed_at) FILTER (changed_at <= as_of()), arg_min(change = 'unarchived', changed_at)) AS was_archived
  FROM card_changes WHERE change IN ('archived', 'unarchived') GROUP BY ALL
)
FROM (SELECT s.*, coalesce(i.repository_id, c.repository_id, '') AS repository_id, author_id, coalesce(author_is_bot, false) AS author_is_bot, labels,
      coalesce(i.item, c.item_name) AS item, coalesce(i.title, c.title) AS title, coalesce(i.type, c.type) AS type, i.url,
      coalesce(was_archived, c.is_archived AND (c.updated_at > as_of()) IS NOT TRUE, false) AS is_archived
    FROM (FROM spans UNION ALL BY NAME FROM unsorted) s LEFT JOIN (%[2]s) i ON i.id = s.item_id
      LEFT JOIN cards c ON c.id = s.card_id LEFT JOIN archivings a ON a.card_id = s.card_id)
WHERE %[3]s`

// keptStaysSQL opens a query with those stays and the boards' columns.
const keptStaysSQL = `
WITH stays AS NOT MATERIALIZED (FROM %[2]s), options AS (
  SELECT o.board_id, o.name AS status, min(o.position) AS position
  FROM board_options o JOIN (SELECT id, name FROM board_fields) f ON f.id = field_id WHERE f.name = 'Status' AND %[1]s GROUP BY ALL
)`

// boardOrder keeps the columns as the board has them, after the cards with none and before former columns.
const boardOrder = "b.owner, b.number, status IS NOT NULL, position, status"

func (s *session) board() ([]Section, error) {
	stays, err := s.stays()
	if err != nil {
		return nil, err
	}
	finished := all("ended_at > started_at", s.beforeEnd("ended_at"))
	if s.request.From != "" {
		finished = all(finished, s.sinceStart("ended_at"))
	} else {
		s.span.Start = lastDays(flowDays, s.span.LastDay()).Start
	}
	if s.request.Rows != "" {
		return s.boardRows(stays, finished)
	}
	columns, err := s.query(stays + `, totals AS (
		SELECT board_id, status, count(*) FILTER (is_there AND NOT is_archived) AS cards, count(*) FILTER (is_there AND is_archived) AS archived,
			count(days) AS finished, quantile_cont(days, [0.5, 0.9]) AS days
		FROM (SELECT board_id, status, ended_at IS NULL AS is_there, is_archived, if(` + finished + `, hours_between(started_at, ended_at) / 24, NULL) AS days FROM stays
			UNION ALL BY NAME SELECT board_id, status FROM options) GROUP BY ALL
	) SELECT b.title, status, category, cards, archived, finished, days[1], days[2], board_id, b.url
	FROM totals LEFT JOIN status_categories('totals') USING (board_id, status) LEFT JOIN options USING (board_id, status)
		JOIN boards b ON b.id = board_id ORDER BY ` + boardOrder)
	if err != nil {
		return nil, err
	}
	flow, err := s.cumulativeFlow(stays, columns)
	if err != nil {
		return nil, err
	}
	cards, err := s.query(stays + `SELECT b.title, status, category, item, s.title, type, started_at,
			if(started_at > ` + s.sql.moment(s.now) + `, 0, hours_between(started_at, ` + s.sql.moment(s.now) + `) / 24), board_id, coalesce(s.url, b.url)
		FROM stays s LEFT JOIN options USING (board_id, status) JOIN boards b ON b.id = board_id
		WHERE ended_at IS NULL AND NOT is_archived ORDER BY ` + boardOrder + ", started_at, item, card_id")
	const category, age = 2, 7
	wip := slices.DeleteFunc(slices.Clone(cards), func(row []any) bool { return row[category] != "in_progress" })
	slices.SortStableFunc(wip, func(a, b []any) int { return cmp.Compare(b[age].(float64), a[age].(float64)) })
	return []Section{
		{Name: "columns", Title: "Columns", Table: &table.Table{Columns: columnColumns, Rows: columns}},
		{Name: "flow", Title: "Cumulative flow", Table: &table.Table{Columns: flowColumns, Rows: flow}},
		{Name: "wip", Title: "Work in progress", Table: &table.Table{Columns: cardColumns, Rows: s.page(wip)}},
		{Name: "cards", Title: "Cards", Table: &table.Table{Columns: cardColumns, Rows: s.page(cards)}},
	}, err
}

// stays fills keptStaysSQL in for the boards named, or else for those in use.
func (s *session) stays() (string, error) {
	ids := s.filter.boards
	boards, err := s.visibleBoards()
	if err != nil {
		return "", err
	}
	for _, b := range boards {
		if s.filter.boards == nil && (b.isActive || !s.request.AsOf.IsZero()) {
			ids = append(ids, b.id)
		}
	}
	withDrafts := *s
	if s.request.PublicOnly && len(s.request.Repos) == 0 {
		withDrafts.filter.repositories = append([]string{""}, s.filter.repositories...)
	}
	where := withDrafts.where(boardCards)
	if s.request.PublicOnly {
		where = all(where, "repository_id <> '' OR item_id IS NULL")
	}
	onBoards := s.sql.among("board_id", ids)
	table, err := s.keep(fmt.Sprintf(staysSQL, onBoards, itemsSQL, where))
	return fmt.Sprintf(keptStaysSQL, onBoards, table), err
}

// cumulativeFlow counts the cards in each column at the end of each day, the newest day first.
func (s *session) cumulativeFlow(stays string, columns [][]any) (flow [][]any, err error) {
	days, err := s.span.periods("day")
	if err != nil {
		return nil, err
	}
	days = slices.DeleteFunc(days, func(d Range) bool { return d.Start.After(s.now) })
	if len(days)*len(columns) > MaxRows {
		return nil, usage.Errorf("the flow would have more than %d rows: name a --board, or shorten the range", MaxRows)
	}
	changes, err := s.query(stays + fmt.Sprintf(`SELECT board_id, status, greatest(%s, %d), sum(delta)::BIGINT
		FROM (SELECT board_id, status, unnest([started_at, ended_at]) AS moved_at, unnest([1, -1]) AS delta FROM stays) WHERE %s GROUP BY ALL`,
		fmt.Sprintf(s.sql.periodOf["day"], s.sql.localSeconds("moved_at", s.span)), dayNumber(s.span.Start), s.beforeEnd("moved_at")))
	deltas := map[[3]any]int64{}
	for _, row := range changes {
		deltas[[3]any(row)] = row[3].(int64)
	}
	counts, byDay := make([]int64, len(columns)), make([][][]any, len(days))
	for d, one := range days {
		for i, c := range columns {
			if title, status, category, id := c[0], c[1], c[2], c[8]; status != nil {
				counts[i] += deltas[[3]any{id, status, dayNumber(one.Start)}]
				byDay[d] = append(byDay[d], []any{dateOf(one.Start), title, status, category, counts[i], id})
			}
		}
	}
	slices.Reverse(byDay)
	return slices.Concat(byDay...), err
}

// page is limit for rows that are already read.
func (s *session) page(rows [][]any) [][]any {
	if s.request.Limit == 0 {
		return rows
	}
	rows = rows[min(s.request.Offset, len(rows)):]
	return rows[:min(s.request.Limit, len(rows))]
}
