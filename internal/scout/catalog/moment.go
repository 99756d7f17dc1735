package catalog

import (
	"cmp"
	"strings"
	"time"
)

// staleDays is how long a repository's newest snapshot speaks for its growth. It lets monthly polls through.
const staleDays = "31"

// Moment is the time that an answer is for.
type Moment struct {
	// Now is the clock. Nothing is hidden for being later, since GitHub's clock may be ahead.
	Now time.Time
	// AsOf, if set, takes its place, and hides the snapshots and the repositories that came later.
	AsOf time.Time
}

func timestamp(t time.Time) string {
	return t.UTC().Format("TIMESTAMP '2006-01-02 15:04:05.999999'")
}

// fill puts the moment into a script, and then further pairs of a placeholder and its SQL.
func (m Moment) fill(name string, pairs ...string) string {
	now, cutoff := timestamp(cmp.Or(m.AsOf, m.Now)), "TIMESTAMP 'infinity'"
	if !m.AsOf.IsZero() {
		cutoff = now
	}
	return strings.NewReplacer(append([]string{
		"{now}", now, "{cutoff}", cutoff, "{stale_before}", now + " - INTERVAL " + staleDays + " DAY",
		// greatest would turn an unknown age into 1.
		"{age_days}", "CASE WHEN created_at IS NOT NULL THEN greatest(1, (epoch_ms(" + now + ") - epoch_ms(created_at)) // 86400000) END",
	}, pairs...)...).Replace(script(name))
}

// repositoriesSQL selects scout.repositories as it was at the moment, but for its scores and tiers.
func (m Moment) repositoriesSQL() string {
	if m.AsOf.IsZero() {
		return "FROM scout.repositories"
	}
	return m.fill("rewound")
}
