package source

import (
	"context"
	"net/url"

	"github.com/hubtally/hubtally/internal/thread"
)

// Search finds a page of the threads that a URL asks for. Its words are in q, where quotes make a phrase.
func (s *Source) Search(ctx context.Context, query url.Values, limit, offset int) (*thread.Found, error) {
	request, err := s.Request("", query)
	if err != nil {
		return nil, err
	}
	request.Limit, request.Offset = limit, offset
	return thread.Search(ctx, s.Warehouse, thread.Query{Words: thread.SplitWords(query.Get("q")), State: query.Get("state"), Options: request.Options})
}
