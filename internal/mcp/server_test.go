package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
)

func TestEveryReportIsAReadOnlyToolWithItsOwnParameters(t *testing.T) {
	c := connect(t, fixturePath)
	schemas := map[string]*jsonschema.Schema{}
	for listed, err := range c.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		text, _ := json.Marshal(listed.InputSchema)
		schemas[listed.Name] = &jsonschema.Schema{}
		if err := json.Unmarshal(text, schemas[listed.Name]); err != nil {
			t.Fatal(err)
		}
		if !listed.Annotations.ReadOnlyHint || *listed.Annotations.OpenWorldHint || strings.Contains(listed.Description+string(text), "--") {
			t.Errorf("%s is not marked read-only, or speaks of flags: %s %s", listed.Name, listed.Description, text)
		}
	}
	for _, name := range append(report.Names(), "") {
		r, tool, arguments := report.Find(name), "report_"+cmp.Or(name, "overview"), "{}"
		for _, p := range metric.Parameters {
			if isOffered := schemas[tool].Properties[p.Name] != nil; isOffered != r.Takes(p) {
				t.Errorf("%s offers %s: %t", tool, p.Name, isOffered)
			}
		}
		if slices.Contains(schemas[tool].Required, "login") {
			arguments = `{"login": "otter"}`
		}
		if text, isError := c.call(tool, arguments); isError || !strings.Contains(text, `"rows":[`) {
			t.Errorf("%s: %s", tool, text)
		}
	}
}

func TestTheListOfToolsIsShort(t *testing.T) {
	listed, err := connect(t, fixturePath).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(listed)
	t.Logf("%d bytes", len(text))
	if repeats := strings.Count(string(text), "Only items with this label"); len(text) > 38_000 || repeats != 2 {
		t.Errorf("the list has %d bytes, and describes label %d times, want once for reports and once for search", len(text), repeats)
	}
}

func TestAnswers(t *testing.T) {
	c := connect(t, fixturePath)
	const age = `"synced_at":"2026-03-29T12:00:00Z","age":"3d0h","gaps":1`
	for _, test := range []struct {
		tool, arguments string
		want            []string
	}{
		{"report_throughput", `{"by": "all", "author": ["heron"]}`, []string{`"merged":2,`, "acme/app#7 touches this report: see the status tool"}},
		{"report_throughput", `{"by": "all", "author": "otter", "from": 2026, "team": null}`, []string{`"merged":3,`}},
		{"report_throughput", `{"rows": "merged", "limit": 2, "offset": 1}`, []string{"Rows 2 to 3 of 5. Call again with offset 3"}},
		{"report_flow", `{}`, []string{"(unit: hours)"}},
		{"status", `{}`, []string{`"reason":"timed out"`}},
		{"tables", `{"limit": 1000}`, []string{`"name":"pull_requests","kind":"table"`}},
		{"tables", `{"names": ["Issues"]}`, []string{`"name":"title","type":"VARCHAR","comment":"Title"`}},
		{"search", `{"words": ["DEAD LOCK", "cache"]}`, []string{`"number":1,`, `dead lock\"}]} here`}},
		{"search", `{"words": ["cache"], "author": ["otter"], "state": "merged", "limit": 1}`, []string{"Rows 1 to 1 of 3."}},
		{"show", `{"thread": "acme/app#1"}`, []string{`"body":"It is slow"`, `\u001b…[cut: 2000 more bytes]`, "Cells cut at 7000 bytes: 1."}},
		{"show", `{"thread": "app#1", "offset": 1, "limit": 1}`, []string{`"title":"Tune cache 1"`, "dead lock", "Rows 2 to 2 of 3."}},
		{"sql", `{"query": "SELECT number FROM pull_requests ORDER BY 1 DESC; -- all", "limit": 2}`, []string{`[{"number":5},{"number":4}]`, "touches the warehouse"}},
		{"sql", `{"query": "FROM range(1000000000000)"}`, []string{"Rows 1 to 100 of at least 101. Call again with offset 100"}},
		{"sql", `{"query": "FROM range(3)", "offset": 3}`, []string{"past the last of 3 rows"}},
		{"sql", `{"query": "SELECT repeat('x', 1000) AS x FROM range(90)"}`, []string{"of 90. No more fit"}},
		{"sql", `{"query": "SELECT repeat('€', 1000) AS a, range(5000) AS b"}`, []string{"€…[cut: 1002 more bytes]", "Cells cut at 2000 bytes: 2."}},
		{"sql", `{"query": "PIVOT range(99) ON range USING first(repeat('x', 999))"}`, []string{"Row 1 of 1 does not fit"}},
		{"sql", `{"query": "SELECT 'nan'::DOUBLE AS a, 2 AS a, [1] AS b"}`, []string{`{"a":null,"a_1":2,"b":[1]}`}},
		{"sql", `{"query": "SELECT current_setting('memory_limit') AS most"}`, []string{`"most":"1.0 GiB"`}},
		{"sql", `{"query": "DESCRIBE actors"}`, []string{`"column_name":"login"`}},
		{"sql", `{"query": "EXPLAIN FROM actors"}`, []string{"physical_plan"}},
	} {
		text, isError := c.call(test.tool, test.arguments)
		for _, want := range append(test.want, age, dataNotice) {
			if isError || !strings.Contains(text, want) {
				t.Errorf("%s %s lacks %s: %.1200s", test.tool, test.arguments, want, text)
			}
		}
	}
	if text, _ := c.call("sql", `{"query": "FROM range(100)"}`); strings.Contains(text, `"cut"`) {
		t.Errorf("a whole answer is called cut: %s", text)
	}
}

