package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/github"
)

type comment struct{ Body string }

func commentsOf(id string) Walk[comment] {
	return Walk[comment]{Ask: Ask{ID: id, Fragments: []string{"Comments"}, Work: 1}, Path: []string{"comments"}}
}

type walked struct {
	bodies, withheld []string
	broke            error
	ends             int
}

func (r *rig) collect(walk Walk[comment]) *walked {
	result := &walked{}
	walk.Collect(r.Queue, func(all *Page[comment], withheld []string, broke error) error {
		for _, row := range all.Nodes {
			if row != nil {
				result.bodies = append(result.bodies, row.Body)
			}
		}
		result.withheld, result.broke = withheld, broke
		result.ends++
		return nil
	})
	return result
}

// talkativeWorld has pull requests with so many comments each, whose bodies it returns.
func talkativeWorld(pulls, comments int) (w *world.World, bodies []string) {
	w = sample.Uniform(0)
	for i := range comments {
		bodies = append(bodies, strconv.Itoa(i))
	}
	for range pulls {
		pull := w.OpenPull(w.Repositories[0], w.Actors[0], "Talk")
		for _, body := range bodies {
			w.Comment(pull, w.Actors[0], body)
		}
	}
	return w, bodies
}

func TestWalksShareRequestsAndReadEveryRowInOrder(t *testing.T) {
	w, bodies := talkativeWorld(5, 250)
	for name, faults := range map[string]fakehub.Faults{
		"no faults": {},
		"timeouts":  {MaxRows: 40},
		"faults":    {Next: []fakehub.Shape{"", fakehub.ResourceLimits, fakehub.TruncatedJSON, fakehub.ServiceUnavailable, fakehub.Timeout200}},
	} {
		r, hub := hubRig(t, w)
		hub.SetFaults(faults)
		var results []*walked
		for _, pull := range w.Repositories[0].Pulls {
			results = append(results, r.collect(commentsOf(pull.ID)))
		}
		r.run()
		for _, result := range results {
			equal(t, name, *result, walked{bodies: bodies, ends: 1})
		}
		equal(t, name+": took three requests", hub.Stats().Requests == 3, name == "no faults")
	}
}

func TestASmallPageGrowsUntilTheCallerHasEnough(t *testing.T) {
	w, _ := talkativeWorld(1, 600)
	r, _ := hubRig(t, w)
	walk := commentsOf(w.Repositories[0].Pulls[0].ID)
	var sizes []int
	var ends []error
	walk.Ask.First = 20
	walk.OnPage = func(page *Page[comment], _ []string) (bool, error) {
		sizes = append(sizes, len(page.Nodes))
		return len(sizes) < 6, nil
	}
	walk.OnEnd = func(broke error) error {
		ends = append(ends, broke)
		return nil
	}
	walk.Start(r.Queue)
	r.run()
	equal(t, "sizes", sizes, []int{20, 31, 47, 71, 100, 100})
	equal(t, "ends", ends, []error{nil})
}

func TestWalksAreWeighedByTheRowsExpected(t *testing.T) {
	for expected, want := range map[int][]int{0: {30, 10}, 5: {40}, 5000: {30, 10}} {
		client := &stub{}
		r := newRig(t, client)
		for i := range 40 {
			walk := commentsOf(strconv.Itoa(i))
			walk.Expected = expected
			r.collect(walk)
		}
		r.run()
		equal(t, fmt.Sprint("expecting ", expected), client.sizes(), want)
	}
}

func TestAWalkWithAHoleBreaksOff(t *testing.T) {
	const holed = `[{"comments":{"nodes":[{"body":"a"},null]}}]`
	row := []string{"g0", "0", "comments", "nodes", "1"}
	for name, c := range map[string]struct {
		client *stub
		want   string
	}{
		"a null row":          {saying(holed), ErrHole.Error()},
		"a forbidden row":     {saying(holed, errorAt("FORBIDDEN", row...)), "comments.nodes.1: it is FORBIDDEN"},
		"a null connection":   {saying(`[{"comments":null}]`), ErrHole.Error()},
		"null for the rows":   {saying(`[{"comments":{"nodes":null}}]`), ErrHole.Error()},
		"a failed connection": {saying(`[{"comments":null}]`, errorAt("INTERNAL", row[:3]...)), "comments: it is INTERNAL"},
		"no connection":       {saying(`[{}]`), "comments: " + errNoAnswer.Error()},
		"no node":             {saying(`[null]`, errorAt("NOT_FOUND", row[:2]...)), ErrNotFound.Error()},
	} {
		r := newRig(t, c.client)
		result := r.collect(commentsOf("a"))
		r.run()
		equal(t, name, fmt.Sprint(result.broke), c.want)
		equal(t, name+": rows and ends", [2]int{len(result.bodies), result.ends}, [2]int{0, 1})
	}

	r := newRig(t, saying(holed, errorAt("FORBIDDEN", row...)))
	walk := commentsOf("a")
	walk.Optional = []string{"nodes"}
	result := r.collect(walk)
	r.run()
	equal(t, "rows that may be withheld", *result, walked{bodies: []string{"a"}, withheld: []string{"nodes"}, ends: 1})
}

func TestANullRowIsAskedForOnceMoreAndThenTaken(t *testing.T) {
	client := saying(`[{"comments":{"nodes":[{"body":"a"},null]}}]`)
	r := newRig(t, client)
	walk := commentsOf("a")
	walk.Optional = []string{"nodes"}
	result := r.collect(walk)
	r.run()
	equal(t, "rows", *result, walked{bodies: []string{"a"}, ends: 1})
	equal(t, "requests", len(client.calls), 2)
}

func TestACursorThatLeadsBackEndsTheWalk(t *testing.T) {
	for name, c := range map[string]struct {
		start   string
		cursors []string
	}{
		"the same again":            {"", []string{"a", "a"}},
		"a longer circle":           {"", []string{"a", "b", "c", "a"}},
		"the one it began with":     {"a", []string{"b", "a"}},
		"none":                      {"", []string{""}},
		"none, after a later start": {"a", []string{""}},
	} {
		client := &stub{}
		client.answer = func(call) (*github.Response, error) {
			if len(client.calls) > len(c.cursors) {
				return nil, errors.New(name + ": the walk went on")
			}
			page := fmt.Appendf(nil, `[{"comments":{"nodes":[],"pageInfo":{"hasNextPage":true,"endCursor":%q}}}]`, c.cursors[len(client.calls)-1])
			return &github.Response{Data: map[string]json.RawMessage{"g0": page}}, nil
		}
		r := newRig(t, client)
		walk := commentsOf("a")
		walk.Ask.After = c.start
		result := r.collect(walk)
		r.run()
		equal(t, name, *result, walked{broke: ErrCursorLoops, ends: 1})
		equal(t, name+": requests", len(client.calls), len(c.cursors))
	}
}
