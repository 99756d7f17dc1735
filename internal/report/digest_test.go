package report

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// app deploys to production, so its releases are not its source. Its commits c0 to c15 lie in a line, and #n is merged as cn.
// #20 is a backport on a branch from c1. #16 to #18 are open.
const digestFacts = `
CREATE TEMP MACRO hr(h) AS TIMESTAMP '2026-03-02' + to_minutes((h * 60)::BIGINT);
INSERT INTO repositories (id, name, url, is_archived) SELECT r, 'acme/' || r, 'https://hub.invalid/' || r, false FROM unnest(['app', 'idle']) t(r);
INSERT INTO coverage SELECT id, s, NULL, if(id = 'app', hr(731), hr(400)), true
FROM repositories, unnest(['pulls', 'issues', 'commits', 'releases', 'deployments', 'discussions']) t(s) WHERE id = 'app' OR s <> 'discussions';
INSERT INTO actors (id, login, kind) VALUES ('otter', 'otter', 'User'), ('lynx', 'lynx', 'User'), ('ci', 'ci', 'Bot');
INSERT INTO commits (repository_id, oid, parent_oids, committed_at) SELECT 'app', 'c' || n, if(n = 0, [], ['c' || (n - 1)]), hr(600 + n) FROM range(16) t(n);
INSERT INTO side_commits VALUES ('app', 'c20', ['c1'], hr(620));
INSERT INTO pull_requests (id, repository_id, number, title, author_id, state, created_at, updated_at, closed_at, merged_at, merge_commit_oid, base_ref)
SELECT 'p' || n, 'app', n, if(n = 2, 'feat: <b>', 'Change ' || n), CASE n WHEN 3 THEN 'lynx' WHEN 4 THEN 'ci' ELSE 'otter' END, 'MERGED',
  hr(599 + n), hr(600 + n), hr(600 + n), hr(600 + n), 'c' || n, 'main' FROM range(1, 21) t(n) WHERE n < 16 OR n = 20;
INSERT INTO pull_requests (id, repository_id, number, title, author_id, state, created_at, updated_at, is_draft)
SELECT 'p' || n, 'app', n, 'Open ' || n, 'otter', 'OPEN', hr(h), hr(h), false FROM (VALUES (16, 590), (17, -2000), (18, 730)) v(n, h);
INSERT INTO review_requests (pull_request_id, actor_id) VALUES ('p16', 'lynx');
INSERT INTO item_labels VALUES ('p3', 'kind/Bug');
INSERT INTO deployments (id, repository_id, environment, commit_oid, task, state, created_at)
VALUES ('d0', 'app', 'production', 'c0', 'deploy', 'SUCCESS', hr(600)), ('d1', 'app', 'production', 'c14', 'deploy', 'SUCCESS', hr(630));
INSERT INTO deployment_statuses (id, deployment_id, state, created_at) SELECT id, id, state, created_at FROM deployments;
INSERT INTO releases (id, repository_id, tag, commit_oid, is_draft, is_prerelease, published_at)
SELECT tag, 'app', tag, oid, false, false, hr(h) FROM (VALUES ('v1.2', 'c1', 610), ('v1.2.1', 'c20', 621), ('v1.3', 'c5', 622),
  ('2026-03-28', 'c7', 630), ('2026-03-29', 'c8', 650), ('lost', 'gone', 660)) v(tag, oid, h);`

func TestOnlyAQueueIsMostWaitedFor(t *testing.T) {
	stuck := &table.Table{Columns: []table.Column{{Name: "waiting_for"}}, Rows: [][]any{{[]any{"otter", "lynx"}}, {[]any{"otter"}}}}
	if got := queuesInWords(stuck); got != " Most waited for: otter (2)." {
		t.Errorf("got %q", got)
	}
	stuck.Rows = stuck.Rows[:1]
	if got := queuesInWords(stuck); got != "" {
		t.Errorf("with one each, got %q", got)
	}
}

