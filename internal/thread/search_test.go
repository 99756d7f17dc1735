package thread

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/usage"
)

func search(t *testing.T, query Query) *Found {
	t.Helper()
	query.Now = day(20)
	found, err := Search(t.Context(), fixture, query)
	if err != nil {
		t.Fatalf("%+v: %v", query, err)
	}
	return found
}

func namesIn(found *Found) string {
	var names []string
	for _, row := range found.Table.Records() {
		names = append(names, fmt.Sprint(strings.TrimPrefix(row.Text("repository"), "acme/"), row.Get("number")))
	}
	return strings.Join(names, " ")
}

func TestSearchFindsLiteralTextAnywhere(t *testing.T) {
	for typed, want := range map[string]string{
		"wallet crash": "app1 app4 app2", `"this crash"`: "app1", `"crash this"`: "", "verdict never": "app1", "anyone": "app4", "secret": "",
		"verdict never wallet": "app1", "tidy page 100%": "app2", "crash wallet anyone": "app4", "verdict wallet anyone": "",
		"100%": "app2", "1.00": "", "a_b": "app3", "w_llet": "", `it's c:\TMP {filters} $1?`: "app3", "über οδος": "app3",
	} {
		if got := namesIn(search(t, Query{Words: SplitWords(typed)})); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}

func TestSearchFilters(t *testing.T) {
	for _, c := range []struct {
		Query
		want string
	}{
		{Query{State: "Open"}, "app4 lib1 app2"}, {Query{State: "closed"}, "app1"}, {Query{State: "merged"}, "app1"},
		{Query{Options: filtered("repo", "lib")}, "lib1"}, {Query{Options: filtered("author", "otter")}, "app1 app4"},
		{Query{Options: filtered("label", "HELP")}, "app4 app2"}, {Query{Options: filtered("exclude-label", "help")}, "app1 lib1"},
		{Query{Options: filtered("authors", "bots")}, "lib1"}, {Query{Options: filtered("authors", "outsiders")}, "app4 app2"},
		{Query{Options: filtered("had-label", "help")}, "app4 app2"}, {Query{Options: filtered("assignee", "otter")}, ""},
		{Query{Options: filtered("kind", "issue", "discussion")}, "app4 lib1"},
		{Query{Options: metric.Options{From: "2026-03-02", To: "2026-03-04"}}, "lib1 app2"},
		{Query{State: "open", Options: metric.Options{AsOf: day(5)}}, "app1 lib1 app2"},
	} {
		c.Words = []string{"wallet"}
		if got := namesIn(search(t, c.Query)); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.Query, got, c.want)
		}
	}
}

func TestSearchKeepsToATeam(t *testing.T) {
	project := config.Defaults()
	project.Teams = map[string]config.Team{"birds": {Members: []string{"heron"}}, "library": {Repos: []string{"acme/lib"}}}
	for team, want := range map[string]string{"birds": "app2", "library": "lib1"} {
		query := Query{Words: []string{"wallet"}, Options: filtered("team", team)}
		query.Project = project
		if got := namesIn(search(t, query)); got != want {
			t.Errorf("%s: got %q, want %q", team, got, want)
		}
	}
}

func TestTheAgeIsToldOnceEvenBesideWhatIsUnread(t *testing.T) {
	for _, unread := range [][]string{nil, {"acme"}} {
		notes := notesOn("this search", health.Assessment{Stalest: day(20), Unlisted: unread}, allHistory, day(30))
		if strings.Count(strings.Join(notes, "; "), "the data is 10d0h old") != 1 {
			t.Errorf("with %v unread: got %q", unread, notes)
		}
	}
}

func TestSearchPagesAndNotes(t *testing.T) {
	words := []string{"wallet", "crash"}
	found := search(t, Query{Words: words, Options: metric.Options{Limit: 1, Offset: 1}})
	row := found.Table.Records()[0]
	if found.Total != 3 || namesIn(found) != "app4" || row.Text("found_in") != "reply" || row.Text("passage") != "The wallet will crash" {
		t.Errorf("got %v of %d", found.Table.Rows, found.Total)
	}
	if len(found.Notes) != 1 || !strings.Contains(found.Notes[0], "a gap in acme/lib#1") {
		t.Errorf("got the notes %q", found.Notes)
	}
	if past := search(t, Query{Words: words, Options: metric.Options{Limit: 5, Offset: 5}}); past.Total != 3 || namesIn(past) != "" {
		t.Errorf("past the end: got %v of %d", past.Table.Rows, past.Total)
	}
}

func TestSearchRefusesBadInput(t *testing.T) {
	word := []string{"a"}
	for want, query := range map[string]Query{
		"nothing to search": {}, "is empty": {Words: []string{"a", " "}}, "at most 16": {Words: slices.Repeat(word, 17)},
		"over 256": {Words: []string{strings.Repeat("a", 1<<20)}}, "not UTF-8": {Words: []string{"\xfc"}},
		"--state cannot": {Words: word, State: "opne"}, "negative": {Words: word, Options: metric.Options{Limit: -1}},
		"--workflow does not apply": {Words: word, Options: filtered("workflow", "x")},
	} {
		if _, err := Search(t.Context(), fixture, query); !usage.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a usage error with %q", err, want)
		}
	}
}

func TestPassageHoldsTheMostWords(t *testing.T) {
	for _, filler := range []string{"some words\r\n", "日本語"} {
		for length := 70; length < 74; length++ {
			far := strings.Repeat(filler, length)
			got := newFinder([]string{"wallet", "crash"}).passage("wallet" + far + "Crash in the WALLET" + far)
			isCut := strings.HasPrefix(got, "…") && strings.HasSuffix(got, "…") && len(got) <= passageBytes+2*len("…")
			if !isCut || !strings.Contains(got, "Crash in the WALLET") || !utf8.ValidString(got) || strings.Contains(got, "\n") {
				t.Errorf("got %q", got)
			}
		}
	}
}

func TestMarkKeepsOverlappingWords(t *testing.T) {
	want := []Piece{{"an ", false}, {"ÜBE", true}, {"R", true}, {"!", false}}
	if got := Mark("an ÜBER!", []string{"ber", "übe"}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
