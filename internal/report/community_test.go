package report

import (
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// day counts from 2025-01-01. The last sync is on day 400, and the present is day 455.
const communityFacts = `
CREATE TEMP MACRO dy(n) AS TIMESTAMP '2025-01-01' + to_hours((n * 24)::BIGINT);
INSERT INTO repositories (id, name, url, created_at) SELECT r, 'acme/' || r, 'https://hub.invalid/' || r, dy(0) FROM unnest(['app', 'lib']) t(r);
INSERT INTO coverage SELECT id, s, dy(0), dy(400), true FROM repositories, unnest(['pulls', 'issues', 'discussions']) t(s);
INSERT INTO actors (id, login, kind) SELECT a, a, if(a = 'ci', 'Bot', 'User') FROM unnest(['otter', 'heron', 'lynx', 'vole', 'ci']) t(a);
INSERT INTO pull_requests (id, repository_id, number, author_id, author_association, state, created_at, updated_at, closed_at, merged_at, is_draft)
SELECT 'p' || n, repo, n, who, if(who = 'otter', 'MEMBER', 'NONE'), state, dy(born), dy(born), if(state = 'OPEN', NULL, dy(born + 5)),
  if(state = 'MERGED', dy(born + 5), NULL), n = 12 FROM (VALUES
  (1, 'app', 'otter', 'MERGED', 1), (2, 'app', 'otter', 'MERGED', 2), (3, 'app', 'otter', 'MERGED', 3), (4, 'app', 'otter', 'CLOSED', 4), (5, 'app', 'otter', 'CLOSED', 5),
  (6, 'app', 'heron', 'MERGED', 10), (7, 'lib', 'heron', 'MERGED', 190), (8, 'app', 'lynx', 'MERGED', 10), (9, 'app', 'lynx', 'MERGED', 191),
  (10, 'app', NULL, 'MERGED', 10), (11, 'app', 'ci', 'MERGED', 10), (12, 'app', 'vole', 'OPEN', 399)) v(n, repo, who, state, born);
INSERT INTO item_labels VALUES ('p2', 'docs'), ('p6', 'docs');
INSERT INTO issues (id, repository_id, number, author_id, author_association, state, created_at, updated_at) VALUES
  ('i1', 'app', 21, 'lynx', 'NONE', 'OPEN', dy(20), dy(20)), ('i2', 'lib', 22, 'otter', 'OWNER', 'OPEN', dy(21), dy(21));
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at) VALUES
  ('r1', 'p6', 'otter', 'COMMENTED', dy(12)), ('r2', 'p8', 'otter', 'PENDING', NULL), ('r3', 'p12', 'ci', 'APPROVED', dy(399));
INSERT INTO review_comments (id, pull_request_id, review_id, author_id, created_at, reply_to_id) VALUES
  ('v1', 'p6', 'r1', 'otter', dy(11), 'v0'), ('v2', 'p8', 'r2', 'otter', dy(11), NULL);
INSERT INTO comments (id, item_id, author_id, created_at) VALUES
  ('c1', 'p10', NULL, dy(11)), ('c2', 'i1', 'lynx', dy(21)), ('c3', 'i2', NULL, dy(24)), ('c4', 'i2', 'otter', dy(40));
INSERT INTO discussions (id, repository_id, number, author_id, state, is_question, created_at, answer_id, answered_at) VALUES
  ('d1', 'app', 31, 'lynx', 'OPEN', true, dy(22), 'e2', dy(30)), ('d2', 'app', 32, 'heron', 'OPEN', true, dy(15), NULL, NULL);
INSERT INTO discussion_comments (id, discussion_id, reply_to_id, author_id, created_at) VALUES
  ('e1', 'd1', NULL, 'ci', dy(22)), ('e2', 'd1', 'e1', 'heron', dy(23));`

func communityWarehouse(t *testing.T, changes string) *warehouse.Warehouse {
	t.Helper()
	return warehouseOf(t, communityFacts+changes)
}

// communityCase gives a report's name and its options as name=value. The range is by default the whole history, as one period.
type communityCase struct{ asked, columns, want, note string }

func checkCommunity(t *testing.T, w *warehouse.Warehouse, asOf time.Time, cases []communityCase) {
	t.Helper()
	var requests []Request
	for _, c := range cases {
		words := strings.Fields(c.asked)
		request := Request{Report: words[0], Options: metric.Options{From: "2025-01", By: "all", AsOf: asOf}}
		for _, option := range words[1:] {
			name, value, _ := strings.Cut(option, "=")
			request.Set(metric.Find(name), value)
		}
		requests = append(requests, configured(request))
	}
	results, err := RunAll(t.Context(), w, requests...)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		if got := spelled(results[i].Sections[0].Table, c.columns); got != c.want || !strings.Contains(results[i].Notice, c.note) {
			t.Errorf("%s: %s\n got %s (%s)\nwant %s (%s)", c.asked, c.columns, got, results[i].Notice, c.want, c.note)
		}
	}
}

