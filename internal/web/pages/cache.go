package pages

import (
	"context"
	"fmt"
	"net/url"
	"os"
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
	staleLimit = 30 * time.Second
)

// dataVersion changes when the warehouse or the config does.
func (s *Site) dataVersion() string {
	version := fmt.Sprint(s.Project())
	if info, err := os.Stat(s.Warehouse.Path()); err == nil {
		version += fmt.Sprint(info.ModTime().UnixNano(), info.Size())
	}
	return version
}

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

// viewCache keeps built pages until the warehouse, the config or the minute changes.
type viewCache struct {
	building singleflight.Group
	mu       sync.Mutex
	project  string
	views    map[string]*keptView
}

type keptView struct {
	*view
	version string
	began   time.Time
	// isRenewing is set while a newer view is being built in the background.
	isRenewing atomic.Bool
}

func (c *viewCache) get(ctx context.Context, s *Site, p *page, query url.Values) (*view, error) {
	now, project, key := s.Now(), fmt.Sprint(s.Project()), p.path+"?"+query.Encode()
	version := fmt.Sprint(now.Unix()/60, s.dataVersion())
	c.mu.Lock()
	if c.project != project || len(c.views) > maxViews {
		c.project, c.views = project, map[string]*keptView{}
	}
	views := c.views
	kept := views[key]
	c.mu.Unlock()

	build := func() (any, error) {
		// Others may be waiting for the same page, so one visitor's leaving must not end it.
		v, err := source.Limited(context.WithoutCancel(ctx), func(ctx context.Context) (*view, error) { return s.build(ctx, p, query) })
		c.mu.Lock()
		defer c.mu.Unlock()
		if other := views[key]; err == nil && (other == nil || !other.began.After(now)) {
			views[key] = &keptView{view: v, version: version, began: now}
		}
		return v, err
	}
	switch {
	case kept != nil && kept.version == version:
		return kept.view, nil
	case kept != nil && !kept.IsEmpty && now.Sub(kept.began) < staleLimit && s.Warehouse.Running(syncJob):
		wasRenewing := kept.isRenewing.Swap(true)
		if !wasRenewing {
			go func() {
				defer kept.isRenewing.Store(false)
				// A failure, even a panic, reaches the first reader who has to wait for the page.
				defer func() { _ = recover() }()
				_, _, _ = c.building.Do(version+key, build)
			}()
		}
		return kept.view, nil
	}
	built, err, _ := c.building.Do(version+key, build)
	return built.(*view), err
}
