package sample

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

var testTime = time.Date(2026, time.June, 1, 12, 0, 0, 0, time.UTC)

func story(w *world.World) (lines []string) {
	for _, r := range w.Repositories {
		for _, it := range r.Items() {
			lines = append(lines, fmt.Sprint(it.ID, it.Title, it.State, it.UpdatedAt, len(it.Events), it.Additions))
		}
	}
	return lines
}

func TestCompanyFollowsItsSeed(t *testing.T) {
	first := story(Company(1, testTime, 40))
	if len(first) < 30 || len(first) > 50 {
		t.Errorf("%d items, want about 40", len(first))
	}
	if !slices.Equal(first, story(Company(1, testTime, 40))) || slices.Equal(first, story(Company(2, testTime, 40))) {
		t.Error("the same seed must give the same company, and another seed another")
	}
}

func TestDemoCompanyIsLifelike(t *testing.T) {
	w := Company(1, testTime, DemoSize)
	counts := map[string]int{}
	note := func(name string, holds bool) { counts[name] += choose.If(holds, 1, 0) }
	for _, l := range w.Links {
		note(string(l.Kind), true)
		note("blocked now", l.Kind == world.BlockedBy && l.From.IsOpen() && l.To.IsOpen())
	}
	for _, b := range w.Boards {
		for _, card := range b.Cards {
			note(card.Status(), true)
			note("archived cards", card.Archived)
			note("done but open", card.Status() == "Done" && card.Item.IsOpen())
		}
	}
	for _, r := range w.Repositories {
		note("private", r.Private)
		note("archived", r.Archived)
		note("empty", r.Head == nil)
		counts["releases"] += len(r.Releases)
		for _, c := range r.History() {
			note("commits with no account", c.Author.User == nil)
		}
		for _, it := range r.Items() {
			note(it.TypeName(), true)
			note("at weekends", isWeekend(it.CreatedAt))
			note("by bots", it.Author != nil && it.Author.Kind == world.Bot)
			note("by a deleted account", it.Author == nil)
			note("by outsiders", it.Association == "CONTRIBUTOR")
			note("stale", isOpenPull(it) && testTime.Sub(it.UpdatedAt) > 14*day)
			note("second half", testTime.Sub(it.CreatedAt) < 228*day)
			last := it.CreatedAt
			for _, e := range it.Events {
				note(e.Type, true)
				note("out of order", e.CreatedAt.Before(last) || e.CreatedAt.After(testTime))
				last = e.CreatedAt
			}
		}
	}
	for name, want := range map[string][2]int{
		"PullRequest": {1400, 1650}, "Issue": {550, 650}, "private": {5, 5}, "archived": {1, 1}, "empty": {1, 1},
		"releases": {100, 250}, "commits with no account": {20, 120}, "at weekends": {10, 120}, "by bots": {120, 220},
		"by a deleted account": {1, 80}, "by outsiders": {50, 200}, "stale": {4, 40}, "second half": {1150, 1400},
		"ReviewDismissedEvent": {20, 150}, "ReadyForReviewEvent": {150, 400}, "ReopenedEvent": {15, 80}, "out of order": {0, 0},
		"Backlog": {5, 80}, "In Progress": {2, 30}, "Done": {200, 400}, "✅ Done": {80, 200}, "archived cards": {250, 500}, "done but open": {0, 0},
		string(world.ParentOf): {50, 180}, string(world.DuplicateOf): {5, 50}, string(world.Closes): {200, 450}, "BlockedByAddedEvent": {20, 70}, "blocked now": {1, 10},
	} {
		if got := counts[name]; got < want[0] || got > want[1] {
			t.Errorf("%s: %d, want %d to %d", name, got, want[0], want[1])
		}
	}
}

func BenchmarkDemoCompany(b *testing.B) {
	for b.Loop() {
		Company(1, time.Now(), DemoSize)
	}
}
