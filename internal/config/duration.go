package config

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var leadingDays = regexp.MustCompile(`^(\d+(?:\.\d+)?)d(\d.*)?$`)

// ParseDuration reads a length of time such as 15m, 6h, 1d or 1d12h. A day is 24 hours.
func ParseDuration(text string) (time.Duration, error) {
	text = strings.TrimSpace(text)
	if match := leadingDays.FindStringSubmatch(text); match != nil {
		days, _ := strconv.ParseFloat(match[1], 64) // too many come back as infinity, which is refused below
		text = strconv.FormatFloat(days*24, 'f', -1, 64) + "h" + match[2]
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		return 0, errors.New("give a length of time such as 15m, 6h or 1d")
	}
	return duration, nil
}

// inHours turns a length of time such as 2d into its number of hours. It leaves any other text as it is.
func inHours(text string) string {
	duration, err := ParseDuration(text)
	if err != nil {
		return text
	}
	return strconv.FormatFloat(duration.Hours(), 'f', -1, 64)
}
