package pages

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/thread"
	"github.com/hubtally/hubtally/internal/web/params"
)

const (
	searchPath   = "/search"
	matchesShown = 25
)

// match is one thread that a search found.
type match struct {
	threadFacts
	Title, Passage []thread.Piece
	Href           string
}

func searchFilters() []string {
	return parametersInPageOrder(func(p *metric.Parameter) bool { return p.IsInFilterBar() && thread.Takes(p) })
}

// searchForm has its own From, since a search has no usual range as a report does.
func searchForm(query url.Values) *form {
	f := &form{}
	f.add(field{Name: "q", Label: "Words", Value: query.Get("q"), Hint: `crash "out of memory"`})
	f.add(field{Name: "state", Label: "State", Value: query.Get("state"), Options: optionsOf("Any", except(thread.States, "all")...)})
	f.add(field{Name: "from", Label: "From", Value: query.Get("from"), Hint: "any time"})
	f.add(field{Name: "to", Label: "To", Value: query.Get("to"), Hint: "today"})
	return f
}

func searchPage(v *view) error {
	v.Form = searchForm(v.query)
	if err := v.readChoices(); err != nil {
		return err
	}
	words := thread.SplitWords(v.query.Get("q"))
	if len(words) == 0 {
		v.add(&block{Span: Full, Note: "Type the words to find. Each must occur in a thread's title, text or comments, in any case. Quotes make a phrase."})
		return nil
	}
	found, shown, err := v.search()
	if err != nil {
		return err
	}
	v.Notices = found.Notes
	b := &block{Title: "Threads", Span: Full, isMainList: true}
	for _, row := range found.Table.Rows {
		b.Matches = append(b.Matches, v.matchOf(found.Table, row, words))
	}
	if found.Total == 0 {
		b.Note = "No stored thread has all of these words. Try fewer words, or fewer filters."
	}
	b.Pager = v.pagerOf(b, shown, v.query)
	v.add(b)
	return nil
}

// search reads the URL's page of matches. Only the answer tells whether that lies past the end, and then it reads the last.
func (v *view) search() (*thread.Found, window, error) {
	query := params.Pick(v.query, append(searchFilters(), "q", "state", "from", "to")...)
	asked, err := windowOf(v.query, matchesShown, maxPage*matchesShown)
	if err != nil {
		return nil, asked, err
	}
	found, err := v.site.Search(v.ctx, query, asked.size, asked.start())
	if err != nil {
		return nil, asked, err
	}
	shown, err := windowOf(v.query, matchesShown, found.Total)
	if err == nil && shown.number != asked.number {
		found, err = v.site.Search(v.ctx, query, shown.size, shown.start())
	}
	return found, shown, err
}

func (v *view) matchOf(found *table.Table, row []any, words []string) match {
	text := func(column string) string {
		value, _ := row[found.Index(column)].(string) // a null is no text
		return value
	}
	opened, _ := row[found.Index("created_at")].(time.Time)
	item := fmt.Sprintf("%s#%v", text("repository"), row[found.Index("number")])
	m := match{
		threadFacts: v.factsOf(item, text("kind"), text("state"), text("author"), opened),
		Title:       thread.Mark(text("title"), words),
		Href:        v.site.href(threadPath, params.With(v.query, "item", item)),
	}
	if passage := text("passage"); strings.TrimSpace(passage) != strings.TrimSpace(text("title")) {
		m.Passage = thread.Mark(passage, words)
	}
	return m
}
