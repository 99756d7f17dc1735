package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/hubtally/hubtally/internal/github"
)

// Page is one page of a connection. A row that GitHub could not give is nil.
type Page[T any] struct {
	TotalCount int
	PageInfo   struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []*T
	// Refusals and Blanks are set by Explain. Blanks counts the rows that are null with no error.
	Refusals []RowError `json:"-"`
	Blanks   int        `json:"-"`
}

// RowError is an error in place of a row, or of one of its fields.
type RowError struct {
	*FieldError
	// Row is the position in Nodes, or -1 if all the rows were refused at once.
	Row int
}

// Explain matches an answer's errors to the rows of the page, which lies at path in it.
func (p *Page[T]) Explain(answer Answer, path ...string) {
	rows := append(slices.Clip(path), "nodes")
	refused := map[int]bool{}
	for _, e := range answer.Errors {
		if len(e.Path) < len(rows) || !slices.Equal(e.Path[:len(rows)], rows) {
			continue
		}
		row := -1
		if below := e.Path[len(rows):]; len(below) > 0 {
			if at, err := strconv.Atoi(below[0]); err == nil && at < len(p.Nodes) {
				row = at
			}
		}
		p.Refusals, refused[row] = append(p.Refusals, RowError{&FieldError{e}, row}), true
	}
	for row, node := range p.Nodes {
		if node == nil && !refused[row] {
			p.Blanks++
		}
	}
}

// Append adds the rows of the next page.
func (p *Page[T]) Append(next *Page[T]) {
	for _, refusal := range next.Refusals {
		if refusal.Row >= 0 {
			refusal.Row += len(p.Nodes)
		}
		p.Refusals = append(p.Refusals, refusal)
	}
	p.Nodes, p.TotalCount, p.Blanks = append(p.Nodes, next.Nodes...), next.TotalCount, p.Blanks+next.Blanks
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
	// With "nodes" among them, it may withhold whole rows. A page with a row that is null
	// for no stated reason is then asked for once more, and taken as it comes.
	Optional []string
	// IsRepeat says that the caller has had the first page before, so this is its second asking.
	IsRepeat bool
	// IsLong has its pages go first, since each has to wait for the one before it. Unlike an urgent walk, it is sampled.
	IsLong bool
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

func (w *Walk[T]) page(after string, first int) Ask {
	ask := w.Ask
	ask.After, ask.First, ask.rowWork = after, first, w.Ask.Work
	ask.Urgent = ask.Urgent || w.IsLong
	ask.Work *= tighter(first, max(0, w.Expected))
	return ask
}

func (w *Walk[T]) ask(q *Queue, after string, first int) {
	ask := w.page(after, first)
	ask.Done = func(answer Answer) error {
		page, withheld, err := w.decode(answer)
		if err != nil {
			return w.OnEnd(err)
		}
		if page.Blanks > 0 && !w.IsRepeat {
			w.IsRepeat = true
			w.ask(q, after, answer.First)
			return nil
		}
		w.IsRepeat = false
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
		if err := github.Unmarshal(answer.Data, &fields); err != nil || fields[field] == nil {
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
	if page == nil || (page.Nodes == nil && len(withheld) == 0) {
		return nil, nil, ErrHole
	}
	if (page.Nodes == nil || !page.IsWhole()) && !slices.Contains(w.Optional, "nodes") {
		return nil, nil, ErrHole
	}
	page.Explain(answer, w.Path...)
	return page, withheld, nil
}

// Collect walks a connection to its end, and calls done with all its rows in one page.
// The walk's OnPage and OnEnd are not used.
func (w Walk[T]) Collect(q *Queue, done func(all *Page[T], withheld []string, listErr error) error) {
	var all Page[T]
	var allWithheld []string
	w.OnPage = func(page *Page[T], withheld []string) (bool, error) {
		all.Append(page)
		allWithheld = append(allWithheld, withheld...)
		return true, nil
	}
	w.OnEnd = func(listErr error) error { return done(&all, allWithheld, listErr) }
	w.Start(q)
}
