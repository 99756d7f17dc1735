package github

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestLargeAnswersArriveWholeUpToTheLimit(t *testing.T) {
	c := New(Options{})
	c.maxAnswer = 2 * ordinaryAnswerBytes
	text := strings.Repeat("0123456", ordinaryAnswerBytes/3)
	watchdog := time.NewTimer(silenceLimit)
	for _, size := range []int{0, ordinaryAnswerBytes, ordinaryAnswerBytes + 1, 2*ordinaryAnswerBytes + 1, 2 * ordinaryAnswerBytes} {
		body, err := c.readBody(&http.Response{ContentLength: -1, Body: io.NopCloser(strings.NewReader(text[:size]))}, watchdog)
		fits := int64(size) <= c.maxAnswer
		equal(t, "accepted", err == nil, fits)
		equal(t, "whole", string(body) == text[:size], fits)
	}
}
