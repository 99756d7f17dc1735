package publish_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/sample"
)

const companyConfig = `
bots: {teams: [acme/mobile]}
bug_labels: [bug]
categories: [{name: fixes, labels: [bug], types: [Bug]}, {name: upkeep, titles: ["Tidy *"], paths: [docs]}]
teams: {shop: {members: [amber-otter, hazel-finch], repos: [acme/web, acme/api]}, writers: {paths: [docs]}}
`

func TestTwoShardsGiveTheSingleFilesReports(t *testing.T) {
	nodes(t)
	hub := serve(t, sample.Company(1, today, 500))
	withCI := func(flags ...string) collector {
		return collect(t, hub, companyConfig, append(flags, "--with", "ci,files")...)
	}
	whole, first, second := withCI(), withCI("--shard", "1/2"), withCI("--shard", "2/2")
	// Every repository holds one commit, which must count once across the shards.
	shared := "INSERT INTO commits (repository_id, oid, committed_at) SELECT id, 'shared', '" + today.AddDate(0, 0, -3).Format(time.DateOnly) + "' FROM repositories"
	whole.write(shared)
	first.write(shared)
	second.write(shared)
	onEachEngine(t, func(t *testing.T, s store) {
		whole, first, second := whole.in(t), first.in(t), second.in(t)
		first.publish(s)
		_, output, messages := whole.try(t.Context(), "report", "flow", "--warehouse", s.url())
		if !strings.Contains(messages, "shard 2/2 has not finished") || !strings.Contains(output, "false") || strings.Contains(output, "true") {
			t.Errorf("half of the data passes for complete: %s%s", messages, output)
		}
		second.publish(s)
		whole.wantCounts(s)
		first.wantNothingSent(s)
		second.wantNothingSent(s)
		for name := range strings.FieldsSeq("throughput flow reviews issues releases delivery tasks commits bots ci") {
			for _, flags := range []string{"", "--by week --tz America/New_York --per repo", "--from 120d --compare"} {
				whole.wantReport(s, strings.Fields(name+" "+flags)...)
			}
		}
		for _, line := range []string{
			"throughput --authors bots --per author --by all", "throughput --base main --by day --from 30d", "throughput --from 1970-01-01 --to 2099-12 --by all",
			"flow --clock opened --team shop", "flow --team platform --repo a*", "flow --from 2020-01 --to 2020-02", "flow --per label",
			"reviews --reviewer amber-otter", "issues --label bug", "issues --per label --by quarter", "tasks --board 1", "commits --author amber-otter",
			"issues --exclude-label bug", "issues --assignee amber-otter,(none)", "reviews --assignee amber-otter,(none)",
			"flow --by all --per size", "reviews --size 0-to-9,(none) --per base", "issues --by year --per type --milestone (none)",
			"tasks --by year --per assignee", "throughput --by all --per milestone --per assignee", "community --by all --per size",
			"flow --by all --per team --per label", "flow --by all --per repo --per author --compare", "throughput --team (none)", "issues --label (none) --label bug",
			"reviews --totals --per team", "commits --totals --per repo",
			"tasks --team shop --team-of assignee", "tasks --by quarter --per team --team-of assignee",
			"throughput --by quarter --per team", "reviews --by quarter --per team", "tasks --by quarter --per team", "releases --by quarter",
			"labels", "labels --by quarter --per repo", "labels --label bug --team shop --compare", "labels --exclude-label bug --assignee amber-otter",
			"labels --had-label bug", "issues --had-label bug", "reviews --had-label bug",
			"throughput --by all --per category", "issues --category (none)",
			"flow --by all --per agent", "flow --agent assisted", "throughput --by all --per path", "flow --by all --path docs,(none) --per team",
			"community --by quarter", "community --by all --per kind --per category", "labels --per size",
			"commits --repo web", "commits --repo api",
			"delivery --team shop", "delivery --by quarter --per team", "delivery --repo api --by all",
			"ci --per job", "ci --per workflow --by week --from 60d", "ci --per branch --by all", "ci --per event --team shop",
		} {
			whole.wantReport(s, strings.Fields(line)...)
		}
		for line, text := range map[string]string{
			"attention": "cannot run on ClickHouse", "": "cannot run on ClickHouse", "flow --rows": "--rows cannot", "flow --working-hours": "--working-hours cannot",
			"delivery --rows=unshipped": "--rows cannot", "flow --as-of 2026-01-01": "--as-of cannot", "flow --source other": "choose one of default", "flow --repo nowhere": "nowhere",
		} {
			whole.refuses(2, text, append(strings.Fields("report "+line), "--warehouse", s.url())...)
		}
	})
}

