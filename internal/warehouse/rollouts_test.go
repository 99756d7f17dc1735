package warehouse

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
)

// deliveryFacts has a line of commits c0 to c5, of which #n made cn on day n. A commit closed #5.
const deliveryFacts = `CREATE TEMP MACRO on_day(n) AS TIMESTAMP '2026-01-01' + to_days(n::INT);
INSERT INTO repositories (id, name, url, is_private) VALUES
  ('app', 'acme/app', 'https://github.com/acme/app', false), ('secret', 'acme/secret', NULL, true);
INSERT INTO commits (repository_id, oid, parent_oids, committed_at) SELECT 'app', 'c' || n, if(n = 0, [], ['c' || n - 1]), on_day(n) FROM range(6) t(n);
INSERT INTO pull_requests (id, repository_id, number, state, base_ref, merge_commit_oid, merged_at)
  SELECT 'p' || n, 'app', n, 'MERGED', ['master', 'main', 'feature', 'main'][n], 'c' || n, on_day(n) FROM range(1, 5) t(n);
INSERT INTO pull_requests (id, repository_id, number, state, base_ref, closed_at) VALUES ('p5', 'app', 5, 'CLOSED', 'main', on_day(5));
INSERT INTO events (id, item_id, type, created_at, position, closer_type, closer_id) VALUES ('e', 'p5', 'ClosedEvent', on_day(5), 1, 'Commit', 'c5');
INSERT INTO deployments (id, repository_id, environment, commit_oid, created_at) SELECT id, 'app', env, oid, on_day(n) FROM (VALUES
  ('expired', 'prod', 'c1', 1), ('staged', 'staging', 'c2', 2), ('broken', 'prod', 'c2', 2), ('good', 'prod', 'c3', 3), ('repeat', 'prod-eu', 'c3', 4),
  ('dropped', 'prod', 'c4', 5), ('back', 'prod', 'c2', 6), ('last', 'prod', 'c5', 7), ('waiting', 'prod', 'c4', 8)) t(id, env, oid, n);
INSERT INTO deployment_statuses (id, deployment_id, state, created_at) SELECT id || n, id, state, on_day(n) FROM (VALUES
  ('expired', 'INACTIVE', 4), ('staged', 'SUCCESS', 2), ('broken', 'ERROR', 2), ('broken', 'INACTIVE', 4), ('good', 'FAILURE', 3), ('good', 'SUCCESS', 4),
  ('good', 'SUCCESS', 9), ('repeat', 'SUCCESS', 5), ('dropped', 'QUEUED', 5), ('dropped', 'INACTIVE', 6), ('back', 'SUCCESS', 6), ('last', 'SUCCESS', 7)) t(id, state, n);
INSERT INTO releases (id, repository_id, commit_oid, is_draft, is_prerelease, published_at) VALUES ('v1', 'app', 'c1', false, false, on_day(1)),
  ('rc', 'app', 'c2', false, true, on_day(2)), ('v2', 'app', 'c4', false, false, on_day(4)), ('hidden', 'secret', NULL, false, false, on_day(0));
INSERT INTO workflow_runs (id, repository_id, workflow, branch, is_from_fork, commit_oid, conclusion, created_at)
  SELECT id, 'app', workflow, branch, id = 'fork', 'c' || n, if(id = 'slow', 'TIMED_OUT', 'SUCCESS'), on_day(n) FROM (VALUES ('r1', 'Deploy', 'main', 1),
  ('fork', 'Deploy', 'main', 2), ('side', 'Deploy', 'feature', 2), ('tests', 'CI', 'main', 2), ('slow', 'Deploy', 'main', 2), ('r2', 'Deploy', 'main', 3)) t(id, workflow, branch, n);
INSERT INTO workflow_jobs (id, run_id, completed_at) VALUES ('j1', 'r2', on_day(3)), ('j2', 'r2', on_day(4));`

const (
	rolloutsInWords = `SELECT string_agg(words, '; ' ORDER BY position) FROM (
		SELECT position, concat_ws(' ', id, day(deployed_at) - 1, if(is_assumed, 'assumed', NULL), if(is_rollback, 'rollback', NULL), if(is_traced, NULL, 'untraced'),
			(SELECT string_agg(pull_request_id, ' ' ORDER BY pull_request_id) FROM shipments WHERE rollout_id = id)) AS words
		FROM rollouts WHERE repository_id = 'app' UNION ALL SELECT 99, id || ' failed' FROM failed_rollouts)`
	byEnvironments = "expired 1 assumed; good 4 p2 p3; back 6 rollback; last 7 p4; broken failed"
)

func withDeliveryFacts(t *testing.T) *Warehouse {
	w := newWarehouse(t)
	must(t, w.Write(t.Context(), func(l *Lease) error {
		if _, err := l.Exec(t.Context(), deliveryFacts); err != nil {
			return err
		}
		return l.RefreshAllItems(t.Context())
	}))
	storeRollouts(t, w)
	return w
}

