package mcp

import (
	"cmp"
	"context"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/thread"
)

// postBytes is how much of one post is shown. Even if JSON escapes every byte, it fits in an answer.
const postBytes = 7000

// searchMeanings replace a report's, whose default range a search does not have.
var searchMeanings = map[string]string{
	"from": "Only threads opened on or after this day: 2026-03-05, 2026-03, 2026-Q3, 90d or today. The default is all history",
	"to":   "Only threads opened on or before this day",
}

func (s server) searchTool() tool {
	t := tool{
		name: "search",
		description: "Find pull requests, issues and discussions in which every word occurs, in any case, in the title, the body or a comment. " +
			"Matches in the title come first. The show tool reads one.",
		parameters: []parameter{
			{name: "words", kind: "array", description: "Literal texts that must all occur. One with spaces is a phrase", isRequired: true},
			{name: "state", description: "Only threads in this state", values: thread.States},
		},
		run: s.search,
	}
	for _, p := range metric.Parameters {
		if thread.Takes(p) {
			offered := declared(p, p.Allowed())
			offered.description = cmp.Or(searchMeanings[p.Name], offered.description)
			t.parameters = append(t.parameters, offered)
		}
	}
	return t
}

func (s server) search(ctx context.Context, c call) (result, error) {
	request, err := s.Request("", c.Values)
	if err != nil {
		return result{}, err
	}
	request.Limit = c.rowsNeeded()
	found, err := thread.Search(ctx, s.Warehouse, thread.Query{Words: c.Values["words"], State: c.Get("state"), Options: request.Options})
	if err != nil {
		return result{}, err
	}
	return result{sections: oneTable(found.Table), total: found.Total, notes: found.Notes, hasOwnNotes: true}, nil
}

func (s server) showTool() tool {
	return tool{
		name:        "show",
		description: "Read one pull request, issue or discussion: its opening post, then every comment, review and reply in order.",
		parameters:  []parameter{{name: "thread", description: "The thread, such as acme/app#12, or its URL", isRequired: true}},
		run:         s.show,
	}
}

func (s server) show(ctx context.Context, c call) (result, error) {
	t, err := thread.Show(ctx, s.Warehouse, c.Get("thread"), s.Options())
	if err != nil {
		return result{}, err
	}
	var labels []any
	for _, label := range t.Labels {
		labels = append(labels, label)
	}
	var closedAt any
	if t.ClosedAt != nil {
		closedAt = *t.ClosedAt
	}
	about := render.NewTable("repository", "number", "kind", "title", "state", "category", "labels", "closed_at", "url")
	about.Rows = [][]any{{t.Repository, t.Number, t.Kind, t.Title, t.State, orNull(t.Category), labels, closedAt, t.URL}}
	posts := render.NewTable("id", "author", "action", "created_at", "reply_to", "is_answer", "body")
	posts.Rows = [][]any{{nil, orNull(t.Author), "opened", t.CreatedAt, nil, false, t.Body}}
	for _, p := range t.Posts {
		posts.Rows = append(posts.Rows, []any{p.ID, orNull(p.Author), p.Action(), p.CreatedAt, orNull(p.ReplyTo), p.IsAnswer, p.Body})
	}
	return result{about: about, sections: oneTable(posts), notes: t.Notes, hasOwnNotes: true, cellBytes: postBytes}, nil
}

func orNull[T ~string](text T) any {
	if text == "" {
		return nil
	}
	return string(text)
}
