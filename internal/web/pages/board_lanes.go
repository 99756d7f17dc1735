package pages

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const shownCards = 8

// lane is one column of a board.
type lane struct {
	Title string
	// Cards are the latest, and Folded are all the others.
	Cards, Folded [][]cell
	Archived      int64
}

// lanes draws the board itself: its columns side by side, each with its latest cards first.
func lanes(title string, board answer, zone *time.Location) *block {
	b := &block{Title: title, Span: Full, download: offering(board.section("cards"))}
	cards := withEveryTitle(board.section("cards"))
	for _, column := range board.section("columns").Records() {
		own := cards.Where(func(row table.Record) bool { return row.Get("status") == column.Get("status") })
		slices.Reverse(own.Rows)
		all := gridOf(own, gridOptions{columns: []string{"title", "item", "age_days"}, zone: zone}).Rows
		shown := min(len(all), shownCards)
		b.Lanes = append(b.Lanes, lane{
			Title: fmt.Sprintf("%s (%s)", cmp.Or(column.Text("status"), "No status"), termtext.Number(len(all))),
			Cards: all[:shown], Folded: all[shown:], Archived: column.Get("archived").(int64),
		})
	}
	return b.defined("Cards", "Each column's cards that are not archived, the latest to arrive first, with their time in it")
}

// withEveryTitle copies a table of cards, and gives each that has no title the reason in its place.
func withEveryTitle(cards *table.Table) *table.Table {
	titled := &table.Table{Columns: cards.Columns}
	for i, card := range cards.Records() {
		row := slices.Clone(cards.Rows[i])
		row[cards.Index("title")] = cmp.Or(card.Text("title"), whyUntitled(card))
		titled.Rows = append(titled.Rows, row)
	}
	return titled
}

func whyUntitled(card table.Record) string {
	// A card's type and title go when it does, unless its issue or pull request is stored.
	if card.Get("type") == nil {
		return "A card that has since been deleted"
	}
	return "An item that the token cannot see"
}
