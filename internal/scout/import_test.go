package scout

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/scout/catalog"
)

// importHistory imports two snapshots of the first repository under a name, and one of an earlier holder of that name.
func (r *rig) importHistory(name string) {
	r.Helper()
	path := filepath.Join(r.TempDir(), "stars.csv")
	r.must(os.WriteFile(path, fmt.Appendf(nil, "name,created_at,taken_at,stars\n%s,%s,2026-02-01,1\n%[1]s,%[2]s,2026-02-02,2\n%[1]s,2008-01-01,2009-01-01,9\n",
		name, r.repos[0].CreatedAt.Format(time.DateOnly)), 0o600))
	_, err := catalog.Import(r.Context(), r.store, path, r.request.Weights, testNow)
	r.must(err)
}

func TestSnapshotsFromAFileGetTheirIDs(t *testing.T) {
	for name, collect := range map[string]func(*rig){
		"crawl": func(r *rig) { r.crawl() },
		"poll":  func(r *rig) { r.poll(PollRequest{Limit: 10}) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 1, nil)
			fullName := r.repos[0].FullName()
			const histories = "SELECT starts_with(id, 'import:'), count(*) FROM scout.repo_snapshots LEFT JOIN scout.repositories ON id = repository_id GROUP BY id ORDER BY 1"
			r.importHistory(fullName)
			collect(r)
			r.expectRows("[[false 3] [true 1]]", histories)
			r.importHistory(fullName)
			r.expectRows("[[false 3] [true 1]]", histories)

			// Stored under another name, it comes in again, and is then joined without doubling its history.
			r.exec("UPDATE scout.repositories SET name = 'otter/other' WHERE NOT is_imported")
			r.importHistory(fullName)
			collect(r)
			r.expectRows("[[false 2] [true 1]]", `SELECT starts_with(repository_id, 'import:'), count(*) FROM scout.repo_snapshots
				WHERE taken_at < '2026-03-01' GROUP BY repository_id ORDER BY 1`)
		})
	}
}
