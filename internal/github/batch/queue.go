package batch

import (
	"context"
	"errors"
	"slices"

	"github.com/hubtally/hubtally/internal/github"
)

const (
	// minPage is the page size at which a lone ask stops shrinking and is simply retried.
	minPage = 6
	// maxRepeats is how often an answer with a fault in it is asked for again.
	maxRepeats = 2
	// outageAfter is how many requests may fail in a row before GitHub itself is suspected.
	outageAfter = 12
)

// Client is the part of github.Client that a queue uses.
type Client interface {
	Query(ctx context.Context, request github.Request) (*github.Response, error)
	Get(ctx context.Context, request github.RESTRequest) (*github.RESTResponse, error)
	Concurrency() int
}

const (
	urgentLane = iota
	normalLane
)

// Queue runs asks and REST calls. Its methods are for one goroutine, on which it also calls every Done,
// so callers need no locks.
type Queue struct {
	client       Client
	library      *Library
	lanes        [2][]*Ask
	calls        [2][]*Call
	sampleRows   int
	inFlight     int
	lastInFlight int // those of them whose asks are all marked IsLast
	sizer        sizer
	pages        pageCeilings
	maxTimelines int
	failures     int // requests that failed since the last that did not

	foreseen      map[question]*foreseen
	foreseenKinds map[string]bool // spares most asks the working out of their question
	claimed       []*foreseen
}

// NewQueue returns an empty queue.
func NewQueue(client Client, library *Library) *Queue {
	return &Queue{
		client: client, library: library, sizer: newSizer(), pages: pageCeilings{}, maxTimelines: MaxTimelines,
		foreseen: map[question]*foreseen{}, foreseenKinds: map[string]bool{},
	}
}

// Library returns the fragments in use.
func (q *Queue) Library() *Library { return q.library }

// Drop leaves the named fragments out of all later requests.
func (q *Queue) Drop(fragments ...string) { q.library = q.library.Without(fragments...) }

// DistrustTimelines halves the timelines per request, for when one has come back short.
func (q *Queue) DistrustTimelines() { q.maxTimelines = max(1, q.maxTimelines/2) }

// Add queues an ask.
func (q *Queue) Add(ask Ask) {
	if ask.First == 0 {
		ask.First = MaxPage
	}
	if ask.Alone {
		ask.maxPeers = 1
	}
	if q.claim(&ask) {
		return
	}
	lane := normalLane
	if ask.Urgent {
		lane = urgentLane
	}
	q.lanes[lane] = append(q.lanes[lane], &ask)
}

// outcome is one request's result.
type outcome struct {
	load    *load
	groups  []*group
	answers [][]Answer
	// A REST call has these in place of the fields above.
	call     *Call
	response *github.RESTResponse
	err      error
}

// Run works until no ask or call is left. It stops early on a failure that is not one ask's fault:
// an outage, a bad token, a spent quota, or the context's end.
func (q *Queue) Run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	outcomes := make(chan outcome)
	defer func() {
		cancel()
		for q.inFlight > 0 {
			q.noteEnded(<-outcomes)
		}
	}()
	var spent error
	for {
		if err := q.answerClaimed(); err != nil {
			return err
		}
		for spent == nil && q.inFlight < q.client.Concurrency() {
			next := q.pack()
			if next == nil && !q.hasCalls() {
				break
			}
			if next != nil {
				q.send(ctx, next, outcomes)
			} else {
				q.sendCall(ctx, outcomes)
			}
		}
		if q.inFlight == 0 {
			return spent
		}
		result := <-outcomes
		q.noteEnded(result)
		err := q.receive(ctx, result)
		if _, isQuota := errors.AsType[*github.QuotaError](err); isQuota {
			spent = err // the requests still out are paid for, so take their answers
		} else if err != nil {
			return err
		}
	}
}

func (q *Queue) noteEnded(result outcome) {
	q.inFlight--
	if result.load == nil {
		return
	}
	if result.load.isLast() {
		q.lastInFlight--
	}
	q.sizer.noteEnded(result.load)
}

func (q *Queue) send(ctx context.Context, d *load, outcomes chan<- outcome) {
	asks := d.asks
	groups := q.library.group(asks)
	request := q.library.request(groups)
	request.Shrinkable = len(asks) > 1 || q.canShrink(asks[0]) || asks[0].MaxTimeouts > 0
	q.inFlight++
	if d.isLast() {
		q.lastInFlight++
	}
	q.sizer.noteSent(d)
	go func() {
		response, err := q.client.Query(ctx, request)
		result := outcome{load: d, groups: groups, err: err}
		if err == nil {
			for index, g := range groups {
				result.answers = append(result.answers, g.answers(index, response))
			}
		}
		outcomes <- result
	}()
}

func (q *Queue) canShrink(ask *Ask) bool {
	return ask.First > minPage && slices.Contains(q.library.selection(ask.Fragments).variables, "first")
}

func (q *Queue) receive(ctx context.Context, result outcome) error {
	if result.call != nil {
		return q.receiveCall(ctx, result)
	}
	if result.err != nil {
		return q.recover(ctx, result)
	}
	q.failures = 0
	q.sizer.noteAnswer(result.load)
	q.pages.noteAnswer(result.load)
	for index, g := range result.groups {
		for i, ask := range g.asks {
			answer := result.answers[index][i]
			if answer.isFaulty() && ask.repeats < maxRepeats {
				ask.repeats++
				// Neighbours may be the cause, so the last try is alone.
				q.requeue(tighter(ask.maxPeers, 1+(maxRepeats-ask.repeats)*MaxTimelines), ask)
			} else if err := ask.Done(answer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q *Queue) requeue(maxPeers int, asks ...*Ask) {
	for _, ask := range asks {
		ask.maxPeers = maxPeers
	}
	q.lanes[urgentLane] = slices.Concat(asks, q.lanes[urgentLane])
}
