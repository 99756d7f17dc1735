package mirror

import (
	"time"

	"github.com/hubtally/hubtally/internal/github"
)

// requestsPerListing is how many requests one listing keeps busy, since its pages come in turn.
const requestsPerListing = 5

// Duration guesses how long spending so many points takes, waits for the quota included:
// as things stand, and if GitHub imposes a secondary limit.
func Duration(points, repositories int, status github.Status, now time.Time) (usual, ifLimited time.Duration) {
	atOnce := min(status.Concurrency, repositories*requestsPerListing, points)
	usual, ifLimited = status.Forecast(github.TypicalResponse*time.Duration(points), atOnce)
	quota := status.GraphQL
	if !quota.Known || points <= quota.Remaining || quota.Limit <= 0 {
		return usual, ifLimited
	}
	// What is left for the last hour's quota cannot start before that hour does.
	beyond := points - quota.Remaining - 1
	lastReset := quota.Reset.Sub(now) + time.Hour*time.Duration(beyond/quota.Limit)
	rest, restIfLimited := status.Forecast(github.TypicalResponse*time.Duration(beyond%quota.Limit+1), atOnce)
	return max(usual, lastReset+rest), max(ifLimited, lastReset+restIfLimited)
}
