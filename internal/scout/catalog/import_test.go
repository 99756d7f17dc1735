package catalog

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/hubtally/hubtally/internal/warehouse"
)

const ours = `UPDATE hubtally_file SET github_host = 'github.com';
INSERT INTO scout.repositories (id, name, stars, topics, created_at, scraped_at, checked_at, enriched_at) VALUES
	('a', 'o/a', 10, ['kept'], ago(50), ago(5), ago(5), ago(5)), ('b', 'o/b', 20, ['kept'], ago(50), ago(1), ago(1), ago(1));
INSERT INTO scout.readmes VALUES ('a', 'ours'), ('b', 'ours');
INSERT INTO scout.repo_snapshots (repository_id, taken_at, stars) VALUES ('a', ago(5), 10)`

func importTwice(t *testing.T, w, source *warehouse.Warehouse, want string) {
	t.Helper()
	before, err := os.ReadFile(source.Path())
	must(t, err)
	for _, want := range []string{want, "[0 0 0]"} {
		result, err := Import(t.Context(), w, source.Path(), usualWeights, now)
		must(t, err)
		same(t, []int{result.New, result.Updated, result.Snapshots}, want)
	}
	if after, err := os.ReadFile(source.Path()); err != nil || !bytes.Equal(before, after) {
		t.Errorf("the source changed (%v)", err)
	}
}

func TestImportGitHubScout(t *testing.T) {
	w := filled(t, ours)
	importTwice(t, w, filled(t, `DROP SCHEMA scout CASCADE; DROP TABLE IF EXISTS repositories CASCADE;
		CREATE TABLE repositories AS FROM (VALUES ('old-b', 'b', 'O/B', 15, ago(9)::TIMESTAMPTZ, 7), ('old-c', 'c', 'o/c', 30, ago(9), 3), ('c', 'c', 'o/c', 33, ago(2), 4))
			t(id, name, full_name, stars, scraped_at, contributors_count);
		CREATE TABLE repo_snapshots AS FROM (VALUES ('old-b', TIMESTAMPTZ '2026-05-23 02:00:00+02', 15), ('old-c', ago(9), 30), ('c', ago(9), 30)) t(repo_id, snapshot_at, stars)`),
		"[1 0 2]")
	holds(t, w, "SELECT id, name, stars, contributors, is_imported, topics, day(scraped_at), potential_score > 0 FROM scout.repositories ORDER BY id",
		"[[a o/a 10 <nil> false [kept] 27 true] [b o/b 20 7 false [kept] 23 true] [c o/c 33 4 true [] 23 true]]")
	holds(t, w, "SELECT repository_id, strftime(taken_at, '%d %H') FROM scout.repo_snapshots ORDER BY 1", "[[a 27 00] [b 23 00] [c 23 00]]")
}

func TestImportWarehouse(t *testing.T) {
	w := filled(t, ours)
	importTwice(t, w, filled(t, `INSERT INTO scout.repositories (id, name, stars, topics, created_at, scraped_at, checked_at, enriched_at) VALUES
			('a', 'o/renamed', 12, [], ago(50), ago(2), ago(2), NULL), ('b', 'o/b', 21, ['new'], ago(50), ago(3), ago(0), ago(0)), ('z', 'o/a', 1, [], ago(1), ago(0), ago(0), NULL);
		INSERT INTO scout.readmes VALUES ('b', 'theirs'); INSERT INTO scout.sightings VALUES ('z', 'q', ago(0), ago(0));
		INSERT INTO scout.repo_snapshots (repository_id, taken_at, stars) VALUES ('a', ago(5), 10), ('a', ago(2), 12)`), "[1 2 1]")
	holds(t, w, `SELECT id, name, stars, topics, day(scraped_at), text, query FROM scout.repositories
		LEFT JOIN scout.readmes r ON r.repository_id = id LEFT JOIN scout.sightings s ON s.repository_id = id ORDER BY id`,
		"[[a o/renamed 12 [kept] 27 ours <nil>] [b o/b 21 [new] 29 theirs <nil>] [z o/a 1 [] 1 <nil> q]]")

	elsewhere := filled(t, "UPDATE hubtally_file SET github_host = 'ghe.example.com'")
	if _, err := Import(t.Context(), w, elsewhere.Path(), usualWeights, now); !errors.Is(err, warehouse.ErrRefused) {
		t.Errorf("another host's warehouse gave %v", err)
	}
}
