package web

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	// queryTimeout is how long one page or API call may wait for and use the warehouse.
	queryTimeout = 20 * time.Second
	maxViews     = 64
	syncJob      = "sync"
	// staleLimit is how old a page may be during a sync, whose commits would otherwise keep every reader waiting.
	staleLimit = 30 * time.Second
)

// querySlots keeps a crowd of readers from taking every core, and from making a sync wait long for its turn.
var querySlots = make(chan struct{}, max(2, runtime.NumCPU()))

// limited runs a query in its turn, and within the time limit.
func limited(ctx context.Context, query func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	select {
	case querySlots <- struct{}{}:
		defer func() { <-querySlots }()
		return query(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// stamp changes when the warehouse or the config does.
func (s *Site) stamp() string {
	stamp := fmt.Sprint(s.Project())
	if info, err := os.Stat(s.Warehouse.Path()); err == nil {
		stamp += fmt.Sprint(info.ModTime().UnixNano(), info.Size())
	}
	return stamp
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
	// isRenewing is set while its successor is being built with no reader waiting.
	isRenewing atomic.Bool
}

func (c *viewCache) get(ctx context.Context, s *Site, p *page, query url.Values) (*view, error) {
	now, project, key := s.Now(), fmt.Sprint(s.Project()), p.path+"?"+query.Encode()
	version := fmt.Sprint(now.Unix()/60, s.stamp())
	c.mu.Lock()
	if c.project != project || len(c.views) > maxViews {
		c.project, c.views = project, map[string]*keptView{}
	}
	views := c.views
	kept := views[key]
	c.mu.Unlock()

	build := func() (any, error) {
		fresh := &keptView{version: version, began: now}
		// Others may be waiting for the same page, so one visitor's leaving must not end it.
		err := limited(context.WithoutCancel(ctx), func(ctx context.Context) (err error) {
			fresh.view, err = s.build(ctx, p, query)
			return err
		})
		c.mu.Lock()
		defer c.mu.Unlock()
		if other := views[key]; err == nil && (other == nil || !other.began.After(now)) {
			views[key] = fresh
		}
		return fresh.view, err
	}
	switch {
	case kept != nil && kept.version == version:
		return kept.view, nil
	case kept != nil && !kept.IsEmpty && now.Sub(kept.began) < staleLimit && s.Warehouse.Running(syncJob):
		if kept.isRenewing.CompareAndSwap(false, true) {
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
