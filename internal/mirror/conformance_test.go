package mirror

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// TestConformance holds every stream to the same promises. It names no stream and none of their tables:
// both come from their registries. A new stream only has to give its tables rows in sample.Company.
func TestConformance(t *testing.T) {
	first := newRig(t, conformanceWorld())
	want(t, "gaps", first.sync(only(Streams()...)).Gaps)
	for _, stream := range Streams() {
		first.wantRowsOfStream(stream)
	}
	if t.Failed() {
		return
	}
	file, before := first.file(), first.stored()

	for name, scenario := range map[string]func(*testing.T, *rig, tables){
		"renamed":                testRenamed,
		"forgotten":              testForgotten,
		"access lost":            testAccessLost,
		"discarded by GitHub":    testDiscarded,
		"rows deleted by hand":   testRowsDeleted,
		"accounts named by rows": testAccountColumns,
	} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t, conformanceWorld()).withFile(file)
			g.options.Endpoint.Host = first.options.Endpoint.Host // only the name: requests go to this test's hub
			g.hub.Advance(day)
			scenario(t, g, before)
		})
	}
	for _, stream := range Declared() {
		t.Run("killed and resumed/"+stream.Name, func(t *testing.T) { testKilledAndResumed(t, stream.Name, stream.ComesWith) })
	}
}

// mainRepository is the one that is renamed and forgotten. No other text in the world holds its name.
const mainRepository = "acme/zq7main"

// conformanceWorld is a small company in which other repositories' rows name mainRepository and a team.
func conformanceWorld() *world.World {
	w := sample.Company(1, newYear, 40)
	for _, r := range w.Repositories {
		r.Private = true // so that one that is hidden from the token does not pass for deleted
	}
	main, web, otter := w.Repository("acme/api"), w.Repository("acme/web"), w.Actor("amber-otter")
	main.Name = strings.TrimPrefix(mainRepository, "acme/")
	stays := w.TransferIssue(w.OpenIssue(main, otter, "Stays"), otter, web)
	blocker, fix := w.OpenIssue(main, otter, "Blocker"), w.OpenPull(main, otter, "Fix")
	w.AddLink(world.Link{From: stays, Kind: world.BlockedBy, To: blocker}, otter)
	w.AddLink(world.Link{From: fix, Kind: world.Closes, To: stays}, otter)
	w.AddCard(w.Boards[0], stays, otter)
	w.AddCard(w.Boards[0], blocker, otter)
	asking := w.OpenPull(web, otter, "Asks for reviews")
	w.RequestTeamReview(asking, otter, w.Organizations[0].Teams[0])
	w.RequestReview(asking, otter, w.Organizations[0].Teams[1].Members[0])
	w.Assign(asking, otter, otter)
	w.Release(main, otter, "api/v1")
	return w
}

func only(streams ...string) Request { return of("acme").with(Choices{Only: &streams}) }

// wantRowsOfStream fails unless the stream has tables, and each of them has a row or is excused.
func (g *rig) wantRowsOfStream(stream string, excused ...string) {
	g.t.Helper()
	var queries []string
	for _, table := range schema.OfStream(stream) {
		if !slices.Contains(excused, table.Name) {
			queries = append(queries, fmt.Sprintf("SELECT '%s' WHERE NOT EXISTS (FROM %[1]s)", table.Name))
		}
	}
	if len(queries) == 0 {
		g.t.Fatalf("no table in schema.Tables names the stream %s", stream)
	}
	for _, table := range g.query(strings.Join(queries, " UNION ALL ")) {
		g.t.Errorf("the stream %s stored no row in %s, so nothing tests it: give it some in sample.Company", stream, table)
	}
}

// testKilledAndResumed reads one stream, with any that bring its rows, and stops before the answer to its last request.
func testKilledAndResumed(t *testing.T, stream string, comesWith []string) {
	request := only(append([]string{stream}, comesWith...)...)
	whole := newRig(t, conformanceWorld())
	whole.options.Concurrency = 1
	last := whole.sync(request).cost.Requests
	whole.wantRowsOfStream(stream, bookkeeping...) // these may rest on another stream too
	wanted := whole.stored()

	g := whole.beside()
	g.interrupt(request, func(r fakehub.Request) bool { return r.Number == last })
	g.wantRows("SELECT outcome FROM runs", "interrupted")
	kept := g.stored()
	covered := g.query("SELECT repository_id FROM coverage WHERE stream = '" + stream + "'")
	for _, table := range schema.OfStream(stream) {
		// A covered repository has all its rows, and so has a stored item, discussion, deployment or run.
		var complete []string
		switch table.Parent.Owner {
		case schema.Repository:
			complete = covered
		case schema.Item, schema.Deployment, schema.WorkflowRun, schema.Discussion:
			complete = kept.ids(table.Parent.Owner.Tables...)
		}
		if stream == "files" { // they are read after their pull request is stored
			complete = textsOf(kept["file_listings"], func(r row) string { return r.text("pull_request_id") })
		}
		g.wantTables(wanted.where(table.Name, table.Parent.Column, complete), kept.where(table.Name, table.Parent.Column, complete))
	}

	want(t, "gaps", g.sync(Request{}).Gaps)
	g.wantTables(wanted, g.stored())
	// The two syncs together cover what the one did, and store nothing twice.
	records := []string{"SELECT repository_id, stream, covered_from::DATE, includes_open FROM coverage", "SELECT sum(new), sum(changed) FROM runs"}
	got, wantedRecords := g.queryAll(records...), whole.queryAll(records...)
	for _, query := range records {
		want(t, query, got[query], wantedRecords[query]...)
	}
}

