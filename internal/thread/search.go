package thread

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

//go:embed search.sql
var searchSQL string

// States are what Query.State takes. As on GitHub, closed includes merged.
var States = []string{"open", "closed", "merged", "all"}

// Query asks for the threads in which every word occurs.
type Query struct {
	// Words are literal text, and match in any case.
	Words []string
	State string
	// Of the Options, From and To limit when a thread was opened. Without them all history is searched.
	metric.Options
}

// Found is a page of a search's threads, the best first.
type Found struct {
	Table *table.Table
	// Total counts the threads on all pages.
	Total int
	// Notes say that the data is old or has gaps.
	Notes []string
}

var foundColumns = []table.Column{
	{Name: "repository"}, {Name: "number"}, {Name: "kind"}, {Name: "title"}, {Name: "state"}, {Name: "author"},
	{Name: "created_at"}, {Name: "url"}, {Name: "found_in"}, {Name: "passage"},
}

// Takes reports whether a parameter applies to a search.
func Takes(p *metric.Parameter) bool {
	if p.Dimension == nil {
		return p.Name == "from" || p.Name == "to" || p.Name == "tz"
	}
	return p.Scope == metric.WherePossible && p.Dimension.IsOn(metric.Threads)
}

// Search finds threads by their title, their body and everything written under them.
func Search(ctx context.Context, w *warehouse.Warehouse, query Query) (*Found, error) {
	if err := query.normalize(); err != nil {
		return nil, err
	}
	found := &Found{Table: &table.Table{Columns: foundColumns, Rows: [][]any{}}}
	err := read(ctx, w, query.Options, func(q *metric.Query) error {
		if err := found.fill(q, query); err != nil {
			return err
		}
		kinds := q.Resolved("kind")
		if kinds == nil {
			kinds = metric.ThreadKinds
		}
		assessment, err := assess(ctx, w, q, kinds)
		start := allHistory
		if q.From != "" {
			start = q.Range.Start
		}
		found.Notes = notesOn("this search", assessment, start, q.Present)
		return err
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (query *Query) normalize() error {
	if err := checkWords(query.Words); err != nil {
		return err
	}
	query.State = strings.ToLower(strings.TrimSpace(query.State))
	if query.State != "" && !slices.Contains(States, query.State) {
		field := usage.Field{Name: "state", Typed: query.State, Suggestion: suggest.Closest(query.State, States)}
		return field.Errorf("--state cannot be %.40q: %s", query.State, suggest.Hint(query.State, States))
	}
	if query.Limit < 0 || query.Offset < 0 {
		return usage.Errorf("a limit or an offset cannot be negative: give a number of threads, or 0 for all")
	}
	for _, p := range metric.Parameters {
		if query.Has(p) && !Takes(p) {
			return usage.Errorf("--%s does not apply to a search: leave it out", p.Name)
		}
	}
	return query.Normalize()
}

func (found *Found) fill(q *metric.Query, query Query) error {
	candidates, err := candidatesFor(q, query.Words)
	if err != nil {
		return err
	}
	sql := query.sql(q, candidates)
	rows, err := q.Select(sql + q.LimitClause())
	words := newFinder(query.Words)
	passage, total := len(foundColumns)-1, len(foundColumns)
	for _, row := range rows {
		row[passage] = words.passage(metric.Text(row[passage]))
		found.Table.Rows = append(found.Table.Rows, row[:total])
	}
	if err == nil && len(rows) == 0 && q.Offset > 0 { // a page past the end has no row to carry the total
		rows, err = q.Select(sql + " LIMIT 1")
	}
	if len(rows) > 0 {
		count, _ := metric.Number(rows[0][total])
		found.Total = int(count)
	}
	return err
}

func (query *Query) sql(q *metric.Query, candidates string) string {
	var bits []string
	for i, word := range query.Words {
		bits = append(bits, fmt.Sprintf("%s::INTEGER * %d", textHas(q, word), 1<<i))
	}
	filters := []string{q.Where(metric.Threads)}
	switch query.State {
	case "open", "merged":
		filters = append(filters, q.SQL.Among("state", []string{query.State}))
	case "closed":
		filters = append(filters, "state <> 'open'")
	}
	if q.From != "" {
		filters = append(filters, q.SinceStart("created_at"))
	}
	if q.To != "" {
		filters = append(filters, q.BeforeEnd("created_at"))
	}
	return withThreads + strings.NewReplacer(
		"{words_in_text}", strings.Join(bits, " + "), "{all_words}", fmt.Sprint(1<<len(bits)-1), "{filters}", metric.All(filters...),
		"{candidates}", candidates,
	).Replace(searchSQL)
}
