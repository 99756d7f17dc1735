package cli

import (
	"time"

	"github.com/hubtally/hubtally/internal/config"
)

// durationFlag is a length of time which, unlike the flag library's own, may be in days.
type durationFlag time.Duration

func (d *durationFlag) Set(text string) error {
	duration, err := config.ParseDuration(text)
	*d = durationFlag(duration)
	return err
}

func (d *durationFlag) String() string {
	if *d == 0 {
		return "0" // which the help takes for no default
	}
	return time.Duration(*d).String()
}

func (d *durationFlag) Type() string { return "duration" }
