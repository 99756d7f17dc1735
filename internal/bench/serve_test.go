package bench

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
)

const (
	servedPulls = 100_000
	// visitsPerPage makes the 95th percentile the second slowest.
	visitsPerPage = 20
	readers       = 20
	syncedPulls   = 2_000
)

// servedPages leaves out Boards and Scout, for which the year has no data.
var servedPages = []string{"", "attention", "flow", "reviews", "issues", "people", "bots", "data", "rows"}

// start runs a command until stop is called or the benchmark ends.
func (w workspace) start(args ...string) (stop func()) {
	w.b.Helper()
	command := exec.CommandContext(w.b.Context(), w.binary, append([]string{"--api-url", w.apiURL, "--log-level", "warn"}, args...)...)
	command.Dir, command.Env, command.Stderr = w.dir, []string{"PATH=" + os.Getenv("PATH")}, os.Stderr
	if err := command.Start(); err != nil {
		w.b.Fatal(err)
	}
	stop = func() { _, _ = command.Process.Kill(), command.Wait() } // their errors are that it was killed
	w.b.Cleanup(stop)
	return stop
}

// serve starts the dashboard, which runs until stop is called or the benchmark ends, and gives its address.
func (w workspace) serve() (root string, stop func()) {
	w.b.Helper()
	free, err := new(net.ListenConfig).Listen(w.b.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		w.b.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	stop = w.start("serve", "--as-of", yearsEnd, "--listen", address)
	for range 200 {
		_, err = visit(w.b.Context(), "http://"+address+"/assets/site.css")
		if err == nil {
			return "http://" + address, stop
		}
		time.Sleep(50 * time.Millisecond)
	}
	w.b.Fatal(err)
	return "", stop
}

// browser keeps each reader's connection open, as a real one does.
var browser = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: readers}}

func visit(ctx context.Context, address string) (took time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, err
	}
	started := time.Now()
	response, err := browser.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", address, response.Status)
	}
	return time.Since(started), err
}

// pageAddress is a page's default view. Each variant is a new query to the server's cache.
func pageAddress(root, page string, variant int) string {
	address := fmt.Sprintf("%s/%s?variant=%d", root, page, variant)
	if page == "rows" {
		address += "&report=throughput&rows=merged"
	}
	return address
}

func BenchmarkPages(b *testing.B) {
	year := filledWorkspace(b, yearOf(servedPulls))
	year.storeRollouts(b)
	root, _ := year.serve()
	variant := 0
	for _, page := range servedPages {
		b.Run(cmp.Or(page, "overview"), func(b *testing.B) {
			var uncached, cached []time.Duration
			for b.Loop() {
				for range visitsPerPage {
					variant++
					for _, times := range []*[]time.Duration{&uncached, &cached} {
						took, err := visit(b.Context(), pageAddress(root, page, variant))
						if err != nil {
							b.Fatal(err)
						}
						*times = append(*times, took)
					}
				}
			}
			b.ReportMetric(percentile(95, uncached), "uncached-p95-ms")
			b.ReportMetric(percentile(95, cached), "cached-p95-ms")
		})
	}
}

// BenchmarkReadersDuringSync sets readers who never pause, and a sync in another process, each against itself alone.
// Every run has a new server and a new copy of the warehouse, so both sides of a ratio begin alike.
func BenchmarkReadersDuringSync(b *testing.B) {
	const turns = 5 // one alone varies by a fifth
	hub := fakehub.Start(sample.Uniform(syncedPulls), fakehub.Options{Limit: ampleQuota})
	defer hub.Close()
	year := filledWorkspace(b, yearOf(servedPulls))
	year.apiURL = hub.URL
	for _, cache := range []string{"warm", "cold"} {
		b.Run("cache="+cache, func(b *testing.B) {
			var alone, crowded time.Duration
			var quiet, busy []time.Duration
			for b.Loop() {
				for range turns {
					alone += year.copyFor(b).timeSync()
					var took time.Duration
					busy = append(busy, year.copyFor(b).visitsDuring(cache == "warm", func(w workspace) { took = w.timeSync() })...)
					quiet = append(quiet, year.copyFor(b).visitsDuring(cache == "warm", func(workspace) { time.Sleep(took) })...)
					crowded += took
				}
			}
			b.ReportMetric(percentile(95, busy)/percentile(95, quiet), "p95/no-sync")
			b.ReportMetric(crowded.Seconds()/alone.Seconds(), "sync/alone")
			b.ReportMetric(percentile(95, busy), "page-p95-ms")
			b.ReportMetric(alone.Seconds()/float64(b.N*turns), "sync-alone-s")
			b.ReportMetric(float64(len(busy))/float64(b.N*turns), "pages")
		})
	}
}

// copyFor gives another workspace with the same warehouse.
func (w workspace) copyFor(b *testing.B) workspace {
	b.Helper()
	other := newWorkspace(b, w.apiURL)
	if err := os.CopyFS(other.dir, os.DirFS(w.dir)); err != nil {
		b.Fatal(err)
	}
	return other
}

func (w workspace) timeSync() time.Duration {
	started := time.Now()
	w.run("sync", "acme/uniform")
	return time.Since(started)
}

// visitsDuring has the readers go round the pages while work runs. With a warm cache, in which every page has been
// visited, they go on until it ends. With a cold one they go round once, or later visits would hide the first.
func (w workspace) visitsDuring(isWarm bool, work func(workspace)) []time.Duration {
	root, stop := w.serve()
	defer stop()
	if isWarm {
		for n := range servedPages {
			w.visitPage(root, n)
		}
	}
	var isOver atomic.Bool
	var reading sync.WaitGroup
	defer reading.Wait()
	defer isOver.Store(true)
	own := make([][]time.Duration, readers)
	for reader := range readers {
		reading.Go(func() {
			for n := 0; isWarm && !isOver.Load() || !isWarm && n < len(servedPages); n++ {
				own[reader] = append(own[reader], w.visitPage(root, reader+n))
			}
		})
	}
	work(w)
	isOver.Store(true)
	reading.Wait()
	return slices.Concat(own...)
}

func (w workspace) visitPage(root string, n int) time.Duration {
	took, err := visit(w.b.Context(), pageAddress(root, servedPages[n%len(servedPages)], 0))
	if err != nil {
		w.b.Error(err)
	}
	return took
}
