package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// sound is a warehouse with nothing wrong. Tables stand in for the two models, which no facts can make wrong.
const sound = `
INSERT INTO repositories (id, name, owner_id) VALUES ('R', 'acme/app', 'O'), ('R2', 'lynx/notes', 'O2');
INSERT INTO pull_requests (id, repository_id, number, state, comment_count, review_count, commit_count) VALUES ('P', 'R', 1, 'OPEN', 0, 1, 1);
INSERT INTO issues (id, repository_id, number, state, comment_count, link_count) VALUES ('I', 'R', 2, 'CLOSED', 1, 1);
INSERT INTO comments (id, item_id) VALUES ('c', 'I');
INSERT INTO reviews (id, pull_request_id, comment_count) VALUES ('r', 'P', 1);
INSERT INTO review_comments (id, pull_request_id, review_id) VALUES ('rc', 'P', 'r');
INSERT INTO pull_request_commits (pull_request_id, oid) VALUES ('P', 'a');
INSERT INTO links VALUES ('I', 'blocked_by', 'X', 'other/repo#1');
INSERT INTO events (id, item_id, type, created_at, position, board_id) VALUES
  ('e1', 'I', 'AddedToProjectV2Event', '2026-03-01', 1, 'B'), ('e2', 'I', 'ClosedEvent', '2026-03-02', 2, NULL);
INSERT INTO boards (id, owner, owner_id, number, title, card_count, swept_at) VALUES ('B', 'acme', 'O', 1, 'Plan', 1, '2026-03-03');
INSERT INTO cards (id, board_id, item_id, type, repository_id, item_name, value_count) VALUES ('C', 'B', 'I', 'ISSUE', 'R', 'acme/app#2', 1);
INSERT INTO card_values (card_id, board_id, field_id) VALUES ('C', 'B', 'F');
INSERT INTO coverage (repository_id, stream, covered_to) VALUES ('R', 'issues', '2026-03-03');
INSERT INTO sync_marks (repository_id, stream, total) VALUES ('R', 'issues', 1), ('R', 'deployments', 1);
INSERT INTO sync_marks (repository_id, stream, total, unstored) VALUES ('R', 'discussions', 3, 2);
INSERT INTO discussions (id, repository_id, number, comment_count, answer_id, fingerprint) VALUES ('Q', 'R', 9, 1, 'reply', 'v1');
INSERT INTO discussion_comments (id, discussion_id, reply_to_id) VALUES ('first', 'Q', NULL), ('reply', 'Q', 'first');
INSERT INTO deployments (id, repository_id, state) VALUES ('D', 'R', 'ACTIVE');
INSERT INTO deployment_statuses (id, deployment_id, state) VALUES ('s', 'D', 'SUCCESS');
INSERT INTO workflow_runs (id, repository_id, workflow, number, job_count) VALUES ('W', 'R', 'CI', 7, 1);
INSERT INTO workflow_jobs (id, run_id) VALUES ('j', 'W');
UPDATE pull_requests SET changed_files = 1, additions = 2, deletions = 3;
INSERT INTO file_listings VALUES ('P', 'v1 a main 1 2 3');
INSERT INTO pull_request_files (pull_request_id, path) VALUES ('P', 'go.mod');
CREATE TEMP TABLE status_spans (item_id TEXT, card_id TEXT, board_id TEXT, status TEXT, category TEXT, started_at TIMESTAMP, ended_at TIMESTAMP);
CREATE TEMP TABLE link_intervals (item_id TEXT, type TEXT, target_id TEXT, started_at TIMESTAMP, ended_at TIMESTAMP);
INSERT INTO status_spans VALUES ('I', 'C', 'B', 'Todo', 'new', '2026-03-01', '2026-03-02'), ('I', 'C', 'B', 'Done', 'done', '2026-03-02', NULL);
INSERT INTO link_intervals VALUES ('I', 'blocked_by', 'X', '2026-03-01', '2026-03-02'), ('I', 'blocked_by', 'X', NULL, NULL);
`

func gapOn(id, stream string) string {
	return fmt.Sprintf("; INSERT INTO gaps (subject, stream, reason, subject_id) VALUES ('', '%s', '', '%s')", stream, id)
}

