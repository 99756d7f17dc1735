package pages

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const (
	shownCards = 8
	// maxFoldedCards is the most that a lane unfolds in place. More go in a table with pages.
	maxFoldedCards = 50
)

// lane is one column of a board.
type lane struct {
	Title string
	// Cards are the latest. The others are either Folded or in the table that Rest leads to.
	Cards, Folded [][]cell
	Rest          *Link
	Archived      int64
}

// lanes draws the board itself: its columns side by side, each with its latest cards first. It also gives the tables of the long ones.
func lanes(title string, board answer, zone *time.Location) (b *block, rests []*block) {
	cards := board.section("cards")
	b = &block{Title: title, Span: Full, download: offering(cards)}
	options := gridOptions{columns: []string{"title", "item", "age_days"}, limit: maxFoldedCards, zone: zone}
	for at, column := range board.section("columns").Records() {
		name := cmp.Or(column.Text("status"), "No status")
		own := cards.Where(func(row table.Record) bool { return row.Get("status") == column.Get("status") })
		slices.Reverse(own.Rows)
		shown := min(len(own.Rows), shownCards)
		latest, others := &table.Table{Columns: own.Columns, Rows: own.Rows[:shown]}, &table.Table{Columns: own.Columns, Rows: own.Rows[shown:]}
		one := lane{
			Title: fmt.Sprintf("%s (%s)", name, termtext.Number(len(own.Rows))),
			Cards: gridOf(latest, options).Rows, Archived: column.Get("archived").(int64),
		}
		if len(others.Rows) <= maxFoldedCards {
			one.Folded = gridOf(others, options).Rows
		} else {
			// The number keeps the tables' ids apart, also where the names have no Latin letter.
			rest := listing(fmt.Sprintf("The rest of column %d, %s", at+1, name), Full, others, options)
			one.Rest = &Link{Text: termtext.Number(len(others.Rows)) + " more", Href: "#" + rest.ID()}
			rests = append(rests, rest)
		}
		b.Lanes = append(b.Lanes, one)
	}
	return b.defined("Cards", "Each column's cards that are not archived, the latest to arrive first, with their time in it"), rests
}
