package report

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// StatusOptions shapes a status.
type StatusOptions struct {
	Now time.Time
	// Complete asks for every row and column, in place of a summary whose length does not grow with the data.
	Complete bool
}

// summaryRows is the most rows that a section of the summary shows.
const summaryRows = 10

// Status says what is stored, how fresh it is, what is missing and why, and what the last runs cost.
func Status(ctx context.Context, w *warehouse.Warehouse, options StatusOptions) ([]Section, error) {
	syncing := w.Running("sync")
	var sections []Section
	err := w.Read(ctx, func(lease *warehouse.Lease) error {
		for _, part := range statusParts(syncing) {
			query := part.summary
			if options.Complete {
				query = part.complete
			}
			table, err := lease.Table(ctx, query, part.args...)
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

// shorten cuts a summary to length, and words its times as ages.
func (s *Section) shorten(now time.Time) {
	if extra := len(s.Table.Rows) - summaryRows; extra > 0 {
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

type statusPart struct {
	name, title, whenEmpty string
	summary, complete      string
	args                   []any
}

func statusParts(syncing bool) []statusPart {
	return []statusPart{{
		name: "targets", title: "Targets", whenEmpty: "None: add one with 'hubtally sync OWNER'.",
		complete: `SELECT name, kind, since, no_open, only_streams, skip_streams, public_only, skip_archived, excludes
			FROM targets ORDER BY lower(name)`,
		summary: `SELECT name, kind, concat_ws(' ',
				'--since ' || since,
				CASE WHEN no_open THEN '--no-open' END,
				'--only ' || nullif(array_to_string(only_streams, ','), ''),
				'--skip ' || nullif(array_to_string(skip_streams, ','), ''),
				CASE WHEN public_only THEN '--public' END,
				CASE WHEN skip_archived THEN '--skip-archived' END,
				'--exclude ' || nullif(array_to_string(excludes, ' --exclude '), '')) AS options
			FROM targets ORDER BY lower(name)`,
	}, {
		name: "stored", title: "Stored",
		complete: storedCounts() + `SELECT name, rows FROM stored ORDER BY place`,
		summary:  storedCounts() + `SELECT name, rows FROM stored WHERE rows > 0 OR place = 1 ORDER BY place`,
	}, {
		name: "coverage", title: "Coverage", whenEmpty: "No stream has finished a pass yet.",
		// A repository whose first pass is unfinished is listed too, with no stream.
		complete: `SELECT r.name AS repository, c.stream, c.covered_from, c.covered_to, c.includes_open, r.gone_at
			FROM repositories r LEFT JOIN coverage c ON c.repository_id = r.id
			ORDER BY lower(r.name), c.stream`,
		// The span that holds for every covered repository: the latest start and the earliest end.
		summary: `SELECT stream,
				count(*) || ' of ' || (SELECT count(*) FROM repositories WHERE gone_at IS NULL) AS repositories,
				coalesce('since ' || strftime(max(covered_from), '%Y-%m-%d'), 'all') AS history,
				min(covered_to) AS stalest
			FROM coverage c JOIN repositories r ON r.id = c.repository_id
			WHERE r.gone_at IS NULL GROUP BY stream ORDER BY stream`,
	}, {
		name: "gaps", title: "Gaps", whenEmpty: "None.",
		complete: `SELECT subject, stream, reason, remedy, is_retryable, noticed_at
			FROM gaps ORDER BY is_retryable DESC, subject, stream`,
		summary: `SELECT min(subject) || coalesce(' and ' || nullif(count(*) - 1, 0) || ' more', '') AS subject, stream, reason, remedy
			FROM gaps GROUP BY stream, reason, remedy ORDER BY bool_or(is_retryable) DESC, count(*) DESC, 1, 2`,
	}, {
		name: "runs", title: "Last runs", whenEmpty: "None.", args: []any{syncing},
		complete: runOutcomes + `SELECT * FROM outcomes ORDER BY id DESC LIMIT 20`,
		summary: runOutcomes + `SELECT started_at AS started, outcome, new, changed, deleted, gaps, requests, points
			FROM outcomes ORDER BY id DESC LIMIT 5`,
	}}
}

// storedCounts counts the rows of the main tables.
func storedCounts() string {
	var counts []string
	for _, t := range schema.Tables {
		if t.Kind == schema.Fact && !t.IsDetail {
			counts = append(counts, fmt.Sprintf("SELECT %d, '%s', count(*) FROM %[2]s", len(counts)+1, t.Name))
		}
	}
	return "WITH stored(place, name, rows) AS (" + strings.Join(counts, " UNION ALL ") + ") "
}

// A run with no end is the one that holds the lock now, or else was killed.
const runOutcomes = `WITH outcomes AS (
	SELECT * REPLACE (coalesce(outcome, CASE WHEN ? AND id = max(id) OVER () THEN 'running' ELSE 'interrupted' END) AS outcome)
	FROM runs) `
