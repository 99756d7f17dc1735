package github

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"time"
)

const (
	maxAnswerBytes = 128 << 20
	// Only one answer at a time is read past this size, so that concurrency does not multiply the limit.
	ordinaryAnswerBytes = 4 << 20
	// silenceLimit bounds the wait for the next byte, so a slow link still works.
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
