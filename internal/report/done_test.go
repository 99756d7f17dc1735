package report

import (
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// boardWarehouseWith adds facts to those of boardWarehouse.
func boardWarehouseWith(t *testing.T, facts string) *warehouse.Warehouse {
	t.Helper()
	w := boardWarehouse(t)
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), "CREATE OR REPLACE TEMP MACRO d(n) AS TIMESTAMP '2026-02-28' + to_days(n);"+facts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	return w
}

// wantSection checks some columns of one of a report's tables, and gives the report's notice.
func wantSection(t *testing.T, w *warehouse.Warehouse, request Request, section, columns, want string) (notice string) {
	t.Helper()
	result, err := Run(t.Context(), w, configured(request))
	if err != nil {
		t.Fatalf("%s: %v", request.Report, err)
	}
	got := "no such table"
	for _, s := range result.Sections {
		if s.Name == section {
			got = spelled(s.Table, columns)
		}
	}
	if got != want {
		t.Errorf("%s %s: %s\n got %s\nwant %s", request.Report, section, columns, got, want)
	}
	return result.Notice
}

func TestACommitCountsOnceAndAMergeApart(t *testing.T) {
	// The fork is the oldest, and the private repository is older than the public one.
	w := boardWarehouseWith(t, `
		UPDATE repositories SET created_at = if(is_private, d(2), d(3));
		INSERT INTO repositories (id, name, url, is_fork, created_at) VALUES ('a-fork', 'acme/fork', 'fork', true, d(1));
		INSERT INTO actors (id, login, kind) VALUES ('otter', 'otter', 'User');
		INSERT INTO commits (repository_id, oid, parent_count, author_id, committed_at) SELECT *, 'otter', d(5) FROM (VALUES
			('app', 'forked', 1), ('a-fork', 'forked', 1), ('app', 'merge', 2), ('a-fork', 'merge', 2), ('a-fork', 'own', 1),
			('hid', 'mirrored', 0), ('app', 'mirrored', 0));`)
	commits := func(options metric.Options) Request { return inMarch(Request{Report: "commits", Options: options}) }
	const perRepository = "repository commits merges"
	wantSection(t, w, commits(metric.Options{}), "", "commits merges", "3 1")
	wantSection(t, w, commits(metric.Options{Per: "repo"}), "", perRepository, "acme/app 1 1 | acme/fork 1 0 | acme/hid 1 0")
	wantSection(t, w, commits(metric.Options{Rows: "merges"}), "", "repository oid", "acme/app merge")
	wantSection(t, w, inMarch(Request{Report: "person", Argument: "otter"}), "months", "commits merges", "3 1")

	notice := wantSection(t, w, commits(metric.Options{Filters: metric.Filters{"repo": {"fork"}}}), "", "commits merges", "1 0")
	if !strings.Contains(notice, "are left out: 2") {
		t.Errorf("the fork's notice is %q", notice)
	}
	notice = wantSection(t, w, commits(metric.Options{Filters: metric.Filters{"repo": {"*"}}}), "", "commits merges", "3 1")
	if strings.Contains(notice, "left out") {
		t.Errorf("nothing is left out, but the notice is %q", notice)
	}
}

func TestDroppedIsNotDone(t *testing.T) {
	// i2 is dropped. i8 was dropped on the 3rd, reopened, and completed on the 11th.
	w := boardWarehouseWith(t, `
		UPDATE issues SET issue_type = 'Bug', state_reason = CASE id WHEN 'i2' THEN 'DUPLICATE' WHEN 'i8' THEN 'COMPLETED' END;
		UPDATE issues SET closed_at = d(7) WHERE id = 'i2';
		UPDATE events SET value = 'NOT_PLANNED' WHERE type = 'ClosedEvent' AND created_at = d(3);
		INSERT INTO pull_requests (id, repository_id, number, state, created_at, updated_at, closed_at, merged_at)
		VALUES ('p', 'app', 20, 'MERGED', d(1), d(9), d(9), d(9));
		INSERT INTO cards (id, board_id, item_id, status, status_updated_at, created_at) VALUES ('bp', 'B', 'p', 'in review', d(2), d(2));`)
	fourth := metric.Options{AsOf: time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)}
	const issueFigures = "closed completed bugs_closed median_bug_resolution_days"
	wantSection(t, w, inMarch(Request{Report: "issues"}), "", issueFigures, "2 1 2 10")
	wantSection(t, w, inMarch(Request{Report: "issues", Options: fourth}), "", issueFigures, "1 0 1 -")
	wantSection(t, w, inMarch(Request{Report: "tasks"}), "", "closed completed median_resolution_days median_dev_hours flow_efficiency", "2 1 10 - -")
	wantSection(t, w, Request{Report: "links"}, "trees", "sub_issues closed dropped progress", "4 2 1 0.333 | 0 0 0 - | 2 1 0 0.5 | 0 0 0 - | 0 0 0 -")
	wantSection(t, w, Request{Report: "board"}, "wip", "item", "acme/app#3")
	fourth.Filters = metric.Filters{"board": {"Ops"}}
	wantSection(t, w, Request{Report: "board", Options: fourth}, "wip", "item", "acme/app#20 | acme/app#2")
}

