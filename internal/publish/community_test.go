package publish_test

import (
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/sample"
)

func TestCommunityOnTwoShardsEqualsCommunityOnTheFile(t *testing.T) {
	nodes(t)
	hub := serve(t, sample.Company(1, today, 200))
	whole, first, second := collect(t, hub, companyConfig), collect(t, hub, companyConfig, "--shard", "1/2"), collect(t, hub, companyConfig, "--shard", "2/2")
	// A year on, the sample's regulars have gone quiet and its newcomers have had time to return.
	later := today.AddDate(1, 0, 0).Format("2006-01-02")
	for _, c := range []collector{whole, first, second} {
		c.write("UPDATE coverage SET covered_to = '" + later + "'")
	}
	_, output, _ := whole.try(t.Context(), "report", "community", "--by", "all", "--from", "2015-01", "--as-of", later)
	type figures struct {
		Returned  int `json:"returned"`
		GoneQuiet int `json:"gone_quiet"`
	}
	if got := decode[[]figures](t, output); got[0].Returned == 0 || got[0].GoneQuiet == 0 {
		t.Fatalf("the sample proves nothing: %s", output)
	}
	onEachEngine(t, func(t *testing.T, s store) {
		whole := whole.in(t)
		first.in(t).publish(s)
		second.in(t).publish(s)
		for _, line := range []string{
			"community --from 2015-01 --by quarter", "community --per repo --from 2015-01 --by year --tz America/New_York", "community --per kind",
			"community --from 300d --compare", "community --repo api --kind pull_request,issue", "community --authors outsiders", "community --per team --by all",
			"community --per label --by all --assignee (none)", "flow --authors outsiders --from 2015-01 --by all", "issues --authors outsiders --from 2015-01 --by all",
		} {
			whole.wantReport(s, strings.Fields(line+" --as-of "+later)...)
		}
	})
}
