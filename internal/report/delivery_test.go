package report

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Each repository shows one rule. All have the commits c0 to c4 in a line, and #n is opened at hr(n) and merged as cn half an hour later.
const deliveryFacts = `
CREATE TEMP MACRO hr(h) AS TIMESTAMP '2026-03-02' + to_minutes((h * 60)::BIGINT);
INSERT INTO repositories (id, name, url) SELECT r, 'acme/' || r, 'https://hub.invalid/' || r
FROM unnest(['revert', 'rollback', 'hotfix', 'incident', 'quiet', 'expired', 'none']) t(r);
INSERT INTO coverage SELECT id, s, NULL, hr(731), true FROM repositories, unnest(['pulls', 'issues', 'commits', 'releases', 'deployments']) t(s);
INSERT INTO actors (id, login, kind) VALUES ('otter', 'otter', 'User'), ('lynx', 'lynx', 'User'), ('ci', 'ci', 'Bot');
INSERT INTO commits (repository_id, oid, parent_oids, committed_at)
SELECT id, 'c' || n, if(n = 0, [], ['c' || (n - 1)]), hr(n + 0.5) FROM repositories, range(5) t(n);
INSERT INTO pull_requests (id, repository_id, number, author_id, state, created_at, updated_at, closed_at, merged_at, merge_commit_oid, base_ref, head_ref, body)
SELECT id || n, id, n, ['lynx', 'ci', 'otter', 'otter'][n], 'MERGED', hr(n), hr(n + 0.5), hr(n + 0.5), hr(n + 0.5), 'c' || n, 'main',
  CASE id || n WHEN 'hotfix3' THEN 'hotfix/login' WHEN 'hotfix4' THEN 'not-a-hotfix/login' WHEN 'incident4' THEN 'revert-3-login' END,
  CASE id || n WHEN 'revert3' THEN 'Reverts ACME/revert#1' WHEN 'revert2' THEN 'This never says Reverts acme/revert#1'
    WHEN 'hotfix4' THEN 'Reverts other/thing#1' WHEN 'incident4' THEN 'Reverts acme/former-name#3' END
FROM repositories, range(1, 5) t(n);
INSERT INTO pull_request_commits (pull_request_id, oid, authored_at) VALUES ('revert1', 'a', hr(-9)), ('revert2', 'b', hr(2.25));
INSERT INTO issues (id, repository_id, number, state, created_at, updated_at, closed_at) VALUES
  ('i5', 'incident', 5, 'CLOSED', hr(-1), hr(1), hr(1)), ('i6', 'incident', 6, 'CLOSED', hr(12), hr(30), hr(30)),
  ('i7', 'incident', 7, 'CLOSED', hr(13), hr(40), hr(40)), ('i8', 'incident', 8, 'OPEN', hr(20), hr(20), NULL), ('i9', 'incident', 9, 'OPEN', hr(1), hr(1), NULL);
INSERT INTO item_labels VALUES ('hotfix2', 'HotFix'), ('i5', 'incident'), ('i6', 'incident'), ('i7', 'Incident'), ('i8', 'incident'), ('i9', 'outage');
CREATE TEMP TABLE tries AS SELECT repo || '@' || h AS id, * FROM (VALUES
  ('revert', 0, 'c0', 'SUCCESS'), ('revert', 11, 'c1', 'SUCCESS'), ('revert', 15, 'c2', 'SUCCESS'), ('revert', 33, 'c3', 'SUCCESS'),
  ('rollback', 0, 'c0', 'SUCCESS'), ('rollback', 9, 'c2', 'FAILURE'), ('rollback', 10, 'c2', 'SUCCESS'), ('rollback', 12, 'c1', 'SUCCESS'),
  ('rollback', 19, 'c3', 'ERROR'), ('rollback', 20, 'c3', 'SUCCESS'), ('rollback', 21, 'c3', 'SUCCESS'),
  ('hotfix', 0, 'c0', 'SUCCESS'), ('hotfix', 10, 'c1', 'SUCCESS'), ('hotfix', 13, 'c2', 'SUCCESS'), ('hotfix', 20, 'c3', 'SUCCESS'), ('hotfix', 30, 'c4', 'SUCCESS'),
  ('incident', 0, 'c0', 'SUCCESS'), ('incident', 10, 'c1', 'SUCCESS'), ('incident', 20, 'c2', 'SUCCESS'), ('incident', 50, 'c4', 'SUCCESS'),
  ('expired', 0, 'c0', 'INACTIVE'), ('expired', 10, 'c1', 'INACTIVE'), ('expired', 20, 'lost', 'SUCCESS')) v(repo, h, oid, state);
INSERT INTO deployments (id, repository_id, environment, commit_oid, task, state, author_id, created_at)
SELECT id, repo, 'production', oid, 'deploy', state, 'ci', hr(h - 0.5) FROM tries;
INSERT INTO deployment_statuses (id, deployment_id, state, created_at) SELECT id, id, state, hr(h) FROM tries;
INSERT INTO releases (id, repository_id, tag, commit_oid, is_draft, is_prerelease, published_at) VALUES
  ('v1', 'quiet', 'v1', 'c1', false, false, hr(5)), ('v2', 'quiet', 'v2', 'c2', false, false, hr(10));`

