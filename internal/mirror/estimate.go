package mirror

import (
	"math"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
)

const (
	// typicalRequest is how long GitHub takes over a full request in published measurements.
	typicalRequest = 3 * time.Second
	// requestsPerListing is how many requests one listing keeps busy, since its pages come in turn.
	requestsPerListing = 5
)

// Estimate is the work that a sync would do. Each request costs one point.
type Estimate struct {
	items    map[string]int
	requests map[string]float64
}

// Of gives the items that a stream would fetch, and the points that would take.
func (e *Estimate) Of(stream string) (items, points int) {
	return e.items[stream], int(math.Ceil(e.requests[stream]))
}

// Duration guesses how long spending so many points takes, waits for the quota included.
func Duration(points, repositories int, status github.Status, now time.Time) time.Duration {
	atOnce := max(1, min(status.Concurrency, repositories*requestsPerListing))
	working := typicalRequest * time.Duration((points+atOnce-1)/atOnce)
	quota := status.GraphQL
	if !quota.Known || points <= quota.Remaining || quota.Limit <= 0 {
		return working
	}
	return max(working, quota.Reset.Sub(now)+time.Hour*time.Duration((points-quota.Remaining-1)/quota.Limit))
}

func (e *Estimate) add(stream string, items int, requests float64) {
	if e.items == nil {
		e.items, e.requests = map[string]int{}, map[string]float64{}
	}
	e.items[stream] += items
	e.requests[stream] += requests
}

func (e *Estimate) addRows(stream string, rows, workEach int) {
	e.add(stream, rows, batch.WorkShare(rows*workEach))
}

// share is the part of a request that listing and fetching the item would take.
func (f *fetch) share() float64 {
	ask := f.ask()
	inlineComments := max(0, f.listed.TotalCommentsCount-f.listed.CommentCount.TotalCount)
	commentedReviews := min(f.listed.ReviewCount.TotalCount, inlineComments)
	return max(f.queue.Library().Share(&ask, commentedReviews), batch.WorkShare(ask.Work+stubWork+inlineComments))
}

// extrapolate takes a first page for typical of a repository that is not stored yet.
func (p *pass) extrapolate(page *batch.Page[stub]) {
	var sample float64
	for _, s := range page.Nodes {
		sample += (&fetch{pass: p, listed: s}).share()
	}
	p.result.Estimate.add(p.kind.stream, p.total, sample*float64(p.total)/float64(max(1, len(page.Nodes))))
}

func (b *branch) estimate(isCatchUp bool) {
	since := b.from
	if isCatchUp {
		since = b.stored.coverage[b.key].To
	}
	b.count(since, func(commits int) error {
		b.result.Estimate.addRows(Commits, commits, commitWork)
		return nil
	})
}

// count asks how many commits the branch has since a time.
func (b *branch) count(since time.Time, take func(commits int) error) {
	ask := b.walk("HistoryLength", b.tip).Ask
	ask.Work = commitWork * batch.MaxPage / 2
	if ask.Args = append(ask.Args, batch.Arg{Name: "since", Type: "GitTimestamp"}); !since.IsZero() {
		ask.Args[1] = batch.Text("since", "GitTimestamp", since.Format(time.RFC3339))
	}
	ask.Done = func(answer batch.Answer) error {
		var length struct{ Object struct{ History count } }
		if _, err := answer.Decode(&length); err != nil {
			b.loseStream(b.repo, Commits, err)
			return nil
		}
		return take(length.Object.History.TotalCount)
	}
	b.queue.Add(ask)
}
