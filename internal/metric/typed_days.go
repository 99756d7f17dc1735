package metric

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
)

// ParseDay reads a parameter that names one day, in now's time zone. Of a longer period it gives the last day.
func ParseDay(parameter, text string, now time.Time) (Range, error) {
	days, err := parseDays(parameter, text, now)
	if err != nil {
		return Range{}, err
	}
	return PeriodAt("day", days.LastDay()), nil
}

var (
	looseDate = regexp.MustCompile(`^(\d{4})[-/. ](\d\d?)(?:[-/. ](\d\d?))?$`)
	looseSpan = regexp.MustCompile(`^(?:last )?(\d{1,3}) ?(?:(d)(?:ays?)?|(w)(?:eeks?)?)(?: ago)?$`)
)

// mistypedDay is the field of a day that cannot be read, with what was probably meant.
// It makes no guess at 03/05/2026, which is March to some and May to others.
func mistypedDay(option, text string) usage.Field {
	field := usage.Field{Name: strings.TrimPrefix(option, "--"), Typed: text, Suggestion: suggest.Closest(text, []string{"today"})}
	if match := looseSpan.FindStringSubmatch(text); match != nil {
		field.Suggestion = match[1] + match[2] + match[3]
	}
	if match := looseDate.FindStringSubmatch(text); match != nil {
		date := strings.TrimSuffix(fmt.Sprintf("%s-%02s-%02s", match[1], match[2], match[3]), "-00")
		if _, err := time.Parse(time.DateOnly[:len(date)], date); err == nil {
			field.Suggestion = date
		}
	}
	return field
}
