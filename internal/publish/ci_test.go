package publish_test

import (
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/sample"
)

func TestCIOnACopyEqualsCIOnTheFile(t *testing.T) {
	nodes(t)
	whole := collect(t, serve(t, sample.Company(1, today, 200)), companyConfig, "--with", "ci")
	_, output, _ := whole.try(t.Context(), "report", "ci", "--by", "all")
	type figures struct {
		JobHours float64 `json:"job_hours"`
		RedHours float64 `json:"red_hours"`
	}
	if got := decode[[]figures](t, output); got[0].JobHours == 0 || got[0].RedHours == 0 {
		t.Fatalf("the sample proves nothing: %s", output)
	}
	onEachEngine(t, func(t *testing.T, s store) {
		whole := whole.in(t)
		whole.publish(s)
		for _, flags := range []string{
			"", "--by week --tz America/New_York --per repo", "--from 30d --compare", "--per job", "--per team --by all",
			"--per branch --by all --event push", "--per event --workflow CI --branch main", "--per workflow --job lint",
		} {
			whole.wantReport(s, strings.Fields("ci "+flags)...)
		}
		for _, node := range s.nodes {
			s.askAt(t.Context(), node, "DROP TABLE DB.ci_runs")
		}
		whole.refuses(1, "an older hubtally published this copy", "report", "ci", "--warehouse", s.url())
	})
}
