package batch

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/hubtally/hubtally/internal/github"
)

type restStub struct {
	*stub
	err error
}

func (s restStub) Get(context.Context, github.RESTRequest) (*github.RESTResponse, error) {
	return nil, s.err
}

func TestACallGetsOnlyItsOwnFailures(t *testing.T) {
	outage := failing(func(call) error { return github.ErrUnavailable })
	is := func(target error) func(error) bool { return func(err error) bool { return errors.Is(err, target) } }
	for name, c := range map[string]struct {
		client restStub
		// isWanted is nil where the failure must end the run.
		isWanted func(error) bool
	}{
		"refused":       {restStub{&stub{}, &github.RefusedError{Status: http.StatusForbidden}}, IsForbidden},
		"not found":     {restStub{&stub{}, &github.RefusedError{Status: http.StatusNotFound}}, is(ErrNotFound)},
		"failing alone": {restStub{&stub{}, github.ErrUnavailable}, is(github.ErrUnavailable)},
		"outage":        {restStub{outage, github.ErrUnavailable}, nil},
		"spent quota":   {restStub{&stub{}, &github.QuotaError{}}, nil},
	} {
		var given error
		r := newRig(t, c.client)
		r.Get(Call{Done: func(_ *github.RESTResponse, err error) error {
			given = err
			return nil
		}})
		ended := r.Run(t.Context())
		if c.isWanted == nil && (given != nil || !errors.Is(ended, c.client.err)) || c.isWanted != nil && (ended != nil || !c.isWanted(given)) {
			t.Errorf("%s: the call got %v, and the run ended with %v", name, given, ended)
		}
	}
}
