package batch

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/sample"
)

func TestPackingLimits(t *testing.T) {
	for name, c := range map[string]struct {
		ask   Ask
		count int
		want  []int
	}{
		"connections":                {of("Labels"), 300, []int{149, 149, 2}},
		"nested connections":         {of("Inline"), 14, []int{13, 1}},
		"timelines":                  {of("Timeline"), 51, []int{25, 25, 1}},
		"timelines in a spread":      {of("SpreadTimeline"), 26, []int{25, 1}},
		"timelines under a list":     {Ask{Fragments: []string{"PullTimelines"}, First: 10}, 5, []int{2, 2, 1}},
		"an ask's limit":             {Ask{Fragments: []string{"Timeline"}, MaxTimelines: 2}, 5, []int{2, 2, 1}},
		"work":                       {Ask{Fragments: []string{"Title"}, Work: 1000}, 7, []int{3, 3, 1}},
		"an ask above every limit":   {Ask{Fragments: []string{"PullTimelines"}, Work: 9000}, 2, []int{1, 1}},
		"more ids than a list takes": {of("Title"), 250, []int{250}},
	} {
		client := &stub{}
		r := newRig(t, client)
		r.askMany(c.count, c.ask)
		r.run()
		equal(t, name, client.sizes(), c.want)
		for id, answer := range r.answers {
			equal(t, name, string(answer.Data), `{"ID":"`+id+`"}`)
		}
		equal(t, name+": answers", len(r.answers), c.count)
	}
}

func TestEveryPackedRequestIsValidAndCostsOnePoint(t *testing.T) {
	w := sample.Uniform(400)
	r, hub := hubRig(t, w)
	for i, pull := range w.Repositories[0].Pulls {
		fragment := "Labels" // the first request has more ids than one list takes
		if i >= 200 {
			fragment = []string{"Title", "Comments", "Timeline", "Inline"}[i%4]
		}
		r.ask(Ask{ID: pull.ID, Fragments: []string{fragment}})
	}
	r.run()
	equal(t, "answers", len(r.answers), 400)
	equal(t, "failed", r.failed(), nil)
	// 850 connections need six requests.
	equal(t, "requests and points", [2]int{hub.Stats().Requests, hub.Stats().Points}, [2]int{6, 6})
}

func TestDistrustHalvesTimelinesDownToOne(t *testing.T) {
	client := &stub{}
	r := newRig(t, client)
	r.DistrustTimelines()
	r.askMany(13, of("Timeline"))
	r.run()
	for range 10 {
		r.DistrustTimelines()
	}
	r.askMany(2, Ask{ID: "later", Fragments: []string{"Timeline"}})
	r.run()
	equal(t, "sizes", client.sizes(), []int{12, 1, 1, 1})
}

func TestUrgentAsksGoFirstAndSmallOnesFillTheRoomLeft(t *testing.T) {
	client := &stub{}
	r := newRig(t, client)
	for _, ask := range []Ask{{ID: "large", Work: 2500}, {ID: "larger", Work: 2900}, {ID: "small", Work: 500}, {ID: "urgent", Work: 2000, Urgent: true}} {
		ask.Fragments = []string{"Title"}
		r.ask(ask)
	}
	r.askMany(fewAsks, Ask{ID: "later", Fragments: []string{"Title"}, Work: maxWork})
	r.run()
	var order [][]string
	for _, c := range client.calls[:3] {
		order = append(order, c.ids)
	}
	equal(t, "order", order, [][]string{{"urgent", "small"}, {"large"}, {"larger"}})
}

func TestTheLastFewAsksGoBeforeUrgentOnes(t *testing.T) {
	client := &stub{}
	r := newRig(t, client)
	r.ask(Ask{ID: "urgent", Fragments: []string{"Title"}, Work: maxWork, Urgent: true})
	r.ask(Ask{ID: "last", Fragments: []string{"Title"}, Work: maxWork})
	r.run()
	equal(t, "first request", client.calls[0].ids, []string{"last"})
}

func TestAThinRequestWaitsForTheAsksThatAnswersBring(t *testing.T) {
	client := &stub{concurrency: 8}
	r := newRig(t, client)
	r.Add(Ask{ID: "full", Fragments: []string{"Title"}, Work: maxWork, Done: func(Answer) error {
		r.askMany(3, Ask{ID: "follow-up", Fragments: []string{"Title"}})
		return nil
	}})
	r.ask(Ask{ID: "thin", Fragments: []string{"Title"}, Work: 1})
	r.run()
	equal(t, "sizes", client.sizes(), []int{1, 4})
}

func TestAThinRequestDoesNotWaitForAnswersThatBringNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := failing(func(call) error {
			time.Sleep(time.Second)
			return nil
		})
		client.concurrency = 8
		r := newRig(t, client)
		r.ask(Ask{ID: "full", Fragments: []string{"Title"}, Work: maxWork, IsLast: true})
		r.ask(Ask{ID: "thin", Fragments: []string{"Title"}, Work: 1})
		started := time.Now()
		r.run()
		equal(t, "requests", len(client.calls), 2)
		equal(t, "time on the test's clock", time.Since(started), time.Second)
	})
}