func TestMistakesAreToolErrorsWithNoFlags(t *testing.T) {
	c, file := connect(t, fixturePath), filepath.Join(t.TempDir(), "own.csv")
	if err := os.WriteFile(file, []byte("a\n1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	query := func(text string) string { return fmt.Sprintf(`{"query": %q}`, text) }
	for _, test := range [][3]string{
		{"report_flow", `{"authhor": "otter"}`, `no argument "authhor": did you mean`},
		{"report_flow", `{"by": "weak"}`, "`by` cannot be \"weak\""},
		{"report_flow", `{"largest": true}`, "add `rows`"},
		{"report_flow", `{"repo": []}`, "repo is empty"},
		{"report_flow", `{"repo": [null]}`, "its type is array"},
		{"report_flow", `{"from": ["a"]}`, "its type is string"},
		{"report_flow", `{"limit": 1001}`, "from 1 to 1000"},
		{"report_flow", `[]`, "JSON object"},
		{"report_person", `{}`, "login is missing"},
		{"tables", `{"names": ["isues"]}`, "issues"},
		{"search", `{"words": ["a"], "state": "opne"}`, "`state`"},
		{"show", `{"thread": "acme/app#99"}`, "99"},
		{"sql", query("DELETE FROM issues"), "the sql tool is read-only"},
		{"sql", query("SELECT 1; DROP TABLE issues"), "one statement"},
		{"sql", query("EXPLAIN ANALYZE WITH a AS (SELECT 1) DELETE FROM issues"), "read-only"},
		{"sql", query("FROM read_csv('" + file + "')"), "no other file or address"},
		{"sql", query("COPY issues TO '" + file + "'"), "read-only"},
		{"sql", query("SELECT titel FROM issues"), `"title"`},
		{"sql", query("SELECT number,\ntitel FROM issues"), "LINE 2: titel"},
	} {
		if text, isError := c.call(test[0], test[1]); !isError || !strings.Contains(text, test[2]) || strings.Contains(text, "--") {
			t.Errorf("%s %s gave %s, want an error with %s", test[0], test[1], text, test[2])
		}
	}
}

func TestQuotedTextKeepsItsFlags(t *testing.T) {
	const text = "no label \"--rows\": run `hubtally sync --repo a`"
	if got := inToolWords(text); got != text {
		t.Errorf("got %s", got)
	}
}

func TestAnEndlessQueryIsStopped(t *testing.T) {
	c := connect(t, fixturePath, func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			return next(ctx, method, request)
		}
	})
	if text, isError := c.call("sql", `{"query": "SELECT sum(hash(range)) FROM range(1000000000000000)"}`); !isError || !strings.Contains(text, "time limit") {
		t.Errorf("got %s", text)
	}
}

func TestAMissingWarehouseIsExplainedAndNotMade(t *testing.T) {
	path := filepath.Join(t.TempDir(), "none.duckdb")
	if text, isError := connect(t, path).call("status", "{}"); !isError || !strings.Contains(text, "no warehouse at "+path) {
		t.Errorf("got %s", text)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("a warehouse was made")
	}
}

func TestAQueryPastTheMemoryLimitIsToldToAskForLess(t *testing.T) {
	const query = `{"query": "SELECT len(list(repeat('x', 10000) || range)) FROM range(300000)"}`
	if text, isError := connect(t, fixturePath).call("sql", query); !isError || !strings.Contains(text, "passed the memory limit") {
		t.Errorf("got %s", text)
	}
}
