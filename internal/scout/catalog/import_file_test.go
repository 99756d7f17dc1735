package catalog

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	snapshotHeader = "name,created_at,taken_at,stars,forks\n"
	cleanSnapshots = snapshotHeader + "o/a,2025-01-02,2026-05-03T04:00:00Z,1234,\no/a,2025-01-02,2026-05-20T16:30:00Z,2000,7\n"
	oddFileName    = "it's [a]*?.data"
)

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), oddFileName)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestSnapshotsAsTheyAreSaved(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(cleanSnapshots, ",", "\t"))
	must(t, err)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err = zipper.Write([]byte(cleanSnapshots))
	must(t, err)
	must(t, zipper.Close())
	parquet := filepath.Join(t.TempDir(), "out.parquet")
	_, err = filled(t, "SELECT 1").ExportQuery(t.Context(), parquet, warehouse.Parquet, `SELECT 'o/a' AS "Name", DATE '2025-01-02' AS created_at, [1] AS extra, *
		FROM (VALUES (TIMESTAMPTZ '2026-05-03 06:00:00+02', 1234::DOUBLE, NULL), ('2026-05-20 16:30:00+00', 2000, 7)) t(taken_at, stars, forks)`)
	must(t, err)
	columnar, err := os.ReadFile(parquet)
	must(t, err)

	for name, content := range map[string]string{
		"clean": cleanSnapshots, "UTF-16 with tabs": wide, "gzip": zipped.String(), "Parquet": string(columnar), "joined": cleanSnapshots + cleanSnapshots,
		"pandas": ",stars,name,created_at,taken_at,forks\n0,1234.0,o/a,2025-01-02,2026-05-03 06:00:00+02:00,NaN\n1,2000.0,o/a,2025-01-02,2026-05-20 16:30:00.000,7.0\n",
		"American": "\ufeffStars by day\r\n\r\nName,Created At,Taken At,Stars,Forks,Note\r\no/a,1/2/2025,5/3/2026 4:00 AM,\"1,234\",,\"two\r\nlines\"\r\n,,,,,\r\n" +
			"o/a,1/2/2025,5/20/26 4:30 PM,\"2,000\",7,\r\n",
		"German": "sep=;\nNAME;CREATED_AT;TAKEN_AT;STARS;FORKS\no/a;02.01.2025;03.05.2026 04:00;1.234,00;\no/a;02.01.2025;20.05.2026 16:30;2 000;7,0\n",
		"R":      snapshotHeader + "o/a,2 Jan 2025,1777780800,1.234E+03,NA\no/a,\"January 2, 2025\",2026-05-20 16:30:00 UTC,2e+03,7\n",
	} {
		t.Run(name, func(t *testing.T) {
			file, err := readSnapshots(t.Context(), saved(t, content))
			must(t, err)
			same(t, file.repositories, "[{import:o/a@2025-01-02 o/a 2025-01-02 00:00:00 +0000 UTC}]")
			var got []string
			for _, s := range file.snapshots {
				got = append(got, fmt.Sprintf("%s %d %t", s.TakenAt.Format(time.RFC3339), s.Stars, s.Forks != nil && *s.Forks == 7))
			}
			same(t, got, "[2026-05-03T04:00:00Z 1234 false 2026-05-20T16:30:00Z 2000 true]")
		})
	}
}

func TestImportRefusesBadSnapshots(t *testing.T) {
	w := filled(t, ours)
	for content, want := range map[string]string{
		"":                           "no header",
		snapshotHeader:               "no rows",
		"name,created_at,taken_at\n": "no column stars",
		"Stars," + snapshotHeader:    "two columns named stars",
		cleanSnapshots + "\no/b,soon,2026-05-01,1,1":                `row 5: created_at "soon" is not a time`,
		cleanSnapshots + "o/b,,2026-05-01,1,1":                      `row 4: created_at "" is not a time`,
		cleanSnapshots + "o/b,1970-01-01,2026-05-01,1,1":            "before GitHub began",
		cleanSnapshots + "o/b,01/02/2025,2026-05-01,1,1":            "the day or the month first",
		cleanSnapshots + "o/b,13/02/2025,05/13/2026,1,1":            "the day or the month first",
		cleanSnapshots + "o/b,2025-01-01,2026-05-01 04:00 CST,1,1":  "row 4: taken_at",
		cleanSnapshots + "o/b,2025-01-01,2026-05-01,1.234,1":        "thousands separator",
		cleanSnapshots + "o/b,2025-01-01,2026-05-01,-1,1":           "row 4: stars",
		cleanSnapshots + "o/b,2025-01-01,2026-05-01,1,234,":         "row 4 has 6 values",
		cleanSnapshots + "o/b,2025-01-01,2026-05-01,1.23E+05,1":     "may be rounded",
		cleanSnapshots + "b,2025-01-01,2026-05-01,1,1":              "owner/name",
		cleanSnapshots + "\"o/b,2025-01-01,2026-05-01,1,1":          "row 4",
		cleanSnapshots + "O/A,2025-01-02,2026-05-03T04:00:00Z,99,1": "rows 2 and 4",
	} {
		if _, err := Import(t.Context(), w, saved(t, content), usualWeights, now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", content, err, want)
		}
	}
	for columns, want := range map[string]string{
		"'soon' AS created_at, 1 AS stars": `row 1 of main.repositories ("o/c"): created_at "soon"`,
		"ago(9) AS created_at":             "no column stars",
	} {
		source := filled(t, "DROP SCHEMA scout CASCADE; DROP TABLE IF EXISTS repositories CASCADE; CREATE TABLE repositories AS SELECT 'c' AS id, 'o/c' AS full_name, "+columns)
		if _, err := Import(t.Context(), w, source.Path(), usualWeights, now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", columns, err, want)
		}
	}
	holds(t, w, "SELECT count(*), (SELECT count(*) FROM scout.repo_snapshots) FROM scout.repositories", "[[2 1]]")
}

func TestImportSnapshotsKeepsCrawledFacts(t *testing.T) {
	w := filled(t, ours)
	path := saved(t, snapshotHeader+`O/A,2026-04-12 09:00,2026-05-30,12,
o/b,2026-04-12,2026-05-01,3,1
o/c,2026-01-01,2026-05-02,31,2
o/c,2026-01-01,2026-05-01,30,1`)
	for _, want := range []string{"{1 1 4 0}", "{0 0 0 0}"} {
		result, err := Import(t.Context(), w, path, usualWeights, now)
		must(t, err)
		same(t, result, want)
		holds(t, w, "SELECT name, stars, forks, hour(created_at), topics, is_imported FROM scout.repositories ORDER BY name",
			"[[o/a 12 <nil> 0 [kept] false] [o/b 20 <nil> 0 [kept] false] [o/c 31 2 0 [] true]]")
	}
}
