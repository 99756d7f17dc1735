package publish_test

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

var (
	rounds = flag.Int("rounds", 12, "how many rounds of random changes to publish")
	seed   = flag.Uint64("seed", 1, "the seed of those changes")
)

func (c collector) wantExact(on store) {
	c.t.Helper()
	c.wantNothingSent(on, "--full")
}

// byHand changes the file as another DuckDB client would.
func (c collector) byHand(statement string) {
	c.t.Helper()
	db, err := sql.Open("duckdb", c.path())
	if err != nil {
		c.t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(c.t.Context(), statement); err != nil {
		c.t.Fatal(err)
	}
}

// backUp gives the function that restores the file.
func (c collector) backUp() (restore func()) {
	saved, err := os.ReadFile(c.path())
	if err != nil {
		c.t.Fatal(err)
	}
	return func() {
		if err := os.WriteFile(c.path(), saved, 0o600); err != nil {
			c.t.Fatal(err)
		}
	}
}

func TestRandomChangesLeaveAnExactCopy(t *testing.T) {
	often, seldom := newStore(t, nodes(t)[0]), newStore(t, nodes(t)[0])
	hub, random := serve(t, smallCompany()), rand.New(rand.NewPCG(*seed, 0))
	c := collect(t, hub, "", "--with", "ci,files,discussions")
	restore := c.backUp()
	syncChanges := func() {
		hub.Edit(func(w *world.World) {
			for range 1 + random.IntN(6) {
				sample.RandomChange(w, random)
			}
		})
		hub.Advance(time.Hour)
		c.try(t.Context(), "sync")
	}
	configs := []string{companyConfig, "conventions: {approval_comments: ['.']}", "bots: {logins: [amber-otter]}", "delivery: {sources: {'acme/*': merges}}"}
	events := []func(){
		func() {},
		func() { c.try(t.Context(), "sync", "--full") },
		func() { c.configure(configs[random.IntN(len(configs))]) },
		func() { c.try(t.Context(), "forget", "acme/web", "--execute") },
		func() { restore(); syncChanges() },
		func() {
			c.byHand("DELETE FROM reviews WHERE hash(id) % 9 = 0")
			c.try(t.Context(), "verify", "--repair")
		},
		func() {
			ctx, kill := context.WithCancel(t.Context())
			defer kill()
			undo := c.backUp()
			c.write("UPDATE issues SET title = title || '!'")
			c.try(ctx, dying(t, often, "issues", kill).publishing()...)
			undo()
		},
	}
	c.publish(often)
	c.publish(seldom)
	for round := range *rounds {
		syncChanges()
		if round%2 == 1 {
			events[random.IntN(len(events))]()
		}
		c.publish(often)
		c.wantExact(often)
		if t.Failed() {
			t.Fatalf("in round %d of seed %d", round, *seed)
		}
	}
	c.publish(seldom)
	c.wantExact(seldom)
	c.wantCounts(often)
}

// compared publishes, and gives the tables whose rows ClickHouse was asked for: all of them, or some.
func (c collector) compared(s store) (wholly, partly []string) {
	c.t.Helper()
	var mu sync.Mutex
	comparison := regexp.MustCompile("^SELECT (_bucket|_key).* FROM \\S+`(\\w+)_rows`")
	c.publish(watching(c.t, s, func(statement []byte) {
		mu.Lock()
		defer mu.Unlock()
		if match := comparison.FindSubmatch(statement); match != nil && string(match[1]) == "_bucket" {
			wholly = append(wholly, string(match[2]))
		} else if match != nil {
			partly = append(partly, string(match[2]))
		}
	}))
	slices.Sort(wholly)
	return wholly, partly
}

func TestOnlyWhatChangedIsCompared(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s store) {
		hub := serve(t, smallCompany())
		c := collect(t, hub, "")
		c.publish(s)
		if wholly, partly := c.compared(s); len(wholly)+len(partly) > 0 {
			t.Errorf("with nothing changed, it compared %q and %q", wholly, partly)
		}

		hub.Advance(time.Hour)
		c.run("sync")
		// These read the time of the last sync.
		timed := []string{"ci_jobs", "ci_runs", "link_intervals", "status_spans", "task_flow"}
		wholly, partly := c.compared(s)
		if slices.ContainsFunc(wholly, func(name string) bool { return !slices.Contains(timed, name) }) || slices.Contains(partly, "pull_request_flow") {
			t.Errorf("after an idle sync, it compared %q and %q", wholly, partly)
		}

		hub.Edit(func(w *world.World) {
			api, otter := w.Repository("acme/api"), w.Actor("amber-otter")
			w.Merge(w.OpenPull(api, otter, "One more", w.NewCommit(api, otter, "One more", w.Now)), otter)
		})
		hub.Advance(time.Hour)
		c.run("sync")
		wholly, partly = c.compared(s)
		for _, name := range []string{"pull_requests", "events", "commits", "pull_request_flow", "credited_commits"} {
			if slices.Contains(wholly, name) || !slices.Contains(partly, name) {
				t.Errorf("after one pull request, %s is not compared in part: %q and %q", name, wholly, partly)
			}
		}

		// A merge of old versions is no loss.
		for _, node := range s.nodes {
			s.askAt(t.Context(), node, "OPTIMIZE TABLE DB."+s.stored("coverage")+" FINAL")
		}
		if wholly, partly := c.compared(s); len(wholly)+len(partly) > 0 {
			t.Errorf("after a merge, it compared %q and %q", wholly, partly)
		}
		c.wantExact(s)
	})
}

