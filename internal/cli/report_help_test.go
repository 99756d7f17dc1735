package cli

import (
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/report"
)

func TestEveryReportHasItsOwnHelp(t *testing.T) {
	for _, r := range report.Reports() {
		help, code := printedBy(t.Context(), "report "+r.Name+" --help")
		_, examples, _ := strings.Cut(help, "Examples:\n")
		if code != exitDone || !strings.HasPrefix(help, r.Summary) || strings.Contains(help, "With no name") ||
			!strings.HasPrefix(examples, "  hubtally report "+r.Name+" ") {
			t.Errorf("%s needs help/report_%[1]s.txt, with examples. It exited %d with\n%s", r.Name, code, help)
		}
	}
}
