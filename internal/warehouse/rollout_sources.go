package warehouse

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/shipping"
)

// SourceCandidates sums up what could count as deployments, of these kinds, by the repository's id.
func (l *Lease) SourceCandidates(ctx context.Context, kinds []string) (map[string][]shipping.Candidate, error) {
	rows, err := Select[struct {
		RepositoryID string `db:"repository_id"`
		shipping.Candidate
	}](ctx, l, shipping.FactsSQL+`SELECT repository_id, r.name AS repository, kind, selector, count(deployed_at) AS successes, sum(hash(a))::VARCHAR AS digest
		FROM (`+attemptsOf(kinds)+`) a JOIN repositories r ON r.id = repository_id GROUP BY ALL`)
	candidates := map[string][]shipping.Candidate{}
	for _, row := range rows {
		candidates[row.RepositoryID] = append(candidates[row.RepositoryID], row.Candidate)
	}
	return candidates, err
}

// sources gives each repository's source of deployments, without its fingerprint.
func (l *Lease) sources(ctx context.Context, delivery config.Delivery) (sources []shipping.Source, err error) {
	names, err := l.byRepository(ctx, "SELECT id AS repository_id, name AS text FROM repositories")
	if err != nil {
		return nil, err
	}
	rules := shipping.NewRules(delivery)
	candidates, err := l.SourceCandidates(ctx, rules.Kinds())
	for _, id := range slices.Sorted(maps.Keys(names)) {
		source := rules.Choose(names[id], candidates[id])
		source.RepositoryID = id
		sources = append(sources, source)
	}
	return sources, err
}

// attemptsOf names each kind in a query of its own, so that DuckDB skips the others' tables.
func attemptsOf(kinds []string) string {
	var queries []string
	for _, kind := range kinds {
		queries = append(queries, "FROM attempts WHERE kind = "+QuoteText(kind))
	}
	return strings.Join(queries, " UNION ALL ")
}

// staleSources gives the sources whose fingerprint is not the stored one.
func (l *Lease) staleSources(ctx context.Context, delivery config.Delivery) ([]shipping.Source, error) {
	sources, err := l.sources(ctx, delivery)
	if err != nil {
		return nil, fmt.Errorf("find the sources of deployments: %w", err)
	}
	histories, err := l.historyDigests(ctx, withAttempts(sources))
	if err != nil {
		return nil, err
	}
	stored, err := l.byRepository(ctx, "SELECT repository_id, fingerprint AS text FROM rollout_sources")
	for i, source := range sources {
		sources[i].Fingerprint = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, shipping.Version, source, histories[source.RepositoryID])))
	}
	return slices.DeleteFunc(sources, func(s shipping.Source) bool { return stored[s.RepositoryID] == s.Fingerprint }), err
}

// historyDigests sums up the commits and merges of these repositories.
func (l *Lease) historyDigests(ctx context.Context, ids []string) (map[string]string, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return l.byRepository(ctx, shipping.FactsSQL+`SELECT repository_id, sum(digest)::VARCHAR AS text FROM (
		SELECT repository_id, hash(oid, parent_oids, committed_at) AS digest FROM ancestry
		UNION ALL SELECT repository_id, hash(id, commit_oid, merged_at) FROM merged)`+inRepositories+" GROUP BY ALL", ids)
}

// withAttempts gives the ids of the repositories whose history matters.
func withAttempts(sources []shipping.Source) []string {
	ids := []string{}
	for _, source := range sources {
		if len(source.Chosen) > 0 {
			ids = append(ids, source.RepositoryID)
		}
	}
	return ids
}

func (l *Lease) byRepository(ctx context.Context, query string, args ...any) (map[string]string, error) {
	rows, err := Select[struct {
		ID   string `db:"repository_id"`
		Text string `db:"text"`
	}](ctx, l, query, args...)
	texts := map[string]string{}
	for _, row := range rows {
		texts[row.ID] = row.Text
	}
	return texts, err
}
