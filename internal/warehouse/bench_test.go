//go:build unix

package warehouse

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

type benchPost struct {
	ID     string `db:"id"`
	Author string `db:"author_id"`
	Body   string `db:"body"`
}

type benchPull struct {
	benchPost
	Repository  string    `db:"repository_id"`
	Number      int       `db:"number"`
	Title       string    `db:"title"`
	URL         string    `db:"url"`
	State       string    `db:"state"`
	Head        string    `db:"head_oid"`
	Created     time.Time `db:"created_at"`
	Fingerprint string    `db:"fingerprint"`
}

type benchComment struct {
	benchPost
	Item string `db:"item_id"`
}

type benchReview struct {
	benchPost
	Pull string `db:"pull_request_id"`
}

type benchCommit struct {
	Pull     string `db:"pull_request_id"`
	OID      string `db:"oid"`
	Headline string `db:"headline"`
}

type benchEvent struct {
	ID      string    `db:"id"`
	Item    string    `db:"item_id"`
	Type    string    `db:"type"`
	Created time.Time `db:"created_at"`
}

type benchAssignee struct {
	Item  string `db:"item_id"`
	Actor string `db:"actor_id"`
}

// benchBatch makes pull requests of 15 rows each over 8 tables.
func benchBatch(rng *rand.Rand, pulls int) *Batch {
	scopes := map[string]*Scope{}
	by := func(table, column string) *Scope {
		if scopes[table] == nil {
			scopes[table] = &Scope{Table: table, Key: []string{column}}
		}
		return scopes[table]
	}
	id := func() string { return fmt.Sprintf("PR_kwDO%016x", rng.Uint64()) }
	words := strings.Fields("fix the cache when a request fails and add tests for each retry path in client 42 build")
	text := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = words[rng.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	post := func(n int) benchPost { return benchPost{id(), fmt.Sprint("U_", rng.IntN(300)), text(n)} }
	var b Batch
	for range pulls {
		p, at := post(60), time.Unix(1.6e9+rng.Int64N(1e8), 0)
		key := []string{p.ID}
		Replace(&b, by("pull_requests", "id"), key, benchPull{p, "R_1", rng.IntN(1e6), text(7), "https://example.com/" + p.ID, "MERGED", id(), at, id()})
		Replace(&b, labelsByItem, key, label{p.ID, text(1)})
		Replace(&b, by("item_assignees", "item_id"), key, benchAssignee{p.ID, p.Author})
		Replace(&b, by("comments", "item_id"), key, benchComment{post(20), p.ID}, benchComment{post(20), p.ID})
		Replace(&b, by("reviews", "pull_request_id"), key, benchReview{post(5), p.ID}, benchReview{post(5), p.ID})
		Replace(&b, by("review_comments", "pull_request_id"), key, benchReview{post(20), p.ID})
		commit := func() benchCommit { return benchCommit{p.ID, id(), text(6)} }
		Replace(&b, by("pull_request_commits", "pull_request_id"), key, commit(), commit(), commit())
		event := func() benchEvent { return benchEvent{id(), p.ID, text(1), at} }
		Replace(&b, by("events", "item_id"), key, event(), event(), event(), event())
	}
	return &b
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkFirstSync writes 2,000 pull requests to a lease, then scans their events.
func BenchmarkFirstSync(b *testing.B) {
	const perLease = 2000
	for _, pulls := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(pulls), func(b *testing.B) {
			for b.Loop() {
				w, rng := newWarehouse(b), rand.New(rand.NewPCG(1, 2))
				write(b, w, "SELECT 1")
				var writing time.Duration
				for range pulls / perLease {
					batch := benchBatch(rng, perLease)
					start := cpuTime(b)
					apply(b, w, batch)
					writing += cpuTime(b) - start
				}
				start := cpuTime(b)
				read[int](b, w, "SELECT count(DISTINCT item_id) FROM events GROUP BY type")
				b.ReportMetric(float64((cpuTime(b) - start).Milliseconds()), "scan-cpu-ms")
				b.ReportMetric(writing.Seconds()*1000/float64(pulls), "cpu-ms/pull")
				info, err := os.Stat(w.Path())
				must(b, err)
				b.ReportMetric(float64(info.Size())/1e6, "file-MB")
			}
		})
	}
}
