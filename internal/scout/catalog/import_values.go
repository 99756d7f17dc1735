package catalog

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	errNotCount       = errors.New("is not a count: write a whole number, such as 1234")
	errAmbiguousCount = errors.New("may have a decimal point or a thousands separator: write it in digits alone")
	errRoundedCount   = errors.New("may be rounded: format the column as whole numbers, and save it again")
	errNotTime        = errors.New("is not a time: write it as 2026-01-31 or 2026-01-31T09:30:00Z")
	errAmbiguousDate  = errors.New("may have the day or the month first: write it as year-month-day, such as 2026-01-31")
	errUnlikelyTime   = errors.New("is before GitHub began, or far in the future: correct its year")
)

var (
	// Each spelling's group is the whole part. Only zeros may follow the decimal mark.
	countSpellings = []*regexp.Regexp{
		regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{3})+)(?:\.0+)?$`),
		regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,0+)?$`),
		regexp.MustCompile(`^([1-9]\d{0,2}(?:[\p{Zs}'’]\d{3})+)(?:[.,]0+)?$`),
		regexp.MustCompile(`^(\d+)[.,]0+$`),
	}
	ambiguousCount = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
	exponentCount  = regexp.MustCompile(`^\d(?:\.(\d+))?([eE])\+0(\d)$`)
	nonDigits      = regexp.MustCompile(`\D`)
	missingValues  = []string{"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", `\n`, "-"}
)

func parseCount(text string) (int64, error) {
	if count, err := strconv.ParseUint(text, 10, 32); err == nil {
		return int64(count), nil
	}
	if ambiguousCount.MatchString(text) {
		return 0, errAmbiguousCount
	}
	for _, spelling := range countSpellings {
		if match := spelling.FindStringSubmatch(text); match != nil {
			return parseCount(nonDigits.ReplaceAllString(match[1], ""))
		}
	}
	return parseExponent(text)
}

// parseExponent reads R's 1e+05, which is exact. A spreadsheet's 1.23E+05 is rounded, so that form must show every digit.
func parseExponent(text string) (int64, error) {
	match := exponentCount.FindStringSubmatch(text)
	count, err := strconv.ParseFloat(text, 64)
	if match == nil || err != nil || count != math.Trunc(count) {
		return 0, errNotCount
	}
	decimals, exponent := len(match[1]), int(match[3][0]-'0')
	if match[2] == "E" && decimals < exponent {
		return 0, errRoundedCount
	}
	return int64(count), nil
}

func parseOptionalCount(text string) (*int64, error) {
	if slices.Contains(missingValues, strings.ToLower(text)) {
		return nil, nil
	}
	count, err := parseCount(text)
	return &count, err
}

var (
	// The groups are the date, the time of day, AM or PM, and the offset. Zone names such as CST are ambiguous, and do not match.
	timeParts   = regexp.MustCompile(`^(.+?)(?:[T, ]+(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?) ?([AP]M)? ?(?:Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?(?: UTC)?)?$`)
	unixTime    = regexp.MustCompile(`^(\d{10})(\d{3}|\.\d+)?$`)
	dateMarks   = strings.NewReplacer("/", "-", ".", "-", ", ", "-", " ", "-")
	dateLayouts = []string{"2006-1-2", "20060102", "2-Jan-2006", "2-January-2006", "Jan-2-2006", "January-2-2006", "Mon-2-Jan-2006"}
	// With the day first, a short year is left out: 25/07/30 could as well begin with the year.
	dayFirst, monthFirst = []string{"2-1-2006"}, []string{"1-2-2006", "1-2-06"}
	clockLayouts         = []string{"15:04:05Z0700", "15:04Z0700", "3:04:05PMZ0700", "3:04PMZ0700", "15:04:05Z07", "15:04Z07"}
)

// timeReader reads one file's times. One without a zone is in UTC.
type timeReader struct {
	// hasDayFirst and hasMonthFirst say that a date in the file can be read in that order alone.
	hasDayFirst, hasMonthFirst bool
	parsed                     map[string]time.Time
}

func newTimeReader(rows []textRow) *timeReader {
	texts := map[string]bool{}
	for _, row := range rows {
		texts[row.cells[createdColumn]], texts[row.cells[takenColumn]] = true, true
	}
	r := &timeReader{parsed: make(map[string]time.Time, len(texts))}
	for text := range texts {
		date, _ := splitTime(text)
		_, isDayFirst := parseAny(dayFirst, date)
		_, isMonthFirst := parseAny(monthFirst, date)
		_, isShortDayFirst := parseAny([]string{"2-1-06"}, date)
		r.hasDayFirst = r.hasDayFirst || isDayFirst && !isMonthFirst
		r.hasMonthFirst = r.hasMonthFirst || isMonthFirst && !isDayFirst && !isShortDayFirst
	}
	return r
}

func (r *timeReader) parse(text string) (time.Time, error) {
	if at, isKnown := r.parsed[text]; isKnown {
		return at, nil
	}
	at, err := r.parseNew(text)
	if err != nil {
		return at, err
	}
	if at.Year() < 2007 || at.After(time.Now().AddDate(1, 0, 0)) {
		return at, errUnlikelyTime
	}
	r.parsed[text] = at.UTC().Truncate(time.Microsecond)
	return r.parsed[text], nil
}

func (r *timeReader) parseNew(text string) (time.Time, error) {
	if match := unixTime.FindStringSubmatch(text); match != nil {
		since, err := time.ParseDuration(match[1] + "." + strings.TrimPrefix(match[2], ".") + "s")
		return time.Unix(0, 0).Add(since), err
	}
	date, clock := splitTime(text)
	day, err := r.parseDate(date)
	if err != nil {
		return day, err
	}
	at, isClock := parseAny(clockLayouts, clock)
	if !isClock {
		return day, errNotTime
	}
	// A clock alone parses as a time on the first day of the year 0.
	return day.Add(at.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC))), nil
}

func (r *timeReader) parseDate(date string) (time.Time, error) {
	if day, isPlain := parseAny(dateLayouts, date); isPlain {
		return day, nil
	}
	byDay, isDayFirst := parseAny(dayFirst, date)
	byMonth, isMonthFirst := parseAny(monthFirst, date)
	switch {
	case !isDayFirst && !isMonthFirst:
		return time.Time{}, errNotTime
	case isDayFirst && (byDay.Equal(byMonth) || r.hasDayFirst && !r.hasMonthFirst):
		return byDay, nil
	case isMonthFirst && r.hasMonthFirst && !r.hasDayFirst:
		return byMonth, nil
	}
	return time.Time{}, errAmbiguousDate
}

// splitTime gives the date and the clock in the forms that the layouts expect.
func splitTime(text string) (date, clock string) {
	parts := timeParts.FindStringSubmatch(strings.ToUpper(strings.Join(strings.Fields(text), " ")))
	if parts == nil {
		return "", ""
	}
	return dateMarks.Replace(parts[1]), cmp.Or(parts[2], "00:00") + parts[3] + cmp.Or(strings.ReplaceAll(parts[4], ":", ""), "Z")
}

func parseAny(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if at, err := time.Parse(layout, text); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}
