package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Page is one page of a connection. A row that GitHub could not give is nil.
type Page[T any] struct {
	TotalCount int
	PageInfo   struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []*T
}

// IsWhole reports whether the page is there and none of its rows is nil.
func (p *Page[T]) IsWhole() bool { return p != nil && !slices.Contains(p.Nodes, nil) }

// Errors of a walk through a connection.
var (
	ErrHole        = errors.New("GitHub left part of a list empty")
	ErrCursorLoops = errors.New("GitHub repeated a cursor, so the list would never end")
)

// Walk reads one connection page by page. Many walks share each request.
type Walk[T any] struct {
	// Ask asks for the first page. Its Work is for one row, and its Done is not used.
	Ask Ask
	// Path leads from the node to the connection.
	Path []string
	// Expected is the number of rows likely to be left, or 0 if that is unknown.
	Expected int
	// Optional names the fields that GitHub may withhold, as in Answer.Decode.
	// With "nodes" among them, it may withhold whole rows.
	Optional []string
	// OnPage takes each page, and says whether it wants the next.
	OnPage func(page *Page[T], withheld []string) (more bool, err error)
	// OnEnd is called once, with the reason if the walk broke off.
	OnEnd func(listErr error) error

	cursors map[string]bool
}

// Start queues the walk's first page.
func (w Walk[T]) Start(q *Queue) {
	w = w.sampled(q)
	w.cursors = map[string]bool{"": true, w.Ask.After: true} // seen cursors, so that a loop back to the start is noticed too
	w.ask(q, w.Ask.After, tighter(w.Ask.First, MaxPage))
}

func (w *Walk[T]) ask(q *Queue, after string, first int) {
	ask := w.Ask
	ask.After, ask.First, ask.rowWork = after, first, w.Ask.Work
	ask.Work *= tighter(first, max(0, w.Expected))
	ask.Done = func(answer Answer) error {
		page, withheld, err := w.decode(answer)
		if err != nil {
			return w.OnEnd(err)
		}
		more, err := w.OnPage(page, withheld)
		if err != nil {
			return err
		}
		if !more || !page.PageInfo.HasNextPage {
			return w.OnEnd(nil)
		}
		if w.cursors[page.PageInfo.EndCursor] {
			return w.OnEnd(ErrCursorLoops)
		}
		w.cursors[page.PageInfo.EndCursor] = true
		w.Expected -= len(page.Nodes)
		// A page that started small, or that a timeout shrank, grows back as far as the queue's ceiling lets it.
		w.ask(q, page.PageInfo.EndCursor, min(MaxPage, answer.First*3/2+1))
		return nil
	}
	q.Add(ask)
}

func (w *Walk[T]) decode(answer Answer) (page *Page[T], withheld []string, err error) {
	for _, field := range w.Path {
		if answer.Err != nil {
			break
		}
		var fields map[string]json.RawMessage
		if err := unmarshal(answer.Data, &fields); err != nil || fields[field] == nil {
			if _, err := answer.Decode(&fields); err != nil {
				return nil, nil, err
			}
			return nil, nil, fmt.Errorf("%s: %w", field, errNoAnswer)
		}
		answer.Data = fields[field]
	}
	withheld, err = answer.Decode(&page, w.Optional...)
	if err != nil {
		return nil, nil, err
	}
	// A null in place of the rows must not pass for an empty list.
	if page == nil || ((page.Nodes == nil || !page.IsWhole()) && (len(withheld) == 0 || !slices.Contains(w.Optional, "nodes"))) {
		return nil, nil, ErrHole
	}
	return page, withheld, nil
}

// Collect walks a connection to its end, and calls done with all its rows in one page.
// The walk's OnPage and OnEnd are not used.
func (w Walk[T]) Collect(q *Queue, done func(all *Page[T], withheld []string, listErr error) error) {
	var all Page[T]
	var allWithheld []string
	w.OnPage = func(page *Page[T], withheld []string) (bool, error) {
		all.Nodes, all.TotalCount = append(all.Nodes, page.Nodes...), page.TotalCount
		allWithheld = append(allWithheld, withheld...)
		return true, nil
	}
	w.OnEnd = func(listErr error) error { return done(&all, allWithheld, listErr) }
	w.Start(q)
}
