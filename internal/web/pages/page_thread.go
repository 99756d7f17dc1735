package pages

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/thread"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/params"
)

const threadPath = "/thread"

// threadFacts is the line under a thread's title.
type threadFacts struct{ Item, Kind, State, Author, Opened string }

// conversation is a whole thread. Its texts are shown as they were typed, so that nothing in them is ever live.
type conversation struct {
	threadFacts
	URL, Category string
	Labels        []string
	Posts         []post
}

type post struct {
	Author, Action, When string
	Body                 []thread.Piece
	IsReply, IsAnswer    bool
}

func (v *view) factsOf(item, kind, state, author string, opened time.Time) threadFacts {
	return threadFacts{item, strings.ReplaceAll(kind, "_", " "), state, thread.AuthorName(author), opened.In(v.zone()).Format("2 Jan 2006")}
}

// threadPage keeps the search that led to it in its URL, to mark the words and to lead back.
func threadPage(v *view) error {
	if v.query.Get("item") == "" {
		return usage.Errorf("no thread is named: find one with the search box")
	}
	found, err := thread.Show(v.ctx, v.site.Warehouse, v.query.Get("item"), v.site.Options())
	if errors.Is(err, thread.ErrNotStored) {
		return fmt.Errorf("the thread %w", err) // a page's sentence opens with a capital, which would change the name
	}
	if err != nil {
		return err
	}
	words := thread.SplitWords(v.query.Get("q"))
	if len(words) > 0 {
		v.Back = &Link{Text: "← Back to the search", Href: v.site.href(searchPath, params.With(v.query, "item", ""))}
	}
	whole := &conversation{
		threadFacts: v.factsOf(fmt.Sprintf("%s#%d", found.Repository, found.Number), found.Kind, found.State, string(found.Author), found.CreatedAt),
		URL:         found.URL, Category: found.Category, Labels: found.Labels,
	}
	for _, stored := range found.AllPosts() {
		one := post{
			Author: thread.AuthorName(stored.Author), Action: stored.Action(), When: stored.CreatedAt.In(v.zone()).Format("2 Jan 2006, 15:04 MST"),
			IsReply: stored.ReplyTo != "", IsAnswer: stored.IsAnswer,
		}
		if strings.TrimSpace(stored.Body) != "" {
			one.Body = thread.Mark(termtext.Block(stored.Body), words)
		}
		whole.Posts = append(whole.Posts, one)
	}
	v.Title, v.Notices = cmp.Or(found.Title, whole.Item), found.Notes
	v.add(&block{Span: Full, Conversation: whole})
	return nil
}