func TestCommunityFigures(t *testing.T) {
	w := communityWarehouse(t, "")
	const newcomers = "contributors new_contributors returned returned_share"
	checkCommunity(t, w, time.Time{}, []communityCase{
		{asked: "community", columns: newcomers + " bus_factor merged", want: "4 4 2 - 2 7"},
		{asked: "community to=2025-01", columns: newcomers, want: "3 3 2 0.667"}, // heron is back after 180 days, and lynx after 181
		{asked: "community to=2025-08", columns: "returned_share", want: "-"},    // 180 days have passed, but not by the last sync
		{asked: "community per=repo", columns: "repository new_contributors returned", want: "acme/app 4 1 | acme/lib 1 0"},
		{asked: "community team=core", columns: "merged bus_factor", want: "4 1"},
		{asked: "community repo=lib", columns: "new_contributors", want: "1"},
		{asked: "community label=docs", columns: "contributors new_contributors returned", want: "2 1 1"},
		{asked: "community from=2025-07 to=2025-07", columns: "bus_factor", want: "1"}, // exactly half is enough
		{asked: "community from=2025-09 to=2025-09", columns: "bus_factor", want: "-"},
		{asked: "community", columns: "opened unanswered had_48h answered_in_48h answered_in_48h_share", want: "15 3 14 2 0.143"},
		{asked: "community", columns: "median_first_response_hours median_newcomer_response_hours newcomers_without_response", want: "48 48 3"},
		{asked: "community per=kind", columns: "kind opened contributors questions accepted_share", want: "discussion 2 - 2 0.5 | issue 2 - - - | pull_request 11 4 - -"},
		{asked: "community kind=issue", columns: "opened new_contributors", want: "2 -"},
		{asked: "community rows=unanswered", columns: "number state waiting_days", want: "32 open 440.5 | 21 open 435.5 | 12 draft 56.5"},
		{asked: "community rows=unanswered from=2026-01", columns: "number", want: "12", note: "left out: 2, which --from 2025-01-16 adds"},
		{asked: "community rows=returned", columns: "author", want: "heron | otter"},
		{asked: "community rows=gone_quiet", columns: "author pull_requests", want: "otter 5"},
		{asked: "community from=2025-04 to=2025-05 by=month", columns: "gone_quiet", want: "0 | 1"}, // 90 days after a comment on an issue
		{asked: "community authors=outsiders", columns: "opened new_contributors", want: "9 3"},
		{asked: "throughput authors=outsiders", columns: "opened", want: "6"},
		{asked: "issues authors=outsiders", columns: "opened backlog", want: "1 1"},
	})
	checkCommunity(t, w, time.Date(2025, 1, 23, 12, 0, 0, 0, time.UTC), []communityCase{
		{asked: "community", columns: "opened unanswered had_48h returned gone_quiet questions accepted", want: "12 4 10 1 0 2 0"},
	})
	for report, kind := range map[string]string{"commits": metric.Outsiders, "community": "bots"} {
		request := Request{Report: report, Options: metric.Options{Filters: metric.Filters{"authors": {kind}}}}
		if _, err := Run(t.Context(), w, configured(request)); err == nil || !strings.Contains(err.Error(), "--authors "+kind) {
			t.Errorf("%s of %s gives %v", report, kind, err)
		}
	}
}

