package scout

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// ErrNothingStored means that no crawl has stored a repository yet.
var ErrNothingStored = errors.New("there is nothing to poll: run `hubtally scout crawl` first")

// PollRequest says what to poll.
type PollRequest struct {
	Limit int
	// REST asks with ETags, which makes an unchanged repository free.
	REST bool
	// Again, if set, is asked after each round whether to poll the same repositories once more.
	// Rounds share the opening of the warehouse, which is most of a small poll's time.
	Again func() bool
}

// Poll refreshes and snapshots the repositories that were checked longest ago, and marks those that are gone.
func Poll(ctx context.Context, client *github.Client, w *warehouse.Warehouse, request PollRequest, tracker *progress.Tracker) (*Tally, error) {
	j, release, err := newJob(ctx, client, w, tracker, true)
	if err != nil {
		return nil, err
	}
	defer release()
	rows, err := j.loadStored("WHERE gone_at IS NULL ORDER BY checked_at NULLS FIRST, id")
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, ErrNothingStored
	}
	var due []*storedRepository
	for i := range min(len(rows), request.Limit) {
		due = append(due, &rows[i])
	}
	err = j.pollRound(due, request.REST)
	for err == nil && request.Again != nil && request.Again() {
		err = j.pollRound(due, request.REST)
	}
	err = cmp.Or(j.commit(), err)
	if err == nil {
		tracker.Task("poll").Finish()
	}
	return &j.Tally, err
}

func (j *job) pollRound(due []*storedRepository, byREST bool) error {
	j.tracker.Task("poll").AddTotal(len(due))
	for _, s := range due {
		s.isSeen = false
	}
	if byREST {
		return j.pollByREST(due)
	}
	for _, s := range due {
		j.queue.Add(j.pollAsk(s))
	}
	return j.queue.Run(j.ctx)
}

// pollAsk looks an imported row up by name, since its id may not be a node id.
func (j *job) pollAsk(s *storedRepository) batch.Ask {
	ask := batch.Ask{ID: s.ID, Fragments: []string{"SummaryByID"}, Work: resultWork, Done: func(answer batch.Answer) error {
		var node summaryNode
		_, err := answer.Decode(&node)
		return j.takePolled(s, node.row(), errors.Is(err, batch.ErrNotFound), err)
	}}
	if owner, name, _ := strings.Cut(s.Name, "/"); s.IsImported {
		ask.ID, ask.Fragments = "", []string{"SummaryByName"}
		ask.Args = []batch.Arg{batch.Text("owner", "String!", owner), batch.Text("name", "String!", name)}
	}
	return ask
}

func (j *job) takePolled(s *storedRepository, row summaryRow, isGone bool, failure error) error {
	j.tracker.Task("poll").Advance(1)
	switch {
	// If the name leads to a repository with another creation day, the stored one has lost it.
	case isGone, failure == nil && row.ID != s.ID && !s.isSameAs(row):
		j.markGone(s)
	case failure != nil:
		j.fail(s.Name, failure)
		// It goes to the back of the line, or it would hold up every later poll.
		s.CheckedAt = j.client.Now()
		j.write().checked = append(j.write().checked, s.checkRow)
	default:
		j.rekey(s, row.ID)
		j.storeSummary(row, storeRules{})
	}
	return j.commitIfDue()
}

func (j *job) markGone(s *storedRepository) {
	j.count(&j.Gone, "gone")
	s.GoneAt, s.CheckedAt = j.client.Now(), j.client.Now()
	j.write().checked = append(j.write().checked, s.checkRow)
}
