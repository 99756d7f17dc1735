package batch

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/hubtally/hubtally/internal/github"
)

func TestEachAskGetsItsOwnAnswerAndErrors(t *testing.T) {
	client := saying(`[{"name":"whole"},null,null,{"name":null}]`,
		errorAt("NOT_FOUND", "g0", "1"), errorAt("FORBIDDEN", "g0", "2"), errorAt("FORBIDDEN", "g0", "3", "name"), errorAt("INTERNAL", "rateLimit"))
	r := newRig(t, client)
	r.askMany(4, of("Title"))
	r.run()
	equal(t, "whole", r.answers["0"], Answer{Data: json.RawMessage(`{"name":"whole"}`), First: MaxPage})
	failsWith(t, "missing", r.answers["1"].Err, ErrNotFound)
	equal(t, "forbidden", IsForbidden(r.answers["2"].Err), true)
	equal(t, "partial", r.answers["3"].Errors, []github.GraphQLError{errorAt("FORBIDDEN", "name")})
	equal(t, "requests, as refusals are not repeated", client.sizes(), []int{4})
}

// Callers delete what is not found, so nothing else may pass for it.
func TestWhatANullMeans(t *testing.T) {
	for name, c := range map[string]struct {
		id                  string
		client              *stub
		notFound, forbidden bool
		requests            int
	}{
		"an unknown login":         {"", saying(`null`), true, false, 1},
		"a root field left out":    {"", &stub{}, false, false, 3},
		"a root field that failed": {"", saying(`null`, errorAt("INTERNAL")), false, false, 3},
		"a node without a reason":  {"a", saying(`[null]`), false, false, 3},
		"a list of another length": {"a", saying(`[{},{}]`), false, false, 3},
		"a list that is not found": {"a", saying(`null`, errorAt("NOT_FOUND", "g0")), false, false, 1},
		"a part that is not found": {"a", saying(`[null]`, errorAt("NOT_FOUND", "g0", "0", "repository")), false, false, 1},
		"a part that is forbidden": {"a", saying(`[null]`, errorAt("FORBIDDEN", "g0", "0", "repository")), false, true, 1},
		"a fault beside a refusal": {"a", saying(`[null]`, errorAt("FORBIDDEN", "g0", "0", "issueType"), errorAt("INTERNAL", "g0", "0", "body")), false, false, 3},
	} {
		r := newRig(t, c.client)
		ask := Ask{ID: c.id, Fragments: []string{"Title"}}
		if c.id == "" {
			ask = of("Owner")
		}
		r.ask(ask)
		r.run()
		err := r.answers[c.id].Err
		equal(t, name+": failed, not found, forbidden", []bool{err != nil, errors.Is(err, ErrNotFound), IsForbidden(err)}, []bool{true, c.notFound, c.forbidden})
		equal(t, name+": requests", len(c.client.calls), c.requests)
	}
}

func TestAFaultyAnswerIsAskedAgainAndAtLastAlone(t *testing.T) {
	client := &stub{answer: func(c call) (*github.Response, error) {
		response := c.echo()
		for i, id := range c.ids {
			if id == "0" || (id == "1" && len(c.ids) > 1) {
				response.Errors = append(response.Errors, errorAt("SERVICE_UNAVAILABLE", "g0", strconv.Itoa(i), "name"))
			}
		}
		return response, nil
	}}
	r := newRig(t, client)
	r.askMany(5, of("Title"))
	r.run()
	equal(t, "sizes", client.sizes(), []int{5, 2, 1, 1})
	equal(t, "errors that last", len(r.answers["0"].Errors), 1)
	equal(t, "errors that neighbours caused", len(r.answers["1"].Errors), 0)
}

func TestDecodeForgivesOnlyWithheldOptionalFields(t *testing.T) {
	for name, c := range map[string]struct {
		data     string
		errs     []github.GraphQLError
		withheld []string
		failure  string
	}{
		"whole":             {data: `{"name":"a"}`},
		"optional withheld": {data: `{"name":"a"}`, errs: []github.GraphQLError{errorAt("FORBIDDEN", "nodes", "0", "team", "slug")}, withheld: []string{"team"}},
		"optional failed":   {data: `{"name":"a"}`, errs: []github.GraphQLError{errorAt("INTERNAL", "team")}, failure: "team: it is INTERNAL"},
		"required withheld": {data: `{"name":"a"}`, errs: []github.GraphQLError{errorAt("FORBIDDEN", "team"), errorAt("FORBIDDEN", "author", "id")}, failure: "author.id: it is FORBIDDEN"},
	} {
		var node struct{ Name string }
		withheld, err := Answer{Data: json.RawMessage(c.data), Errors: c.errs}.Decode(&node, "team")
		equal(t, name+": withheld", withheld, c.withheld)
		if c.failure == "" {
			equal(t, name, node.Name, "a")
			failsWith(t, name, err, nil)
		} else if err == nil || err.Error() != c.failure {
			t.Errorf("%s: got the error %v, want %s", name, err, c.failure)
		}
	}
	var number int
	_, misshapen := Answer{Data: json.RawMessage(`{}`)}.Decode(&number)
	_, missing := Answer{Err: ErrNotFound}.Decode(&number)
	equal(t, "some error is nil", slices.Contains([]error{misshapen, missing}, nil), false)
}
