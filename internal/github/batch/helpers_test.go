package batch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/github"
)

const testFragments = `
fragment Who on Actor { login }
fragment Authored on Comment { author { ...Who } }
fragment Title on PullRequest { name: title }
fragment Byline on PullRequest { ...Authored }
fragment Counts on PullRequest { comments { totalCount } }
fragment Labels on PullRequest { labels(first: 5) { nodes { name } } }
fragment LastLabels on PullRequest { labels(last: 5) { nodes { name } } }
fragment Inline on PullRequest { reviews(first: 10) { nodes { comments(first: 20) { nodes { id } } } } }
fragment Comments on PullRequest { comments(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { body } } }
fragment Timeline on PullRequest { timelineItems(first: 10) { nodes { __typename } } }
fragment SpreadTimeline on PullRequest { ...Timeline }
fragment Events on PullRequest { timelineItems(first: 10, itemTypes: $types) { nodes { __typename } } }
fragment Pulls on Repository { pullRequests(first: $first, orderBy: {field: CREATED_AT, direction: $direction}) { nodes { ...Labels } } }
fragment PullTimelines on Repository { pullRequests(first: $first) { nodes { ...Timeline } } }
fragment Branches on Repository { pullRequests(first: 1, baseRefName: $base, headRefName: $head) { nodes { id } } }
fragment Owner on Query { repositoryOwner(login: $login) { login } }
`

func testLibrary(t *testing.T) *Library {
	t.Helper()
	library, err := Load(fstest.MapFS{"test.graphql": {Data: []byte(testFragments)}})
	if err != nil {
		t.Fatal(err)
	}
	return library
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func failsWith(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got the error %v, want %v", what, got, want)
	}
}

// rig is a queue that keeps the answers to its asks, by id.
type rig struct {
	*Queue
	t       *testing.T
	answers map[string]Answer
}

func newRig(t *testing.T, client Client) *rig {
	return &rig{NewQueue(client, testLibrary(t)), t, map[string]Answer{}}
}

// hubRig talks to a fakehub, which checks each query against GitHub's schema and prices it.
func hubRig(t *testing.T, w *world.World) (*rig, *fakehub.Hub) {
	hub := fakehub.Start(w, fakehub.Options{})
	t.Cleanup(hub.Close)
	return newRig(t, github.New(github.Options{
		Endpoint:    github.Endpoint{REST: hub.URL, GraphQL: hub.URL + "/graphql"},
		Credentials: github.StaticToken("test"), BackoffUnit: time.Microsecond, Concurrency: 1,
	})), hub
}

func (r *rig) ask(ask Ask) {
	ask.Done = func(answer Answer) error {
		if _, repeated := r.answers[ask.ID]; repeated {
			r.t.Errorf("%s was answered twice", ask.ID)
		}
		r.answers[ask.ID] = answer
		return nil
	}
	r.Add(ask)
}

// askMany adds like asks, and numbers their ids from 0.
func (r *rig) askMany(count int, ask Ask) {
	for i := range count {
		numbered := ask
		numbered.ID += strconv.Itoa(i)
		r.ask(numbered)
	}
}

func (r *rig) run() {
	r.t.Helper()
	if err := r.Run(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) failed() (ids []string) {
	for id, answer := range r.answers {
		if answer.Err != nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func of(fragments ...string) Ask { return Ask{Fragments: fragments} }

// call is a request as a stub sees it. The check on GitHub's health has no ids.
type call struct {
	github.Request
	ctx    context.Context
	groups [][]string
	ids    []string
}

// echo answers each node with its id.
func (c call) echo() *github.Response {
	response := &github.Response{Data: map[string]json.RawMessage{}}
	for index, ids := range c.groups {
		nodes := make([]struct{ ID string }, len(ids))
		for i, id := range ids {
			nodes[i].ID = id
		}
		response.Data[alias(index)], _ = json.Marshal(nodes)
	}
	return response
}

// stub is a client whose answers a test writes. By default it echoes, one request at a time.
type stub struct {
	concurrency int
	answer      func(call) (*github.Response, error)

	mu    sync.Mutex
	calls []call
}

func (*stub) Get(context.Context, github.RESTRequest) (*github.RESTResponse, error) {
	return nil, github.ErrUnreachable
}

func (s *stub) Concurrency() int { return max(1, s.concurrency) }

func (s *stub) Query(ctx context.Context, request github.Request) (*github.Response, error) {
	c := call{Request: request, ctx: ctx}
	for {
		var ids []string
		if json.Unmarshal(request.Variables[fmt.Sprint("ids_", len(c.groups))], &ids) != nil {
			break
		}
		c.groups, c.ids = append(c.groups, ids), append(c.ids, ids...)
	}
	s.mu.Lock()
	s.calls = append(s.calls, c)
	s.mu.Unlock()
	if s.answer == nil {
		return c.echo(), nil
	}
	return s.answer(c)
}

// sizes gives the number of asks in each request.
func (s *stub) sizes() (sizes []int) {
	for _, c := range s.calls {
		sizes = append(sizes, len(c.ids))
	}
	return sizes
}

// failing returns a stub that fails the requests to which verdict gives an error.
func failing(verdict func(call) error) *stub {
	return &stub{answer: func(c call) (*github.Response, error) {
		if err := verdict(c); err != nil {
			return nil, err
		}
		return c.echo(), nil
	}}
}

// saying returns a stub that always gives one answer.
func saying(firstGroup string, errs ...github.GraphQLError) *stub {
	return &stub{answer: func(call) (*github.Response, error) {
		return &github.Response{Data: map[string]json.RawMessage{"g0": json.RawMessage(firstGroup)}, Errors: errs}, nil
	}}
}

func errorAt(kind string, path ...string) github.GraphQLError {
	return github.GraphQLError{Type: kind, Message: "it is " + kind, Path: path}
}
