package warehouse

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

func wantText(t *testing.T, w *Warehouse, query, wanted string) {
	t.Helper()
	if got := strings.Join(read[string](t, w, query), " "); got != wanted {
		t.Errorf("%s: got %q, want %q", query, got, wanted)
	}
}

func TestAJobRefusesAColumnAddedToItsTables(t *testing.T) {
	w, ctx := seeded(t), t.Context()
	write(t, w, "ALTER TABLE item_labels ADD COLUMN note VARCHAR; UPDATE item_labels SET note = 'mine'; CREATE TABLE own (n INT)")
	before := contents(t, w.Path())
	wantError(t, w.ForJob("sync").Write(ctx, nothing), `your own column "note" in item_labels`)
	if contents(t, w.Path()) != before {
		t.Error("the file changed")
	}
	must(t, w.ForJob(ScoutJob).Write(ctx, nothing))
	must(t, w.Scrub(ctx, nothing))
	dir := t.TempDir()
	_, err := w.Export(ctx, dir, ExportOptions{Format: CSV})
	must(t, err)
	if got := contents(t, filepath.Join(dir, "item_labels.csv")); !strings.Contains(got, "bug,mine") {
		t.Errorf("exported %q", got)
	}
	write(t, w, "ALTER TABLE item_labels DROP COLUMN note")
	write(t, w, "ALTER TABLE scout.repositories ADD COLUMN note VARCHAR")
	must(t, w.ForJob("sync").Write(ctx, nothing))
	wantError(t, w.ForJob(ScoutJob).Write(ctx, nothing), `"note" in scout.repositories`)
}

func TestAnUpgradeTakesNoColumnOfTheUsersForItsOwn(t *testing.T) {
	w := seeded(t)
	const stored = "SELECT relation || '.' || name FROM hubtally_columns ORDER BY 1"
	atCreation := strings.Join(read[string](t, w, stored), " ")
	write(t, w, "ALTER TABLE item_labels ADD COLUMN note VARCHAR; CREATE TABLE own (n INT); UPDATE hubtally_file SET models_digest = 'other'")
	wantText(t, w, stored, atCreation)
	wantError(t, w.ForJob("sync").Write(t.Context(), nothing), `your own column "note" in item_labels.`)
}

func TestAMigrationMakesRoomAmongTheUsersNames(t *testing.T) {
	var notices []string
	w, present := New(Options{Path: seeded(t).Path(), Notify: func(m string) { notices = append(notices, m) }}), schema.Migrations
	write(t, w, "ALTER TABLE item_labels ADD COLUMN Color VARCHAR; UPDATE item_labels SET color = 'mine'")
	write(t, w, `CREATE INDEX by_color ON item_labels (color); CREATE INDEX by_stream ON gaps (stream); CREATE INDEX by_id ON issue_digests (id);
		CREATE TABLE notes AS SELECT 'kept' AS text; CREATE INDEX by_text ON notes (text); CREATE TABLE notes_yours (n INT);
		CREATE VIEW tags AS SELECT 'seen' AS text; UPDATE hubtally_file SET models_digest = 'other'`)
	defer func() { schema.Migrations = present }()
	schema.Migrations = append(slices.Clone(present), `ALTER TABLE item_labels ADD COLUMN color INT; -- Ours
		ALTER TABLE gaps ADD COLUMN color INT; -- Ours
		CREATE TABLE notes (
			text INT
		);
		CREATE TABLE tags (
			n INT
		);`)
	wantText(t, w.ForJob("sync"), "SELECT color_yours FROM item_labels WHERE color IS NULL", "mine")
	wantText(t, w, "FROM notes_yours_yours UNION ALL FROM tags_yours", "kept seen")
	wantText(t, w, "SELECT index_name || expressions FROM duckdb_indexes() WHERE index_name = 'by_color'", "by_color[color_yours]")
	wantText(t, w, "SELECT table_name FROM duckdb_indexes() ORDER BY 1", "gaps item_labels notes_yours_yours")
	if len(notices) != 3 || !strings.Contains(notices[0], "item_labels.color_yours") {
		t.Errorf("the notices are %q", notices)
	}
}

func TestScrubKeepsTheUsersKeysIndexesAndViews(t *testing.T) {
	w, ctx := seeded(t), t.Context()
	write(t, w, `CREATE SEQUENCE numbers; CREATE TYPE mood AS ENUM ('calm');
		CREATE TABLE z_teams (id INT PRIMARY KEY DEFAULT nextval('numbers'), mood mood, twice INT AS (id * 2));
		CREATE TABLE "a ""staff""" (id INT PRIMARY KEY, team INT REFERENCES z_teams (id), boss INT REFERENCES "a ""staff""" (id));
		CREATE SCHEMA mine; CREATE TABLE mine.z (id INT PRIMARY KEY); CREATE TABLE mine.a (z INT REFERENCES mine.z (id));
		INSERT INTO mine.z VALUES (7); INSERT INTO mine.a VALUES (7), (7);
		CREATE UNIQUE INDEX one_label ON item_labels (item_id, name); CREATE VIEW staff AS FROM "a ""staff""";
		INSERT INTO z_teams (mood) VALUES ('calm');
		INSERT INTO "a ""staff""" VALUES (3, 1, NULL); INSERT INTO "a ""staff""" VALUES (2, 1, 3); INSERT INTO "a ""staff""" VALUES (1, NULL, 2)`)
	must(t, w.Scrub(ctx, nothing))
	write(t, w, "INSERT INTO z_teams (mood) VALUES ('calm')")
	wantText(t, w, "SELECT concat(id, mood, twice) FROM z_teams ORDER BY id", "1calm2 2calm4")
	wantText(t, w, "SELECT concat(id, '<', boss) FROM staff ORDER BY id", "1<2 2<3 3<")
	wantText(t, w, "SELECT z::VARCHAR FROM mine.a", "7 7")
	var replace Batch
	Replace(&replace, labelsByItem, []string{"1"}, label{"1", "bug"})
	apply(t, w.ForJob("sync"), &replace)
	for statement, refusal := range map[string]string{
		"INSERT INTO item_labels VALUES ('1', 'bug')": "a unique index or key of yours",
		"DELETE FROM z_teams":                         "a foreign key of yours",
	} {
		wantError(t, w.Write(ctx, func(l *Lease) error {
			_, err := l.Exec(ctx, statement)
			return err
		}), refusal)
	}
}
