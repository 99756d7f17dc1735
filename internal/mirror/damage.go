package mirror

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// subjectsSQL names everything that rows belong to. It has to work while those are doubled too.
const subjectsSQL = `SELECT id, min(name) AS name FROM (
	SELECT id, name FROM repositories
	UNION ALL SELECT item.id, r.name || '#' || number FROM ` + stream.Items + ` item JOIN repositories r ON r.id = repository_id
	UNION ALL SELECT id, concat(owner, '''s board ', number, ' (', title, ')') FROM boards
	UNION ALL SELECT id, item_name FROM cards
	UNION ALL SELECT id, name FROM targets
	UNION ALL SELECT id, login FROM actors
) GROUP BY id`

// damage is what is wrong within the file, which no comparison with GitHub shows.
type damage struct {
	doubled []Finding
	// staleDigests names the items whose digests do not follow from their rows. A repair ends by refreshing all digests.
	staleDigests []string
}

// findDamage looks through the whole file for a verification, and has a repair delete the doubled rows.
func findDamage(env *stream.Env) (found damage, err error) {
	if !env.Sink.DoubtsStored() {
		return found, nil
	}
	var doubledTables []schema.Table
	err = env.Read(func(lease *warehouse.Lease) error {
		for _, t := range schema.Tables {
			subjects, err := subjectsOfDoubledRows(env.Ctx, lease, t)
			if err != nil {
				return err
			}
			for _, subject := range subjects {
				found.doubled = append(found.doubled, Finding{subject, stream.Extra, t.Name + " (doubled)"})
			}
			if len(subjects) > 0 {
				doubledTables = append(doubledTables, t)
			}
		}
		found.staleDigests, err = lease.ItemsWithStaleDigests(env.Ctx)
		return err
	})
	if err != nil {
		return found, fmt.Errorf("%w: %w", errComparing, err)
	}
	for _, t := range doubledTables {
		env.Sink.Write(func(c *stream.Changes) { deleteDoubledRows(&c.Batch, t) })
	}
	return found, env.Sink.Commit()
}

// besides adds the damage to a verification's other findings. A stale digest is left out where another finding explains it.
func (d damage) besides(findings []Finding) []Finding {
	findings = append(findings, d.doubled...)
	isNamed := map[string]bool{}
	for _, finding := range findings {
		isNamed[finding.Subject] = true
	}
	for _, subject := range d.staleDigests {
		if !isNamed[subject] {
			findings = append(findings, Finding{subject, stream.Stale, "digests"})
		}
	}
	return findings
}

// rowKey tells the rows of a table called t apart. An event that concerns two items may stand in the timelines of both.
func rowKey(t schema.Table) string {
	if t.Key == nil {
		return "t"
	}
	key := slices.Clone(t.Key)
	if t.Parent.Owner == schema.Item {
		key = append(key, t.Parent.Column)
	}
	return strings.Join(key, ", ")
}

func subjectsOfDoubledRows(ctx context.Context, lease *warehouse.Lease, t schema.Table) ([]string, error) {
	if t.Kind != schema.Fact {
		return nil, nil
	}
	return warehouse.Select[string](ctx, lease, fmt.Sprintf(`SELECT DISTINCT coalesce(name, id)
		FROM (SELECT min(%s) AS id FROM %s t GROUP BY %s HAVING count(*) > 1) LEFT JOIN (%s) USING (id)`,
		cmp.Or(t.ItemColumn(), t.Parent.Column, "id"), t.Name, rowKey(t), subjectsSQL))
}

// deleteDoubledRows keeps the first of each. Where the copies of an item's row differ, the item is fetched again to settle it.
func deleteDoubledRows(b *warehouse.Batch, t schema.Table) {
	groups := fmt.Sprintf("FROM %s t GROUP BY %s", t.Name, rowKey(t))
	if column := t.ItemColumn(); column != "" {
		stream.MarkPending(b, "SELECT min("+column+") "+groups+" HAVING min(hash(t)) <> max(hash(t))")
	}
	b.Exec("DELETE FROM " + t.Name + " WHERE rowid NOT IN (SELECT min(rowid) " + groups + ")")
}
