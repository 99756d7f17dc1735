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

// serve starts the dashboard, which runs until the benchmark ends, and gives its address.
func (w workspace) serve() string {
	w.b.Helper()
	free, err := new(net.ListenConfig).Listen(w.b.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		w.b.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	server := exec.CommandContext(w.b.Context(), w.binary, "--api-url", w.apiURL, "serve", "--as-of", yearsEnd, "--listen", address)
	server.Dir, server.Env, server.Stderr = w.dir, []string{"PATH=" + os.Getenv("PATH")}, os.Stderr
	if err := server.Start(); err != nil {
		w.b.Fatal(err)
	}
	w.b.Cleanup(func() { _ = server.Wait() }) // its error is that it was killed
	for range 200 {
		_, err = visit(w.b.Context(), "http://"+address+"/assets/site.css")
		if err == nil {
			return "http://" + address
		}
		time.Sleep(50 * time.Millisecond)
	}
	w.b.Fatal(err)
	return ""
}

func visit(ctx context.Context, address string) (took time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, err
	}
	started := time.Now()
	response, err := http.DefaultClient.Do(request)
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
	root := filledWorkspace(b, yearOf(servedPulls)).serve()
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

// BenchmarkReadersDuringSync times a sync in another process, alone and then under readers who never pause.
func BenchmarkReadersDuringSync(b *testing.B) {
	hub := fakehub.Start(sample.Uniform(syncedPulls), fakehub.Options{Limit: ampleQuota})
	defer hub.Close()
	var alone, crowded time.Duration
	var times []time.Duration
	for b.Loop() {
		took, _ := syncUnder(b, hub.URL, 0)
		alone += took
		took, visits := syncUnder(b, hub.URL, readers)
		crowded, times = crowded+took, append(times, visits...)
	}
	b.ReportMetric(alone.Seconds()/float64(b.N), "sync-alone-s")
	b.ReportMetric(crowded.Seconds()/float64(b.N), "sync-with-readers-s")
	b.ReportMetric(float64(len(times))/float64(b.N), "pages")
	b.ReportMetric(percentile(95, times), "page-p95-ms")
}

func syncUnder(b *testing.B, apiURL string, crowd int) (took time.Duration, visits []time.Duration) {
	w := filledWorkspace(b, yearOf(servedPulls))
	w.apiURL = apiURL
	root := w.serve()
	syncing, done := context.WithCancel(b.Context())
	var reading sync.WaitGroup
	defer reading.Wait()
	defer done()
	own := make([][]time.Duration, crowd)
	for reader := range crowd {
		reading.Go(func() {
			for n := reader; syncing.Err() == nil; n++ {
				took, err := visit(b.Context(), pageAddress(root, servedPages[n%len(servedPages)], 0))
				if err != nil {
					b.Error(err)
					return
				}
				own[reader] = append(own[reader], took)
			}
		})
	}
	started := time.Now()
	w.run("sync", "acme/uniform")
	took = time.Since(started)
	done()
	reading.Wait()
	return took, slices.Concat(own...)
}
