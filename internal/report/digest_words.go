package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const (
	// The lengths at which a digest's lists are cut: what is done, and what asks for someone's time.
	mostDone, mostWaiting = 10, 5

	dayForPeople = "2 Jan 2006"
)

func daysForPeople(days metric.Range) string {
	first, last := days.Start.Format(dayForPeople), days.LastDay().Format(dayForPeople)
	if first == last {
		return last
	}
	return strings.TrimSuffix(first, days.LastDay().Format(" 2006")) + " to " + last
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return termtext.Number(n) + " " + many
}

func pullsCounted(n int) string { return counted(n, "pull request", "pull requests") }

func daysIn(row table.Record, column string) string {
	days, _ := metric.Number(row.Get(column))
	return counted(int(days), "day", "days")
}

func withContent(sections ...document.Section) []document.Section {
	return slices.DeleteFunc(sections, func(s document.Section) bool { return s.Lead == "" && len(s.Entries) == 0 })
}

// listOf words the first rows of a table, and counts the others.
func listOf(heading string, rows *table.Table, most int, word func(table.Record) document.Entry) document.Section {
	section, records := document.Section{Heading: heading}, rows.Records()
	// "And 1 more" would take the line that it saves.
	if len(records) > most+1 {
		section.More, records = "And "+termtext.Number(len(records)-most)+" more.", records[:most]
	}
	for _, row := range records {
		section.Entries = append(section.Entries, word(row))
	}
	return section
}

// itemEntry links an item's title. Inside a link, GitHub takes no @name for a mention.
func itemEntry(row table.Record, remark string) document.Entry {
	return document.Entry{titleLink(row), {Text: " (" + referenceTo(row) + ") by " + cmp.Or(row.Text("author"), "a deleted account") + remark}}
}

func referenceTo(row table.Record) string {
	return fmt.Sprint(row.Text("repository"), "#", row.Get("number"))
}

func titleLink(row table.Record) document.Span {
	return document.Link(cmp.Or(strings.TrimSpace(row.Text("title")), "Untitled"), row.Text("url"))
}

// splitBy gives the rows in which a column is true, and the others.
func splitBy(rows *table.Table, column string) (with, without *table.Table) {
	return rows.Where(func(row table.Record) bool { return row.Get(column) == true }),
		rows.Where(func(row table.Record) bool { return row.Get(column) != true })
}

func shippedInWords(merged, published Section) document.Section {
	byBots, listed := splitBy(merged.Table, "author_is_bot")
	if len(listed.Rows) == 0 {
		byBots, listed = listed, byBots
	}
	section := listOf(merged.Title, listed, mostDone, func(row table.Record) document.Entry {
		if row.Get("is_unshipped") == true {
			return itemEntry(row, ", not out yet")
		}
		return itemEntry(row, "")
	})
	if total := len(merged.Table.Rows); total > 0 {
		section.Lead = counted(total, "pull request was", "pull requests were") + " merged."
	}
	if waiting, _ := splitBy(merged.Table, "is_unshipped"); len(waiting.Rows) > 0 {
		section.Lead += " " + counted(len(waiting.Rows), "is", "are") + " in no deployment or release yet."
	}
	if section.More != "" {
		section.Lead += " The most discussed come first."
	}
	if len(byBots.Rows) > 0 {
		section.More = strings.TrimSpace(section.More + " Not listed: " + termtext.Number(len(byBots.Rows)) + " by bots.")
	}
	if len(published.Table.Rows) > 0 {
		section.Entries = slices.Insert(section.Entries, 0, releasesEntry(published.Table))
	}
	return section
}

func releasesEntry(published *table.Table) document.Entry {
	entry, separator := document.Entry{{Text: "Released:", IsStrong: true}}, " "
	for _, row := range published.Records()[:min(len(published.Rows), mostNamed)] {
		entry = append(entry, document.Span{Text: separator}, document.Link(row.Text("repository")+" "+row.Text("tag"), row.Text("url")))
		separator = ", "
	}
	if more := len(published.Rows) - mostNamed; more > 0 {
		entry = append(entry, document.Span{Text: " and " + termtext.Number(more) + " more"})
	}
	return entry
}

// textsOf reads a cell that holds a list.
func textsOf(cell any) (texts []string) {
	list, _ := cell.([]any)
	for _, entry := range list {
		texts = append(texts, metric.Text(entry))
	}
	return texts
}

// stuckInWords only counts what is abandoned, which would else fill the list week after week.
func stuckInWords(r *run, stuck Section) document.Section {
	abandoned, live := splitBy(stuck.Table, "is_abandoned")
	section := listOf(stuck.Title, live, mostWaiting, func(row table.Record) document.Entry {
		state := ": idle for " + daysIn(row, "idle_days")
		if row.Get("is_unreviewed") == true {
			state = ": unreviewed for " + daysIn(row, "waiting_days")
		}
		if names := textsOf(row.Get("waiting_for")); names != nil {
			if at := slices.Index(names, row.Text("author")); at >= 0 {
				names[at] = "the author"
			}
			return itemEntry(row, state+", waiting for "+firstFew(names, ", "))
		}
		return itemEntry(row, state+", with nobody asked to review")
	})
	longIdle := fmt.Sprintf(" been idle for %d days or more.", r.Project.Attention.AbandonedDays)
	switch {
	case len(live.Rows) > 0:
		section.Lead = counted(len(live.Rows), "open pull request is", "open pull requests are") + " unreviewed or idle."
		if section.More != "" {
			section.Lead += queuesInWords(live)
		}
		if len(abandoned.Rows) > 0 {
			section.More = strings.TrimSpace(section.More + " Besides these, " + counted(len(abandoned.Rows), "has", "have") + longIdle)
		}
	case len(abandoned.Rows) > 0:
		section.Lead = counted(len(abandoned.Rows), "open pull request has", "open pull requests have") + longIdle
	}
	return section
}

// queuesInWords counts stuck pull requests by whom they wait for, in sentences that follow another.
func queuesInWords(stuck *table.Table) (words string) {
	lengths, unasked := map[string]int{}, 0
	for _, row := range stuck.Records() {
		names := textsOf(row.Get("waiting_for"))
		if names == nil {
			unasked++
		}
		for _, name := range names {
			lengths[name]++
		}
	}
	if unasked > 0 {
		words = " On " + termtext.Number(unasked) + " of them nobody is asked to review."
	}
	names := slices.SortedFunc(maps.Keys(lengths), func(a, b string) int { return cmp.Or(lengths[b]-lengths[a], strings.Compare(a, b)) })
	// Someone with a single one is not waited for more than any other.
	names = slices.DeleteFunc(names, func(name string) bool { return lengths[name] == 1 })
	for i, name := range names {
		names[i] = name + " (" + termtext.Number(lengths[name]) + ")"
	}
	if len(names) > 0 {
		words += " Most waited for: " + firstFew(names, ", ") + "."
	}
	return words
}