func storeRollouts(t *testing.T, w *Warehouse) {
	t.Helper()
	must(t, w.Write(t.Context(), func(l *Lease) error { return l.StoreRollouts(t.Context(), config.Delivery{}) }))
}

func from(source config.Source) config.Project {
	return config.Project{Delivery: config.Delivery{Sources: map[string]config.Source{"acme/app": source}}}
}

func wantAnswer(t *testing.T, w *Warehouse, query, want string) {
	t.Helper()
	if got := strings.Join(read[string](t, w, query), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestRolloutsFollowTheReadersConfig(t *testing.T) {
	w := withDeliveryFacts(t)
	byCommit := config.Project{Conventions: config.Conventions{MergedByCommit: true}}
	for want, project := range map[string]config.Project{
		byEnvironments: {},
		strings.Replace(byEnvironments, "p4", "p4 p5", 1): byCommit,
		"staged 2":                              from(config.Source{Environments: []string{"stag*"}}),
		"v1 1; v2 4 p2 p3 p4":                   from(config.Source{Word: "releases"}),
		"r1 1 assumed; r2 4 p2 p3; slow failed": from(config.Source{Workflow: "deploy"}),
		"p1 1; p2 2 p2; p4 4 p3 p4":             from(config.Source{Word: "merges"}),
	} {
		wantAnswer(t, w.Under(Settings{Project: project}), rolloutsInWords, want)
	}
	wantAnswer(t, w, rolloutsInWords, byEnvironments)

	write(t, w, "CREATE VIEW mine AS SELECT max(id) FROM deployment_flow")
	own, err := w.Under(Settings{Project: from(config.Source{Word: "releases"})}).UserQuery(t.Context(), "FROM mine")
	must(t, err)
	if own.Rows[0][0] != "v2" {
		t.Errorf("a user's own view gives %v", own.Rows)
	}

	dir := t.TempDir()
	_, err = w.Under(Settings{Project: from(config.Source{Word: "releases"})}).Export(t.Context(), dir, ExportOptions{Format: CSV, Tables: []string{"rollouts"}})
	must(t, err)
	if text := contents(t, filepath.Join(dir, "rollouts.csv")); !strings.Contains(text, "v2") || strings.Contains(text, "good") {
		t.Errorf("the export has\n%s", text)
	}
}

func TestRolloutsAreWorkedOutOnlyWhereStale(t *testing.T) {
	const temporary = "SELECT count(*)::VARCHAR FROM duckdb_tables() WHERE temporary AND table_name = "
	w := withDeliveryFacts(t)
	reader := w.Under(Settings{})
	wantAnswer(t, reader, temporary+"'rollouts'", "0")

	// A sweep would remove the mark.
	write(t, w, "UPDATE rollouts SET name = 'marked'; UPDATE commits SET parent_oids = NULL WHERE oid = 'c5'")
	untraced := strings.Replace(byEnvironments, "7 p4", "7 untraced", 1)
	wantAnswer(t, reader, rolloutsInWords, untraced)
	wantAnswer(t, reader, temporary+"'roll' || 'outs'", "0")
	storeRollouts(t, w)
	wantAnswer(t, w, rolloutsInWords, untraced)
	wantAnswer(t, w, "SELECT id FROM rollouts WHERE name = 'marked'", "hidden")
}

func TestPublicCopyHasOnlyPublicRollouts(t *testing.T) {
	public := newWarehouse(t)
	must(t, withDeliveryFacts(t).CopyPublic(t.Context(), public))
	wantAnswer(t, public, "SELECT repository_id FROM rollouts UNION SELECT repository_id FROM rollout_sources", "app")
	wantAnswer(t, public.Under(Settings{}), rolloutsInWords, byEnvironments)
}

func TestReadersTrustRolloutsUntilAnInputIsWritten(t *testing.T) {
	w := withDeliveryFacts(t)
	reader := w.Under(Settings{})
	// Only a reader that compares fingerprints sees this change, which leaves no stamp.
	must(t, w.Write(t.Context(), func(l *Lease) error {
		_, err := l.conn.ExecContext(t.Context(), "UPDATE commits SET parent_oids = NULL WHERE oid = 'c5'")
		return err
	}))
	write(t, w, "INSERT INTO actors (id, login, kind) VALUES ('u', 'someone', 'User')")
	wantAnswer(t, reader, rolloutsInWords, byEnvironments)

	must(t, w.Write(t.Context(), func(l *Lease) error {
		if err := l.StoreRollouts(t.Context(), config.Delivery{}); err != nil {
			return err
		}
		_, err := l.Exec(t.Context(), "UPDATE deployments SET environment = 'staging' WHERE id = 'last'")
		return err
	}))
	wantAnswer(t, reader, rolloutsInWords, strings.Replace(byEnvironments, " last 7 p4;", "", 1))
}
