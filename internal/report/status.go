package report

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/table"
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

// Status says what is stored, how fresh it is, what is missing and why, and what the last runs cost.
// It also gives the assessment that the sections come from.
func Status(ctx context.Context, w *warehouse.Warehouse, options StatusOptions) (sections []Section, overall health.Assessment, err error) {
	tables := map[string]*table.Table{}
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		state, err := health.Read(ctx, w, lease)
		if err != nil {
			return err
		}
		overall = state.Overall()
		syncing, counts := strconv.FormatBool(overall.LastRun.IsRunning), storedCounts()
		for _, name := range []string{"targets", "stored", "runs"} {
			query := sqlOf("status/"+name+"_complete", "$counts", counts, "$syncing", syncing)
			if !options.Complete {
				query = sqlOf("status/"+name+"_summary", "$counts", counts, "$complete", query)
			}
			tables[name], err = lease.Table(ctx, query)
			if err != nil {
				return fmt.Errorf("reading the status of %s: %w", name, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, overall, err
	}
	if options.Complete {
		tables["coverage"], tables["gaps"] = overall.CoverageTable(), overall.GapTable()
		tables["unsynced"], tables["unread"] = overall.UnsyncedTable(), overall.UnreadTable(options.Now)
	} else {
		tables["coverage"], tables["gaps"] = overall.CoverageSummary(), overall.GapSummary()
		tables["unsynced"], tables["unread"] = overall.UnsyncedSummary(), overall.UnreadSummary(options.Now)
	}
	return statusSections(tables, overall, options), overall, nil
}

// statusParts are the sections in their order. The summary leaves out an empty one that has nothing to say.
var statusParts = []struct{ name, title, whenEmpty string }{
	{"targets", "Targets", "None: add one with 'hubtally sync OWNER'."},
	{"stored", "Stored", ""},
	{"coverage", "Coverage", "No stream has finished a pass yet."},
	{"gaps", "Gaps", "None."},
	{"runs", "Last runs", "None."},
	{"unsynced", "No longer synced", ""},
	{"unread", "Not read yet", ""},
}

func statusSections(tables map[string]*table.Table, overall health.Assessment, options StatusOptions) (sections []Section) {
	for _, part := range statusParts {
		section := Section{Name: part.name, Title: part.title, Table: tables[part.name]}
		switch isEmpty := len(section.Table.Rows) == 0; {
		case isEmpty && options.Complete:
			section.Note = cmp.Or(part.whenEmpty, "None.")
		case isEmpty && part.whenEmpty == "":
			continue
		case isEmpty:
			section.Note = part.whenEmpty
		case !options.Complete:
			section.shorten(options.Now)
		}
		if cause := overall.LastRun.Cause; part.name == "runs" && cause != "" {
			section.Note = "The last one stopped: " + termtext.Line(cause)
		}
		if shard := overall.ShardNote(); part.name == "targets" && shard != "" {
			section.Note = strings.TrimSpace("Of these targets, " + shard + ". " + section.Note)
		}
		if age := overall.AgeNote(options.Now); part.name == "coverage" && age != "" {
			section.Note = "At its stalest, " + age + "."
		}
		sections = append(sections, section)
	}
	return sections
}

// shorten cuts a summary to length, and words its times as ages. The list of stored tables stays whole, since it does not grow with the data.
func (s *Section) shorten(now time.Time) {
	if extra := len(s.Table.Rows) - summaryRows; extra > 0 && s.Name != "stored" {
		s.Table.Rows = s.Table.Rows[:summaryRows]
		s.Note = fmt.Sprintf("And %s more: see 'hubtally status --all'.", termtext.Number(extra))
	}
	for _, row := range s.Table.Rows {
		for i, cell := range row {
			if moment, ok := cell.(time.Time); ok && moment.Sub(now) > time.Hour {
				row[i] = "in " + termtext.Duration(moment.Sub(now))
			} else if ok {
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
