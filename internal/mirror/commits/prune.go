package commits

import (
	"context"
	"time"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const droppedSQL = "FROM commits WHERE repository_id = $1 AND seen_from_oid NOT IN ($2, $3) AND committed_at >= $4"

// keepDeployedSQL copies the dropped commits that lie behind something that went out. GitHub may soon discard them.
const keepDeployedSQL = `INSERT INTO side_commits (repository_id, oid, parent_oids, committed_at)
	WITH RECURSIVE dropped AS (` + droppedSQL + ` AND parent_oids IS NOT NULL), needed(oid) AS (
		SELECT commit_oid FROM (
			SELECT repository_id, commit_oid FROM deployments
			UNION ALL SELECT repository_id, commit_oid FROM releases
			UNION ALL SELECT repository_id, commit_oid FROM workflow_runs WHERE conclusion = 'SUCCESS'
			UNION ALL SELECT repository_id, unnest(parent_oids) FROM side_commits
		) WHERE repository_id = $1
		UNION SELECT unnest(parent_oids) FROM dropped JOIN needed USING (oid)
	)
	SELECT repository_id, oid, parent_oids, committed_at FROM dropped
	SEMI JOIN needed USING (oid) ANTI JOIN side_commits USING (repository_id, oid)`

// prune deletes the commits since from that the walk from tip did not meet. It spares those
// of the present tip, which a catch-up may add in the same commit.
func (b *branch) prune(tip string, from time.Time) {
	args := []any{b.repo.ID, tip, b.tip, from}
	b.env.Sink.Write(func(c *stream.Changes) {
		c.After = append(c.After, func(ctx context.Context, lease *warehouse.Lease, tally *stream.Tally) error {
			dropped, err := warehouse.Select[string](ctx, lease, "SELECT oid "+droppedSQL+" LIMIT 1", args...)
			if err != nil || len(dropped) == 0 {
				return err
			}
			if _, err := lease.Exec(ctx, keepDeployedSQL, args...); err != nil {
				return err
			}
			deleted, err := lease.Exec(ctx, "DELETE "+droppedSQL, args...)
			tally.Deleted += int(deleted)
			return err
		})
	})
}
