package mirror

import (
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// propagateRenames corrects every copy of a repository's, an item's or a team's name. A rename moves no
// item's updatedAt, and may come in the middle of a sync, so the copies are compared and not the names.
func propagateRenames(b *warehouse.Batch) {
	var names []string
	for _, t := range schema.Tables {
		if t.FullName != "" {
			names = append(names, "SELECT id, "+t.FullName+" AS name FROM "+t.Name)
		}
	}
	for _, t := range schema.Tables {
		if t.HasPageURL {
			b.Exec(`UPDATE ` + t.Name + ` page SET url = r.url || regexp_replace(page.url, '^\w+://[^/]+/[^/]+/[^/]+', '')
				FROM repositories r WHERE r.id = page.repository_id AND NOT starts_with(page.url, r.url || '/')`)
		}
		if t.NameCopy.Name != "" {
			b.Exec(fmt.Sprintf("UPDATE %s copied SET %s = present.name FROM (%s) present WHERE present.id = copied.%s AND copied.%[2]s <> present.name",
				t.Name, t.NameCopy.Name, strings.Join(names, " UNION ALL "), t.NameCopy.ID))
		}
	}
	b.Exec(`UPDATE gaps SET subject = r.name || regexp_extract(subject, '#\d+$')
		FROM repositories r WHERE r.id = repository_id AND split_part(subject, '#', 1) <> r.name`)
}
