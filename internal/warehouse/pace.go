package warehouse

import (
	"context"
	"errors"
	"time"
)

// Pace is the response time per minute that collection keeps to, since GitHub's latest secondary limit.
type Pace struct {
	PerMinute time.Duration
	LimitedAt time.Time
}

// Pace gives the stored pace, or the zero value. It neither creates nor upgrades the file.
func (w *Warehouse) Pace(ctx context.Context) (Pace, error) {
	type row struct {
		Milliseconds int64     `db:"pace_milliseconds"`
		LimitedAt    time.Time `db:"limited_at"`
	}
	var stored row
	err := w.read(ctx, func(l *Lease) (err error) {
		stored, err = First[row](ctx, l, "SELECT pace_milliseconds, limited_at FROM collector WHERE limited_at IS NOT NULL")
		return err
	})
	if errors.Is(err, ErrMissing) || errors.Is(err, errOutdated) {
		return Pace{}, nil
	}
	return Pace{time.Duration(stored.Milliseconds) * time.Millisecond, stored.LimitedAt}, err
}

// StorePace keeps a pace for later runs, unless a newer one is stored.
func (l *Lease) StorePace(ctx context.Context, pace Pace) error {
	if pace.PerMinute == 0 {
		return nil
	}
	_, err := l.Exec(ctx, "UPDATE collector SET pace_milliseconds = $1, limited_at = $2 WHERE limited_at IS NULL OR limited_at < $2",
		pace.PerMinute.Milliseconds(), pace.LimitedAt.UTC())
	return err
}
