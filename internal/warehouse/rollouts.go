package warehouse

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/shipping"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// repositoriesPerSweep trades the memory that their commits take against the number of scans.
const repositoriesPerSweep = 50

const inRepositories = " WHERE repository_id IN (SELECT unnest(?::VARCHAR[]))"

// StoreRollouts works the rollouts out again for the repositories whose source or facts have changed.
// The conventions are those of StoreSettings.
func (l *Lease) StoreRollouts(ctx context.Context, delivery config.Delivery) error {
	stale, err := l.staleSources(ctx, delivery)
	if err == nil && len(stale) > 0 {
		err = l.replaceRollouts(ctx, catalogName, stale)
	}
	if err != nil {
		return err
	}
	return l.markRolloutsCurrent(ctx, delivery)
}

// rolloutCheck finds the stored rollouts that do not fit a reader's config, once for all of that reader's connections.
type rolloutCheck struct {
	delivery config.Delivery
	once     sync.Once
	stale    []shipping.Source
	err      error
}

// shadowRollouts hides stale rollouts behind temporary tables. It waits for the first statement that reads them, so that others pay nothing.
func (l *Lease) shadowRollouts(ctx context.Context, statement string) error {
	if l.rollouts == nil || l.hasShadowedRollouts || !schema.ReadsRollouts(statement) {
		return nil
	}
	l.hasShadowedRollouts = true
	check := l.rollouts
	check.once.Do(func() { check.stale, check.err = l.staleSinceMarked(ctx, check.delivery) })
	stale, err := check.stale, check.err
	if err != nil || len(stale) == 0 {
		return err
	}
	for _, name := range schema.RolloutTables {
		if _, err := l.Exec(ctx, "CREATE TEMP TABLE "+name+" AS FROM "+quoteTable(name)); err != nil {
			return err
		}
	}
	if err := l.replaceRollouts(ctx, "temp", stale); err != nil {
		return err
	}
	_, err = l.Exec(ctx, keepTemporaries)
	return err
}

// shadowRolloutsForOwnViews is for a reader that may use the user's own views, whose names tell nothing of what they read.
func (l *Lease) shadowRolloutsForOwnViews(ctx context.Context) error {
	var models []string
	for _, t := range schema.Tables {
		models = append(models, t.Name)
	}
	definitions, err := First[string](ctx, l, "SELECT string_agg(sql) FROM duckdb_views() WHERE NOT internal AND NOT list_contains(?::VARCHAR[], view_name)", models)
	if err != nil {
		return err
	}
	return l.shadowRollouts(ctx, definitions)
}

// replaceRollouts writes the rows of these repositories to the tables in a catalog.
func (l *Lease) replaceRollouts(ctx context.Context, catalog string, sources []shipping.Source) error {
	var ids []string
	for _, source := range sources {
		ids = append(ids, source.RepositoryID)
	}
	for _, name := range schema.RolloutTables {
		if _, err := l.Exec(ctx, "DELETE FROM "+catalog+".main."+name+inRepositories, ids); err != nil {
			return err
		}
	}
	var rows Batch
	Insert(&rows, "rollout_sources", sources...)
	deploying := slices.DeleteFunc(slices.Clone(sources), func(s shipping.Source) bool { return len(s.Chosen) == 0 })
	for some := range slices.Chunk(deploying, repositoriesPerSweep) {
		facts, err := l.shippingFacts(ctx, some)
		if err != nil {
			return fmt.Errorf("read what deployments rest on: %w", err)
		}
		for _, source := range some {
			result := shipping.Sweep(*facts[source.RepositoryID])
			Insert(&rows, "rollouts", result.Rollouts...)
			Insert(&rows, "shipments", result.Shipments...)
			Insert(&rows, "failed_rollouts", result.Failures...)
		}
	}
	for _, sets := range groupBy(rows.sets, func(s *rowSet) string { return s.table }) {
		if err := l.appendRows(ctx, catalog, sets); err != nil {
			return fmt.Errorf("append to %s: %w", sets[0].table, queryError(ctx, err))
		}
	}
	return nil
}

func (l *Lease) shippingFacts(ctx context.Context, sources []shipping.Source) (map[string]*shipping.Facts, error) {
	facts, sourceOf := map[string]*shipping.Facts{}, map[string]shipping.Source{}
	var kinds []string
	for _, source := range sources {
		facts[source.RepositoryID], sourceOf[source.RepositoryID] = &shipping.Facts{}, source
		kinds = append(kinds, source.Kind)
	}
	slices.Sort(kinds)
	ids := withAttempts(sources)
	attempts, err := Select[shipping.Attempt](ctx, l, shipping.FactsSQL+"FROM ("+attemptsOf(slices.Compact(kinds))+")"+inRepositories, ids)
	if err != nil {
		return nil, err
	}
	for _, a := range attempts {
		if sourceOf[a.RepositoryID].Includes(a) {
			facts[a.RepositoryID].Attempts = append(facts[a.RepositoryID].Attempts, a)
		}
	}
	pulls, err := Select[shipping.Pull](ctx, l, shipping.FactsSQL+"SELECT repository_id, id, commit_oid, merged_at FROM merged"+inRepositories, ids)
	if err != nil {
		return nil, err
	}
	for _, pull := range pulls {
		facts[pull.RepositoryID].Pulls = append(facts[pull.RepositoryID].Pulls, pull)
	}
	commits, err := Select[shipping.Commit](ctx, l, shipping.FactsSQL+"FROM ancestry"+inRepositories, ids)
	for _, commit := range commits {
		facts[commit.RepositoryID].Commits = append(facts[commit.RepositoryID].Commits, commit)
	}
	return facts, err
}
