package report

import (
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
)

func TestCommunitySaysWhatItsGroupsHold(t *testing.T) {
	for _, c := range []struct {
		per          string
		kinds        []string
		says, avoids string
	}{
		{per: "agent", says: "most coding agents are bots", avoids: "bots other than coding agents"},
		{per: "size", says: "add --kind pull_request", avoids: "coding agents"},
		{per: "size,kind", says: "bots left out", avoids: "add --kind"},
		{per: "size", kinds: []string{metric.PullRequestKind}, says: "bots left out", avoids: "add --kind"},
		{per: "milestone", says: "bots left out", avoids: "add --kind"},
	} {
		options := metric.Options{Per: c.per, Filters: metric.Filters{"kind": c.kinds}}
		result, err := Run(t.Context(), fixture, inMarch(Request{Report: "community", Options: options}))
		if err != nil {
			t.Fatal(err)
		}
		if words := result.Heading + "; " + result.Notice; !strings.Contains(words, c.says) || strings.Contains(words, c.avoids) {
			t.Errorf("--per %s --kind %v says %q, want %q and not %q", c.per, c.kinds, words, c.says, c.avoids)
		}
	}
}

func TestAnUnknownGroupIsAnsweredWithTheNullGroupToo(t *testing.T) {
	for _, name := range []string{"agent", "size"} {
		_, err := Run(t.Context(), fixture, inMarch(Request{Report: "flow", Options: metric.Options{Filters: metric.Filters{name: {"none"}}}}))
		if err == nil || !strings.Contains(err.Error(), metric.None) {
			t.Errorf("--%s none: %v", name, err)
		}
	}
}
