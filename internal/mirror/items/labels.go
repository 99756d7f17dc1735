package items

import (
	"cmp"
	"context"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// typicalLabels sizes a list of labels of which none is stored, which is light in any case.
const typicalLabels = 30

type repositoryLabelRow struct {
	ID           string `db:"id"`
	RepositoryID string `db:"repository_id"`
	Name         string `db:"name"`
}

func (r *reader) expectedLabels(repo *stream.Repository) int {
	return cmp.Or(r.labelCounts[repo.ID], typicalLabels)
}

// listLabels carries a label's new name to every item that has it. A rename changes nothing in their fingerprints.
func (r *reader) listLabels(repo *stream.Repository) {
	if !r.env.Sink.OfferListing(nil) || !wantsItems(repo) {
		return
	}
	batch.Walk[repositoryLabelRow]{
		Ask: stream.Ask(repo.ID, "RepositoryLabels", 1), Path: []string{"labels"}, Expected: r.expectedLabels(repo), Optional: []string{"nodes"},
	}.Collect(r.env.Queue, func(all *batch.Page[repositoryLabelRow], _ []string, listErr error) error {
		key := repo.Key("labels")
		if listErr != nil {
			r.env.Gaps.Set(key, stream.ListGap(repo.Name, repo.ID, listErr))
			return nil
		}
		holes := stream.FindHoles(all)
		var rows []repositoryLabelRow
		var names, oldNames, newNames []string
		for _, label := range stream.Distinct(all.Nodes, func(label *repositoryLabelRow) string { return label.ID }) {
			rows, names = append(rows, repositoryLabelRow{label.ID, repo.ID, label.Name}), append(names, label.Name)
			if old, isStored := r.labels[label.ID]; isStored && old.RepositoryID == repo.ID && old.Name != label.Name {
				oldNames, newNames = append(oldNames, old.Name), append(newNames, label.Name)
			}
		}
		if holes.Any() {
			r.env.Gaps.Set(key, holes.Gap(repo.Name, repo.ID, "labels", "labels"))
		} else {
			r.env.Gaps.Set(key)
			r.env.Sink.Compare(repo.Name, "labels", names, "SELECT repository_id, name FROM labels", repo.ID)
		}
		r.env.Sink.Write(func(c *stream.Changes) {
			if holes.Any() {
				stream.Merge(c, stream.Scope("labels", "id"), rows, func(row repositoryLabelRow) []string { return []string{row.ID} })
			} else {
				stream.Put(c, stream.Scope("labels", "repository_id"), repo.ID, rows...)
			}
			if len(oldNames) > 0 {
				c.Before = append(c.Before, renameLabels(repo.ID, oldNames, newNames))
			}
		})
		return nil
	})
}

// renameLabels runs before the commit's own rows are written, as those have the new names already.
func renameLabels(repositoryID string, oldNames, newNames []string) stream.Step {
	var renames warehouse.Batch
	for table, column := range map[string]string{"item_labels": "name", "events": "label"} {
		renames.Exec(`UPDATE `+table+` SET `+column+` = ($2::VARCHAR[])[list_position($1::VARCHAR[], `+column+`)]
			WHERE list_contains($1::VARCHAR[], `+column+`)
			AND item_id IN (SELECT id FROM `+stream.Items+` WHERE repository_id = $3)`,
			oldNames, newNames, repositoryID)
	}
	renames.Exec(`UPDATE discussions SET labels = list_sort([coalesce(($2::VARCHAR[])[list_position($1::VARCHAR[], old)], old) FOR old IN labels])
		WHERE repository_id = $3 AND list_has_any(labels, $1::VARCHAR[])`, oldNames, newNames, repositoryID)
	return func(ctx context.Context, lease *warehouse.Lease, _ *stream.Tally) error {
		if err := renames.Apply(ctx, lease); err != nil {
			return err
		}
		return lease.RefreshItems(ctx, "SELECT DISTINCT item_id FROM item_labels WHERE list_contains(?::VARCHAR[], name)", newNames)
	}
}
