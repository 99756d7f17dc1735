package web

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func TestMetricsSayWhatIsUnreadOrUnknown(t *testing.T) {
	s := &Server{}
	g := startServer(t, s)
	// Pulls, issues, releases, commits, boards and links. Later streams count only once a sync has been asked for them.
	const streams = 6
	all := "unnest(['" + strings.Join(health.Streams(), "', '") + "'])"
	for _, step := range []struct {
		sql        string
		incomplete int
		hasAge     bool
	}{
		{"INSERT INTO targets (id, name, kind) VALUES ('O', 'acme', 'Organization')", 1, false},
		{"INSERT INTO repositories (id, name, owner_id) VALUES ('A', 'acme/a', 'O'), ('B', 'acme/b', 'O')", 2 * streams, false},
		{"INSERT INTO coverage (repository_id, stream, covered_to) SELECT 'A', " + all + ", '2026-03-02'", streams, true},
		{"INSERT INTO unsynced_streams SELECT 'B', " + all + ", 'left out'", 0, true},
		{"UPDATE coverage SET covered_to = '2199-01-01'", 0, false},
	} {
		err := s.Source.Warehouse.Write(t.Context(), func(lease *warehouse.Lease) error {
			_, err := lease.Exec(t.Context(), step.sql)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		_, body, _ := g.send("GET /metrics")
		gauge := fmt.Sprintf("\nhubtally_streams_incomplete %d\n", step.incomplete)
		if !strings.Contains(body, gauge) || strings.Contains(body, "sync_age_seconds") != step.hasAge {
			t.Errorf("after %s, want %q, and an age: %t, in:\n%s", step.sql, gauge, step.hasAge, body)
		}
	}
}
