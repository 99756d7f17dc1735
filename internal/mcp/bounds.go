package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

// An assistant's context is small, so an answer is too.
const (
	usualRows      = 100
	maxRows        = 1000
	usualCellBytes = 2000
	maxAnswerBytes = 48_000
	// cutNoteBytes is the room kept in each table for saying how it was cut.
	cutNoteBytes = 500
)

// fill adds the rows that fit, and gives the answer's text. The tables take a row each in turn, so that a long one cannot crowd out the rest.
func (a *answer) fill(found result, c call) (text string, err error) {
	if found.about != nil {
		a.About, _, err = encodeRow(found.about.Columns, found.about.Rows[0], usualCellBytes)
		if err != nil {
			return "", err
		}
	}
	text, err = a.text()
	if err != nil {
		return "", err
	}
	room, cellBytes := maxAnswerBytes-len(text)-cutNoteBytes*len(a.Tables), cmp.Or(found.cellBytes, usualCellBytes)
	clipped := make([]int, len(a.Tables))
	for n := range c.limit {
		for i, t := range a.Tables {
			from := found.sections[i].Table
			if len(t.Rows) < n || c.offset+n >= len(from.Rows) {
				continue
			}
			row, cells, err := encodeRow(from.Columns, from.Rows[c.offset+n], cellBytes)
			if err != nil {
				return "", err
			}
			if len(row) < room {
				t.Rows, room = append(t.Rows, row), room-len(row)-len(",")
				clipped[i] += cells
			}
		}
	}
	for i, t := range a.Tables {
		t.Cut = rowsCut(found, len(found.sections[i].Table.Rows), len(t.Rows), c)
		if clipped[i] > 0 {
			t.Cut = strings.TrimSpace(fmt.Sprintf("%s Cells cut at %d bytes: %d. The sql tool reads the rest with substr.", t.Cut, cellBytes, clipped[i]))
		}
	}
	return a.text()
}

// rowsCut says which of a table's rows are shown, and how to get the others. It is empty if all are.
func rowsCut(found result, held, shown int, c call) string {
	total, next := fmt.Sprint(max(found.total, held)), c.offset+shown
	if found.isPartial && found.total == 0 && held == c.rowsNeeded() {
		total = "at least " + total
	}
	span := fmt.Sprintf("Rows %d to %d of %s.", c.offset+1, next, total)
	switch {
	case shown == held:
		return ""
	case c.offset >= held:
		return fmt.Sprintf("The offset is past the last of %s rows.", total)
	case shown == 0:
		return fmt.Sprintf("Row %d of %s does not fit in an answer's %d bytes: ask for less.", next+1, total, maxAnswerBytes)
	case next == held:
		return span
	case shown < c.limit:
		span += fmt.Sprintf(" No more fit in an answer's %d bytes.", maxAnswerBytes)
	}
	return fmt.Sprintf("%s Call again with offset %d, or narrow the question.", span, next)
}

// encodeRow gives a row as `--format json` prints it, and counts the cells that it cut. A long list or struct becomes the start of its JSON.
func encodeRow(columns []table.Column, cells []any, cellBytes int) (row json.RawMessage, clipped int, err error) {
	cells = slices.Clone(cells)
	for i, cell := range cells {
		text, _ := cell.(string)
		switch cell.(type) {
		case []any, table.Object:
			whole, err := printRow(columns[i:i+1], cells[i:i+1])
			if err != nil {
				return nil, 0, err
			}
			text = string(whole)
		}
		if len(text) > cellBytes {
			cells[i] = clip(text, cellBytes)
			clipped++
		}
	}
	row, err = printRow(columns, cells)
	return row, clipped, err
}

func printRow(columns []table.Column, cells []any) ([]byte, error) {
	var out bytes.Buffer
	err := render.Printer{Out: &out, Format: render.JSON}.Print(&table.Table{Columns: columns, Rows: [][]any{cells}})
	return bytes.Trim(out.Bytes(), "[] \n"), err
}

// clip cuts text between two characters, and marks the place.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	kept := strings.ToValidUTF8(text[:most], "")
	return fmt.Sprintf("%s…[cut: %d more bytes]", kept, len(text)-len(kept))
}
