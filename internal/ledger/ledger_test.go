package ledger

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/health"
)

func at(t *testing.T, text string) time.Time {
	t.Helper()
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return moment
}

func TestWeekBoundariesAndNames(t *testing.T) {
	for moment, want := range map[string]string{
		"2024-12-29T23:59:59Z": "2024-W52", "2024-12-30T00:00:00Z": "2025-W01", "2024-12-30T00:30:00+01:00": "2024-W52",
		"2027-01-01T00:00:00Z": "2026-W53", "2027-01-04T00:00:00Z": "2027-W01",
	} {
		week := WeekOf(at(t, moment))
		if read, ok := weekOfFile(want + ".json"); week.String() != want || !ok || read != week {
			t.Errorf("%s is in %s and the file is read as %s, want %s", moment, week, read, want)
		}
	}
	for _, name := range []string{"2025-W53.json", "2025-W00.json", "2025-W1.json", "2025-W01.json.bak", "notes.json"} {
		if _, ok := weekOfFile(name); ok {
			t.Errorf("%s passes for a week", name)
		}
	}
	if weeks := ring(at(t, "2027-01-01T00:00:00Z"), DefaultWeeks); weeks[0].String() != "2026-W02" || weeks[51].String() != "2026-W53" {
		t.Errorf("the ring is %v", weeks)
	}
}

func complete(span health.Span) health.Assessment { return health.Assessment{Complete: span} }

func TestCoverage(t *testing.T) {
	week := WeekOf(at(t, "2026-03-02T00:00:00Z"))
	start, end, inside := week.Start, week.End(), week.Start.Add(time.Hour)
	for name, c := range map[string]struct {
		source source
		now    time.Time
		want   bool
	}{
		"exactly":                {source{health: complete(health.Span{From: start, To: end})}, end, true},
		"all history":            {source{health: complete(health.Span{To: end})}, end, true},
		"starts a second late":   {source{health: complete(health.Span{From: start.Add(time.Second), To: end})}, end, false},
		"ends a second early":    {source{health: complete(health.Span{To: end.Add(-time.Second)})}, end, false},
		"running, synced in it":  {source{health: complete(health.Span{To: inside})}, inside, true},
		"running, synced before": {source{health: complete(health.Span{To: start.Add(-time.Second)})}, inside, false},
		"something is unread":    {source{health: complete(health.Span{To: end}), unread: "acme/app#1"}, end, false},
	} {
		if got := c.source.covers(week, c.now); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

const clean = `{
  "Wren": {
    "merged_prs": 0,
    "issues": 1,
    "reviews": 0,
    "total": 1
  },
  "otter": {
    "merged_prs": 2,
    "issues": 0,
    "reviews": 3,
    "total": 5
  }
}
`

func TestExactBytes(t *testing.T) {
	sheet := Sheet{"otter": {2, 0, 3, 5}, "Wren": {0, 1, 0, 1}}
	if got := string(sheet.encode()) + string(Sheet{}.encode()); got != clean+"{}\n" {
		t.Errorf("got %s", got)
	}
	if read, err := decodeSheet(clean); err != nil || !maps.Equal(read, sheet) {
		t.Errorf("read %v, %v", read, err)
	}
}

func TestCorruptFilesAreRefused(t *testing.T) {
	for _, text := range []string{
		"", "[]", "null", clean[:len(clean)-2], clean + "{}", "<<<<<<< HEAD\n" + clean, `{"otter": null}`, `{"otter": {"issues": 1, "total": 1}}`,
		strings.Replace(clean, "Wren", "otter", 1), strings.Replace(clean, "5", "6", 1), strings.Replace(clean, "5", `"5"`, 1),
		strings.Replace(clean, "issues", "bugs", 1), `{"otter": {"merged_prs": -1, "issues": 1, "reviews": 0, "total": 0}}`,
	} {
		if _, err := decodeSheet(text); err == nil {
			t.Errorf("%q passes", text)
		}
	}
}

func TestRemovingMostWeeksMustBeAskedFor(t *testing.T) {
	synced, future := at(t, "2026-12-01T00:00:00Z"), at(t, "2062-12-01T00:00:00Z")
	year := ring(synced, 52)
	for name, c := range map[string]struct {
		options         Options
		removed, onDisk int
		isRefused       bool
	}{
		"a mistyped year":       {Options{Now: future, Weeks: 52}, 52, 52, true},
		"the same, with weeks":  {Options{Now: future, Weeks: 4, HasWeeks: true}, 52, 52, true},
		"the same, forced":      {Options{Now: future, Weeks: 52, Force: true}, 52, 52, false},
		"a shorter ledger":      {Options{Now: synced, Weeks: 4, HasWeeks: true}, 48, 52, false},
		"one week, rolled over": {Options{Now: synced, Weeks: 1, HasWeeks: true}, 1, 1, false},
		"half":                  {Options{Now: synced.AddDate(0, 6, 0), Weeks: 52}, 26, 52, false},
	} {
		if err := checkRemoval(year[:c.removed], c.onDisk, synced, c.options); (err != nil) != c.isRefused {
			t.Errorf("%s: %v", name, err)
		}
	}
}
