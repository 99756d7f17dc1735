package render

import (
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/document"
)

func TestDocumentStaysText(t *testing.T) {
	page := &document.Document{Title: "Digest of <b>", Warnings: []string{"it is old: run `hubtally sync`."}, Sections: []document.Section{{
		Heading: "Shipped", Lead: "2 were merged.", More: "And 3 more.", Entries: []document.Entry{
			{document.Link("a](x) ![i]\x1b\n*b*", "https://hub.invalid/a(1)"), {Text: " by otter and heron"}},
			{document.Link("# 1", "javascript:x")}, {{Text: "1. first"}}, {{Text: "Merged:", IsStrong: true}, {Text: " 2"}},
		},
	}}}
	for printer, wanted := range map[Printer][]string{
		{Format: Markdown}: {
			"# Digest of \\<b\\>\n\n> **Note:** it is old: run `hubtally sync`.\n\n## Shipped\n\n2 were merged.\n\n- [a\\](x) !\\[i\\]",
			"\\*b\\*](https://hub.invalid/a%281%29) by otter and heron\n- \\# 1\n- 1\\. first\n- **Merged:** 2\n\nAnd 3 more.\n",
		},
		{Format: Table, Width: 36}: {"Note: it is old: run `hubtally\n      sync`.\n\nShipped\n", "\n  - Merged: 2\nAnd 3 more.\n"},
	} {
		var out strings.Builder
		printer.Out = &out
		if err := printer.PrintDocument(page); err != nil {
			t.Fatal(err)
		}
		for _, want := range wanted {
			if !strings.Contains(out.String(), want) || strings.Contains(out.String(), "\x1b") {
				t.Errorf("%s has an escape, or lacks %q:\n%s", printer.Format, want, &out)
			}
		}
	}
}
