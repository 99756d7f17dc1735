package cli

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/scout/catalog"
)

// researchWorld has a catalog in which every repository has merged one pull request, in six hours.
func researchWorld() *world.World {
	w := sample.Catalog(1, scriptNow.AddDate(0, 0, -60), 70)
	otter := w.AddUser("otter")
	for _, r := range w.Repositories {
		r.Language, r.Totals = "Python", nil
		pull := w.OpenPull(r, otter, "Change", w.NewCommit(r, otter, "Work", w.Now))
		w.Advance(6 * time.Hour)
		w.Merge(pull, otter)
	}
	w.Now = scriptNow
	return w
}

func TestTheResearchPageGoesFromACrawlToAComparison(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	read := func(path string) string {
		t.Helper()
		text, err := os.ReadFile(path)
		check(err)
		return string(text)
	}
	page := read("../../docs/research.md")
	hub := fakehub.Start(researchWorld(), fakehub.Options{Token: scriptToken})
	defer hub.Close()
	t.Chdir(t.TempDir())

	var out, messages bytes.Buffer
	for _, block := range regexp.MustCompile("(?s)```sh(.*?)```").FindAllStringSubmatch(page, -1) {
		for _, line := range strings.Split(block[1], "\nhubtally ")[1:] {
			process := Process{Out: &out, Err: &messages, Environ: []string{"GH_TOKEN=" + scriptToken}, Now: func() time.Time { return scriptNow }}
			command, output, _ := strings.Cut(strings.TrimSpace(line), " > ")
			command, input, _ := strings.Cut(command, " < ")
			if input != "" {
				process.In = strings.NewReader(read(input))
			}
			for _, word := range regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`).FindAllString(command, -1) {
				process.Args = append(process.Args, strings.Trim(word, `"'`))
			}
			process.Args = append(process.Args, "--api-url", hub.URL, "--format", "csv")
			out.Reset()
			if code := Run(t.Context(), process); code != 0 {
				t.Fatalf("%s exits %d: %s", command, code, &messages)
			}
			if output != "" {
				check(os.WriteFile(output, out.Bytes(), 0o600))
			}
		}
	}

	tiers, err := csv.NewReader(&out).ReadAll()
	check(err)
	compared := map[string]string{}
	for _, tier := range tiers[1:] {
		compared[strings.ToLower(tier[0])] = strings.Join(tier[1:], " ")
	}
	var manifest catalog.Manifest
	check(json.Unmarshal([]byte(read("sample.csv.manifest.json")), &manifest))
	for _, stratum := range manifest.Sample.Strata {
		if want := strings.Repeat(strconv.Itoa(stratum.Drawn)+" ", 2) + "6"; compared[stratum.Name] != want {
			t.Errorf("the comparison has %q for %s, want %q", compared[stratum.Name], stratum.Name, want)
		}
	}
	data := read("sample.csv")
	want := catalog.DataFile{Name: "sample.csv", Rows: 30, Bytes: int64(len(data)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(data)))}
	if manifest.File != want || len(manifest.Sample.Strata) != 3 || fmt.Sprint(manifest.Filters) != "map[archived:[false]]" ||
		*manifest.Population.Queries[0].Crawls[0].Coverage != 1 || len(manifest.Caveats) != 0 {
		t.Errorf("the manifest is %+v", manifest)
	}
	for name := range strings.FieldsSeq(read("sample.txt")) {
		if !strings.Contains(data, ","+name+",") {
			t.Errorf("search drew %s, and export did not", name)
		}
	}
}
