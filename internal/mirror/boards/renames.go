package boards

import (
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// noteRenames records the columns whose stored name differs, in the commit that replaces it. Events give
// a column's name and not its id, so nothing else would tie the old name's history to the new one.
func (s *sweep) noteRenames(c *stream.Changes, fields []*fieldNode) {
	for _, field := range fields {
		if field == nil || field.Name != statusField || len(field.Options) == 0 {
			continue
		}
		var ids, names []string
		for _, option := range field.Options {
			ids, names = append(ids, option.ID), append(names, warehouse.StorableText(option.Name))
		}
		var renames warehouse.Batch
		renames.Exec(`INSERT INTO column_renames
			SELECT board_id, id, old.name, fresh.name, ?::TIMESTAMP
			FROM board_options old JOIN (SELECT unnest(?::VARCHAR[]) AS id, unnest(?::VARCHAR[]) AS name) fresh USING (id)
			WHERE field_id = ? AND old.name <> fresh.name`, s.env.StartedAt, ids, names, field.ID)
		c.Before = append(c.Before, stream.StepOf(&renames))
	}
}
