package items

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// itemChanges is what a commit must know of its items beyond their rows.
type itemChanges struct {
	// fingerprints has each written item's new one, and "" for a deleted item.
	fingerprints map[*itemKind]map[string]string
	// In these items GitHub withheld a value, so a null must not overwrite what is stored.
	keepEventDetails, keepIssueType []string
}

func (c *itemChanges) note(kind *itemKind, id, fingerprint string) {
	if c.fingerprints == nil {
		c.fingerprints = map[*itemKind]map[string]string{pullKind: {}, issueKind: {}}
	}
	c.fingerprints[kind][id] = fingerprint
}

func (c *itemChanges) Steps() (before, after []stream.Step) {
	return []stream.Step{c.count, c.saveWithheld}, []stream.Step{c.restoreWithheld, c.deleteGone, c.refreshModels}
}

// count compares the items with those stored, before they are written.
func (c *itemChanges) count(ctx context.Context, lease *warehouse.Lease, tally *stream.Tally) error {
	for kind, written := range c.fingerprints {
		if len(written) == 0 {
			continue
		}
		stored, err := warehouse.Select[storedItem](ctx, lease,
			"SELECT id, fingerprint FROM "+kind.table+" WHERE id IN (SELECT unnest(?::VARCHAR[]))", slices.Collect(maps.Keys(written)))
		if err != nil {
			return err
		}
		for _, fingerprint := range written {
			if fingerprint != "" {
				tally.New++
			}
		}
		for _, old := range stored {
			if written[old.ID] == "" {
				tally.Deleted++
				continue
			}
			tally.New--
			if written[old.ID] != old.Fingerprint {
				tally.Changed++
			}
		}
	}
	return nil
}

// deleteGone runs after the writes, so that it also undoes one in the same commit.
func (c *itemChanges) deleteGone(ctx context.Context, lease *warehouse.Lease, _ *stream.Tally) error {
	var gone []string
	for _, written := range c.fingerprints {
		for id, fingerprint := range written {
			if fingerprint == "" {
				gone = append(gone, id)
			}
		}
	}
	if len(gone) == 0 {
		return nil
	}
	const goneIDs = "SELECT unnest($1::VARCHAR[])"
	var deletions warehouse.Batch
	// The other ends of their links may never be listed again, and must not seem to lack rows.
	for _, kind := range itemKinds {
		deletions.Exec(`UPDATE `+kind.table+` SET link_count = link_count - lost, child_count = child_count - lost
			FROM (SELECT item_id, count(*) AS lost FROM links WHERE target_id IN (`+goneIDs+`) GROUP BY item_id) WHERE id = item_id`, gone)
	}
	deletions.Exec("DELETE FROM links WHERE target_id IN ("+goneIDs+")", gone)
	deletions.Exec("DELETE FROM pending_items WHERE item_id IN ("+goneIDs+")", gone)
	for _, t := range schema.Tables {
		if column := t.ItemColumn(); column != "" {
			deletions.Exec("DELETE FROM "+t.Name+" WHERE "+column+" IN ("+goneIDs+")", gone)
		}
	}
	markItemsNaming(&deletions, goneIDs, gone)
	return deletions.Apply(ctx, lease)
}

// markItemsNaming marks as pending the items whose events name one of those that a query gives.
// GitHub drops or empties such events once their other end is gone, and moves no updatedAt for it.
func markItemsNaming(b *warehouse.Batch, ids string, args ...any) {
	stream.MarkPending(b, "SELECT item_id FROM events WHERE target_id IN ("+ids+") AND item_id NOT IN ("+ids+")", args...)
}

func repositoryGone(c *stream.Changes, repositoryID string) {
	c.Exec("DELETE FROM pending_items WHERE repository_id = ?", repositoryID)
	markItemsNaming(&c.Batch, "SELECT id FROM "+stream.Items+" WHERE repository_id = $1", repositoryID)
}

func (c *itemChanges) refreshModels(ctx context.Context, lease *warehouse.Lease, _ *stream.Tally) error {
	ids := slices.Concat(slices.Collect(maps.Keys(c.fingerprints[pullKind])), slices.Collect(maps.Keys(c.fingerprints[issueKind])))
	return lease.RefreshItems(ctx, "SELECT unnest(?::VARCHAR[])", ids)
}

// keptColumns are stored values that stand in for withheld ones.
type keptColumns struct {
	table, itemColumn string
	columns, items    []string
}

func (c *itemChanges) kept() []keptColumns {
	return slices.DeleteFunc([]keptColumns{
		{"events", "item_id", []string{"board_id", "target_id", "target_name", "value", "previous_value"}, c.keepEventDetails},
		{"issues", "id", []string{"issue_type"}, c.keepIssueType},
	}, func(k keptColumns) bool { return len(k.items) == 0 })
}

func (c *itemChanges) saveWithheld(ctx context.Context, lease *warehouse.Lease, _ *stream.Tally) error {
	for _, k := range c.kept() {
		query := fmt.Sprintf("CREATE OR REPLACE TEMP TABLE kept_%s AS SELECT id, %s FROM %[1]s WHERE %[3]s IN (SELECT unnest(?::VARCHAR[]))",
			k.table, strings.Join(k.columns, ", "), k.itemColumn)
		if _, err := lease.Exec(ctx, query, k.items); err != nil {
			return err
		}
	}
	return nil
}

func (c *itemChanges) restoreWithheld(ctx context.Context, lease *warehouse.Lease, _ *stream.Tally) error {
	for _, k := range c.kept() {
		var assignments []string
		for _, column := range k.columns {
			assignments = append(assignments, fmt.Sprintf("%s = coalesce(written.%[1]s, kept.%[1]s)", column))
		}
		query := fmt.Sprintf("UPDATE %s written SET %s FROM kept_%[1]s kept WHERE written.id = kept.id; DROP TABLE kept_%[1]s",
			k.table, strings.Join(assignments, ", "))
		if _, err := lease.Exec(ctx, query); err != nil {
			return err
		}
	}
	return nil
}
