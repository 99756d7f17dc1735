package metric

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
)

var commonZones = []string{
	"UTC", "America/Los_Angeles", "America/Chicago", "America/New_York", "America/Sao_Paulo", "Europe/London", "Europe/Paris", "Europe/Kyiv",
	"Africa/Lagos", "Asia/Kolkata", "Asia/Shanghai", "Asia/Tokyo", "Australia/Sydney",
}

var (
	zoneWord = regexp.MustCompile(`[a-z]+`)
	// oddZoneWords are those in the zones' names that are not simply capitalized.
	oddZoneWords = map[string]string{
		"utc": "UTC", "gmt": "GMT", "us": "US", "of": "of", "es": "es", "au": "au", "mcmurdo": "McMurdo", "dumontdurville": "DumontDUrville",
	}
)

// ParseZone reads an IANA name in any case. No text is UTC.
func ParseZone(text string) (*time.Location, error) {
	name := cmp.Or(strings.TrimSpace(text), "UTC")
	for _, spelling := range []string{zoneSpelling(name), strings.ToUpper(name), name} {
		if zone, err := time.LoadLocation(spelling); err == nil {
			return zone, nil
		}
	}
	field := usage.Field{Name: "tz", Typed: text, Suggestion: nearestZone(name)}
	return nil, field.Errorf("--tz is %.60q: use an IANA name such as %s", text, cmp.Or(field.Suggestion, "Europe/Paris"))
}

// zoneSpelling guesses a name's case, since Go cannot list the zones that it knows.
func zoneSpelling(name string) string {
	return zoneWord.ReplaceAllStringFunc(strings.ToLower(strings.ReplaceAll(name, " ", "_")), func(word string) string {
		return cmp.Or(oddZoneWords[word], strings.ToUpper(word[:1])+word[1:])
	})
}

// nearestZone finds a city in whichever region has it, or else a common zone of a like name.
func nearestZone(name string) string {
	city := zoneSpelling(name[strings.LastIndex(name, "/")+1:])
	for _, region := range []string{"Europe", "America", "Asia", "Africa", "Australia", "Pacific"} {
		if zone, err := time.LoadLocation(region + "/" + city); err == nil {
			return zone.String()
		}
	}
	if len(name) <= len("UTC") {
		return "" // any abbreviation is a typo away from UTC
	}
	return suggest.Closest(name, commonZones)
}
