package web

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	// queryTimeout is how long one page or API call may wait for and use the warehouse.
	queryTimeout = 20 * time.Second
	maxViews     = 64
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
	version  string
	views    map[string]*view
}

func (c *viewCache) get(ctx context.Context, s *Site, p *page, query url.Values) (*view, error) {
	version := fmt.Sprint(s.Now().Unix()/60, s.stamp())
	key := p.path + "?" + query.Encode()
	c.mu.Lock()
	if c.version != version || len(c.views) >= maxViews {
		c.version, c.views = version, map[string]*view{}
	}
	views := c.views
	v := views[key]
	c.mu.Unlock()
	if v != nil {
		return v, nil
	}
	built, err, _ := c.building.Do(version+key, func() (any, error) {
		var v *view
		// Others may be waiting for the same page, so one visitor's leaving must not end it.
		err := limited(context.WithoutCancel(ctx), func(ctx context.Context) (err error) {
			v, err = s.build(ctx, p, query)
			return err
		})
		if err == nil {
			c.mu.Lock()
			views[key] = v
			c.mu.Unlock()
		}
		return v, err
	})
	return built.(*view), err
}
