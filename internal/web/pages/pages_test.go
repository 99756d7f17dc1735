package pages

import (
	"encoding/csv"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// countMarks finds the links whose figure is a whole number: marks, then tiles and cells.
var countMarks = []string{
	`<a class="mark[^"]*" href="(/(?:rows|attention)[^"]+)" aria-label="[^"]*: ([\d,]+)(?: \(incomplete\))?"`,
	`<a href="(/rows[^"]+)">([\d,]+)</a>`,
}

// isCount is false for the median of a whole number, such as of lines added, and for the bus factor, whose rows are all the authors.
func isCount(query url.Values) bool {
	return !strings.HasPrefix(query.Get("rows"), "median_") && query.Get("rows") != "bus_factor"
}

// Marks that differ only in their dates or names are built alike, so the first and last of each kind stand for all.
// HUBTALLY_EVERY_MARK=1 follows every one.
func TestCountMarksLeadToExactlyTheirRows(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	followed := 0
	for _, address := range append(everyView(t, handler), "/issues?by=week&from=2026-03-04&to=2026-04-14&tz=Asia/Tokyo&repo=hushhush-*") {
		page := bodyAt(t, handler, address)
		kinds := map[string][][]string{}
		for _, pattern := range countMarks {
			for _, mark := range matchesIn(page, pattern) {
				if link, _ := url.Parse(mark[0]); isCount(link.Query()) {
					kind := pattern + link.Query().Get("report") + link.Query().Get("rows")
					kinds[kind] = append(kinds[kind], mark)
				}
			}
		}
		for _, marks := range kinds {
			if len(marks) > 2 && os.Getenv("HUBTALLY_EVERY_MARK") == "" {
				marks = [][]string{marks[0], marks[len(marks)-1]}
			}
			for _, mark := range marks {
				followed++
				got := matchesIn(bodyAt(t, handler, mark[0]), `<h2>(?:([\d,]+) rows?|Pull requests, .*\(([\d,]+)\))</h2>`)
				if len(got) != 1 || got[0][0]+got[0][1] != mark[1] {
					t.Errorf("%s shows %s, but %s lists %v", address, mark[1], mark[0], got)
				}
			}
		}
	}
	t.Logf("followed %d marks", followed)
	if followed < 60 {
		t.Errorf("only %d marks were found", followed)
	}
}

func TestSignalsLeadToRows(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	links := matchesIn(bodyAt(t, handler, "/"), `<tr><td><a href="(/[^"]+)"`)
	if len(links) < 8 {
		t.Fatalf("the overview has %d signals with a link", len(links))
	}
	for _, link := range links {
		bodyAt(t, handler, link[0])
	}
}

func TestEveryChartHasItsDefinitionAndCSV(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	for _, address := range everyView(t, handler) {
		for _, block := range strings.Split(bodyAt(t, handler, address), "<section ")[1:] {
			links := matchesIn(block, `class="csv" href="([^"]+)"`)
			if strings.Contains(block, `class="mark`) && (len(links) != 1 || !strings.Contains(block, "<summary>Definition")) {
				t.Errorf("%s: this chart lacks its definition or its CSV: %.120s", address, block)
			}
			for _, link := range links {
				response := askFor(t, handler, link[0])
				records, err := csv.NewReader(response.Body).ReadAll()
				if err != nil || len(records) == 0 || !strings.HasPrefix(response.Header().Get("Content-Type"), "text/csv") {
					t.Errorf("%s: %d records of %s, error %v", link[0], len(records), response.Header().Get("Content-Type"), err)
				}
			}
		}
	}
}

func TestCSVHasEveryRowAndNoFormula(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	const address = "/rows?report=throughput&rows=opened&from=2025-01"
	total := matchesIn(bodyAt(t, handler, address), `<h2>(\d+) rows`)[0][0]
	body := bodyAt(t, handler, address+"&csv=0")
	records, err := csv.NewReader(strings.NewReader(body)).ReadAll()
	if err != nil || len(records)-1 <= rowsPerPage || strconv.Itoa(len(records)-1) != total {
		t.Errorf("the page counts %s rows, and the CSV has %d: %v", total, len(records)-1, err)
	}
	if !strings.Contains(body, "=1+1") || strings.Contains(body, `,"=1+1`) {
		t.Errorf("a title is missing, or starts as a formula: %.400s", body)
	}
}

func TestMistakesInAnAddressGet400(t *testing.T) {
	t.Parallel()
	handler := pagesOf(companySite(t))
	for _, address := range []string{
		"/flow?from=0001-01-01&by=day", "/issues?from=1990&to=9999&by=day", "/reviews?from=99999999999d", "/boards?from=0001-01-01",
		"/flow?from=2026-05&to=2026-01", "/flow?by=hour", "/?tz=Mars/Base", "/people?team=none", "/bots?repo=no/such", "/boards?day=soon",
		"/boards?board=none", "/boards?day=0001-01-01", "/attention?page=0", "/scout?stars=many", "/scout?sort=luck", "/scout?show=no/such",
		"/rows", "/rows?report=none", "/rows?report=flow&rows=none",
	} {
		if response := askFor(t, handler, address); response.Code != http.StatusBadRequest || !strings.Contains(response.Body.String(), `role="alert"`) {
			t.Errorf("%s: status %d, want 400 with the reason", address, response.Code)
		}
	}
}

func TestAnEmptyWarehouseSaysHowToFillIt(t *testing.T) {
	t.Parallel()
	site := blankSite(t)
	check := func(state string, paths ...string) {
		for _, path := range paths {
			if page := bodyAt(t, pagesOf(site), path); !strings.Contains(page, "Nothing is stored yet") {
				t.Errorf("%s, with %s file, does not say how to fill it", path, state)
			}
		}
	}
	paths := []string{"/", "/attention", "/flow", "/reviews", "/issues", "/boards", "/people", "/bots", "/scout"}
	check("no", append(paths, "/data")...)
	if err := site.Warehouse.Write(t.Context(), func(*warehouse.Lease) error { return nil }); err != nil {
		t.Fatal(err)
	}
	check("an empty", paths...)
}

// A page's reads run side by side, and would wait for each other if each had to upgrade the file.
func TestAnOlderFileIsUpgradedBeforeAPageReadsIt(t *testing.T) {
	site := blankSite(t)
	err := site.Warehouse.Write(t.Context(), func(l *warehouse.Lease) error {
		_, err := l.Exec(t.Context(), "UPDATE hubtally_file SET models_digest = 'older'")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	older := site.dataVersion()
	_, err = site.build(t.Context(), &page{build: func(*view) error {
		if site.dataVersion() == older {
			t.Error("the page began on the older file")
		}
		return nil
	}}, nil)
	if err != nil {
		t.Fatal(err)
	}
}