// stored names the table that holds one node's rows.
func (s store) stored(name string) string {
	if len(s.nodes) > 1 {
		return name + "_local"
	}
	return name + "_rows"
}

func TestRowsThatClickHouseLostAreSentAgain(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s store) {
		c := collect(t, serve(t, smallCompany()), "")
		c.publish(s)
		// On a cluster, the other node keeps its share.
		s.ask("TRUNCATE TABLE DB." + s.stored("events"))
		s.ask("DROP TABLE DB." + s.stored("pull_request_flow"))
		if changes := c.publish(s); len(changes) != 2 {
			t.Errorf("sent %v", changes)
		}
		c.wantCounts(s)
	})
}

func TestChangesByHandAreNoticedByTheirCountOrByAFullComparison(t *testing.T) {
	s := newStore(t, nodes(t)[0])
	c := collect(t, serve(t, smallCompany()), "")
	c.publish(s)
	c.byHand("DELETE FROM labels WHERE id = (SELECT min(id) FROM labels); UPDATE teams SET name = 'Mine' WHERE id = (SELECT min(id) FROM teams)")
	if changes := c.publish(s); changes["labels"].Deleted != 1 {
		t.Errorf("sent %v", changes)
	}
	if changes := c.publish(s, "--full"); changes["teams"].Sent != 1 {
		t.Errorf("--full sent %v", changes)
	}
}

func TestAnEmptyListIsAChangeFromNull(t *testing.T) {
	s := newStore(t, nodes(t)[0])
	c := collect(t, serve(t, smallCompany()), "")
	c.write("UPDATE commits SET coauthor_emails = NULL")
	c.publish(s)
	c.write("UPDATE commits SET coauthor_emails = []")
	c.publish(s)
	s.want("SELECT count() FROM DB.credited_commits WHERE coauthors_are_read = 0", "0")
}

func TestAWriteDuringAPublishIsNotLost(t *testing.T) {
	s := newStore(t, nodes(t)[0])
	c := collect(t, serve(t, smallCompany()), "")
	c.publish(s)
	restore := c.backUp()
	c.configure("bots: {logins: [amber-otter]}")
	// A summary is read between the survey and the copy.
	rename := sync.OnceFunc(func() { c.write("UPDATE teams SET name = 'For a while'") })
	c.publish(watching(t, s, func(statement []byte) {
		if strings.HasPrefix(string(statement), "SELECT _bucket") {
			rename()
		}
	}))
	s.want("SELECT DISTINCT name FROM DB.teams", "For a while")
	restore()
	c.publish(s)
	c.wantExact(s)
}

// Its hashes may put the same rows in other parts, so that comparing some parts would delete rows that are still there.
func TestNotesFromAnotherDuckDBAreNotUsed(t *testing.T) {
	s := newStore(t, nodes(t)[0])
	c := collect(t, serve(t, smallCompany()), "")
	c.publish(s)
	const others = "_source, _key, _shard, shard, warehouse, finished_at, warehouse_format"
	s.ask("INSERT INTO DB.publishers_rows (" + others + ", _version, _notes) SELECT " + others +
		`, _version + 1, replaceOne(_notes, '"Engine":"v', '"Engine":"v0.') FROM DB.publishers_rows FINAL`)
	if wholly, _ := c.compared(s); !slices.Contains(wholly, "pull_requests") {
		t.Errorf("it compared only %q", wholly)
	}
}

// An earlier release put each row in the bucket of its key, and left no notes.
func TestRowsInOtherBucketsAreMoved(t *testing.T) {
	s := newStore(t, nodes(t)[0])
	c := collect(t, serve(t, smallCompany()), "")
	events := c.publish(s)["events"].Sent
	s.ask("INSERT INTO DB.events_rows (_source, _key, _shard, _bucket, _hash, _version) SELECT _source, _key, _shard, _bucket + 1, _hash, _version + 1 FROM DB.events_rows")
	s.ask("ALTER TABLE DB.publishers_rows DROP COLUMN _notes")
	if changes := c.publish(s); fmt.Sprint(changes) != fmt.Sprint(map[string]change{"events": {"events", events, 0}}) {
		t.Errorf("sent %v", changes)
	}
	c.wantExact(s)
}
