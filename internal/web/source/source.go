// Package source is how the pages and the API read the warehouse: a URL made into a request, the limits on a query, and errors worded for a visitor.
package source

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"runtime"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/thread"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Source is the warehouse, with what every question to it needs.
type Source struct {
	Warehouse *warehouse.Warehouse
	// Project gives the config as it is now.
	Project func() config.Project
	Now     func() time.Time
	// AsOf, if set, is the present for every report.
	AsOf time.Time
	// IsPublic says that the warehouse is a copy of the public rows alone.
	IsPublic bool
	Log      *slog.Logger
	// Flags go into each command that a page prints.
	Flags Flags
}

// queryTimeout is how long one page or API call may wait for and use the warehouse.
const queryTimeout = 20 * time.Second

// querySlots keeps a crowd of readers from taking every core, and from making a sync wait long for its turn.
var querySlots = make(chan struct{}, max(2, runtime.NumCPU()))

// Limited runs a query in its turn, and within the time limit.
func Limited[T any](ctx context.Context, query func(context.Context) (T, error)) (found T, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	select {
	case querySlots <- struct{}{}:
		defer func() { <-querySlots }()
		return query(ctx)
	case <-ctx.Done():
		return found, ctx.Err()
	}
}

// StatusOf gives the HTTP status for an error.
func StatusOf(err error) int {
	switch {
	case err == nil:
		return http.StatusOK
	case errors.Is(err, thread.ErrNotStored):
		return http.StatusNotFound
	case usage.Is(err):
		return http.StatusBadRequest
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled), errors.Is(err, warehouse.ErrMissing):
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// Explain words an error for a visitor. The server's own faults go to its log, since they may name its files.
func (s *Source) Explain(err error) string {
	switch {
	case StatusOf(err) == http.StatusBadRequest, StatusOf(err) == http.StatusNotFound:
		return s.CompleteCommands(err.Error())
	case errors.Is(err, warehouse.ErrMissing):
		return "There is no warehouse yet: run `" + s.Command(s.FirstSync()) + "`."
	case StatusOf(err) == http.StatusServiceUnavailable:
		return "This took too long. Try a shorter range, or again in a moment."
	}
	s.Log.Error("a page failed", "error", err)
	return "The warehouse could not be read. The server's log says why."
}

// Status is what is stored, what is missing, and what the last runs cost.
type Status struct {
	Coverage, Gaps, Runs, Unsynced, Unread *table.Table
	Health                                 health.Assessment
}

// Status reads what this server's visitors may know of it.
func (s *Source) Status(ctx context.Context) (Status, error) {
	sections, overall, err := report.Status(ctx, s.Warehouse, report.StatusOptions{Now: s.Now(), Complete: true})
	tables := map[string]*table.Table{}
	for _, section := range sections {
		tables[section.Name] = section.Table
	}
	return Status{tables["coverage"], tables["gaps"], tables["runs"], tables["unsynced"], tables["unread"], overall}, err
}

// Health assesses the whole warehouse, within the limits on a query. It holds private names, so only its numbers are for showing.
func (s *Source) Health(ctx context.Context) (health.Assessment, error) {
	return Limited(ctx, func(ctx context.Context) (overall health.Assessment, err error) {
		err = s.Warehouse.Read(ctx, func(lease *warehouse.Lease) error {
			state, err := health.Read(ctx, s.Warehouse, lease)
			overall = state.Overall()
			return err
		})
		return overall, err
	})
}
