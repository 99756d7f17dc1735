package github

import "time"

const (
	maxSecondaryWait = 5 * time.Minute
	// maxSecondaryPauses in a row, with no success between, end the waiting.
	maxSecondaryPauses = 8
	// recoveryStep is how long must pass without a refusal to allow one more request in flight.
	recoveryStep = 30 * time.Second
)

// throttle answers secondary limits, which span all quotas and cannot be
// foreseen: it pauses, and lowers the ceiling. The gate's lock protects it.
type throttle struct {
	wanted, ceiling int
	paused          pause
	// pauses counts all of them, and streak those since the last success.
	pauses, streak int
	nextRecovery   time.Time
}

// noteRefusal records the refusal of a request sent when t.pauses was pausesAtSend.
// Requests that were in flight together count as one refusal.
func (t *throttle) noteRefusal(pausesAtSend int, retryAfter *time.Duration, now moment) {
	if pausesAtSend == t.pauses {
		t.pauses++
		t.streak++
		t.ceiling = max(1, t.ceiling/2)
	}
	wait := min(defaultLimitWait<<min(max(t.streak-1, 0), maxSecondaryPauses), maxSecondaryWait)
	if retryAfter != nil {
		wait = *retryAfter
	}
	t.paused.extend(pauseFor(now, wait))
	t.nextRecovery = t.paused.end.Add(recoveryStep)
}

func (t *throttle) noteSuccess(pausesAtSend int, now time.Time) {
	if pausesAtSend != t.pauses {
		return
	}
	t.streak = 0
	if t.ceiling < t.wanted && !now.Before(t.nextRecovery) {
		t.ceiling++
		t.nextRecovery = now.Add(recoveryStep)
	}
}

func (t *throttle) hasGivenUp() bool { return t.streak >= maxSecondaryPauses }
