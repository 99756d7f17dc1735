package render

import (
	"encoding/json"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

func tableOf(columns string, rows ...[]any) *table.Table {
	result := NewTable(strings.Split(columns, ",")...)
	result.Rows = rows
	return result
}

func printed(t *testing.T, format Format, width int, result *table.Table) string {
	t.Helper()
	var out strings.Builder
	if err := (Printer{Out: &out, Format: format, Width: width}).Print(result); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	at := time.Date(2026, 3, 1, 13, 0, 0, 0, time.FixedZone("", 3600))
	result := tableOf("title,n,merged_at", []any{"=1|<b>\n_x_", int64(-5), at}, []any{"日本", int64(1200), nil})
	for format, want := range map[Format]string{
		Table: `title          n  merged_at
──────────  ────  ───────────────────
=1|<b> _x_    -5  2026-03-01 12:00:00
日本        1200
`,
		JSON: `[
  {"title":"=1|<b>\n_x_","n":-5,"merged_at":"2026-03-01T12:00:00Z"},
  {"title":"日本","n":1200,"merged_at":null}
]
`,
		CSV: "title,n,merged_at\n\"'=1|<b>\n_x_\",-5,2026-03-01T12:00:00Z\n日本,1200,\n",
		Markdown: `| title | n | merged_at |
| --- | ---: | --- |
| =1\|\<b\> \_x\_ | -5 | 2026-03-01T12:00:00Z |
| 日本 | 1200 |  |
`,
	} {
		if diff := cmp.Diff(want, printed(t, format, 0, result)); diff != "" {
			t.Errorf("%s: %s", format, diff)
		}
	}
}

func TestEdges(t *testing.T) {
	for _, c := range []struct {
		format Format
		result *table.Table
		want   string
	}{
		{JSON, tableOf("a"), "[]\n"},
		{JSON, tableOf("a,a,a_1", []any{math.NaN(), 1.0 / 3, []any{math.Inf(1), table.Object{{Name: "k", Value: true}}}}),
			"[\n  {\"a\":null,\"a_2\":0.3333333333333333,\"a_1\":[null,{\"k\":true}]}\n]\n"},
		{CSV, tableOf("@a", []any{nil}, []any{" \t+1"}, []any{-1.5}), "'@a\n\"\"\n' \t+1\n-1.5\n"},
	} {
		if got := printed(t, c.format, 0, c.result); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestNoFormatLetsTextDriveATerminal(t *testing.T) {
	const hostile = "a\x1b]0;x\a\u009b2J\u202e\r\x00\x7f\"\\"
	result := tableOf(hostile+",list", []any{hostile, []any{hostile}})
	for _, format := range Formats() {
		got := printed(t, Format(format), 0, result)
		if strings.ContainsFunc(strings.ReplaceAll(got, "\n", ""), termtext.IsUnsafe) {
			t.Errorf("%s: %q", format, got)
		}
	}
	var decoded []map[string]any
	if err := json.Unmarshal([]byte(printed(t, JSON, 0, result)), &decoded); err != nil || decoded[0][hostile] != hostile {
		t.Errorf("JSON lost the text: %v, %v", decoded, err)
	}
}

func TestTerminalIsFittedAndPipeIsWhole(t *testing.T) {
	long := strings.Repeat("wide 日本語 text-", 200) + "end"
	result := tableOf("body,n,title", []any{long, int64(123456789), "a title of middling length"})
	for width := 20; width <= 130; width++ {
		got := printed(t, Table, width, result)
		for line := range strings.Lines(got) {
			if ansi.StringWidth(line) > width {
				t.Fatalf("wider than %d: %q", width, line)
			}
		}
		if !strings.Contains(got, "123456789") || !strings.Contains(got, "…") {
			t.Fatalf("at %d, want the number whole and the body marked as cut:\n%s", width, got)
		}
	}
	if !strings.Contains(printed(t, Table, 0, result), long) {
		t.Error("piped output was cut short")
	}
}

func BenchmarkPrint100kRows(b *testing.B) {
	result := tableOf("id,title,n,at")
	for i := range int64(100_000) {
		result.Rows = append(result.Rows, []any{"PR_kwDOAbCdEf", "Retry a request that times out", i, time.Unix(i, 0)})
	}
	for _, format := range Formats() {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if err := (Printer{Out: io.Discard, Format: Format(format)}).Print(result); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
