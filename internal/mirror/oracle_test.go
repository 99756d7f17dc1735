package mirror

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// The oracle compares every table and column. One that no expectation fills must be empty or
// null, so a new table fails every test until it has a line in expectations or in bookkeeping.
var (
	expectations = []func(tables, *world.World){expectPeople, expectRepositories, expectItems, expectBoards, expectLinks, expectDeployments, expectRuns, expectDiscussions, expectFiles}

	// bookkeeping is the tables and columns that describe syncs, not GitHub.
	bookkeeping = []string{
		"targets", "coverage", "runs", "sync_marks", "collector", "features", "job_commits", "forgotten_repositories", "unsynced_streams", "hubtally_file", "hubtally_columns", "hubtally_stamps",
		"pull_requests.fingerprint", "issues.fingerprint", "discussions.fingerprint", "commits.seen_from_oid", "actors.checked_at",
		"file_listings.fingerprint", "column_renames", "side_commits",
		"card_changes", "boards.swept_at", "cards.fingerprint", "cards.value_count", "pull_requests.child_count", "issues.child_count",
		"pull_requests.link_count", "issues.link_count",
		"gaps.reason", "gaps.remedy", "gaps.subject_id", "gaps.repository_id", "gaps.noticed_at", "gaps.missing_from",
	}
)

// row maps columns to cells. A column that is left out, nil or a zero time is null.
type row map[string]any

func (r row) with(more row) row {
	maps.Copy(r, more)
	return r
}

func (r row) String() string {
	var cells []string
	for _, column := range slices.Sorted(maps.Keys(r)) {
		if moment, isTime := r[column].(time.Time); r[column] != nil && (!isTime || !moment.IsZero()) {
			cells = append(cells, fmt.Sprintf("%s=%q", column, fmt.Sprint(r[column])))
		}
	}
	return strings.Join(cells, " ")
}

type tables map[string][]row

func (ts tables) add(table string, r row) { ts[table] = append(ts[table], r) }

// drop removes the rows of repositories and items, with all that belongs to them.
func (ts tables) drop(ids ...string) {
	belongs := func(r row) bool {
		return slices.ContainsFunc([]any{r["id"], r["repository_id"], r["item_id"], r["pull_request_id"], r["deployment_id"], r["run_id"], r["discussion_id"]}, func(cell any) bool {
			id, _ := cell.(string)
			return slices.Contains(ids, id)
		})
	}
	for _, item := range slices.Concat(ts["pull_requests"], ts["issues"], ts["deployments"], ts["workflow_runs"], ts["discussions"]) {
		if belongs(item) {
			ids = append(ids, item["id"].(string))
		}
	}
	for table, rows := range ts {
		ts[table] = slices.DeleteFunc(rows, belongs)
	}
}

// The adjustments to what the oracle expects.

func without(ids ...string) func(tables) { return func(ts tables) { ts.drop(ids...) } }

func empty(names ...string) func(tables) {
	return func(ts tables) {
		for _, name := range names {
			delete(ts, name)
		}
	}
}

var noPeople = empty("org_members", "teams", "team_members")

func gap(subject, stream string, isRetryable bool) func(tables) {
	return func(ts tables) {
		ts.add("gaps", row{"subject": subject, "stream": stream, "is_retryable": isRetryable})
	}
}

// expected is what a complete copy of the server holds now.
func (g *rig) expected() tables {
	ts := tables{}
	g.hub.Edit(func(w *world.World) {
		for _, expect := range expectations {
			expect(ts, w)
		}
	})
	return ts
}

func (g *rig) stored() tables {
	g.t.Helper()
	ctx, ts := g.t.Context(), tables{}
	err := g.warehouse.Read(ctx, func(lease *warehouse.Lease) error {
		names, err := warehouse.Select[string](ctx, lease, "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'")
		if err != nil {
			return err
		}
		gone, err := warehouse.Select[string](ctx, lease, "SELECT id FROM repositories WHERE gone_at IS NOT NULL")
		if err != nil {
			return err
		}
		for _, name := range names {
			if slices.Contains(bookkeeping, name) || strings.HasPrefix(name, "settings_") || strings.HasSuffix(name, "_digests") || slices.Contains(schema.RolloutTables, name) {
				continue
			}
			table, err := lease.Table(ctx, "FROM "+name)
			if err != nil {
				return err
			}
			for _, cells := range table.Rows {
				r := row{}
				for i, column := range table.Columns {
					r[column.Name] = cells[i]
				}
				if id, _ := r["repository_id"].(string); name == "gaps" && slices.Contains(gone, id) {
					continue // the server cannot tell what the copy of a deleted repository lacked
				}
				maps.DeleteFunc(r, func(column string, _ any) bool { return slices.Contains(bookkeeping, name+"."+column) })
				ts.add(name, r)
			}
		}
		return nil
	})
	if err != nil {
		g.t.Fatal(err)
	}
	return ts
}

// wantMirror fails unless the warehouse equals the server. The rows of repositories that
// are marked as gone are left out, since the server no longer has them.
func (g *rig) wantMirror(adjust ...func(tables)) {
	g.t.Helper()
	wanted, got := g.expected(), g.stored()
	g.excuseUnavailable(wanted, got)
	g.excuseFiles(wanted)
	for _, change := range adjust {
		change(wanted)
	}
	var gone []string
	for _, r := range got["repositories"] {
		if r["gone_at"] != nil {
			gone = append(gone, r["id"].(string))
		}
	}
	got.drop(gone...)
	// GitHub forgets where an issue came from once that place is deleted. The copy need not.
	for _, e := range got["events"] {
		if id, _ := e["target_id"].(string); slices.Contains(gone, id) {
			e["target_id"], e["target_name"] = nil, nil
		}
	}
	// An account is due if a row names it. Others may stay, but must be right or marked missing.
	named := wanted.cells()
	for _, a := range got["actors"] {
		named[a["id"]] = true
	}
	wanted["actors"] = slices.DeleteFunc(wanted["actors"], func(a row) bool { return !named[a["id"]] })
	got["actors"] = slices.DeleteFunc(got["actors"], func(a row) bool { return len(gone) > 0 && a["is_missing"] == true })
	g.wantTables(wanted, got)
}

// cells is the set of values outside the actors table.
func (ts tables) cells() map[any]bool {
	set := map[any]bool{}
	for table, rows := range ts {
		for _, r := range rows {
			for _, cell := range r {
				if text, isText := cell.(string); isText && table != "actors" {
					set[text] = true
				}
			}
		}
	}
	return set
}

func (g *rig) wantTables(wanted, got tables) {
	g.t.Helper()
	surplus := map[string]int{}
	for sign, ts := range map[int]tables{-1: wanted, +1: got} {
		for table, rows := range ts {
			for _, r := range rows {
				surplus[table+": "+r.String()] += sign
			}
		}
	}
	maps.DeleteFunc(surplus, func(_ string, n int) bool { return n == 0 })
	var report strings.Builder
	for _, line := range slices.Sorted(maps.Keys(surplus))[:min(len(surplus), 12)] {
		fmt.Fprintf(&report, "\n%+d %s", surplus[line], line)
	}
	if len(surplus) > 0 {
		g.t.Fatalf("%d rows differ (- missing, + surplus):%s", len(surplus), &report)
	}
}
