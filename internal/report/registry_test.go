package report

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
)

func TestEveryOptionIsInTheRegistry(t *testing.T) {
	var options metric.Options
	for _, p := range metric.Parameters {
		options.Set(p, "true")
	}
	settings := []string{"Limit", "Offset", "OmitsConfigNotes", "AsOf", "Now", "Project", "Log"}
	for field, value := range reflect.ValueOf(options).Fields() {
		if value.IsZero() && !slices.Contains(settings, field.Name) {
			t.Errorf("no parameter sets Options.%s", field.Name)
		}
	}
	for _, r := range Reports() {
		for _, name := range r.accepts {
			if metric.Find(name) == nil {
				t.Errorf("%s accepts %q, which is not in the registry", r.Name, name)
			}
		}
	}
	_, err := Run(t.Context(), fixture, configured(Request{Report: "flow", Options: metric.Options{Filters: metric.Filters{"colour": {"red"}}}}))
	if err == nil || !strings.Contains(err.Error(), `no filter "colour"`) {
		t.Errorf("a filter that is not in the registry gives %v", err)
	}
}

// A list is filtered by its own SQL, so only running it shows that it has each expression's columns.
func TestEveryReportRunsUnderEveryFilterThatItTakes(t *testing.T) {
	examples := metric.Filters{
		"waiting-for": {"lynx"},
		"category":    {metric.Nobody},
		"repo":        {"app"}, "team": {"core"}, "author": {"otter"}, "reviewer": {"heron"}, "label": {"feature"}, "base": {"main"},
		"board": nil, "status": nil, // the fixture has no board: see the tests of boards
		"workflow": nil, "job": nil, "branch": nil, "event": nil, // nor a run: see the tests of CI
		"assignee": {"heron", metric.Nobody}, "exclude-label": {"debug"}, "had-label": {"feature"},
		"type": {"Bug", metric.Nobody}, "milestone": {metric.Nobody},
		"path": nil, // nor files: see the tests of paths
	}
	var requests []Request
	for _, r := range append(Reports(), overview) {
		request := Request{Report: r.Name, Argument: strings.Replace(r.Argument, "LOGIN", "otter", 1)}
		if r == overview {
			request.Report = ""
		}
		for _, p := range metric.Parameters {
			values, hasExample := examples[p.Name]
			switch {
			case p.Dimension == nil || !r.Takes(p) || (r.Argument != "" && p.Name == "author"):
			case hasExample:
				request.Set(p, values...)
			case p.Values != nil:
				request.Set(p, p.Values[1])
			default:
				t.Fatalf("give the filter %s an example here", p.Name)
			}
		}
		requests = append(requests, configured(request))
	}
	answers(t, requests...)
}

func TestManualListsTheRegistry(t *testing.T) {
	const path, start, end = "../../docs/reports.md", "<!-- Generated from internal/metric/registry.go. -->\n", "<!-- End of the generated table. -->\n"
	listed := start + "\n| Option | Meaning |\n|---|---|\n"
	for _, p := range metric.Parameters {
		listed += fmt.Sprintf("| `--%s` | %s |\n", p.Name, cmp.Or(p.Manual, strings.ReplaceAll(p.Usage(), "`", "")))
	}
	written, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(written), "\r\n", "\n")
	wanted := regexp.MustCompile("(?s)"+start+".*"+end).ReplaceAllLiteralString(page, listed+"\n"+end)
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		if err := os.WriteFile(path, []byte(wanted), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if page != wanted || !strings.Contains(page, listed) {
		t.Error("the options in docs/reports.md are out of date: run this test with UPDATE_SCRIPTS=1")
	}
}
