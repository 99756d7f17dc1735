package pages

import "github.com/hubtally/hubtally/internal/table"

// completeCommands makes each command in the page's sentences work as written.
func (v *view) completeCommands() {
	v.Summary = v.site.CompleteCommands(v.Summary)
	for i, notice := range v.Notices {
		v.Notices[i] = v.site.CompleteCommands(notice)
	}
	for _, b := range v.Blocks {
		b.Note = v.site.CompleteCommands(b.Note)
	}
}

// completeRemedies does the same for a table's column of remedies.
func (v *view) completeRemedies(t *table.Table) *table.Table {
	at := t.Index("remedy")
	for _, row := range t.Rows {
		if remedy, hasOne := row[at].(string); hasOne {
			row[at] = v.site.CompleteCommands(remedy)
		}
	}
	return t
}

// These give the empty page its wording and its command lines.

func (v *view) IsPublic() bool             { return v.site.IsPublic }
func (v *view) HasTargets() bool           { return len(v.site.Project().Targets) > 0 }
func (v *view) Command(line string) string { return v.site.Command(line) }
func (v *view) FirstSync() string          { return v.site.Command(v.site.FirstSync()) }
