package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// requestDeadline bounds a whole exchange, since an answer that dribbles is never silent for long.
const requestDeadline = 2 * time.Minute

var (
	errSilent  = errors.New("no answer in time")
	errOverdue = fmt.Errorf("the answer was still arriving after %.0f s", requestDeadline.Seconds())
)

type outgoing struct {
	method, url, etag string
	body              []byte
}

type answer struct {
	status  int
	header  http.Header
	body    []byte
	arrived moment
	token   string
}

func (a *answer) printable(text string) string { return printable(text, a.token) }

// send makes one HTTP exchange. When the body fails, it returns the answer too,
// for the sake of its headers.
func (c *Client) send(ctx context.Context, out outgoing, token string) (*answer, *failure) {
	patience, err := c.contact.begin()
	if err != nil {
		return nil, fatal(err)
	}
	ctx, release := context.WithTimeoutCause(ctx, requestDeadline, errOverdue)
	defer release()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(errSilent) })
	defer watchdog.Stop()

	request, err := c.newRequest(ctx, out, token)
	if err != nil {
		return nil, fatal(err)
	}
	sent := time.Now()
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.networkFailure(ctx, err, token)
	}
	defer func() { _ = response.Body.Close() }()
	c.contact.answered.Store(true)
	c.keepIdentity(response)
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		c.clock.observe(date, sent, time.Now())
	}
	got := &answer{status: response.StatusCode, header: response.Header, arrived: c.clock.now(), token: token}

	got.body, err = c.readBody(response, watchdog)
	c.log.Debug("GitHub answered", "method", out.method, "path", request.URL.Path,
		"status", got.status, "bytes", len(got.body), "took", time.Since(sent))
	switch {
	case errors.Is(err, errOversized):
		return got, fail(kindOversized, "the answer is larger than %d MiB", c.maxAnswer>>20)
	case err != nil && got.status < http.StatusBadRequest && errors.Is(context.Cause(ctx), errOverdue):
		return got, &failure{kind: kindTooHeavy, err: errOverdue} // on a slow link, a smaller answer may arrive in time
	case err != nil && got.status < http.StatusBadRequest: // an error status speaks for itself
		return got, fail(kindServerFault, "the answer was cut off: %s", got.printable(err.Error()))
	}
	return got, nil
}

func (c *Client) newRequest(ctx context.Context, out outgoing, token string) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, out.method, out.url, bytes.NewReader(out.body))
	if err != nil {
		return nil, fmt.Errorf("build the request: %w", err)
	}
	header := request.Header
	header.Set("Authorization", "Bearer "+token)
	header.Set("User-Agent", c.userAgent)
	header.Set("Accept", "application/vnd.github+json")
	header.Set("X-GitHub-Api-Version", "2022-11-28")
	// Without this, an object's age decides the format of its id.
	header.Set("X-Github-Next-Global-ID", "1")
	if out.body != nil {
		header.Set("Content-Type", "application/json")
	}
	if out.etag != "" {
		header.Set("If-None-Match", out.etag)
	}
	return request, nil
}

func (c *Client) networkFailure(ctx context.Context, err error, token string) *failure {
	if errors.Is(context.Cause(ctx), errSilent) {
		if c.contact.answered.Load() {
			return &failure{kind: kindTooHeavy, err: errSilent}
		}
		return &failure{kind: kindTransient, err: errSilent}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return &failure{kind: kindTransient, err: networkError{cause: err, text: printable(err.Error(), token)}}
}

// networkError keeps a cause whose text may quote what the server sent.
type networkError struct {
	cause error
	text  string
}

func (e networkError) Error() string { return e.text }
func (e networkError) Unwrap() error { return e.cause }

const (
	maxAnswerBytes = 128 << 20
	// Only one answer at a time is read past this size, so that concurrency does not multiply the limit.
	ordinaryAnswerBytes = 4 << 20
	// silenceLimit bounds the wait for the next byte.
	silenceLimit = time.Minute
)

var errOversized = errors.New("the answer is too large")

// readBody returns what arrived, with the error that cut it short. An oversized answer gives nothing.
func (c *Client) readBody(response *http.Response, watchdog *time.Timer) ([]byte, error) {
	if response.ContentLength > c.maxAnswer {
		return nil, errOversized
	}
	body := &io.LimitedReader{R: watchedReader{response.Body, watchdog}, N: c.maxAnswer + 1}
	piece, err := io.ReadAll(io.LimitReader(body, ordinaryAnswerBytes))
	pieces := [][]byte{piece}
	if len(piece) == ordinaryAnswerBytes {
		watchdog.Stop() // this silence is not the server's
		c.largeAnswer <- struct{}{}
		defer func() { <-c.largeAnswer }()
	}
	for len(piece) == ordinaryAnswerBytes && err == nil {
		piece, err = io.ReadAll(io.LimitReader(body, ordinaryAnswerBytes))
		pieces = append(pieces, piece)
	}
	switch {
	case body.N == 0:
		return nil, errOversized
	case len(pieces) == 1:
		return piece, err
	}
	return bytes.Join(pieces, nil), err
}

type watchedReader struct {
	body     io.Reader
	watchdog *time.Timer
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.watchdog.Reset(silenceLimit)
	return r.body.Read(p)
}
