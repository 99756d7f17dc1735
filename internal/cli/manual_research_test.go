package cli

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/scout/catalog"
)

// checkResearch holds the files that the research page leaves against each other, and against its closing comparison.
func checkResearch(t *testing.T, comparison string) {
	var manifest catalog.Manifest
	if err := json.Unmarshal([]byte(readText(t, "sample.csv.manifest.json")), &manifest); err != nil {
		t.Fatal(err)
	}
	for _, stratum := range manifest.Sample.Strata {
		if row := fmt.Sprintf(`(?im)^%s +%d +[1-9]\d* +[1-9]`, stratum.Name, stratum.Drawn); !regexp.MustCompile(row).MatchString(comparison) {
			t.Errorf("the comparison has no row %s:\n%s", row, comparison)
		}
	}
	data, err := os.ReadFile("sample.csv")
	if err != nil {
		t.Fatal(err)
	}
	want := catalog.DataFile{Name: "sample.csv", Rows: 30, Bytes: int64(len(data)), SHA256: fmt.Sprintf("%x", sha256.Sum256(data))}
	if manifest.File != want || len(manifest.Sample.Strata) != 3 || fmt.Sprint(manifest.Filters) != "map[archived:[false]]" ||
		*manifest.Population.Queries[0].Crawls[0].Coverage != 1 || len(manifest.Caveats) != 0 {
		t.Errorf("the manifest is %+v", manifest)
	}
	for name := range strings.FieldsSeq(readText(t, "sample.txt")) {
		if !strings.Contains(string(data), ","+name+",") {
			t.Errorf("search drew %s, and export did not", name)
		}
	}
}
