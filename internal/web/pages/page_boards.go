package pages

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

// usualFlowDays is the span of the cumulative flow if no range is chosen.
const usualFlowDays = "90d"

func boardsPage(v *view) error {
	// The list of boards decides which one to ask about.
	if err := v.readChoices(); err != nil {
		return err
	}
	if len(v.Choices.Boards) == 0 {
		note := "No Projects board is stored. Give the token the scope, with `gh auth refresh -s read:project`, then run `hubtally sync`."
		if v.site.IsPublic {
			note = "This site shows public boards only, and there are none."
		}
		v.ignore(sharedFilters()...)
		v.add(&block{Title: "No boards", Span: Full, Note: note})
		return nil
	}
	chosen, day := cmp.Or(v.query.Get("board"), v.Choices.Boards[0].Path), v.query.Get("day")
	v.Form = &form{}
	boards := field{Name: "board", Label: "Board", Value: chosen}
	for _, b := range v.Choices.Boards {
		text := b.Label
		if !b.IsActive {
			text += ", closed or deleted"
		}
		boards.Options = append(boards.Options, option{b.Path, text})
		v.alsoExport(text, params.With(nil, "board", b.Path))
	}
	v.Form.add(boards)
	v.Form.add(field{Name: "day", Label: "As it stood at the end of", Value: day, Hint: "the day in To"})

	filters, when, err := v.boardFilters()
	if err != nil {
		return err
	}
	onBoard := params.With(filters, "board", chosen)
	answers, err := v.run(
		question{report: "board", query: params.With(onBoard, "by", "", "from", cmp.Or(filters.Get("from"), usualFlowDays))},
		question{report: "links", query: params.Pick(filters, append(filtersOf("links"), "as-of")...)},
		question{report: "tasks", query: onBoard, measures: []string{"median_pickup_hours", "median_dev_hours"}},
	)
	if err != nil {
		return err
	}
	board := answers[0]
	if columns := board.section("columns").Records(); len(columns) > 0 {
		v.Summary = fmt.Sprintf("How work moves across %s, and its cards%s.", strings.ReplaceAll(columns[0].Text("board"), "`", "'"), cmp.Or(when, " today"))
	}
	v.openWithTiles(
		countTile("Cards", len(board.section("cards").Rows), "not archived,"+cmp.Or(when, " today"), ""),
		countTile("In progress", len(board.section("wip").Rows), "open work in the in-progress columns", ""),
		countTile("Blocked issues", countDistinct(answers[1].section("blocked"), "item"), "on any board or none", ""),
	)
	pickup := answers[2].timeChart("Pickup and work, by the issue's close", Half, chart.Lines, "median_pickup_hours", "median_dev_hours")
	if !filters.Has("from") {
		pickup.Note = strings.TrimSpace(pickup.Note + " Until From is set, this chart covers " + daysOf(answers[2].Range) + ".")
	}
	blocked := listing("Blocked work"+when, Full, answers[1].section("blocked"), gridOptions{
		columns: []string{"item", "title", "blocked_by", "blocker_title", "blocked_days"}, limit: 25,
		links: links{"blocked_by": func(row table.Record) string { return webAddress(row.Text("blocker_url")) }},
	})
	flow := cardsByDay("Cumulative flow", board, board.section("flow"))
	flow.Note = strings.TrimSpace(flow.Note + " Archived cards count too, in their last column.")
	columns, rests := lanes("The board"+when, board, v.zone())
	v.add(
		flow,
		cardsByDay("Work not yet done", board, board.section("flow").Where(func(row table.Record) bool { return row.Get("category") != "done" })),
		timeInColumn(board),
		pickup,
		columns,
		listing("Ageing work"+when, Full, board.section("wip"), gridOptions{columns: []string{"status", "item", "title", "since", "age_days"}, limit: 25, zone: v.zone()}).
			defined("Age", "Time since the card entered its column, for the columns that count as in progress. Closed items are left out"),
		blocked.defined("Blocked", "Open issues that another issue blocks, on any board or none, and for how long"),
	)
	v.add(rests...)
	return nil
}

