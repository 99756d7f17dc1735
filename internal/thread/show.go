package thread

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// ErrNotStored says that the warehouse has no such thread.
var ErrNotStored = errors.New("is not in the warehouse")

// Thread is a pull request, issue or discussion with all that was written under it.
type Thread struct {
	Repository string     `json:"repository"`
	Number     int64      `json:"number"`
	Kind       string     `json:"kind"`
	Title      string     `json:"title"`
	State      string     `json:"state"`
	Author     Login      `json:"author"`
	CreatedAt  time.Time  `json:"created_at"`
	ClosedAt   *time.Time `json:"closed_at"`
	URL        string     `json:"url"`
	Category   string     `json:"category,omitempty"`
	Labels     []string   `json:"labels"`
	Body       string     `json:"body"`
	Posts      []Post     `json:"posts"`
	// Notes say that the data is old, or that the thread has gaps.
	Notes []string `json:"notes,omitempty"`
}

// Show reads the thread that owner/name#12, name#12, a number or a URL names. It takes no filter from the options.
func Show(ctx context.Context, w *warehouse.Warehouse, typed string, options metric.Options) (t *Thread, err error) {
	ref, err := parseReference(typed)
	if err != nil {
		return nil, err
	}
	options.Filters = metric.Filters{"repo": strings.Fields(ref.repository)}
	err = read(ctx, w, options, func(q *metric.Query) error {
		row, err := findThread(ctx, w, q, ref)
		if err != nil {
			return err
		}
		t = newThread(row)
		t.Posts, err = readPosts(ctx, q, row.Text("id"))
		if err != nil {
			return err
		}
		q.Narrow("repo", []string{row.Text("repository_id")})
		assessment, err := assess(ctx, w, q, []string{t.Kind})
		assessment.Gaps = slices.DeleteFunc(assessment.Gaps, t.isUntouchedBy)
		t.Notes = notesOn("this thread", assessment, time.Time{}, q.Present)
		return err
	})
	return t, err
}

func (t *Thread) isUntouchedBy(gap health.Gap) bool {
	return strings.Contains(gap.Subject, "#") && !strings.HasSuffix(gap.Subject, fmt.Sprint("#", t.Number))
}

func findThread(ctx context.Context, w *warehouse.Warehouse, q *metric.Query, ref reference) (row table.Record, err error) {
	// A repository that was deleted and made again has its name twice. The newer thread is the one that GitHub shows.
	found, err := q.Engine().Table(ctx, withThreads+"SELECT DISTINCT ON (repository) * FROM threads WHERE "+
		metric.All("number = ?", q.Where(metric.Threads))+" ORDER BY repository, created_at DESC", ref.number)
	if err != nil {
		return row, err
	}
	rows := found.Where(func(r table.Record) bool { return ref.admits(r.Text("url")) }).Records()
	switch {
	case len(rows) == 1:
		return rows[0], nil
	case len(rows) > 1:
		return row, usage.Errorf("%d repositories have a #%d: name one, as in %s#%[2]d or %[4]s#%[2]d",
			len(rows), ref.number, rows[0].Text("repository"), rows[1].Text("repository"))
	case len(found.Rows) > 0:
		return row, fmt.Errorf("%s on %.80s %w, which has %s: check the address", ref, ref.host, ErrNotStored, found.Records()[0].Text("url"))
	}
	assessment, err := assess(ctx, w, q, metric.ThreadKinds)
	if err != nil {
		return row, err
	}
	hints := append([]string{"check the number, or sync it first"}, notesOn("this search", assessment, allHistory, q.Present)...)
	if !q.AsOf.IsZero() {
		hints[0] = "check the number and --as-of, or sync it first"
	}
	return row, fmt.Errorf("%s %w: %s", ref, ErrNotStored, strings.Join(hints, "; "))
}

func newThread(row table.Record) *Thread {
	t := &Thread{
		Repository: row.Text("repository"), Kind: row.Text("kind"), Title: row.Text("title"), State: row.Text("state"),
		Author: Login(row.Text("author")), URL: row.Text("url"), Category: row.Text("category"), Body: row.Text("body"), Labels: []string{},
	}
	t.Number, _ = row.Get("number").(int64)
	t.CreatedAt, _ = row.Get("created_at").(time.Time)
	if closedAt, isClosed := row.Get("closed_at").(time.Time); isClosed {
		t.ClosedAt = &closedAt
	}
	labels, _ := row.Get("labels").([]any)
	for _, label := range labels {
		t.Labels = append(t.Labels, metric.Text(label))
	}
	slices.Sort(t.Labels)
	return t
}

// Heading gives the thread's name and title.
func (t *Thread) Heading() string { return fmt.Sprintf("%s#%d %s", t.Repository, t.Number, t.Title) }

// Facts words the thread's kind, state, category and labels.
func (t *Thread) Facts() string {
	facts := []string{strings.ReplaceAll(t.Kind, "_", " "), t.State}
	if t.ClosedAt != nil {
		facts[1] += " " + t.ClosedAt.Format(minuteLayout)
	}
	if t.Category != "" {
		facts = append(facts, "in "+t.Category)
	}
	if len(t.Labels) > 0 {
		facts = append(facts, "labels: "+strings.Join(t.Labels, ", "))
	}
	return strings.Join(facts, " · ")
}

// AllPosts gives the opening text as a post of the kind "body", and then the others.
func (t *Thread) AllPosts() []Post {
	return append([]Post{{Kind: "body", Author: t.Author, CreatedAt: t.CreatedAt, Body: t.Body}}, t.Posts...)
}

// Login is empty for a deleted account.
type Login string

// MarshalJSON gives null for a deleted account, as every table does.
func (l Login) MarshalJSON() ([]byte, error) {
	if l == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(l))
}

// AuthorName is a login, or what stands for a deleted account.
func AuthorName[T ~string](login T) string { return cmp.Or(string(login), "a deleted account") }
