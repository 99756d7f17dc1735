package warehouse

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"regexp"
	"strings"
)

// Models hold no data of their own, so they need no migrations: a file whose models differ
// from these gets them made again, in the order of their names.
//
//go:embed models/*.sql
var modelFiles embed.FS

// model is one file. Most make a view. One with a "refresh by" line makes a table, which the
// query below that line fills for the items in changed_items.
type model struct {
	definition          string
	table, key, refresh string
}

var (
	refreshLine = regexp.MustCompile(`(?m)^-- refresh by (\w+)\r?$`)
	modelTable  = regexp.MustCompile(`CREATE OR REPLACE TABLE (\w+)`)
	// namedColumns finds a view's column list, which must move inside: DuckDB cannot comment on those names.
	namedColumns = regexp.MustCompile(`(?s)VIEW ([\w]+) \((.*?)\n\) AS(.*);`)

	models, modelsDigest = loadModels()
)

func loadModels() (all []model, digest string) {
	scripts := loadScripts(modelFiles, "models")
	for _, script := range scripts {
		m := model{definition: script}
		if at := refreshLine.FindStringSubmatchIndex(script); at != nil {
			m = model{script[:at[0]], modelTable.FindStringSubmatch(script)[1], script[at[2]:at[3]], script[at[1]:]}
		}
		all = append(all, m)
	}
	return all, fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.ReplaceAll(strings.Join(scripts, ""), "\r", ""))))
}

func (l *Lease) makeModels(ctx context.Context) error {
	for _, m := range models {
		if _, err := l.Exec(ctx, namedColumns.ReplaceAllString(m.definition, "VIEW $1 AS FROM ($3\n) $1($2\n);")+comments(m.definition)); err != nil {
			return fmt.Errorf("make a model: %w", err)
		}
	}
	if _, err := l.Exec(ctx, "UPDATE hubtally_file SET models_digest = ?", modelsDigest); err != nil {
		return err
	}
	return l.RefreshAllItems(ctx)
}

// RefreshItems brings the models' tables up to date for the issues and pull requests whose
// ids a query gives. Whoever changes an item's rows calls it in the same transaction.
func (l *Lease) RefreshItems(ctx context.Context, ids string, args ...any) error {
	changed, err := l.Exec(ctx, "CREATE OR REPLACE TEMP TABLE changed_items (id VARCHAR); INSERT INTO changed_items "+ids, args...)
	for _, m := range models {
		if err == nil && changed > 0 && m.table != "" {
			_, err = l.Exec(ctx, fmt.Sprintf("DELETE FROM %s WHERE %s IN (FROM changed_items); INSERT INTO %[1]s %[3]s", m.table, m.key, m.refresh))
		}
	}
	if err != nil {
		return fmt.Errorf("refresh the models: %w", err)
	}
	return nil
}

// RefreshAllItems is RefreshItems for every item that is or was stored.
func (l *Lease) RefreshAllItems(ctx context.Context) error {
	return l.RefreshItems(ctx, `SELECT id FROM pull_requests UNION SELECT id FROM issues
		UNION SELECT id FROM pull_request_digests UNION SELECT id FROM issue_digests`)
}