// testRenamed renames everything that has a name, and gives the old names to newcomers.
func testRenamed(t *testing.T, g *rig, _ tables) {
	g.sync(of(mainRepository))
	g.hub.Edit(func(w *world.World) {
		acme, main, otter := w.Organization("acme"), w.Repository(mainRepository), w.Actor("amber-otter")
		name := main.Name
		w.RenameRepository(main, "renamed")
		w.RenameUser(otter, "stoat")
		w.OpenIssue(w.AddRepository(acme, name), w.AddUser("amber-otter"), "Same names, other ids")
		acme.Login, acme.Teams[0].Slug = "apex", "kernel"
		w.AddOrganization("acme")
	})
	g.hub.Advance(day)
	want(t, "gaps", g.sync(Request{}).Gaps)
	g.wantRows("SELECT name FROM targets", "apex", "apex/renamed")

	fresh := g.beside()
	fresh.sync(of("apex").with(Choices{Only: new(Streams())}))
	g.wantTables(fresh.stored(), g.stored())
}

// testForgotten works out what must go from the rows' own ids, so that a mistake in the registry shows.
func testForgotten(t *testing.T, g *rig, before tables) {
	doomed := before.ownedBy(before.where("repositories", "name", []string{mainRepository}).ids("repositories")...)
	g.forget(mainRepository, true)
	if bytes.Contains(g.file(), []byte(mainRepository)) {
		t.Error("the forgotten name is still in the file")
	}
	after := g.stored()
	for table, rows := range after {
		for _, r := range rows {
			if r.isOwnedBy(doomed) || strings.Contains(r.String(), mainRepository) {
				t.Errorf("%s keeps %s", table, r)
			}
		}
	}
	// A row that only names the repository may lose the name or go. testAccountColumns covers accounts.
	for table, rows := range before {
		left := textsOf(after[table], row.String)
		for _, r := range rows {
			mustStay := table != "actors" && !r.isOwnedBy(doomed) && !strings.Contains(r.String(), mainRepository)
			if mustStay && !slices.Contains(left, r.String()) {
				t.Errorf("%s lost %s", table, r)
			}
		}
	}

	want(t, "gaps", g.sync(Request{}).Gaps)
	for table, rows := range g.stored() {
		if slices.ContainsFunc(rows, func(r row) bool { return r.isOwnedBy(doomed) }) {
			t.Errorf("a sync brought forgotten rows back to %s", table)
		}
	}

	g.forget("acme", true)
	want(t, "tables that keep rows", slices.Sorted(maps.Keys(g.factCounts())))
}

// testAccessLost takes all access away. Every row must stay, and each repository must have a gap.
func testAccessLost(t *testing.T, g *rig, before tables) {
	ids := before.ids("repositories")
	for _, faults := range []fakehub.Faults{{Forbidden: ids}, {Hidden: ids}} {
		faults.BoardsForbidden, faults.TeamsForbidden, faults.MembersForbidden = true, true, true
		g.hub.SetFaults(faults)
		unread := gapNames(g.sync(Request{Refetch: true}).Unread())
		for _, r := range before["repositories"] {
			if !slices.Contains(unread, fmt.Sprint(r["name"], " all")) {
				t.Errorf("%s is not among the unread: %q", r["name"], unread)
			}
		}
		after := g.stored()
		delete(after, "gaps")
		g.wantTables(before, after)
	}
	g.hub.SetFaults(fakehub.Faults{})
	want(t, "gaps", g.sync(Request{}).Gaps)
	g.wantTables(before, g.stored())
}

// factCounts gives the number of rows in each table of GitHub's data that has any.
func (g *rig) factCounts() map[string]string {
	g.t.Helper()
	var queries []string
	for _, table := range factTables() {
		queries = append(queries, fmt.Sprintf("SELECT '%s', count(*) FROM %[1]s HAVING count(*) > 0", table.Name))
	}
	counts := map[string]string{}
	for _, line := range g.query(strings.Join(queries, " UNION ALL ")) {
		table, count, _ := strings.Cut(line, " ")
		counts[table] = count
	}
	return counts
}

func factTables() []schema.Table {
	return slices.DeleteFunc(slices.Clone(schema.Tables), func(t schema.Table) bool { return t.Kind != schema.Fact })
}

// where gives the rows of one table whose column holds one of the values.
func (ts tables) where(table, column string, values []string) tables {
	return tables{table: slices.DeleteFunc(slices.Clone(ts[table]), func(r row) bool { return !slices.Contains(values, r.text(column)) })}
}

func (ts tables) ids(names ...string) (ids []string) {
	for _, name := range names {
		ids = append(ids, textsOf(ts[name], func(r row) string { return r.text("id") })...)
	}
	return ids
}

// ownedBy gives the ids, with those of all the rows that belong to them at any depth.
func (ts tables) ownedBy(ids ...string) map[string]bool {
	owned := map[string]bool{}
	for _, id := range ids {
		owned[id] = true
	}
	for known := 0; known < len(owned); {
		known = len(owned)
		for _, rows := range ts {
			for _, r := range rows {
				if r.text("id") != "" && r.isOwnedBy(owned) {
					owned[r.text("id")] = true
				}
			}
		}
	}
	return owned
}

// isOwnedBy reports whether the row is one of these or belongs to one. A target_id only points elsewhere.
func (r row) isOwnedBy(ids map[string]bool) bool {
	for column := range r {
		isOwner := column == "id" || strings.HasSuffix(column, "_id") && column != "target_id"
		if isOwner && ids[r.text(column)] {
			return true
		}
	}
	return false
}

func (r row) text(column string) string {
	text, _ := r[column].(string)
	return text
}
