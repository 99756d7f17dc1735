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
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// grid is a table ready to be shown.
type grid struct {
	Class string
	Heads []cell
	Rows  [][]cell
	// HasLesser is set if a phone hides some columns until they are asked for.
	HasLesser bool
	// Total counts the rows before the limit.
	Total int
}

type cell struct {
	Text, Href, Class, Hint string
	// Items is how many items the figure rests on, if that is shown.
	Items string
	Tags  []string
	// WhyHref leads to the explanation of a trend.
	WhyHref string
	// Trail is the points of a small line, which Hint puts in words.
	Trail string
	head
}

type gridOptions struct {
	// columns are shown, in this order. If there are none, all are but url, board_id and the points, which change shows.
	columns []string
	// limit, if set, is the most rows on a page.
	limit int
	// sorted is the order that the rows are in, if one was asked for.
	sorted order
	zone   *time.Location
	links  links
	// items names, for some columns, the one that counts the items behind their figures.
	items map[string]string
}

// links gives the address of each cell in some columns.
type links map[string]func(table.Record) string

func headingOf(c table.Column) string {
	return capital(strings.ReplaceAll(cmp.Or(c.Label, strings.TrimSuffix(c.Name, "_at")), "_", " "))
}

// webAddress keeps an address from the warehouse only if it is a web page's.
func webAddress(text string) string {
	if address, err := url.Parse(text); err == nil && (address.Scheme == "https" || address.Scheme == "http") {
		return address.String()
	}
	return ""
}

// linkedColumns may lead to a row's url. Only the first of them that is shown does.
var linkedColumns = []string{"title", "headline", "tag", "item", "number", "name"}

func gridOf(result *table.Table, options gridOptions) *grid {
	positions := result.Positions(options.columns...)
	for at, c := range result.Columns {
		if options.columns == nil && c.Name != "url" && c.Name != "board_id" && c.Unit != table.Points {
			positions = append(positions, at)
		}
	}
	linked := slices.IndexFunc(linkedColumns, func(name string) bool { return slices.Contains(positions, result.Index(name)) })
	kept := keptOnAPhone(result, positions, options.sorted.column)
	g := &grid{HasLesser: len(kept) < len(positions), Total: len(result.Rows)}
	for _, at := range positions {
		c := result.Columns[at]
		heading := cell{Text: headingOf(c), Hint: c.Comment, Class: classOf(result, at), head: headOf(result, at, options.sorted)}
		if !slices.Contains(kept, at) {
			heading.Class = strings.TrimSpace(heading.Class + " lesser")
		}
		g.Heads = append(g.Heads, heading)
	}
	for n, row := range result.Records()[:min(len(result.Rows), cmp.Or(options.limit, len(result.Rows)))] {
		cells := make([]cell, len(positions))
		for i, at := range positions {
			name := result.Columns[at].Name
			cells[i] = cellOf(result, result.Rows[n], at, cmp.Or(options.zone, time.UTC))
			cells[i].Class = strings.TrimSpace(cells[i].Class + " " + g.Heads[i].Class)
			if items := options.items[name]; items != "" && row.Get(name) != nil {
				cells[i].Items = render.Worded(result, result.Rows[n], result.Index(items))
			}
			if link := options.links[name]; link != nil {
				cells[i].Href = link(row)
			}
			if cells[i].Href == "" && linked >= 0 && name == linkedColumns[linked] {
				cells[i].Href = webAddress(row.Text("url"))
			}
		}
		g.Rows = append(g.Rows, cells)
	}
	return g
}

func classOf(result *table.Table, column int) string {
	c := result.Columns[column]
	isNumber := slices.ContainsFunc(result.Rows[:min(len(result.Rows), 50)], func(row []any) bool {
		switch row[column].(type) {
		case int64, float64:
			return true
		}
		return false
	})
	switch {
	case isNumber || c.Unit != "":
		return "number"
	case slices.Contains([]string{"title", "headline", "description", "reason", "remedy", "detail", "note", "evidence", "blocker_title"}, c.Name):
		return "prose"
	}
	return ""
}

func cellOf(result *table.Table, row []any, column int, zone *time.Location) cell {
	switch name := result.Columns[column].Name; value := row[column].(type) {
	case time.Time:
		return cell{Text: value.In(zone).Format("2006-01-02 15:04")}
	case bool:
		return cell{Text: map[bool]string{true: "yes", false: "no"}[value]}
	case []any:
		tags := make([]string, len(value))
		for i, entry := range value {
			tags[i] = termtext.Line(fmt.Sprint(entry))
			if name == "reasons" {
				tags[i] = strings.ReplaceAll(tags[i], "_", " ")
			}
		}
		return cell{Tags: tags}
	case string:
		switch name {
		case "grade", "outcome", "result":
			return cell{Text: value, Class: "grade " + value}
		case "trend":
			return cell{Text: value, Class: value}
		case "oid":
			return cell{Text: value[:min(len(value), 9)]}
		}
	case float64:
		if name == "potential_score" {
			return cell{Text: fmt.Sprintf("%.1f", value)}
		}
		if name == "forecast_stars" {
			return cell{Text: forecastText(value)}
		}
	case int64:
		if name == "number" {
			return cell{Text: fmt.Sprint("#", value)}
		}
	}
	return cell{Text: render.Worded(result, row, column)}
}

// defined adds a definition that no measure declares.
func (b *block) defined(name, meaning string) *block {
	b.Definitions = append(b.Definitions, table.Column{Name: name, Label: name, Comment: meaning})
	return b
}

// zone is the visitor's time zone, or UTC. A report refuses a zone that does not exist.
func (v *view) zone() *time.Location {
	if zone, err := metric.ParseZone(v.query.Get("tz")); err == nil {
		return zone
	}
	return time.UTC
}
