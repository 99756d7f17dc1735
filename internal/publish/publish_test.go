package publish_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func smallCompany() *world.World { return sample.Company(3, today, 80) }

func TestChangesReachClickHouse(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s store) {
		w := smallCompany()
		otter, api := w.Actor("amber-otter"), w.Repository("acme/api")
		board := w.AddBoard(w.Organization("acme"), "Chores", "Todo", "Done")
		doomed, kept := w.OpenIssue(api, otter, "Doomed"), w.OpenIssue(api, otter, "Kept")
		removed, draft := w.AddCard(board, kept, otter), w.AddDraftCard(board, otter, "Draft")
		hub := serve(t, w)
		whole, shards := collect(t, hub, ""), []collector{collect(t, hub, "", "--shard", "1/2"), collect(t, hub, "", "--shard", "2/2")}
		each := func(step func(collector)) {
			step(whole)
			for _, shard := range shards {
				step(shard)
				shard.publish(s)
			}
		}
		each(func(collector) {})
		both := fmt.Sprintf("SELECT count() FROM (SELECT id FROM DB.issues UNION ALL SELECT id FROM DB.cards) WHERE id IN ('%s', '%s')", doomed.ID, removed.ID)
		s.want(both, "2")

		hub.Advance(time.Hour)
		hub.Edit(func(w *world.World) {
			w.DeleteIssue(doomed)
			w.RemoveCard(removed, otter)
			// Whichever shard has the draft, one of these crosses to the other.
			w.ConvertDraftCard(draft, otter, w.Repository("acme/web"))
			for _, name := range []string{"web", "mobile", "playground"} {
				w.TransferIssue(api.Issues[0], otter, w.Repository("acme/"+name))
			}
		})
		hub.Advance(time.Hour)
		each(func(c collector) { c.run("sync", "--full") })
		s.want(both, "0")
		whole.wantCounts(s, "card_changes") // a card's observed changes do not follow it to another shard
		whole.wantReport(s, "issues")
		whole.wantReport(s, "tasks")

		before := whole.run("report", "flow")
		each(func(c collector) { c.configure("bots: {logins: [amber-otter, hazel-finch, brisk-heron]}") })
		if whole.run("report", "flow") == before {
			t.Error("the config changes nothing")
		}
		whole.wantReport(s, "flow")

		each(func(c collector) { c.try(t.Context(), "forget", "acme/api", "--execute") })
		s.want("SELECT count() FROM DB.repositories WHERE name = 'acme/api'", "0")
		whole.wantReport(s, "throughput")
	})
}

func TestOneShardNeverDeletesAnothersRow(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s store) {
		hub := serve(t, smallCompany())
		shards := []collector{collect(t, hub, "", "--shard", "1/2"), collect(t, hub, "", "--shard", "2/2")}
		const shared = "FROM DB.boards WHERE number = 1"
		for _, shard := range shards {
			shard.publish(s)
		}
		for i, shard := range slices.Backward(shards) {
			s.want("SELECT count() "+shared, "1")
			shard.write("DELETE FROM boards WHERE number = 1")
			if got := shard.publish(s)["boards"]; got != (change{"boards", 0, 1}) {
				t.Errorf("shard %d sent %v", i+1, got)
			}
		}
		s.want("SELECT count() "+shared, "0")
	})
}

// Many rows share a bucket here, and equal changes to two of them must not cancel out.
func TestTheSameChangeToManyRowsIsSeen(t *testing.T) {
	s := newStore(t, nodes(t)[0])
	c := collect(t, serve(t, smallCompany()), "")
	c.write("INSERT INTO labels BY NAME SELECT l.* REPLACE ('made-' || n AS id, 'x' AS name) FROM (FROM labels LIMIT 1) l, range(5000) r(n)")
	c.publish(s)
	c.write("UPDATE labels SET name = 'y' WHERE id LIKE 'made-%'")
	if changes := c.publish(s); changes["labels"] != (change{"labels", 5000, 0}) {
		t.Errorf("sent %v", changes)
	}
}

// proxied puts a proxy before a store's first node, and lets handle decide what becomes of each request.
func proxied(t *testing.T, s store, handle func(body []byte, w http.ResponseWriter, r *http.Request, pass func(http.ResponseWriter, []byte))) store {
	target, err := url.Parse(s.nodes[0])
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		handle(body, w, r, func(w http.ResponseWriter, body []byte) {
			r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
			proxy.ServeHTTP(w, r)
		})
	}))
	t.Cleanup(server.Close)
	s.nodes = append([]string{server.URL}, s.nodes[1:]...)
	return s
}

func watching(t *testing.T, s store, see func(statement []byte)) store {
	return proxied(t, s, func(body []byte, w http.ResponseWriter, _ *http.Request, pass func(http.ResponseWriter, []byte)) {
		see(body)
		pass(w, body)
	})
}

// intercepting lets onInsert decide what becomes of each insert.
func intercepting(t *testing.T, s store, onInsert func(table string, body []byte, w http.ResponseWriter, r *http.Request, pass func(http.ResponseWriter, []byte))) store {
	insertInto := regexp.MustCompile("^INSERT INTO \\S+`(\\w+)_rows`")
	return proxied(t, s, func(body []byte, w http.ResponseWriter, r *http.Request, pass func(http.ResponseWriter, []byte)) {
		if match := insertInto.FindSubmatch(body); match != nil {
			onInsert(string(match[1]), body, w, r, pass)
		} else {
			pass(w, body)
		}
	})
}