func TestDigest(t *testing.T) {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "digest.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), digestFacts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, repo, from, to string
		// shipped are the numbers in that table. The text, or the error, has all of says and none of omits.
		shipped     string
		says, omits []string
	}{
		{name: "a week", repo: "app", omits: []string{"Note:", "Issues opened", "idle for 1", "Change 4"}, says: []string{
			"# Digest of acme/app, 26 Mar to 1 Apr 2026", "**Pull requests merged:** 16, against 0", "**Deployments:** 2", "too few to compare",
			"16 pull requests were merged. 1 is in no deployment or release yet.", "And 5 more. Not listed: 1 by bots.", `feat: \<b\>`,
			"(acme/app#16) by otter: unreviewed for 5 days, waiting for lynx", "1 has been idle for 90 days or more",
			"1 person opened their first pull request here.\n\n- **lynx** opened [Change 3]", "(acme/app#3), which was merged",
			"3 open threads have had no response: 2 from these days, and 1 older.", "pull request, open for under a day\n- [Open 17]",
		}},
		{name: "stale and empty", repo: "idle", says: []string{"> **Note:** the data is 13d20h old", "No activity is stored"}, omits: []string{"##"}},
		{name: "by ancestry", repo: "app", from: "v1.2", to: "v1.3", shipped: "2 3 4 5", omits: []string{"v1.2.1", "Note:", "Breaking"}, says: []string{
			"# acme/app v1.3", "with 4 pull requests since v1.2.", "## Features\n\n- [feat", "## Fixes\n\n- [Change 3]", "## By bots\n\n- [Change 4]",
			"Thanks to lynx, otter.", "**lynx** made a first contribution",
		}},
		{name: "from a side branch", repo: "app", from: "v1.2.1", to: "v1.3", shipped: "2 3 4 5"},
		{name: "to one that is older", repo: "app", from: "v1.3", to: "v1.2.1", shipped: "20", says: []string{"## Changes"}},
		{name: "only the end", repo: "app", to: "V1.3", shipped: "2 3 4 5"},
		{name: "only the start", repo: "app", from: "v1.3", shipped: "6 7 8", says: []string{"That takes in 2026-03-28."}},
		{name: "tags like days", repo: "app", from: "2026-03-28", to: "2026-03-29", shipped: "8"},
		{name: "days like tags", repo: "app", from: "day:2026-03-28", to: "2026-03-29", says: []string{"28 Mar to 29 Mar 2026", "stuck today"}},
		{name: "commits missing", repo: "app", from: "v1.3", to: "lost", says: []string{"changes may be missing"}, omits: []string{"with 0"}},
		{name: "backward", repo: "app", from: "v1.3", to: "v1.2", says: []string{"give --from the earlier release"}},
		{name: "misspelled", repo: "app", from: "v1.2", to: "v1.33", says: []string{`--to "v1.33" is neither`, "tag, such as lost, "}},
		{name: "mixed", repo: "app", from: "v1.2", to: "2026-03", says: []string{"mix a tag and a day"}},
		{name: "two repositories", repo: "*", from: "v1.2", to: "v1.3", says: []string{"choose one repository with --repo"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			options := metric.Options{From: c.from, To: c.to, Filters: metric.Filters{"repo": {c.repo}}}
			result, err := Run(t.Context(), w, configured(Request{Report: "digest", Options: options}))
			var text strings.Builder
			shipped := ""
			if err != nil {
				text.WriteString(err.Error())
			} else {
				_ = render.Printer{Out: &text, Format: render.Markdown}.PrintDocument(result.Document)
				shipped = strings.ReplaceAll(spelled(result.Section("shipped").Table, "number"), " |", "")
			}
			if c.shipped != "" && shipped != c.shipped {
				t.Errorf("shipped %q, want %q", shipped, c.shipped)
			}
			for _, want := range c.says {
				if !strings.Contains(text.String(), want) {
					t.Errorf("it lacks %q", want)
				}
			}
			for _, unwanted := range c.omits {
				if strings.Contains(text.String(), unwanted) {
					t.Errorf("it has %q", unwanted)
				}
			}
			t.Log(&text)
		})
	}
}
