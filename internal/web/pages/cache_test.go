package pages

import (
	"errors"
	"net/url"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hubtally/hubtally/internal/config"
)

// countedPage is a page whose views tell which build made them. It is for use in a synctest bubble.
type countedPage struct {
	*page
	t       *testing.T
	site    *Site
	project config.Project
	builds  atomic.Int64
	took    time.Duration
	commits int64
}

func newCountedPage(t *testing.T, took time.Duration) *countedPage {
	c := &countedPage{t: t, site: blankSite(t), project: config.Defaults(), took: took}
	c.site.Now, c.site.Project = time.Now, func() config.Project { return c.project }
	c.page = &page{path: "/counted", build: func(v *view) error {
		v.Title = strconv.FormatInt(c.builds.Add(1), 10)
		time.Sleep(c.took)
		return nil
	}}
	return c
}

func (c *countedPage) expect(when string, query url.Values, build int) {
	c.t.Helper()
	if v, err := c.site.views.get(c.t.Context(), c.site, c.page, query); err != nil || v.Title != strconv.Itoa(build) {
		c.t.Errorf("%s: want build %d, got %s, %v", when, build, v.Title, err)
	}
}

// expectBuilds lets a renewal end first.
func (c *countedPage) expectBuilds(when string, builds int64) {
	c.t.Helper()
	time.Sleep(c.took)
	synctest.Wait()
	if got := c.builds.Load(); got != builds {
		c.t.Errorf("%s: %d builds, want %d", when, got, builds)
	}
}

func (c *countedPage) commit() {
	c.t.Helper()
	c.commits++
	path, at := c.site.Warehouse.Path(), time.Unix(c.commits, 0)
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, at, at)); err != nil {
		c.t.Fatal(err)
	}
}

func (c *countedPage) beginSync() (end func()) {
	c.t.Helper()
	end, err := c.site.Warehouse.Claim(syncJob)
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(end)
	return end
}

func TestDuringASyncReadersGetThePreviousPageUntilItHasRested(t *testing.T) {
	for took, rest := range map[time.Duration]time.Duration{50 * time.Millisecond: 5 * time.Second, 3 * time.Second: longestRest} {
		synctest.Test(t, func(t *testing.T) {
			c := newCountedPage(t, took)
			c.expect("at first", nil, 1)
			c.beginSync()
			c.commit()
			time.Sleep(rest - 2*took)
			c.expect("while it rests", nil, 1)
			c.expectBuilds("while it rests", 1)
			for range 5 {
				c.commit()
				c.expect("while it is renewed", nil, 1)
			}
			c.expectBuilds("after its rest", 2)
			c.expect("once it is renewed", nil, 2)
			time.Sleep(staleLimit)
			c.expect("once it is too old", nil, 3)
			c.project.BugLabels = []string{"defect"}
			c.expect("after a change of config", nil, 4)
		})
	}
}

func TestAFinishedWriteShowsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCountedPage(t, time.Second)
		c.expect("at first", nil, 1)
		c.expect("with no change", nil, 1)
		c.commit()
		c.expect("with no sync running", nil, 2)

		end := c.beginSync()
		c.commit()
		end()
		end = c.beginSync()
		c.expect("when one sync follows another", nil, 3)

		c.commit()
		other := url.Values{"by": {"month"}}
		c.expect("after the last commit", other, 4)
		end()
		c.expect("after the sync", nil, 5)
		c.expect("when it no longer runs", other, 6)
	})
}

func TestReadersShareABuildAcrossCommits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCountedPage(t, time.Second)
		c.beginSync()
		var readers sync.WaitGroup
		for range 5 {
			readers.Go(func() { c.expect("side by side", nil, 1) })
			synctest.Wait()
			c.commit()
		}
		readers.Wait()
	})
}

func TestAFullCacheDropsOnlyItsOldestView(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCountedPage(t, time.Millisecond)
		variant := func(n int) url.Values { return url.Values{"variant": {strconv.Itoa(n)}} }
		for n := 1; n <= maxViews+1; n++ {
			c.expect("at first", variant(n), n)
		}
		c.expect("the second oldest", variant(2), 2)
		c.expect("the oldest", variant(1), maxViews+2)
	})
}