// dying passes half of a table's rows on, and then calls kill.
func dying(t *testing.T, s store, fatal string, kill func()) store {
	return intercepting(t, s, func(table string, body []byte, w http.ResponseWriter, _ *http.Request, pass func(http.ResponseWriter, []byte)) {
		if table == fatal {
			lines := bytes.SplitAfter(body, []byte("\n"))
			body, w = bytes.Join(lines[:len(lines)/2], nil), httptest.NewRecorder()
			defer kill()
		}
		pass(w, body)
	})
}

func TestAnIdlePublishNeverMarksTheCopyUnfinished(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s store) {
		c := collect(t, serve(t, smallCompany()), "")
		c.publish(s)
		c.wantNothingSent(intercepting(t, s, func(table string, body []byte, w http.ResponseWriter, _ *http.Request, pass func(http.ResponseWriter, []byte)) {
			if table != "publishers" || bytes.Contains(body, []byte(`\N`)) {
				t.Errorf("it sent %.300s", body)
			}
			pass(w, body)
		}))
	})
}

func TestARefusedInsertStopsTheOthers(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s store) {
		c := collect(t, serve(t, smallCompany()), "")
		var inserts atomic.Int32
		through := intercepting(t, s, func(table string, body []byte, w http.ResponseWriter, r *http.Request, pass func(http.ResponseWriter, []byte)) {
			switch {
			case table == "publishers":
				pass(w, body)
			case inserts.Add(1) == 2:
				http.Error(w, "DB::Exception: no space left", http.StatusInternalServerError)
			default:
				<-r.Context().Done()
			}
		})
		if code, _, messages := c.try(t.Context(), through.publishing()...); code != 1 || !strings.Contains(messages, "no space left") {
			t.Errorf("exit code %d: %s", code, messages)
		}
	})
}

func TestAKilledPublishIsFinishedByTheNext(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s store) {
		c := collect(t, serve(t, smallCompany()), "")
		ctx, kill := context.WithCancel(t.Context())
		defer kill()
		through := dying(t, s, "pull_requests", kill)
		if code, _, messages := c.try(ctx, through.publishing()...); code != 130 {
			t.Fatalf("exit code %d: %s", code, messages)
		}
		arrived := decode[int](t, s.ask("SELECT count() FROM DB.pull_requests"))
		if _, _, messages := c.try(t.Context(), "report", "flow", "--warehouse", s.url()); !strings.Contains(messages, "has not finished") {
			t.Errorf("the report does not tell: %q", messages)
		}
		// A process that is killed outright leaves its folder too.
		if err := os.MkdirAll(filepath.Join(c.path()+".publish", "issues.tsv"), 0o700); err != nil {
			t.Fatal(err)
		}
		if sent := c.publish(s)["pull_requests"].Sent; arrived == 0 || sent == 0 || s.ask("SELECT count() FROM DB.pull_requests") != fmt.Sprint(arrived+sent) {
			t.Errorf("%d arrived, and then %d were sent", arrived, sent)
		}
		if _, err := os.Stat(c.path() + ".publish"); err == nil {
			t.Error("the folder is left")
		}
		c.wantCounts(s)
		c.wantReport(s, "flow")
		c.wantNothingSent(s)
	})
}

func TestSourcesStayApartUntilOneIsTakenOver(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s store) {
		// The two worlds use the same ids for different things.
		one, other := collect(t, serve(t, smallCompany()), ""), collect(t, serve(t, sample.Company(4, today, 40)), "")
		one.publish(s)
		other.refuses(2, "--take-over", s.publishing()...)
		other.publish(s, "--source", "lab")
		one.wantReport(s, "throughput")
		one.wantNothingSent(s)
		want := other.run("report", "releases")
		if got := one.run("report", "releases", "--warehouse", s.url(), "--source", "lab"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}

		// The first publisher's clock was far ahead.
		s.ask("INSERT INTO DB.publishers_rows (_source, _key, _shard, _version, shard, warehouse) " +
			"SELECT _source, _key, _shard, _version * 2, shard, warehouse FROM DB.publishers_rows WHERE _source = 'default' SETTINGS insert_distributed_sync = 1")
		other.publish(s, "--take-over")
		other.wantReport(s, "throughput")
		other.wantNothingSent(s)
		other.wantNothingSent(s, "--source", "lab")
		one.refuses(2, "--take-over", s.publishing()...)
	})
}

func TestAColumnIsAddedToAnOlderSchema(t *testing.T) {
	onEachEngine(t, func(t *testing.T, s store) {
		c := collect(t, serve(t, smallCompany()), "")
		c.publish(s)
		c.write("ALTER TABLE labels ADD COLUMN due DATE; COMMENT ON COLUMN labels.due IS 'New.'; UPDATE labels SET due = '9999-12-31'")
		sent := c.publish(s)["labels"].Sent
		for _, node := range s.nodes {
			if got := s.askAt(t.Context(), node, "SELECT count() FROM DB.labels WHERE due = '2105-01-01'"); sent == 0 || got != fmt.Sprint(sent) {
				t.Errorf("%d rows were sent, and %s have the column", sent, got)
			}
		}
		// An older hubtally can still publish there.
		c.write("COMMENT ON COLUMN labels.due IS NULL")
		c.publish(s)
		s.want("SELECT count() FROM DB.labels WHERE isNull(due)", fmt.Sprint(sent))
	})
}
