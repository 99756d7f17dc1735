package catalog

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Imported counts what an import did. Unreadable rows lack an id, a name or a snapshot's time.
type Imported struct{ New, Updated, Snapshots, Unreadable int }

// A search or poll sets the summary columns and an enrichment sets the details, so each group is merged by its own time.
const (
	summaryColumns = `name owner owner_type description url homepage_url license size_kb stars forks open_issues primary_language
		is_archived is_fork is_template is_private created_at updated_at pushed_at checked_at`
	detailColumns = `labels languages language_bytes topics readme_path readme_length readme_score releases latest_release latest_release_at
		commits last_commit_oid last_commit_at branches watchers issues pull_requests open_pull_requests contributors enriched_at`
)

// matchSQL finds the id that each new row is to be stored under: its own if that is stored, else that of a row of the
// same name, stored or new. As in a crawl, another creation day means that the name was taken over.
const matchSQL = `
CREATE TEMP TABLE matches AS
WITH candidates AS (
	SELECT id, name, created_at, checked_at, true AS is_stored FROM scout.repositories
	UNION ALL SELECT id, name, created_at, checked_at, id IN (SELECT id FROM scout.repositories) FROM new_repositories
)
SELECT n.id AS source_id, first(c.id ORDER BY c.is_stored DESC, (c.is_stored AND c.id = n.id) DESC, c.checked_at DESC, c.id) AS target_id
FROM new_repositories n JOIN candidates c ON lower(c.name) = lower(n.name)
WHERE coalesce(abs(epoch(c.created_at) - epoch(n.created_at)) < 86400, true) GROUP BY n.id;

UPDATE new_snapshots SET repository_id = target_id FROM matches WHERE repository_id = source_id;
UPDATE new_readmes SET repository_id = target_id FROM matches WHERE repository_id = source_id;
UPDATE new_sightings SET repository_id = target_id FROM matches WHERE repository_id = source_id;

CREATE TEMP TABLE incoming AS
SELECT n.* REPLACE (target_id AS id, min(scraped_at) OVER (PARTITION BY target_id) AS scraped_at)
FROM new_repositories n JOIN matches ON source_id = n.id
QUALIFY row_number() OVER (PARTITION BY target_id ORDER BY checked_at DESC, source_id) = 1;

CREATE TEMP TABLE fresher AS
SELECT id, coalesce(n.checked_at > r.checked_at, r.checked_at IS NULL AND n.checked_at IS NOT NULL) AS in_summary,
	coalesce(n.enriched_at > r.enriched_at, r.enriched_at IS NULL AND (n.enriched_at IS NOT NULL OR in_summary)) AS in_details
FROM incoming n JOIN scout.repositories r USING (id)`

var mergeSQL = `
UPDATE scout.repositories r SET ` + takeKnown(summaryColumns) + `, gone_at = n.gone_at, etag = NULL
	FROM incoming n JOIN fresher f USING (id) WHERE r.id = n.id AND in_summary;
UPDATE scout.repositories r SET ` + takeKnown(detailColumns) + `, needs_enrichment = n.needs_enrichment, needs_contributors = n.needs_contributors IS TRUE
	FROM incoming n JOIN fresher f USING (id) WHERE r.id = n.id AND in_details;
UPDATE scout.repositories r SET scraped_at = least(r.scraped_at, n.scraped_at), contributors = coalesce(r.contributors, n.contributors)
	FROM incoming n WHERE r.id = n.id;

DELETE FROM scout.readmes WHERE repository_id IN (SELECT id FROM fresher JOIN incoming USING (id) WHERE in_details AND enriched_at IS NOT NULL);
INSERT INTO scout.readmes SELECT DISTINCT ON (repository_id) * FROM new_readmes
	WHERE repository_id NOT IN (SELECT id FROM fresher WHERE NOT in_details) AND repository_id NOT IN (SELECT repository_id FROM scout.readmes);
MERGE INTO scout.sightings s
	USING (SELECT repository_id, query, min(first_found_at) AS earliest, max(last_found_at) AS latest FROM new_sightings GROUP BY ALL) n USING (repository_id, query)
	WHEN MATCHED THEN UPDATE SET first_found_at = least(s.first_found_at, earliest), last_found_at = greatest(s.last_found_at, latest)
	WHEN NOT MATCHED THEN INSERT VALUES (n.repository_id, n.query, earliest, latest);

INSERT INTO scout.repositories SELECT * REPLACE (coalesce(labels, []) AS labels, coalesce(languages, []) AS languages,
	coalesce(language_bytes, []) AS language_bytes, coalesce(topics, []) AS topics, coalesce(readme_length, 0) AS readme_length,
	coalesce(readme_score, 0) AS readme_score, needs_contributors IS TRUE AS needs_contributors)
	FROM incoming ANTI JOIN fresher USING (id)`

func takeKnown(columns string) string {
	var sets []string
	for column := range strings.FieldsSeq(columns) {
		sets = append(sets, fmt.Sprintf("%s = coalesce(n.%[1]s, r.%[1]s)", column))
	}
	return strings.Join(sets, ", ")
}

// Import merges another warehouse's scout tables, or a GitHub Scout database, in one transaction, and then scores.
func Import(ctx context.Context, w *warehouse.Warehouse, path string, weights config.Weights, now time.Time) (result Imported, err error) {
	release, err := w.Claim(job)
	if err != nil {
		return result, err
	}
	defer release()
	err = w.WriteFrom(ctx, path, func(lease *warehouse.Lease) error {
		if err := stageSource(ctx, lease); err != nil {
			return fmt.Errorf("cannot import %s: %w", path, err)
		}
		return result.merge(ctx, lease)
	})
	if err != nil {
		return Imported{}, err
	}
	_, err = Score(ctx, w, weights, now)
	return result, err
}

func (result *Imported) merge(ctx context.Context, lease *warehouse.Lease) (err error) {
	for _, step := range []struct {
		sql   string
		tally *int
	}{
		{"DELETE FROM new_repositories WHERE id IS NULL OR name IS NULL", &result.Unreadable},
		{"DELETE FROM new_snapshots WHERE repository_id IS NULL OR taken_at IS NULL", &result.Unreadable},
		{matchSQL, new(int)},
		{mergeSQL, &result.New},
		{`INSERT INTO scout.repo_snapshots SELECT DISTINCT ON (repository_id, taken_at) *
			FROM new_snapshots ANTI JOIN scout.repo_snapshots USING (repository_id, taken_at)`, &result.Snapshots},
		{`UPDATE scout.repositories SET snapshot_at = greatest(snapshot_at, newest)
			FROM (SELECT repository_id, max(taken_at) AS newest FROM new_snapshots GROUP BY ALL) WHERE id = repository_id`, new(int)},
	} {
		rows, err := lease.Exec(ctx, step.sql)
		if err != nil {
			return err
		}
		*step.tally += int(rows)
	}
	result.Updated, err = count(ctx, lease, "fresher WHERE in_summary OR in_details")
	return err
}