// renamedBoard has two columns. i1 stayed in the first from the 2nd to the 4th, and has been in the second since.
const renamedBoard = `
	INSERT INTO boards (id, owner, number, title, swept_at) VALUES ('R', 'acme', 4, 'Renamed', d(30));
	INSERT INTO board_fields (id, board_id, name) VALUES ('RF', 'R', 'Status');
	INSERT INTO board_options (id, board_id, field_id, name, position) VALUES ('1', 'R', 'RF', 'Todo', 1), ('2', 'R', 'RF', 'Checking', 2);
	INSERT INTO cards (id, board_id, item_id, status, status_updated_at, created_at) VALUES ('r1', 'R', 'i1', 'Checking', d(4), d(2));
	INSERT INTO events (id, item_id, type, created_at, board_id, status) VALUES
		('e1', 'i1', 'ProjectV2ItemStatusChangedEvent', d(2), 'R', 'Todo'), ('e2', 'i1', 'ProjectV2ItemStatusChangedEvent', d(4), 'R', 'In Review');`

func TestARenameIsNoMove(t *testing.T) {
	const sighting = "INSERT INTO card_changes VALUES ('r1', 'R', 'i1', 'field', 'Status', "
	for name, facts := range map[string]string{
		"twice": "INSERT INTO column_renames VALUES ('R', '2', 'In Review', 'Between', d(10)), ('R', '2', 'Between', 'Checking', d(20));" +
			sighting + "'In Review', 'Between', d(10), d(10));",
		"to a name that another gave up": `UPDATE events SET status = 'Checking' WHERE id = 'e1';
			INSERT INTO column_renames VALUES ('R', '2', 'In Review', 'Checking', d(10)), ('R', '1', 'Checking', 'Todo', d(10));`,
		"with a card that was not read since": `UPDATE cards SET status = 'In Review' WHERE id = 'r1';
			INSERT INTO column_renames VALUES ('R', '2', 'In Review', 'Checking', d(10));`,
		"before the first sync":   sighting + "NULL, 'Checking', d(4), d(10));",
		"seen only through cards": sighting + "NULL, 'In Review', d(4), d(5));" + sighting + "'In Review', 'Checking', d(10), d(10));",
	} {
		t.Run(name, func(t *testing.T) {
			w := boardWarehouseWith(t, renamedBoard+facts)
			request := Request{Report: "board", Options: metric.Options{Filters: metric.Filters{"board": {"Renamed"}}}}
			wantSection(t, w, request, "columns", "status category cards stays", "Todo new 0 1 | Checking in_progress 1 0")
			wantSection(t, w, request, "wip", "status age_days", "Checking 28.5")
		})
	}
	t.Run("a move out of a deleted column", func(t *testing.T) {
		w := boardWarehouseWith(t, renamedBoard+"UPDATE cards SET status_updated_at = d(8) WHERE id = 'r1';"+sighting+"'In Review', 'Checking', d(8), d(10));")
		request := Request{Report: "board", Options: metric.Options{Filters: metric.Filters{"board": {"Renamed"}}}}
		wantSection(t, w, request, "columns", "status cards stays", "Todo 0 1 | Checking 1 0 | In Review 0 1")
		request.Rows, request.Filters["status"] = "stays", []string{"in review"}
		wantSection(t, w, request, "", "status age_days", "In Review 4")
	})
}

func TestStatusIsMatchedAsInTheConfig(t *testing.T) {
	w := boardWarehouse(t)
	cardsIn := func(columns ...string) Request {
		return Request{Report: "board", Options: metric.Options{Rows: "cards", Filters: metric.Filters{"status": columns, "board": {"Roadmap"}}}}
	}
	wantSection(t, w, cardsIn("done", "in-progress"), "", "status", "✅ DONE | In Progress")
	// Only the other board has this column.
	_, err := Run(t.Context(), w, configured(cardsIn("todo", "in review")))
	const want = `there is no column "in review": choose from "Todo", "In Progress", "QA", "✅ DONE"`
	if !usage.Is(err) || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
