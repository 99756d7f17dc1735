package github

import (
	"context"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxAttempts           = 8
	maxShrinkableAttempts = 3
	// maxRefusals bounds the rate limits that one request waits out.
	maxRefusals = 12

	defaultBackoffUnit = 500 * time.Millisecond
	maxBackoff         = 120 * time.Second
	// backoffGrowth takes the default unit to maxBackoff by the last attempt.
	backoffGrowth = 2.5
)

// call is a request, with the way to read its answer.
type call struct {
	outgoing
	resource   string
	cost       int // 0 if unknown, as for GraphQL
	shrinkable bool
	// read returns what the answer cost, and a failure if it cannot be used.
	read func(*answer) (cost int, failed *failure)
}

// do repeats a call until it succeeds or repeating is pointless.
func (c *Client) do(ctx context.Context, call call) error {
	delays := backoff.ExponentialBackOff{
		InitialInterval: c.backoffUnit, RandomizationFactor: 0.5, Multiplier: backoffGrowth, MaxInterval: maxBackoff,
	}
	var attempts, refusals int
	var wasUnauthorized bool
	for {
		failed := c.attempt(ctx, call)
		switch {
		case failed == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case failed.kind == kindFatal, failed.kind == kindUnauthorized && wasUnauthorized:
			return failed.err
		}
		wasUnauthorized = failed.kind == kindUnauthorized

		if failed.isLimit() {
			// Refused on a full quota: once may be stale headers, but twice means that the query costs too much.
			if call.shrinkable && failed.quotaWasFull && refusals > 0 {
				return fmt.Errorf("%w (it costs more than the whole quota)", ErrTooHeavy)
			}
			refusals++
			if refusals >= maxRefusals {
				return fmt.Errorf("%w: rate limited %d times over (%w): run again later", ErrUnavailable, refusals, failed.err)
			}
			continue // the gate holds the next attempt back
		}

		attempts++
		shrink := call.shrinkable && failed.callsForShrinking(attempts)
		if shrink {
			delays.Reset()
		}
		pause := min(delays.NextBackOff(), maxBackoff)
		if failed.retryAfter != nil {
			pause = *failed.retryAfter
		}
		if err := c.contact.giveUp(c.endpoint.REST, failed.err, attempts, pause); err != nil {
			return err
		}
		switch {
		case shrink: // pauses too, so that halving cannot hammer a server that is down
		case failed.kind == kindOversized:
			return fmt.Errorf("%w: %w, which is refused; check --api-url", ErrUnavailable, failed.err)
		case attempts >= maxAttempts:
			return fmt.Errorf("%w after %d attempts (%s): run again later", ErrUnavailable, attempts, failed.err.Error())
		}
		if c.gate.noWait && failed.retryAfter != nil && pause > longestUnaskedWait {
			return fmt.Errorf("%w (%w): run again in %s", ErrUnavailable, failed.err, pause)
		}
		c.log.Debug("request failed", "cause", failed.err, "attempt", attempts, "pause", pause)
		if err := c.gate.sleep(ctx, pause, "retrying after "+failed.err.Error()); err != nil {
			return err
		}
		if shrink {
			return fmt.Errorf("%w (%w)", ErrTooHeavy, failed.err)
		}
	}
}

func (f *failure) callsForShrinking(attempts int) bool {
	return f.kind == kindTooHeavy || f.kind == kindOversized ||
		(f.kind == kindServerFault && attempts >= maxShrinkableAttempts)
}

// attempt sends a call once, inside a slot. The slot is given back together
// with what was learned, so that no request slips out after a refusal.
func (c *Client) attempt(ctx context.Context, call call) (failed *failure) {
	slot, err := c.gate.acquire(ctx, call.resource, call.cost)
	if err != nil {
		return fatal(err)
	}
	var result outcome
	defer func() {
		result.failed, result.at = failed, c.clock.now()
		c.gate.release(slot, result)
	}()

	// The token is fetched after the wait, which may have outlasted the last one.
	token, failed := c.credentials.token(ctx, c)
	if failed == nil {
		var got *answer
		sent := time.Now()
		got, failed = c.send(ctx, call.outgoing, token)
		result.took = time.Since(sent)
		result.sent = failed == nil || failed.kind != kindFatal
		if got != nil {
			result.reading = readQuota(got, call.resource)
		}
		if failed == nil {
			result.cost, failed = call.read(got)
		}
	}
	if failed != nil && failed.kind == kindPrimary {
		failed.quotaWasFull = result.reading.Known && result.reading.Remaining >= result.reading.Limit
	}
	if failed != nil && failed.kind == kindUnauthorized {
		failed.err = fmt.Errorf("%w: %s rejected %s (%w): %s",
			ErrBadToken, c.endpoint.Host, c.credentials, failed.err, c.credentials.rejected(token))
	}
	return failed
}
