package report

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

type StatusOptions struct {
	Now time.Time
	// Complete asks for every row and column, in place of a summary whose length does not grow with the data.
	Complete bool
}

// summaryRows is the most rows that a section of the summary shows.
const summaryRows = 10

// statusParts each have two queries in queries/status, a complete one and a summary.
var statusParts = []struct{ name, title, whenEmpty string }{
	{"targets", "Targets", "None: add one with 'hubtally sync OWNER'."},
	{"stored", "Stored", ""},
	{"coverage", "Coverage", "No stream has finished a pass yet."},
	{"gaps", "Gaps", "None."},
	{"runs", "Last runs", "None."},
}

// Status says what is stored, how fresh it is, what is missing and why, and what the last runs cost.
func Status(ctx context.Context, w *warehouse.Warehouse, options StatusOptions) (sections []Section, err error) {
	syncing, counts := strconv.FormatBool(w.Running("sync")), storedCounts()
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		for _, part := range statusParts {
			query := sqlOf("status/"+part.name+"_complete", "$counts", counts, "$syncing", syncing)
			if !options.Complete {
				query = sqlOf("status/"+part.name+"_summary", "$counts", counts, "$complete", query)
			}
			table, err := lease.Table(ctx, query)
			if err != nil {
				return fmt.Errorf("reading the status of %s: %w", part.name, err)
			}
			section := Section{Name: part.name, Title: part.title, Table: table}
			if len(table.Rows) == 0 {
				section.Note = part.whenEmpty
			} else if !options.Complete {
				section.shorten(options.Now)
			}
			sections = append(sections, section)
		}
		return nil
	})
	return sections, err
}

// shorten cuts a summary to length, and words its times as ages. The list of stored tables stays whole, since it does not grow with the data.
func (s *Section) shorten(now time.Time) {
	if extra := len(s.Table.Rows) - summaryRows; extra > 0 && s.Name != "stored" {
		s.Table.Rows = s.Table.Rows[:summaryRows]
		s.Note = fmt.Sprintf("And %s more: see 'hubtally status --all'.", termtext.Number(extra))
	}
	for _, row := range s.Table.Rows {
		for i, cell := range row {
			if moment, ok := cell.(time.Time); ok {
				row[i] = termtext.Duration(now.Sub(moment)) + " ago"
			}
		}
	}
}

// storedCounts counts the rows of the main tables.
func storedCounts() string {
	var counts []string
	for _, t := range schema.Tables {
		if t.Kind == schema.Fact && !t.IsDetail {
			counts = append(counts, fmt.Sprintf("SELECT %d AS place, '%s' AS name, count(*) AS rows FROM %[2]s", len(counts)+1, t.Name))
		}
	}
	return strings.Join(counts, " UNION ALL ")
}
