package report

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
)

func TestEveryCountHasThatManyRows(t *testing.T) {
	for _, r := range Reports() {
		if len(r.Measures) == 0 {
			continue
		}
		requests := []Request{configured(inMarch(Request{Report: r.Name, Options: metric.Options{By: "all"}}))}
		for _, m := range r.Measures {
			if m.WhenEmpty() != nil && m.Aggregate != metric.Sum {
				requests = append(requests, configured(inMarch(Request{Report: r.Name, Options: metric.Options{Rows: m.Name}})))
			}
		}
		results := answers(t, requests...)
		figures := results[0].Sections[0].Table
		for i := 1; i < len(results); i++ {
			var total int64
			for _, row := range figures.Rows {
				count, _ := row[figures.Index(requests[i].Rows)].(int64) // an unknown count has no rows
				total += count
			}
			if listed := len(results[i].Sections[0].Table.Rows); int64(listed) != total {
				t.Errorf("%s: %s is %d, but has %d rows", r.Name, requests[i].Rows, total, listed)
			}
		}
	}
}

// everyShape gives a request for each set of columns that the report can have. The fixture has no files to group by path.
func everyShape(r *Report) []Request {
	shapes := []Request{{}}
	if r.Takes(metric.Find("compare")) {
		shapes = append(shapes, Request{Options: metric.Options{Compare: true}})
	}
	for _, per := range metric.Find("per").Allowed() {
		if r.Takes(metric.Find("per")) && per != r.Subject && per != "path" && r.Takes(metric.Find(per)) {
			shapes = append(shapes, Request{Options: metric.Options{Per: per}})
		}
	}
	for _, name := range r.rowNames()[len(r.rowKinds):] {
		shapes = append(shapes, Request{Options: metric.Options{Rows: name}})
	}
	for i := range shapes {
		shapes[i].Report = r.Name
		if r.Argument != "" {
			shapes[i].Argument = "otter"
		}
		shapes[i] = configured(shapes[i])
	}
	return shapes
}

func TestManualDefinesEveryColumn(t *testing.T) {
	page, err := os.ReadFile("../../docs/reports.md")
	if err != nil {
		t.Fatal(err)
	}
	groups, err := os.ReadFile("../../docs/groups.md")
	if err != nil {
		t.Fatal(err)
	}
	page = append(page, groups...)
	for _, r := range Reports() {
		own, _ := os.ReadFile("../../docs/" + r.Name + ".md") // only some have a page of their own
		page = append(page, own...)
	}
	requests := []Request{configured(Request{})}
	for _, r := range Reports() {
		requests = append(requests, everyShape(r)...)
	}
	var missing []string
	for _, result := range answers(t, requests...) {
		for _, section := range result.Sections {
			for _, c := range section.Table.Columns {
				if !strings.Contains(string(page), "`"+c.Name+"`") {
					missing = append(missing, result.Report.Name+"."+c.Name)
				}
			}
		}
	}
	slices.Sort(missing)
	if len(missing) > 0 {
		t.Errorf("docs/reports.md lacks %v", slices.Compact(missing))
	}
}
