package warehouse

import (
	"context"
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// itemsPerComparison bounds the memory that working the digests out again takes.
const itemsPerComparison = 100_000

func digestTables() []schema.Table {
	return slices.DeleteFunc(slices.Clone(schema.Tables), func(t schema.Table) bool { return t.Kind != schema.Digest })
}

// ItemsWithStaleDigests names, as owner/name#number, the items whose digests are not what their rows give. It works in a read lease.
func (l *Lease) ItemsWithStaleDigests(ctx context.Context) (names []string, err error) {
	items, err := First[int](ctx, l, "SELECT count(*) FROM ("+schema.Item.Select("id")+")")
	if err != nil {
		return nil, err
	}
	parts := 1 + items/itemsPerComparison
	for part := range parts {
		inPart := func(column string) string { return fmt.Sprintf(" WHERE hash(%s) %% %d = %d", column, parts, part) }
		if _, err := l.Exec(ctx, "CREATE OR REPLACE TEMP TABLE changed_items AS FROM ("+schema.Item.Select("id")+")"+inPart("id")); err != nil {
			return nil, err
		}
		for _, t := range digestTables() {
			stale, err := Select[string](ctx, l, fmt.Sprintf(`CREATE OR REPLACE TEMP TABLE fresh AS FROM %[1]s LIMIT 0; INSERT INTO fresh %[2]s
				WITH stored AS (FROM %[1]s %[3]s), differing AS ((FROM fresh EXCEPT ALL FROM stored) UNION ALL (FROM stored EXCEPT ALL FROM fresh))
				SELECT DISTINCT concat(coalesce(r.name, repository_id), '#', number) FROM differing LEFT JOIN repositories r ON r.id = repository_id`,
				t.Name, t.DigestQuery(), inPart(t.Parent.Column)))
			if err != nil {
				return nil, fmt.Errorf("compare %s: %w", t.Name, err)
			}
			names = append(names, stale...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