// cases change the sound warehouse. An empty want means that the check must stay quiet.
var cases = []struct{ check, change, want string }{
	{"files_short", "DELETE FROM pull_request_files", "acme/app#1: 0 of 1 files are stored"},
	{"files_short", "DELETE FROM pull_request_files" + gapOn("P", "files"), ""},
	{"files_short", "UPDATE pull_requests SET changed_files = 2", ""},
	{"children_short", "DELETE FROM comments", "acme/app#2: 0 of 1 comments are stored"},
	{"children_short", "DELETE FROM reviews", "acme/app#1: 0 of 1 reviews are stored"},
	{"children_short", "DELETE FROM review_comments", "acme/app#1: 0 of 1 inline comments are stored"},
	{"children_short", "DELETE FROM pull_request_commits", "acme/app#1: 0 of 1 commits are stored"},
	{"children_short", "DELETE FROM comments" + gapOn("I", "issues"), ""},
	{"children_short", "UPDATE pull_requests SET commit_count = 300; INSERT INTO pull_request_commits (pull_request_id, oid) SELECT 'P', range FROM range(249)", ""},
	{"links_short", "DELETE FROM links", "acme/app#2: 0 of 1 links are stored"},
	{"links_short", "DELETE FROM links" + gapOn("R", "links"), ""},
	{"links_short", "DELETE FROM links; UPDATE issues SET link_count = NULL", ""},
	{"items_short", "DELETE FROM issues", "acme/app: 0 of 1 issues are stored"},
	{"items_short", "DELETE FROM issues; UPDATE coverage SET covered_from = '2026-03-01'", ""},
	{"discussions_short", "DELETE FROM discussions; DELETE FROM discussion_comments", "acme/app: 0 of 1 discussions are stored"},
	{"discussion_comments_short", "DELETE FROM discussion_comments WHERE id = 'first'", "acme/app#9: 0 of 1 comments are stored"},
	{"discussion_comments_short", "DELETE FROM discussion_comments WHERE id = 'reply'", "acme/app#9: its answer is not stored"},
	{"deployments_short", "DELETE FROM deployments", "acme/app: 0 of 1 deployments are stored"},
	{"deployments_short", "DELETE FROM deployments; UPDATE sync_marks SET resume_from = '2026-03-01'", ""},
	{"deployment_without_status", "DELETE FROM deployment_statuses", "acme/app: ended deployments with no status: 1"},
	{"deployment_without_status", "DELETE FROM deployment_statuses; UPDATE deployments SET state = 'PENDING'", ""},
	{"jobs_short", "DELETE FROM workflow_jobs", "acme/app CI run 7: 0 of 1 jobs are stored"},
	{"jobs_short", "DELETE FROM workflow_jobs; UPDATE workflow_runs SET job_count = NULL", ""},
	{"cards_short", "UPDATE boards SET card_count = 2", "acme board 1 (Plan): 1 of 2 cards are stored"},
	{"cards_short", "UPDATE boards SET card_count = 2" + gapOn("B", "boards"), ""},
	{"card_values_short", "DELETE FROM card_values", "acme/app#2: 0 of 1 values are stored on acme board 1 (Plan)"},
	{"board_without_cards", "DELETE FROM cards", "acme board 1 (Plan): items that were added and never removed: 1"},
	{"board_without_cards", "DELETE FROM cards; UPDATE events SET type = 'RemovedFromProjectV2Event' WHERE id = 'e1'", ""},
	{"card_without_item", "DELETE FROM issues", "acme/app#2: it has a card on acme board 1 (Plan)"},
	{"card_without_item", "DELETE FROM issues; DELETE FROM coverage", ""},
	{"orphan_rows", "UPDATE comments SET item_id = 'gone'", "item gone: it is not stored, but comments has 1 of its rows"},
	{"orphan_rows", "DELETE FROM reviews", "review r: it is not stored, but review_comments has 1 of its rows"},
	{"orphan_rows", "DELETE FROM cards", "card C: it is not stored, but card_values has 1 of its rows"},
	{"orphan_rows", "DELETE FROM boards", "board B: it is not stored, but cards has 1 of its rows"},
	{"duplicate_rows", "INSERT INTO issues FROM issues", "acme/app#2: the item is stored 2 times"},
	{"duplicate_rows", "INSERT INTO actors (id, login, kind) VALUES ('U', 'ann', 'User'), ('U', 'ann', 'User')", "ann: the account is stored 2 times"},
	{"state_disagrees", "DELETE FROM events", "acme/app#2: it is closed, but no event closes it"},
	{"state_disagrees", "UPDATE issues SET state = 'OPEN'", "acme/app#2: it is open, but its last change of state is a ClosedEvent"},
	{"negative_spans", "UPDATE status_spans SET ended_at = '2026-02-01' WHERE status = 'Todo'", "acme/app#2: its time in Todo runs from 2026-03-01 00:00:00 back to 2026-02-01 00:00:00"},
	{"overlapping_spans", "UPDATE status_spans SET ended_at = NULL", "acme/app#2: it enters Done at 2026-03-02 00:00:00 without leaving the column before"},
	{"overlapping_spans", "UPDATE status_spans SET ended_at = NULL, board_id = status", ""},
	{"overlapping_links", "UPDATE link_intervals SET ended_at = NULL", "acme/app#2: its blocked_by link to X holds twice at once"},
	{"unmapped_statuses", "UPDATE status_spans SET category = 'undefined' WHERE status = 'Todo'", `acme board 1 (Plan): "Todo" has no category; cards that were in it: 1`},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWarehouse(t *testing.T, script string) *warehouse.Warehouse {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "w.duckdb")})
	must(t, w.Write(t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(t.Context(), script)
		return err
	}))
	return w
}

