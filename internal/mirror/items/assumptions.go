package items

import (
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

const (
	// singleTimelines is how many timelines are read again alone, at a point each.
	singleTimelines = 4
	// pageDeadline is when GitHub gives up on a request.
	pageDeadline = 10 * time.Second
)

// assumptionTests tries, on the longest list of items in sight, what the listing and the fetch rely on.
type assumptionTests struct {
	*pass
	order, pageTime, timelines stream.Assumption
}

func testAssumptions(env *stream.Env) ([]stream.Assumption, error) {
	const tooFew = "too few items could be read for the points at hand"
	t := &assumptionTests{
		order:     stream.Assumption{Name: "listing order", Verdict: stream.NotTested, Detail: tooFew},
		pageTime:  stream.Assumption{Name: "time of a page", Verdict: stream.NotTested, Detail: tooFew},
		timelines: stream.Assumption{Name: "batched timelines", Verdict: stream.NotTested, Detail: tooFew},
	}
	err := t.run(env)
	return []stream.Assumption{t.order, t.timelines, t.pageTime}, err
}

func (t *assumptionTests) run(env *stream.Env) error {
	r, longest := &reader{env: env, timelines: map[timelineKey]*timeline{}}, 0
	for _, repo := range env.Repositories {
		for _, kind := range itemKinds {
			stream.LookUp(env.Queue, kind.probeAsk(repo), func(probe *itemProbe, err error) {
				if err == nil && probe.Items.TotalCount > longest {
					t.pass, longest = r.newPass(repo, kind), probe.Items.TotalCount
				}
			}, "nodes")
		}
	}
	if err := env.Queue.Run(env.Ctx); err != nil || t.pass == nil {
		return err
	}
	stubs, err := t.testPage()
	if err != nil || len(stubs) < 2 {
		return err
	}
	return t.testTimelines(stubs[:min(len(stubs), batch.MaxTimelines)])
}

// testPage reads one full page of the listing, for its order and its time.
func (t *assumptionTests) testPage() (stubs []*stub, err error) {
	walk, start := t.walk("List", batch.MaxPage), time.Now()
	walk.OnEnd = func(error) error { return nil } // the stream's own trial has said why
	walk.OnPage = func(page *batch.Page[stub], _ []string) (bool, error) {
		took := time.Since(start)
		stubs = stream.Distinct(page.Nodes, func(s *stub) string { return s.ID })
		detail := fmt.Sprintf("%d rows took %.1f s, of the %.0f s that GitHub allows", len(stubs), took.Seconds(), pageDeadline.Seconds())
		isShrunk := page.PageInfo.HasNextPage && len(page.Nodes) < batch.MaxPage
		if isShrunk {
			detail = fmt.Sprintf("a full page failed, and %d rows came after %.1f s", len(stubs), took.Seconds())
		}
		t.pageTime.Judge(took < pageDeadline && !isShrunk, detail)
		return false, nil
	}
	walk.Start(t.env.Queue)
	err = t.env.Queue.Run(t.env.Ctx)
	if len(stubs) > 1 {
		misplaced := 0
		for i := 1; i < len(stubs); i++ {
			if stubs[i].UpdatedAt.After(stubs[i-1].UpdatedAt) {
				misplaced++
			}
		}
		t.order.Judge(misplaced == 0, fmt.Sprintf("%d of %d rows are newer than the row above", misplaced, len(stubs)))
	}
	return stubs, err
}

// testTimelines reads timelines together, then the last of them alone, as it is the last that GitHub shortens.
func (t *assumptionTests) testTimelines(stubs []*stub) error {
	together, err := t.countEvents(stubs, batch.MaxTimelines)
	if err != nil {
		return err
	}
	alone, err := t.countEvents(stubs[max(0, len(stubs)-singleTimelines):], 1)
	compared, short := 0, 0
	for id, events := range alone {
		batched, wasRead := together[id]
		if !wasRead || events == 0 {
			continue
		}
		compared++
		if batched < events {
			short++
		}
	}
	switch {
	case compared > 0:
		t.timelines.Judge(short == 0, fmt.Sprintf("%d of %d were shorter in a batch of %d than alone", short, compared, len(stubs)))
	case len(alone) > 0:
		t.timelines.Detail = "the timelines that were read have no events"
	}
	return err
}

// countEvents gives the length of each timeline's first page, by the item's id.
func (t *assumptionTests) countEvents(stubs []*stub, perRequest int) (map[string]int, error) {
	counts := map[string]int{}
	for _, s := range stubs {
		f := &fetch{pass: t.pass, listed: s, parts: t.parts()}
		ask := stream.Ask(s.ID, t.kind.listsOf(s).timeline.fragment, typicalEvents)
		ask.Args, ask.MaxTimelines = []batch.Arg{f.timeline().arg}, perRequest
		stream.LookUp(t.env.Queue, ask, func(node *itemNode, err error) {
			if err == nil && node.TimelineItems != nil {
				counts[s.ID] = len(node.TimelineItems.Nodes)
			}
		}, slices.Concat(itemOptional, []string{"nodes"})...)
	}
	return counts, t.env.Queue.Run(t.env.Ctx)
}