func TestHostileTextStaysText(t *testing.T) {
	nodes(t)
	texts := []string{`it's`, `back\`, `\'); DROP TABLE x; --`, "FROM issues", `"},{"_deleted":1`, "tab\tline\r\nend", "\x01\x1b[2J", "🦦\u2028é", `%s %[1]d ? {a:String} $1`, `\N`, "NULL"}
	w := sample.Company(2, today, 20)
	for _, text := range texts {
		issue := w.OpenIssue(w.Repository("acme/api"), w.Actor("amber-otter"), text)
		w.Label(issue, issue.Author, text)
	}
	for _, text := range texts {
		issue := w.OpenIssue(w.Repository("acme/web"), w.Actor("amber-otter"), "The same label in capitals")
		w.Label(issue, issue.Author, strings.ToUpper(text))
	}
	whole := collect(t, serve(t, w), `teams: {"o'\\ FROM teams": {members: [amber-otter]}}`)
	// Git and boards allow dates that ClickHouse cannot hold.
	whole.write(`UPDATE commits SET authored_at = CASE WHEN hash(oid) % 2 = 0 THEN TIMESTAMP '1901-01-01' ELSE TIMESTAMP '2999-01-01' END`)
	onEachEngine(t, func(t *testing.T, s store) {
		whole := whole.in(t)
		whole.publish(s)
		whole.wantCounts(s)
		stored := map[string]bool{}
		for _, row := range decode[struct{ Data [][]string }](t, s.ask("SELECT title FROM DB.issues FORMAT JSONCompact")).Data {
			stored[row[0]] = true
		}
		for _, text := range texts {
			if !stored[text] {
				t.Errorf("no issue has the title %q", text)
			}
			whole.wantReport(s, "issues", "--by", "all", "--label", text)
		}
		whole.wantReport(s, "issues", "--by", "all", "--per", "label")
		whole.wantReport(s, "labels")
		whole.wantReport(s, "issues", "--by", "all", "--per", "team")
		s.want("SELECT toString(min(authored_at)), toString(max(authored_at)) FROM DB.commits FORMAT TabSeparated", "1970-01-02 00:00:00\t2105-01-01 00:00:00")
	})
}

func TestACopyOfAnOlderPublisherAnswersByItsRulesAndSaysSo(t *testing.T) {
	nodes(t)
	whole := collect(t, serve(t, sample.Company(1, today, 40)), companyConfig, "--with", "ci")
	type figures struct{ Closed, Completed int }
	onEachEngine(t, func(t *testing.T, s store) {
		whole := whole.in(t)
		whole.publish(s)
		// An older publisher states no format.
		stored := "DB.publishers_rows"
		if len(s.nodes) > 1 {
			stored = "DB.publishers_local"
		}
		for _, node := range s.nodes {
			s.askAt(t.Context(), node, "INSERT INTO "+stored+" (_source, _key, _shard, _version, shard, warehouse, finished_at) "+
				"SELECT _source, _key, _shard, _version + 1, shard, warehouse, finished_at FROM "+stored+" FINAL")
		}
		for name := range strings.FieldsSeq("throughput flow reviews issues releases delivery tasks commits bots ci") {
			code, output, messages := whole.try(t.Context(), "report", name, "--by", "all", "--warehouse", s.url())
			if code != 0 || !strings.Contains(messages, "an older hubtally published this copy") {
				t.Fatalf("%s exits %d: %s", name, code, messages)
			}
			if got := decode[[]figures](t, output); name == "issues" && (got[0].Closed == 0 || got[0].Completed != got[0].Closed) {
				t.Errorf("an older copy counts every closed issue as completed, but got %+v", got)
			}
		}
		for _, node := range s.nodes {
			s.askAt(t.Context(), node, "DROP TABLE DB.deployment_flow")
		}
		whole.refuses(1, "that the delivery report reads", "report", "delivery", "--warehouse", s.url())
		whole.publish(s)
		if _, _, messages := whole.try(t.Context(), "report", "issues", "--warehouse", s.url()); strings.Contains(messages, "older") {
			t.Errorf("after a new publish: %s", messages)
		}
	})
}

func TestAReadOnlyUserRunsReports(t *testing.T) {
	all := nodes(t)
	whole := collect(t, serve(t, sample.Company(1, today, 40)), companyConfig, "--with", "ci")
	reader := whole
	reader.environ = []string{"CLICKHOUSE_USER=reader"}
	for _, s := range []store{newStore(t, all[0]), newStore(t, all...)} {
		whole.publish(s)
		for name := range strings.FieldsSeq("throughput flow reviews issues releases delivery tasks commits bots ci") {
			reader.wantReport(s, name, "--by", "all")
		}
		reader.wantReport(s, "flow", "--per", "team")
		reader.refuses(1, "readonly", s.publishing()...)
	}
}