// deliveryCase asks about one repository, or all, in March.
type deliveryCase struct {
	repo    string
	options metric.Options
	// columns and want are as in an expectation.
	columns, want string
}

func TestDelivery(t *testing.T) {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "delivery.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), deliveryFacts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	ask := func(t *testing.T, report, repo string, options metric.Options, edits ...func(*config.Project)) *Result {
		t.Helper()
		request := Request{Report: report, Options: options}
		if report == "delivery" {
			request = inMarch(request)
		}
		if repo != "" {
			request.Set(metric.Find("repo"), repo)
		}
		result, err := Run(t.Context(), w, configured(request, edits...))
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	check := func(name string, cases []deliveryCase, edits ...func(*config.Project)) {
		t.Run(name, func(t *testing.T) {
			for _, c := range cases {
				if got := spelled(ask(t, "delivery", c.repo, c.options, edits...).Sections[0].Table, c.columns); got != c.want {
					t.Errorf("%s, rows %q: %s\n got %s\nwant %s", c.repo, c.options.Rows, c.columns, got, c.want)
				}
			}
		})
	}
	rows := func(name string) metric.Options { return metric.Options{Rows: name} }
	asOf := func(hour int, name string) metric.Options {
		return metric.Options{Rows: name, AsOf: time.Date(2026, 3, 2, hour, 0, 0, 0, time.UTC)}
	}
	ofTeam := func(name string) metric.Options {
		return metric.Options{Rows: name, Filters: metric.Filters{"team": {"paris"}}}
	}
	figures := metric.Options{}
	const failure = "oid evidence recovery_hours"

	check("a revert fails the deployment of its victim", []deliveryCase{
		{"revert", rows("change_failures"), failure, "c1 #1 reverted by #3 22"},
		{"revert", figures, "deployments pull_requests change_failures change_failure_rate median_recovery_hours rework_rate complete", "4 3 1 0.25 22 0.25 true"},
	})
	check("lead time starts at the first commit or at creation", []deliveryCase{
		{"revert", rows("pull_requests"), "number deployment lead_hours deploy_wait_hours", "3 production c3 30 29.5 | 2 production c2 13 12.5 | 1 production c1 20 9.5"},
		{"revert", figures, "median_lead_hours p90_lead_hours median_deploy_wait_hours p90_deploy_wait_hours", "20 28 12.5 26.1"},
	})
	check("a rollback fails the one before, and repeats and failed attempts count apart", []deliveryCase{
		{"rollback", rows("deployments"), "oid pull_requests rework evidence recovery_hours", "c3 1 - - - | c1 0 rollback - - | c2 2 - rolled back to c1 2 | c0 0 - - -"},
		{"rollback", figures, "deployments change_failures failed_attempts", "4 1 2"},
	})
	check("a hotfix has a label or a branch, and another repository's victim is none", []deliveryCase{
		{"hotfix", rows("change_failures"), failure, "c2 hotfix #3 7 | c1 hotfix #2 3"},
		{"hotfix", figures, "reworks p90_recovery_hours", "2 6.6"},
	})
	check("an incident fails the latest, and a revert that ships with its victim fails none", []deliveryCase{
		{"incident", rows("change_failures"), failure, "c2 incident #8 - | c1 incident #6, incident #7 20"},
		{"incident", figures, "change_failures unrecovered median_recovery_hours reworks", "2 1 20 1"},
	})
	check("the config names labels and sources", []deliveryCase{
		{"incident", rows("change_failures"), failure, "c0 incident #9 -"},
		{"hotfix", rows("change_failures"), failure, "c2 hotfix #3 7"},
		{"none", figures, "deployments median_deploy_wait_hours", "4 0"},
	}, func(p *config.Project) {
		p.Delivery = config.Delivery{
			IncidentLabels: []string{"Outage"}, HotfixLabels: []string{"urgent"}, Sources: map[string]config.Source{"acme/none": {Word: config.FromMerges}},
		}
	})
	check("as of an earlier time, what came later is unknown", []deliveryCase{
		{"revert", asOf(32, ""), "deployments pull_requests change_failures", "3 2 0"},
		{"revert", asOf(32, "unshipped"), "number waiting_hours", "3 28.5 | 4 27.5"},
		{"incident", asOf(14, "change_failures"), failure, "c1 incident #6, incident #7 -"},
		{"rollback", asOf(11, ""), "change_failures failed_attempts", "0 1"},
	})
	check("unshipped work leaves out what the first deployment had", []deliveryCase{
		{"quiet", rows("unshipped"), "number", "3 | 4"},
		{"none", rows("unshipped"), "number", ""},
	})
	check("a team has the deployments that shipped its work", []deliveryCase{
		{"rollback", ofTeam(""), "deployments pull_requests change_failure_rate failed_attempts", "1 1 1 1"},
		{"revert", metric.Options{Per: "team"}, "team deployments change_failures", "paris 1 1 | - 3 0"},
	})
	check("rows say what is assumed", []deliveryCase{
		{"expired", rows("deployments"), "oid note", "lost ancestry untraced | c1 time assumed | c0 time assumed, the first"},
		{"expired", rows("pull_requests"), "number lead_hours note", "1 8.5 time assumed"},
	})
	check("no source gives no zeros", []deliveryCase{
		{"none", figures, "deployments", ""},
		{"none", metric.Options{Compare: true}, "value", ""},
		{"", metric.Options{Per: "repo"}, "deployments", "3 | 5 | 4 | 2 | 4 | 4"},
		{"*o*e", rows("sources"), "repository source", "acme/none -"},
	})

	t.Run("notes", func(t *testing.T) {
		for repo, wanted := range map[string][]string{
			"none":    {"no source of deployments", "delivery.sources"},
			"quiet":   {"releases in acme/quiet", "failures are not marked"},
			"expired": {"production in acme/expired", "time of 2 of 3 deployments is assumed", "ancestry of 1 of 3 deployments"},
		} {
			result := ask(t, "delivery", repo, figures)
			for _, words := range wanted {
				if said := result.Basis + result.Notice; !strings.Contains(said, words) {
					t.Errorf("%s: %q lacks %q", repo, said, words)
				}
			}
		}
		if notice := ask(t, "delivery", "revert", figures).Notice; notice != "" {
			t.Errorf("a whole history has the notice %q", notice)
		}
	})
	t.Run("signals and the overview have it only with data", func(t *testing.T) {
		options := metric.Options{AsOf: time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)}
		byAuthor := metric.Options{AsOf: options.AsOf, Filters: metric.Filters{"author": {"otter"}}}
		for _, c := range []struct {
			repo    string
			options metric.Options
			want    string
		}{
			{"hotfix", options, "change_failure_rate bad 0.4 -"}, {"quiet", options, "change_failure_rate - - no failure was ever marked"},
			{"", options, "2 of 6 repositories never marked a failure"}, {"none", options, ""}, {"hotfix", byAuthor, ""},
		} {
			sections := ask(t, "", c.repo, c.options).Sections
			graded, hasHeadline := spelled(sections[1].Table, "signal grade value note"), strings.Contains(spelled(sections[0].Table, "measure"), "deployments")
			if isShown := c.want != ""; !strings.Contains(graded, c.want) || strings.Contains(graded, "lead_hours") != isShown || hasHeadline != isShown {
				t.Errorf("%s: headline %v and %s, want %q", c.repo, hasHeadline, graded, c.want)
			}
		}
	})
	t.Run("filters that would mislead are refused", func(t *testing.T) {
		for _, options := range []metric.Options{{Per: "author"}, {Per: "label"}, {Filters: metric.Filters{"author": {"ci"}}}, {Filters: metric.Filters{"label": {"HotFix"}}}} {
			if _, err := Run(t.Context(), w, configured(Request{Report: "delivery", Options: options})); err == nil || !strings.Contains(err.Error(), "does not apply") {
				t.Errorf("%q %v gives %v", options.Per, options.Filters, err)
			}
		}
	})
}
