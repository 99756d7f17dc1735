package catalog

import (
	"regexp"
	"strings"
	"time"
)

var (
	shortCount   = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?([km])$`)
	groupedCount = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+$`)
	dashedRange  = regexp.MustCompile(`^([\d.]+[km]?) ?(?:-|to) ?([\d.]+[km]?)$`)
	openRange    = regexp.MustCompile(`^([\d.]+[km]?)\+$`)
)

// spelledOut rewrites an end of a range, such as 1.5k, 1,500 or today, as a number or a date that Go reads.
func spelledOut(value string) string {
	lower := strings.ToLower(value)
	if match := shortCount.FindStringSubmatch(lower); match != nil {
		return match[1] + map[string]string{"k": "e3", "m": "e6"}[match[2]]
	}
	switch {
	case groupedCount.MatchString(value):
		return strings.ReplaceAll(value, ",", "")
	case lower == "today":
		return time.Now().UTC().Format(time.DateOnly)
	}
	return value
}

// likelyRange gives what 100-500 or 500+ probably means, or the empty text.
func likelyRange(text string) string {
	text = strings.ToLower(strings.TrimSpace(text))
	if match := dashedRange.FindStringSubmatch(text); match != nil {
		return match[1] + ".." + match[2]
	}
	if match := openRange.FindStringSubmatch(text); match != nil {
		return ">=" + match[1]
	}
	return ""
}
