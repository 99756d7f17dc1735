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
	fingerprints map[string]string
	// In these items GitHub withheld a value, so a null must not overwrite what is stored.
	keepEventDetails, keepIssueType, keepMergeCommit, keepClosingTime []string
	// hiddenClosers are the pull requests whose closer GitHub withheld.
	hiddenClosers []string
}

func (c *itemChanges) note(id, fingerprint string) {
	if c.fingerprints == nil {
		c.fingerprints = map[string]string{}
	}
	c.fingerprints[id] = fingerprint
}

func (c *itemChanges) Steps() (before, after []stream.Step) {
	var first, last warehouse.Batch
	keepStored(&first, &last, "events", "item_id", c.keepEventDetails,
		"board_id", "target_id", "target_name", "value", "previous_value", "closer_type", "closer_id")
	markHiddenClosers(&last, c.hiddenClosers)
	keepStored(&first, &last, "issues", "id", c.keepIssueType, "issue_type")
	keepStored(&first, &last, "pull_requests", "id", c.keepMergeCommit, "merge_commit_oid")
	for _, kind := range itemKinds {
		keepStored(&first, &last, kind.table, "id", c.keepClosingTime, "closed_at")
	}
	// Deletions run after the writes, so that they also undo one in the same commit.
	if gone := slices.DeleteFunc(c.ids(), func(id string) bool { return c.fingerprints[id] != "" }); len(gone) > 0 {
		deleteItems(&last, gone)
	}
	return []stream.Step{c.count, stream.StepOf(&first)}, []stream.Step{stream.StepOf(&last), c.deleteFormerIDs, c.refreshModels}
}

func (c *itemChanges) ids() []string { return slices.Collect(maps.Keys(c.fingerprints)) }

// count compares the items with those stored, before they are written.
func (c *itemChanges) count(ctx context.Context, lease *warehouse.Lease, tally *stream.Tally) error {
	stored, err := warehouse.Select[storedItem](ctx, lease,
		"FROM ("+schema.Item.Select("id, fingerprint")+") WHERE id IN (SELECT unnest(?::VARCHAR[]))", c.ids())
	added := maps.Clone(c.fingerprints)
	for _, old := range stored {
		delete(added, old.ID)
		if written := c.fingerprints[old.ID]; written == "" {
			tally.Deleted++
		} else if written != old.Fingerprint {
			tally.Changed++
		}
	}
	maps.DeleteFunc(added, func(_, fingerprint string) bool { return fingerprint == "" })
	tally.New += len(added)
	return err
}

// deleteFormerIDs deletes the stored items that have the repository and number of a written one. They are the same item under another id.
func (c *itemChanges) deleteFormerIDs(ctx context.Context, lease *warehouse.Lease, tally *stream.Tally) error {
	former, err := warehouse.Select[string](ctx, lease, `WITH written AS (SELECT unnest(?::VARCHAR[]) AS id)
		SELECT DISTINCT id FROM `+stream.Items+` SEMI JOIN (FROM `+stream.Items+` WHERE id IN (FROM written)) USING (repository_id, stream, number)
		WHERE id NOT IN (FROM written)`, c.ids())
	if err != nil || len(former) == 0 {
		return err
	}
	var deletions warehouse.Batch
	deleteItems(&deletions, former)
	deletions.Exec("DELETE FROM gaps WHERE subject_id IN (SELECT unnest(?::VARCHAR[]))", former)
	for _, id := range former {
		c.note(id, "")
	}
	tally.Deleted += len(former)
	return deletions.Apply(ctx, lease)
}

func deleteItems(deletions *warehouse.Batch, gone []string) {
	const goneIDs = "SELECT unnest($1::VARCHAR[])"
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
	markItemsNaming(deletions, goneIDs, gone)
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
	return lease.RefreshItems(ctx, "SELECT unnest(?::VARCHAR[])", c.ids())
}

// keepStored sets these items' columns aside before the writes, and afterwards puts them back where a null was written.
func keepStored(before, after *warehouse.Batch, table, itemColumn string, items []string, columns ...string) {
	if len(items) == 0 {
		return
	}
	kept := "kept_" + table + "_" + columns[0] // one commit may keep several sets of a table's columns
	before.Exec(fmt.Sprintf("CREATE OR REPLACE TEMP TABLE %s AS SELECT id, %s FROM %s WHERE %s IN (SELECT unnest(?::VARCHAR[]))",
		kept, strings.Join(columns, ", "), table, itemColumn), items)
	var assignments []string
	for _, column := range columns {
		assignments = append(assignments, fmt.Sprintf("%s = coalesce(written.%[1]s, kept.%[1]s)", column))
	}
	after.Exec(fmt.Sprintf("UPDATE %s written SET %s FROM %s kept WHERE written.id = kept.id; DROP TABLE %[3]s",
		table, strings.Join(assignments, ", "), kept))
}
