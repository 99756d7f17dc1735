package report

import (
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/table"
)

func TestTheSummaryCutsGapsButNotStoredTables(t *testing.T) {
	for name, want := range map[string]int{"gaps": summaryRows, "stored": 14} {
		section := Section{Name: name, Table: &table.Table{Rows: make([][]any, 14)}}
		section.shorten(time.Time{})
		if got := len(section.Table.Rows); got != want {
			t.Errorf("the summary of %s has %d rows, want %d", name, got, want)
		}
	}
}
