package report

import (
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// newcomersInRange also says why there are none to list, where the history is too short to know them.
func newcomersInRange(r *run) (_ *table.Table, whyUnknown string, _ error) {
	asked := r.whole(community)
	listed, _, err := asked.listKnown(newContributors)
	if err != nil {
		return nil, "", err
	}
	return listed.Only("repository", "number", "title", "author", "state", "created_at", "url"), asked.whyUnknown, nil
}

// unansweredUntilEnd has the threads from before the range too, since they still wait.
func unansweredUntilEnd(r *run) (*table.Table, error) {
	ever := r.whole(community)
	ever.Range.Start = time.Unix(0, 0)
	listed, _, err := ever.List(unansweredThreads)
	return listed, err
}

func newcomersInWords(newcomers Section) document.Section {
	section := listOf(newcomers.Title, newcomers.Table, mostDone, func(row table.Record) document.Entry {
		entry := document.Entry{{Text: row.Text("author"), IsStrong: true}, {Text: " opened "}, titleLink(row), {Text: " (" + referenceTo(row) + ")"}}
		if state := strings.ToLower(row.Text("state")); state != "open" {
			entry = append(entry, document.Span{Text: ", which was " + state})
		}
		return entry
	})
	if count := len(newcomers.Table.Rows); count > 0 {
		section.Lead = counted(count, "person", "people") + " opened their first pull request here."
	}
	return section
}

// unansweredInWords goes on from the range's threads to the newest from before it, as the oldest would be the same every week.
func unansweredInWords(r *run, unanswered Section) document.Section {
	isOlder := func(row table.Record) bool { return row.Get("created_at").(time.Time).Before(r.Range.Start) }
	older, listed := unanswered.Table.Where(isOlder), unanswered.Table.Where(func(row table.Record) bool { return !isOlder(row) })
	slices.Reverse(older.Rows)
	listed.Rows = append(listed.Rows, older.Rows...)
	section := listOf(unanswered.Title, listed, mostWaiting, func(row table.Record) document.Entry {
		wait := daysIn(row, "waiting_days")
		if days, _ := metric.Number(row.Get("waiting_days")); days < 1 {
			wait = "under a day"
		}
		return itemEntry(row, ": "+strings.ReplaceAll(row.Text("kind"), "_", " ")+", open for "+wait)
	})
	if len(listed.Rows) == 0 {
		return section
	}
	section.Lead = counted(len(listed.Rows), "open thread has", "open threads have") + " had no response"
	switch len(older.Rows) {
	case 0:
		section.Lead += "."
	case len(listed.Rows):
		section.Lead += ", and none is from these days."
	default:
		section.Lead += ": " + termtext.Number(len(listed.Rows)-len(older.Rows)) + " from these days, and " + termtext.Number(len(older.Rows)) + " older."
	}
	return section
}
