package github

import (
	"context"
	"errors"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

// dribbler answers at once, and then sends a space every ten seconds for ever.
type dribbler struct{ ctx context.Context }

func (dribbler) RoundTrip(request *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(dribbler{request.Context()})}, nil
}

func (d dribbler) Read(p []byte) (int, error) {
	select {
	case <-time.After(10 * time.Second):
		return copy(p, " "), nil
	case <-d.ctx.Done():
		return 0, d.ctx.Err()
	}
}

func TestAnAnswerThatDribblesMeetsADeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		c, start := script().client(Options{}), time.Now()
		c.http.Transport = dribbler{}
		_, err := c.Query(ctx, Request{Shrinkable: true})
		equal(t, "too heavy", errors.Is(err, ErrTooHeavy), true)
		between(t, "time", time.Since(start), 2*time.Minute, 2*time.Minute+time.Second)

		_, err = c.Get(ctx, RESTRequest{Path: "user"})
		equal(t, "unavailable", errors.Is(err, ErrUnavailable), true)
		mentions(t, err, "still arriving after 120 s")
	})
}

func TestNoHeaderMakesAWaitLastAYear(t *testing.T) {
	const year = 365 * 24 * time.Hour
	inSeconds := headers{"Retry-After": "31536000"}
	asDate := headers{"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}
	farReset := quotaHeaders(5000, 0, time.Now().Add(year))
	for name, test := range map[string]struct {
		first   reply
		longest time.Duration
	}{
		"outage":            {reply{status: 503, header: inSeconds}, time.Second},
		"secondary":         {reply{status: 403, header: inSeconds}, time.Minute},
		"secondary by date": {reply{status: 429, header: asDate}, time.Minute},
		"primary":           {reply{body: primary, header: inSeconds}, time.Minute},
		"refused, by reset": {reply{body: primary, header: farReset}, 62 * time.Minute},
		"used up, by reset": {reply{body: success.body, header: farReset}, 62 * time.Minute},
	} {
		inBubble(t, name, func(t *testing.T) {
			s := script(test.first, success)
			c := s.client(Options{})
			mustQuery(t, c)
			mustQuery(t, c)
			between(t, "wait", s.gap(1), test.longest/5, test.longest)
		})
	}
}

func TestAnAllowListIsNamedWithItsRemedy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(reply{status: 403, body: `{"message":"the acme organization has an IP allow list enabled"}`})
		c := s.client(Options{})
		mentions(t, query(t, c), AllowListRemedy)
		_, err := c.Get(t.Context(), RESTRequest{Path: "user"})
		mentions(t, err, AllowListRemedy)
		equal(t, "requests", len(s.requests), 2)
	})
}
