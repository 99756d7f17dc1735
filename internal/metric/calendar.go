package metric

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/usage"
)

const (
	day = 24 * time.Hour
	// maxPeriods bounds a report's length.
	maxPeriods = 4000
	firstYear  = 1970
	// LastYear ends the calendar, since ClickHouse's times end early in the 22nd century.
	LastYear = 2099
)

// Range runs from the start of one day to the start of another, which it leaves out.
type Range struct{ Start, End time.Time }

// LastDay is the start of the last day in the range.
func (r Range) LastDay() time.Time { return addDate(r.End.Add(-time.Second), 0, 0) }

func (r Range) days() int { return int(DayNumber(r.End) - DayNumber(r.Start)) }

// midnight gives the first moment at which a zone's clocks show the date or a later one. time.Date does not
// promise that where clocks skip midnight, repeat it, or skip the whole day.
func midnight(year int, month time.Month, date int, zone *time.Location) time.Time {
	wall := time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
	at := wall.Add(-day).In(zone) // before the day starts in any zone
	for {
		_, offset := at.Zone()
		_, change := at.ZoneBounds()
		start := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		switch {
		case start.Before(at):
			return at
		case !change.After(at), start.Before(change):
			return start
		}
		at = change
	}
}

// DayIn gives a date as a range on a zone's clocks. It is empty if they skipped that date.
func DayIn(date time.Time, zone *time.Location) Range { return spanIn(date, 0, 1, zone) }

func spanIn(date time.Time, months, days int, zone *time.Location) Range {
	end := time.Time(DateOf(date)).AddDate(0, months, days)
	return Range{midnight(date.Year(), date.Month(), date.Day(), zone), midnight(end.Year(), end.Month(), end.Day(), zone)}
}

func addDate(t time.Time, months, days int) time.Time {
	return midnight(t.Year(), t.Month()+time.Month(months), t.Day()+days, t.Location())
}

// DayNumber gives the date on t's own clock as days since 1970.
func DayNumber(t time.Time) int64 { return time.Time(DateOf(t)).Unix() / int64(day.Seconds()) }

// DateOf gives the date on t's own clock.
func DateOf(t time.Time) table.Date {
	return table.Date(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC))
}

// startOf gives the start of the period that t lies in.
func startOf(by string, t time.Time) time.Time {
	switch by {
	case "week":
		return addDate(t, 0, -(int(t.Weekday())+6)%7)
	case "month":
		return addDate(t, 0, 1-t.Day())
	case "quarter":
		return addDate(t, -(int(t.Month())-1)%3, 1-t.Day())
	case "year":
		return addDate(t, 1-int(t.Month()), 1-t.Day())
	default:
		return addDate(t, 0, 0)
	}
}

// PeriodAt gives the whole day, week, month, quarter or year that t lies in.
func PeriodAt(by string, t time.Time) Range {
	start := startOf(by, t)
	step := map[string][2]int{"day": {0, 1}, "week": {0, 7}, "month": {1, 0}, "quarter": {3, 0}, "year": {12, 0}}[by]
	return Range{start, addDate(start, step[0], step[1])}
}

// Periods gives the whole periods that the range touches.
func (r Range) Periods(by string) (periods []Range, err error) {
	if by == "all" {
		return []Range{r}, nil
	}
	for at := r.Start; at.Before(r.End); at = periods[len(periods)-1].End {
		periods = append(periods, PeriodAt(by, at))
		if len(periods) > maxPeriods {
			return nil, usage.Field{Name: "by"}.Errorf("the range has more than %d periods: shorten it, or choose longer ones with --by", maxPeriods)
		}
	}
	return periods, nil
}

func (r Range) isWholeMonths() bool { return r.Start.Day() == 1 && r.End.Day() == 1 }

// monthsBefore gives as many months as the range has, ending where it starts.
func (r Range) monthsBefore() Range {
	return Range{addDate(r.Start, 12*(r.Start.Year()-r.End.Year())+int(r.Start.Month()-r.End.Month()), 0), r.Start}
}