// boardFilters takes the page back to the chosen day, or else to the last day of its range, if that is over.
// It then also gives the words that name the day, for the end of a title.
func (v *view) boardFilters() (filters url.Values, when string, err error) {
	filters = v.filters()
	request, err := v.site.Request("board", filters)
	if err != nil {
		return nil, "", err
	}
	asked, err := metric.NewQuery(request.Options, metric.Population{})
	if err != nil {
		return nil, "", err
	}
	last := asked.Range
	if last.End.Before(v.now()) {
		// A relative date would otherwise count back from that day.
		filters = params.With(filters, "to", last.LastDay().Format(time.DateOnly))
		if filters.Has("from") {
			filters.Set("from", last.Start.Format(time.DateOnly))
		}
	}
	if day := v.query.Get("day"); day != "" {
		last, err = metric.ParseDay("day", day, v.now())
		if err != nil {
			return nil, "", err
		}
		if filters.Has("from") && !last.End.After(asked.Range.Start) {
			return nil, "", usage.Field{Name: "day", Typed: day}.Errorf("this day is before From: choose a later one, or clear From")
		}
	}
	end := last.End.Add(-time.Second)
	if !end.Before(v.now()) {
		return filters, "", nil
	}
	return params.With(filters, "as-of", end.UTC().Format(time.RFC3339)), " at the end of " + last.LastDay().Format("2 Jan 2006"), nil
}

func countDistinct(rows *table.Table, column string) int {
	seen := map[string]bool{}
	for _, row := range rows.Records() {
		seen[row.Text(column)] = true
	}
	return len(seen)
}

// cardsByDay stacks the columns of a board's flow.
func cardsByDay(title string, board answer, result *table.Table) *block {
	data := chart.Data{Kind: chart.Stacked, Unit: table.Count}
	var days []time.Time
	lastFirst := board.section("flow").Records()
	slices.Reverse(lastFirst)
	// The table has the latest day first and a day's columns in order, so going back puts the last column at the bottom.
	oldest := time.Time(metric.DateOf(board.Range.LastDay())).AddDate(0, 0, -maxSteps).Format(time.DateOnly)
	for _, row := range slices.Backward(result.Records()) {
		day, status := time.Time(row.Get("day").(table.Date)), row.Text("status")
		if day.Format(time.DateOnly) <= oldest {
			continue
		}
		if len(days) == 0 || !days[len(days)-1].Equal(day) {
			days, data.Steps = append(days, day), append(data.Steps, stepOf("day", day))
		}
		at := slices.IndexFunc(data.Series, func(s chart.Series) bool { return s.Name == status })
		if at < 0 {
			at, data.Series = len(data.Series), append(data.Series, chart.Series{Name: status, Points: make([]chart.Point, len(days)-1)})
			if len(data.Series) == 1 {
				// A column has the same look in every chart of its board.
				data.FirstStyle = slices.IndexFunc(lastFirst, func(row table.Record) bool { return row.Get("status") == status })
			}
		}
		end := metric.DayIn(day, board.Range.Start.Location()).End.Add(-time.Second)
		query := params.With(board.query, "status", status, "from", "", "to", "")
		if now := cmp.Or(board.site.AsOf, board.site.Now()); end.Before(now) {
			query = params.With(query, "as-of", end.UTC().Format(time.RFC3339))
		} else {
			data.Steps[len(days)-1].IsIncomplete = true
		}
		data.Series[at].Points = append(data.Series[at].Points, pointOf(row.Get("cards"), board.rowsHref("cards", query)))
	}
	b := drawing(title, Half, data, result.Only("day", "status", "cards"))
	if len(days) == maxSteps {
		b.Note = fmt.Sprintf("The last %d days. The CSV has them all.", maxSteps)
	}
	return b.defined("Cards", "Cards in each column at the end of each day, archived ones included")
}

func timeInColumn(board answer) *block {
	result := board.section("columns").Where(func(row table.Record) bool { return row.Get("median_days") != nil })
	data := chart.Data{Kind: chart.Bars, Unit: table.Days, HasNamedSteps: true, Series: []chart.Series{{Name: "median"}, {Name: "p90"}}}
	for _, row := range result.Records() {
		status := row.Text("status")
		data.Steps = append(data.Steps, chart.Step{Label: status, Name: status})
		for i, column := range []string{"median_days", "p90_days"} {
			data.Series[i].Points = append(data.Series[i].Points, pointOf(row.Get(column), board.rowsHref("stays", params.With(board.query, "status", status))))
		}
	}
	b := drawing("Time in column", Half, data, result.Only("status", "stays", "median_days", "p90_days"))
	b.Note = strings.TrimSpace(b.Note + " Only cards that have left the column count. Ageing work has those still in progress.")
	return b.defined("Median, p90", "Length of the stays in a column that ended in the range")
}
