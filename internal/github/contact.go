package github

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// firstAnswerWithin is well over GitHub's own 10 s timeout.
	firstAnswerWithin = 25 * time.Second
	// unreachableFor keeps queued requests from each waiting for a dead host anew.
	unreachableFor  = time.Minute
	maxDialAttempts = 3
)

// contact tells a wrong address, which should fail fast, from an outage of a
// host that has answered before, which deserves patience.
type contact struct {
	answered    atomic.Bool
	mu          sync.Mutex
	deadline    time.Time
	unreachable error // set once the host has been given up on
}

// begin returns how long a request may wait for the host's first answer.
func (c *contact) begin() (time.Duration, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answered.Load() {
		return silenceLimit, nil
	}
	if c.deadline.IsZero() || time.Since(c.deadline) > unreachableFor {
		c.deadline, c.unreachable = time.Now().Add(firstAnswerWithin), nil
	}
	return time.Until(c.deadline), c.unreachable
}

// giveUp returns ErrUnreachable if the host has never answered and another
// attempt, after pause, is pointless or too late.
func (c *contact) giveUp(address string, cause error, attempts int, pause time.Duration) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answered.Load() {
		return nil
	}
	remedy := "check the network, any HTTPS_PROXY, and --api-url or GH_HOST"
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](cause)
	if untrusted {
		remedy = "add the server's certificate authority to the system's trust store"
	}
	operation, ok := errors.AsType[*net.OpError](cause)
	undialable := ok && operation.Op == "dial" && attempts >= maxDialAttempts
	if untrusted || undialable || attempts >= maxAttempts || pause >= time.Until(c.deadline) {
		c.unreachable = fmt.Errorf("%w at %s (%w): %s", ErrUnreachable, address, cause, remedy)
	}
	return c.unreachable
}