func TestCommunityByPastLabels(t *testing.T) {
	w := communityWarehouse(t, `UPDATE discussions SET labels = ['docs'] WHERE id = 'd2';
		INSERT INTO events (id, item_id, type, label, created_at, position) VALUES
		('l1', 'p8', 'LabeledEvent', 'docs', dy(12), 1), ('l2', 'p8', 'UnlabeledEvent', 'docs', dy(13), 2), ('l3', 'p5', 'LabeledEvent', 'docs', dy(30), 1)`)
	const asked, columns = "community had-label=docs", "opened new_contributors gone_quiet questions"
	checkCommunity(t, w, time.Time{}, []communityCase{{asked: asked, columns: columns, want: "5 2 1 1"}})
	checkCommunity(t, w, time.Date(2025, 1, 23, 0, 0, 0, 0, time.UTC), []communityCase{{asked: asked, columns: columns, want: "4 2 0 1"}})
}

func TestCommunityWarnsOfAGreeter(t *testing.T) {
	w := communityWarehouse(t, "INSERT INTO actors (id, login, kind) VALUES ('greeter', 'greeter', 'User');"+
		"INSERT INTO comments (id, item_id, author_id, created_at) SELECT 'g' || id, id, 'greeter', created_at + INTERVAL 5 SECOND FROM pull_requests")
	const note = "11 of 13 first responses came within a minute"
	checkCommunity(t, w, time.Time{}, []communityCase{
		{asked: "community", columns: "unanswered", want: "2", note: note},
		{asked: "community by=year", columns: "unanswered", want: "2 | 0", note: note},
		{asked: "community per=kind", columns: "kind", want: "discussion | issue | pull_request", note: note},
	})
}

func TestANarrowTableKeepsWhatWasAskedFor(t *testing.T) {
	w := communityWarehouse(t, "")
	for _, c := range []struct{ rows, sort, column string }{{"gone_quiet", "", "author"}, {"new_contributors", "", "author"}, {"", "merged", "merged"}} {
		result, err := Run(t.Context(), w, configured(Request{Report: "community", Options: metric.Options{Rows: c.rows, Sort: c.sort}}))
		if err != nil {
			t.Fatal(err)
		}
		if listed := result.Sections[0].Table; listed.Columns[listed.Index(c.column)].Detail != metric.Essential {
			t.Errorf("%+v: the column may be dropped", c)
		}
	}
}

func TestCommunityOnAShortHistory(t *testing.T) {
	w := communityWarehouse(t, "UPDATE repositories SET created_at = dy(-900)")
	checkCommunity(t, w, time.Time{}, []communityCase{
		{asked: "community to=2025-01", columns: "contributors new_contributors returned returned_share median_newcomer_response_hours", want: "3 - - - -"},
		{asked: "community from=2026-01", columns: "new_contributors", want: "1"},
		{asked: "community rows=new_contributors", columns: "author", want: "vole", note: "who is a newcomer is unknown before 2026-01-01"},
	})
}

func TestCommunityWithoutDiscussions(t *testing.T) {
	w := communityWarehouse(t, "DELETE FROM discussion_comments; DELETE FROM discussions; DELETE FROM coverage WHERE stream = 'discussions'")
	checkCommunity(t, w, time.Time{}, []communityCase{
		{asked: "community", columns: "opened new_contributors questions accepted", want: "13 4 - -", note: "discussions"},
	})
}