func findings(results ...Result) string {
	var lines []string
	for _, result := range results {
		for _, finding := range result.Findings {
			lines = append(lines, finding.Subject+": "+finding.Detail)
		}
	}
	return strings.Join(lines, "\n")
}

func TestEveryCheckFires(t *testing.T) {
	must(t, newWarehouse(t, "SELECT 1").Write(t.Context(), func(lease *warehouse.Lease) error {
		for _, check := range BuiltIn() {
			try := func(change, want string) {
				_, err := lease.Exec(t.Context(), sound+change)
				must(t, err)
				result := Result{Check: check}
				must(t, result.runBuiltIn(t.Context(), lease, scope(nil), 0))
				if got := findings(result); got != want {
					t.Errorf("%s after %q found %q, want %q", check.Name, change, got, want)
				}
				_, err = lease.Exec(t.Context(), "ROLLBACK; BEGIN")
				must(t, err)
			}
			try("", "")
			fires := false
			for _, c := range cases {
				if c.check == check.Name {
					try(c.change, c.want)
					fires = fires || c.want != ""
				}
			}
			if !fires {
				t.Errorf("no case makes %s fire", check.Name)
			}
		}
		return nil
	}))
}

func TestManualListsEveryCheck(t *testing.T) {
	manual, err := os.ReadFile("../../docs/checks.md")
	must(t, err)
	for _, c := range BuiltIn() {
		if row := fmt.Sprintf("| `%s` | %s | %s | %s |", c.Name, c.Kind, c.Severity, c.Title); !strings.Contains(string(manual), row) {
			t.Errorf("docs/checks.md lacks the row %s", row)
		}
	}
}

func TestCollectedLooksOnlyAtItsRepositories(t *testing.T) {
	w := newWarehouse(t, sound+"UPDATE comments SET item_id = 'gone'; UPDATE boards SET card_count = 2")
	for id, want := range map[string]string{
		"R":    "acme board 1 (Plan): 1 of 2 cards are stored\nacme/app#2: 0 of 1 comments are stored",
		"R2":   "",
		"it's": "",
	} {
		results, err := Collected(t.Context(), w, []string{id}, 0)
		must(t, err)
		if got := findings(results...); got != want {
			t.Errorf("%s has the findings %q, want %q", id, got, want)
		}
	}
	missing := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "none.duckdb")})
	if results, err := Collected(t.Context(), missing, nil, 0); results != nil || err != nil {
		t.Errorf("no repositories gave %v, %v", results, err)
	}
}
