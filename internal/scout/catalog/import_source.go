package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// scoutNames gives the names that a column may have in a GitHub Scout database, besides its own.
var scoutNames = map[string]string{
	"contributors": "contributors_count", "releases": "releases_count", "owner": "owner_login", "license": "license_spdx",
	"size_kb": "disk_usage_kb", "readme_length": "readme_length_chars", "latest_release": "latest_release_tag",
}

// soundValues gives the condition that a value must meet, for the columns that rankings rest on.
var soundValues = map[string]string{"created_at": "isfinite(%s)", "stars": "%s >= 0"}

// stageSource copies the source into the temporary tables new_repositories, new_snapshots, new_readmes and new_sightings.
func stageSource(ctx context.Context, lease *warehouse.Lease) error {
	have, err := warehouse.Select[string](ctx, lease, `SELECT lower(concat_ws('.', schema_name, table_name, column_name))
		FROM duckdb_columns() WHERE database_name = 'source' AND table_oid IN (SELECT table_oid FROM duckdb_tables() WHERE database_name = 'source')`)
	if err != nil {
		return err
	}
	s := source{lease, have}
	switch {
	case s.has("main.hubtally_file.github_host") && s.has("scout.repositories.id"):
		return s.stageWarehouse(ctx)
	case s.has("main.repositories.id") && s.has("main.repositories.full_name"):
		return s.stageGitHubScout(ctx)
	}
	return errors.New("it has no scout tables: name a warehouse that a crawl has filled, or a GitHub Scout database")
}

type source struct {
	lease   *warehouse.Lease
	columns []string // as schema.table.column
}

func (s source) has(column string) bool { return slices.Contains(s.columns, column) }

func (s source) stageWarehouse(ctx context.Context) error {
	hosts, err := warehouse.Select[string](ctx, s.lease, "SELECT github_host FROM source.main.hubtally_file WHERE github_host IS NOT NULL")
	if err != nil {
		return err
	}
	for _, host := range hosts {
		if err := s.lease.BindHost(ctx, host); err != nil {
			return err
		}
	}
	for from, to := range map[string]string{"repositories": "repositories", "repo_snapshots": "snapshots", "readmes": "readmes", "sightings": "sightings"} {
		if err := s.copy(ctx, "scout."+from, "new_"+to, nil); err != nil {
			return err
		}
	}
	return nil
}

func (s source) stageGitHubScout(ctx context.Context) error {
	names := map[string]string{"name": "full_name"}
	for ours, theirs := range scoutNames {
		if s.has("main.repositories." + theirs) {
			names[ours] = theirs
		}
	}
	if err := s.copy(ctx, "main.repositories", "new_repositories", names); err != nil {
		return err
	}
	if slices.ContainsFunc(s.columns, func(c string) bool { return strings.HasPrefix(c, "main.repo_snapshots.") }) {
		if !s.has("main.repo_snapshots.repo_id") || !s.has("main.repo_snapshots.snapshot_at") {
			return errors.New("its repo_snapshots lacks repo_id or snapshot_at: restore those columns")
		}
		if err := s.copy(ctx, "main.repo_snapshots", "new_snapshots", map[string]string{"repository_id": "repo_id", "taken_at": "snapshot_at"}); err != nil {
			return err
		}
	}
	// It keeps no time of the last sighting, but a snapshot is one.
	_, err := s.lease.Exec(ctx, `UPDATE new_repositories SET is_imported = true, needs_enrichment = true, enriched_at = NULL, etag = NULL,
		owner = coalesce(owner, split_part(name, '/', 1)),
		checked_at = greatest(scraped_at, (SELECT max(taken_at) FROM new_snapshots WHERE repository_id = id))`)
	return err
}

// copy takes the columns that the source has, under our names or those given. A value of the wrong type becomes null,
// unless rankings rest on it.
func (s source) copy(ctx context.Context, from, to string, names map[string]string) error {
	columns, err := warehouse.Select[table.Column](ctx, s.lease,
		"SELECT column_name, data_type FROM duckdb_columns() WHERE database_name = 'temp' AND table_name = ?", to)
	if err != nil {
		return err
	}
	if (to == "new_repositories" || to == "new_snapshots") && !s.has(from+".stars") {
		return fmt.Errorf("its table %s has no column stars: restore that column", from)
	}
	var casts []string
	for _, c := range columns {
		name := c.Name
		if names[name] != "" {
			name = names[name]
		}
		value := `t."` + name + `"`
		if c.Type == "TIMESTAMP" { // by way of a zone, which a plain cast from text would drop
			value = "TRY_CAST(" + value + " AS TIMESTAMPTZ)"
		}
		if !s.has(from + "." + name) {
			continue
		}
		value = fmt.Sprintf("TRY_CAST(%s AS %s)", value, c.Type)
		casts = append(casts, fmt.Sprintf(`%s AS "%s"`, value, c.Name))
		if condition, isChecked := soundValues[c.Name]; isChecked {
			if err := s.checkColumn(ctx, from, name, fmt.Sprintf(condition, value)); err != nil {
				return err
			}
		}
	}
	if len(casts) > 0 {
		_, err = s.lease.Exec(ctx, fmt.Sprintf("INSERT INTO %s BY NAME SELECT %s FROM source.%s t", to, strings.Join(casts, ", "), from))
	}
	return err
}

// checkColumn refuses the first row with a value that does not meet the condition. Null stays unknown.
func (s source) checkColumn(ctx context.Context, from, column, condition string) error {
	type fault struct {
		Row   int64  `db:"row"`
		Name  string `db:"label"`
		Value string `db:"value"`
	}
	label := "NULL"
	for _, name := range []string{"repository_id", "repo_id", "name", "full_name"} { // the last is the most telling
		if s.has(from + "." + name) {
			label = "t." + name
		}
	}
	faults, err := warehouse.Select[fault](ctx, s.lease, fmt.Sprintf(`SELECT t.rowid + 1 AS "row", %s::VARCHAR AS label, t.%s::VARCHAR AS value
		FROM source.%s t WHERE t.%[2]s IS NOT NULL AND (%[4]s) IS NOT TRUE ORDER BY 1 LIMIT 1`, label, column, from, condition))
	if err != nil || len(faults) == 0 {
		return err
	}
	return fmt.Errorf("row %d of %s (%.140q): %s %.80q cannot be read: correct it, or set it to null", faults[0].Row, from, faults[0].Name, column, faults[0].Value)
}
