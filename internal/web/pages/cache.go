package pages

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/hubtally/hubtally/internal/web/source"
)

const (
	maxViews = 64
	syncJob  = "sync"
	// staleLimit is how old a page may be during a sync, whose commits would otherwise keep every reader waiting.
	staleLimit = time.Minute
	// During a sync a page is renewed once it is restFactor times as old as it took to build, so that the sync keeps
	// the CPU and the file. It is renewed at longestRest in any case, to be ready before staleLimit.
	restFactor  = 100
	longestRest = 40 * time.Second
)

// dataVersion changes when the warehouse or the config does.
func (s *Site) dataVersion() string { return fmt.Sprint(s.Project(), s.Warehouse.Version()) }

// memo keeps one costly value until its version changes.
type memo[T any] struct {
	mu      sync.Mutex
	version string
	value   T
}

func (m *memo[T]) get(version string, compute func() (T, error)) (T, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.version != version {
		value, err := compute()
		if err != nil {
			return value, err
		}
		m.version, m.value = version, value
	}
	return m.value, nil
}

// last gives the value that is kept, whatever its version.
func (m *memo[T]) last() T {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.value
}

// viewCache keeps built pages until the warehouse, the config or the minute changes. A running sync's commits do not count, but its end does.
type viewCache struct {
	building singleflight.Group
	// isRenewing is set while a view is being built in the background.
	isRenewing atomic.Bool
	mu         sync.Mutex
	views      map[string]keptView
}

// moment is what a view was built from.
type moment struct {
	time time.Time
	// settled tells the config and the finished syncs, and latest the commits of a running one too.
	settled, latest string
	isSyncing       bool
}

func (s *Site) moment() moment {
	settled, isSyncing := s.Warehouse.SettledVersion(syncJob)
	now := s.Now()
	return moment{now, fmt.Sprint(s.Project(), settled), fmt.Sprint(now.Unix()/60, s.Warehouse.Version()), isSyncing}
}

type keptView struct {
	*view
	began moment
	took  time.Duration
}

func (c *viewCache) get(ctx context.Context, s *Site, p *page, query url.Values) (*view, error) {
	now, key := s.moment(), p.path+"?"+query.Encode()
	c.mu.Lock()
	kept := c.views[key]
	c.mu.Unlock()

	build := func() (*view, error) {
		built, err, _ := c.building.Do(now.settled+key, func() (any, error) {
			// Others may be waiting for the same page, so one visitor's leaving must not end it.
			return source.Limited(context.WithoutCancel(ctx), func(ctx context.Context) (*view, error) {
				began := s.moment()
				v, err := s.build(ctx, p, query)
				if err == nil {
					c.keep(key, keptView{v, began, s.Now().Sub(began.time)})
				}
				return v, err
			})
		})
		return built.(*view), err
	}
	switch age := now.time.Sub(kept.began.time).Abs(); {
	case kept.began.settled != now.settled:
		return build()
	case kept.began.latest == now.latest:
		return kept.view, nil
	case !now.isSyncing || kept.IsEmpty || age >= staleLimit:
		return build()
	case age >= min(kept.took*restFactor, longestRest):
		c.renew(build)
	}
	return kept.view, nil
}

// renew builds in the background, unless another view is being renewed.
func (c *viewCache) renew(build func() (*view, error)) {
	wasRenewing := c.isRenewing.Swap(true)
	if wasRenewing {
		return
	}
	go func() {
		defer c.isRenewing.Store(false)
		// A failure, even a panic, reaches the first reader who has to wait for the page.
		defer func() { _ = recover() }()
		_, _ = build()
	}()
}

// keep stores a view unless a later one is there, and makes room by dropping the oldest.
func (c *viewCache) keep(key string, built keptView) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.views == nil {
		c.views = map[string]keptView{}
	}
	if !c.views[key].began.time.After(built.began.time) {
		c.views[key] = built
	}
	if len(c.views) > maxViews {
		byAge := func(a, b string) int { return c.views[a].began.time.Compare(c.views[b].began.time) }
		delete(c.views, slices.MinFunc(slices.Collect(maps.Keys(c.views)), byAge))
	}
}
