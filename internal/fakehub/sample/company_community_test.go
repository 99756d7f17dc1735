package sample

import (
	"slices"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestDemoCompanyHasACommunity(t *testing.T) {
	w := Company(1, testTime, DemoSize)
	counts := map[string]int{}
	note := func(name string, holds bool) { counts[name] += choose.If(holds, 1, 0) }
	pullsBy := map[*world.Actor][]*world.Item{}
	for _, r := range w.Repositories {
		for _, d := range r.Discussions {
			note("discussions", true)
			note("accepted comments", d.Answer != nil && d.Answer.ReplyTo == nil)
			note("accepted replies", d.Answer != nil && d.Answer.ReplyTo != nil)
			note("waiting questions", d.Category.Answerable && d.IsOpen() && len(d.Comments) == 0)
			note("closed discussions", !d.IsOpen())
			note("numbers out of order", slices.ContainsFunc(r.Items(), func(it *world.Item) bool {
				return it.Number == d.Number || it.Number < d.Number && it.CreatedAt.After(d.CreatedAt)
			}))
		}
		for _, it := range r.Pulls {
			if it.CrossRepository {
				pullsBy[it.Author] = append(pullsBy[it.Author], it)
			}
		}
		for _, it := range r.Issues {
			note("issues by the quiet regular", it.Author == w.Actor(quietLogin))
			note("awaiting triage", it.IsOpen() && slices.Contains(it.Labels, w.LabelNamed(r, "needs-triage")))
			for _, e := range it.Events {
				note("labels removed", e.Type == "UnlabeledEvent")
			}
		}
	}
	for author, pulls := range pullsBy {
		isNew := author.CreatedAt.After(w.Organizations[0].CreatedAt)
		note("returned", isNew && len(pulls) > 1)
		note("got no word", isNew && pulls[0].IsOpen() && len(pulls[0].Comments)+len(pulls[0].Reviews) == 0)
		note("to thank", testTime.Sub(author.CreatedAt) < 7*day && pulls[0].State == world.Merged)
		note("quiet regulars", len(pulls) >= 10 && !slices.ContainsFunc(pulls, func(it *world.Item) bool { return testTime.Sub(it.CreatedAt) < 100*day }))
	}
	for name, want := range map[string][2]int{
		"discussions": {55, 70}, "accepted comments": {8, 30}, "accepted replies": {5, 20}, "waiting questions": {2, 12},
		"closed discussions": {5, 25}, "numbers out of order": {0, 0}, "awaiting triage": {1, 12}, "labels removed": {40, 130},
		"returned": {3, 15}, "got no word": {2, 10}, "to thank": {1, 3}, "quiet regulars": {1, 2}, "issues by the quiet regular": {0, 0},
	} {
		if got := counts[name]; got < want[0] || got > want[1] {
			t.Errorf("%s: %d, want %d to %d", name, got, want[0], want[1])
		}
	}
}

func TestSmallestCompanyHasAnAnsweredQuestion(t *testing.T) {
	for seed := range uint64(10) {
		discussions := Company(seed, testTime, 10).Repository("acme/cli").Discussions
		if len(discussions) == 0 || discussions[0].Answer == nil {
			t.Errorf("seed %d: no answered question", seed)
		}
	}
}
