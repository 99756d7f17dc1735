package mirror

import (
	"context"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// typicalLabels sizes the list of a repository's labels, which is light in any case.
const typicalLabels = 30

type repositoryLabelRow struct {
	ID           string `db:"id"`
	RepositoryID string `db:"repository_id"`
	Name         string `db:"name"`
}

var repositoryLabelScope = scope("labels", "repository_id")

// listLabels carries a label's new name to every item that has it. A rename changes nothing in their fingerprints.
func (r *run) listLabels(repo *repository) {
	if len(repo.passes) == 0 || r.result.Estimate != nil {
		return
	}
	batch.Walk[repositoryLabelRow]{
		Ask: batch.Ask{ID: repo.ID, Fragments: []string{"RepositoryLabels"}, Work: 1}, Path: []string{"labels"}, Expected: typicalLabels,
	}.Collect(r.queue, func(all *batch.Page[repositoryLabelRow], _ []string, broke error) error {
		key := streamKey{repo.ID, "labels"}
		if broke != nil {
			r.setGaps(key, streamGap(repo.Name, repo.ID, broke))
			return nil
		}
		r.setGaps(key)
		var rows []repositoryLabelRow
		var oldNames, newNames []string
		for _, label := range distinct(all.Nodes, func(label *repositoryLabelRow) string { return label.ID }) {
			rows = append(rows, repositoryLabelRow{label.ID, repo.ID, label.Name})
			if old, isStored := r.stored.labels[label.ID]; isStored && old.RepositoryID == repo.ID && old.Name != label.Name {
				oldNames, newNames = append(oldNames, old.Name), append(newNames, label.Name)
			}
		}
		err := r.audit(repo.Name, "labels", keysOf(rows, func(row repositoryLabelRow) string { return row.Name }), "SELECT name FROM labels WHERE repository_id = ?", repo.ID)
		if err != nil {
			return err
		}
		r.write(func(c *changes) {
			warehouse.Replace(&c.Batch, repositoryLabelScope, []string{repo.ID}, rows...)
			if len(oldNames) > 0 {
				c.renameLabels(repo.ID, oldNames, newNames)
			}
		})
		return nil
	})
}

// renameLabels runs before the commit's own rows are written, as those have the new names already.
func (c *changes) renameLabels(repositoryID string, oldNames, newNames []string) {
	var renames warehouse.Batch
	for table, column := range map[string]string{"item_labels": "name", "events": "label"} {
		renames.Exec(`UPDATE `+table+` SET `+column+` = ($2::VARCHAR[])[list_position($1::VARCHAR[], `+column+`)]
			WHERE list_contains($1::VARCHAR[], `+column+`)
			AND item_id IN (SELECT id FROM pull_requests WHERE repository_id = $3 UNION ALL SELECT id FROM issues WHERE repository_id = $3)`,
			oldNames, newNames, repositoryID)
	}
	c.before = append(c.before, func(ctx context.Context, lease *warehouse.Lease, _ *Tally) error {
		if err := renames.Apply(ctx, lease); err != nil {
			return err
		}
		return lease.RefreshItems(ctx, "SELECT DISTINCT item_id FROM item_labels WHERE list_contains(?::VARCHAR[], name)", newNames)
	})
}