// daysBefore gives as many days as the range has, ending where it starts.
func (r Range) daysBefore() Range {
	start := addDate(r.Start, 0, -r.days())
	if start.Equal(r.Start) { // the day before was skipped
		start = Range{End: r.Start}.LastDay()
	}
	return Range{start, r.Start}
}

// LastDays gives so many days, today included.
func LastDays(days int, now time.Time) Range {
	return Range{addDate(now, 0, 1-days), addDate(now, 0, 1)}
}

// parseRange reads --from and --to. now is in the report's time zone.
func parseRange(from, to string, now time.Time) (Range, error) {
	last, err := parseDays("--to", to, now)
	if err != nil {
		return Range{}, err
	}
	first, err := parseDays("--from", from, now)
	if strings.TrimSpace(from) == "" {
		first.Start = addDate(startOf("month", last.LastDay()), -12, 0)
	}
	if err == nil && first == last && first.Start.Equal(first.End) {
		err = usage.Field{Name: "from"}.Errorf("the clocks of %s skipped %.40q: choose another day, or another --tz", now.Location(), from)
	} else if err == nil && !first.Start.Before(last.End) {
		err = usage.Field{Name: "from"}.Errorf("the range starts on %s, after its end on %s: correct --from or --to", first.Start.Format(time.DateOnly), last.LastDay().Format(time.DateOnly))
	}
	return Range{first.Start, last.End}, err
}

var (
	relativeDays  = regexp.MustCompile(`^\s*(?i)(\d{1,5})([dw])\s*$`)
	quarterOfYear = regexp.MustCompile(`^(\d{4})-q([1-4])$`)
)

// parseDays reads a day, a month, a quarter or a year. No text is today.
func parseDays(option, text string, now time.Time) (Range, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	days := PeriodAt("day", now)
	isKnown := text == "" || text == "today"
	if match := quarterOfYear.FindStringSubmatch(text); match != nil {
		year, _ := strconv.Atoi(match[1])
		quarter, _ := strconv.Atoi(match[2])
		days, isKnown = spanIn(time.Date(year, time.Month(3*quarter-2), 1, 0, 0, 0, 0, time.UTC), 3, 0, now.Location()), true
	}
	if match := relativeDays.FindStringSubmatch(text); match != nil {
		count, _ := strconv.Atoi(match[1])
		if match[2] == "w" {
			count *= 7
		}
		// --from 30d is the last 30 days with today, and --to 30d ends just before those.
		if option == "--from" {
			count = max(0, count-1)
		}
		days, isKnown = PeriodAt("day", addDate(now, 0, -count)), true
	}
	for layout, step := range map[string][2]int{time.DateOnly: {0, 1}, "2006-01": {1, 0}, "2006": {12, 0}} {
		if date, err := time.Parse(layout, text); err == nil {
			days, isKnown = spanIn(date, step[0], step[1], now.Location()), true
		}
	}
	switch {
	case !isKnown:
		return days, mistypedDay(option, text).Errorf("%s is %.40q: use a day such as 2026-03-05 or today, a period such as 2026-03 or 2026-Q3, or a span such as 90d", option, text)
	case days.Start.Year() < firstYear || days.Start.Year() > LastYear:
		return days, usage.Field{Name: strings.TrimPrefix(option, "--")}.Errorf("%s is %.40q: keep it between the years %d and %d", option, text, firstYear, LastYear)
	}
	return days, nil
}

// ParseAsOf reads the moment that stands for the present. No text is the zero time.
func ParseAsOf(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if moment, err := time.Parse(layout, strings.TrimSpace(text)); err == nil && moment.Year() >= firstYear && moment.Year() <= LastYear {
			return moment.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("--as-of is %.40q: use a date such as 2026-03-01 or a time such as 2026-03-01T12:00:00Z", text)
}
