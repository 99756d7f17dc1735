package batch

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/github"
)

func TestBisectingBlamesOnlyTheAskAtFault(t *testing.T) {
	w := sample.Uniform(64)
	pulls := w.Repositories[0].Pulls
	r, hub := hubRig(t, w)
	hub.SetFaults(fakehub.Faults{TimeoutIDs: []string{pulls[37].ID}})
	for _, pull := range pulls {
		r.ask(Ask{ID: pull.ID, Fragments: []string{"Title"}})
	}
	r.run()
	equal(t, "answers", len(r.answers), 64)
	equal(t, "failed", r.failed(), []string{pulls[37].ID})
	failsWith(t, "cause", r.answers[pulls[37].ID].Err, github.ErrUnavailable)
	// Six halvings with a good half each, eight attempts alone, and one check on GitHub.
	equal(t, "requests", hub.Stats().Requests, 21)
}

func TestARefusalIsNarrowedDown(t *testing.T) {
	refusal := &github.RefusedError{Status: 403, SAML: true}
	r := newRig(t, failing(func(c call) error {
		if slices.Contains(c.ids, "2") || slices.Contains(c.ids, "9") {
			return refusal
		}
		return nil
	}))
	r.askMany(11, of("Title"))
	r.run()
	equal(t, "answers", len(r.answers), 11)
	equal(t, "failed", r.failed(), []string{"2", "9"})
	failsWith(t, "cause", r.answers["9"].Err, refusal)
}

func TestUnsupportedTextFailsOnlyTheAsksThatUseIt(t *testing.T) {
	events := func(id, eventType string) Ask {
		return Ask{ID: id, Fragments: []string{"Events"}, Args: []Arg{List("types", "Type", []string{eventType})}}
	}
	for name, c := range map[string]struct {
		good, bad Ask
		err       error
	}{
		"a field":       {of("Title"), Ask{ID: "bad", Fragments: []string{"Labels"}}, &github.ScopeError{}},
		"an enum value": {events("", "OLD"), events("bad", "NEW"), &github.SchemaError{}},
	} {
		client := failing(func(sent call) error {
			if slices.ContainsFunc(sent.ids, func(id string) bool { return strings.HasPrefix(id, "bad") }) {
				return c.err
			}
			return nil
		})
		r := newRig(t, client)
		r.askMany(3, c.good)
		r.askMany(3, c.bad)
		r.run()
		equal(t, name, r.failed(), []string{"bad0", "bad1", "bad2"})
		equal(t, name+": unsupported", IsUnsupported(r.answers["bad0"].Err), true)
		equal(t, name+": sizes", client.sizes(), []int{6, 3, 3})
	}
}

func TestRequestsShrinkAfterTimeoutsAndGrowBackToACeiling(t *testing.T) {
	timeouts := 2
	client := failing(func(call) error {
		timeouts--
		if timeouts >= 0 {
			return github.ErrTooHeavy
		}
		return nil
	})
	r := newRig(t, client)
	r.askMany(500, Ask{Fragments: []string{"Title"}, Work: maxWork / 100})
	r.run()
	equal(t, "sizes", client.sizes(), []int{100, 50, 25, 25, 50, 70, 70, 70, 70, 70, 50})
	equal(t, "answers", len(r.answers), 500)
	equal(t, "failed", r.failed(), nil)
}

func TestALoneAskShrinksItsPageToAFloor(t *testing.T) {
	var pages []string
	r := newRig(t, failing(func(c call) error {
		pages = append(pages, string(c.Variables["first_0"]))
		if c.Shrinkable {
			return github.ErrTooHeavy
		}
		return nil
	}))
	r.askMany(1, of("Comments"))
	r.run()
	equal(t, "pages", pages, []string{"100", "50", "25", "12", "6"})
	equal(t, "page size reported", r.answers["0"].First, 6)
}

func TestAnOutageEndsTheRunAndBlamesNoAsk(t *testing.T) {
	for cause, requests := range map[error]int{github.ErrUnavailable: 2, github.ErrTooHeavy: outageAfter + 1} {
		client := failing(func(c call) error {
			if c.Shrinkable {
				return cause
			}
			return github.ErrUnavailable
		})
		r := newRig(t, client)
		r.askMany(1000, of("Comments"))
		failsWith(t, cause.Error(), r.Run(t.Context()), github.ErrUnavailable)
		equal(t, "answers", len(r.answers), 0)
		equal(t, "requests", len(client.calls), requests)
	}
}

func alone() Ask { return Ask{Fragments: []string{"Title"}, Work: maxWork} }

func TestASpentQuotaKeepsTheAnswersThatArePaidFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		spent := &github.QuotaError{}
		client := failing(func(c call) error {
			if c.ids[0] == "0" {
				return spent
			}
			time.Sleep(time.Second)
			return c.ctx.Err()
		})
		client.concurrency = 4
		r := newRig(t, client)
		r.askMany(10, alone())
		failsWith(t, "run", r.Run(t.Context()), spent)
		equal(t, "requests", len(client.calls), 4)
		equal(t, "answers", len(r.answers), 3)
		equal(t, "failed", r.failed(), nil)
	})
}

func TestARunThatStopsLeavesNoRequestOut(t *testing.T) {
	fromCaller := errors.New("the disk is full")
	for _, cause := range []error{github.ErrBadToken, context.DeadlineExceeded, fromCaller} {
		synctest.Test(t, func(t *testing.T) {
			var ended atomic.Int32
			client := failing(func(c call) error {
				defer ended.Add(1)
				switch {
				case c.ids[0] != "first" || errors.Is(cause, context.DeadlineExceeded):
					<-c.ctx.Done()
					return c.ctx.Err()
				case errors.Is(cause, fromCaller):
					return nil
				}
				return cause
			})
			client.concurrency = 3
			r := newRig(t, client)
			first := alone()
			first.ID, first.Done = "first", func(Answer) error { return fromCaller }
			r.Add(first)
			r.askMany(10, alone())
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			failsWith(t, "run", r.Run(ctx), cause)
			equal(t, "requests sent and ended", [2]int{len(client.calls), int(ended.Load())}, [2]int{3, 3})
			equal(t, "answers", len(r.answers), 0)
		})
	}
}
