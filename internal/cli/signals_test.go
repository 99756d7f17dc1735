package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// month is 30 days of merged pull requests, each of which lands one commit.
type month struct {
	merged  int
	authors []string
	// reviewers take one pull request each, and the rest go unreviewed.
	reviewers         []string
	toReview, toMerge time.Duration
}

// signalsWorld has three months of acme/slowing, whose last is poor, and of acme/mending, whose second is.
func signalsWorld() *world.World {
	good := month{
		merged: 20, authors: []string{"otter", "finch"}, toReview: 2 * time.Hour, toMerge: 10 * time.Hour,
		reviewers: strings.Fields(strings.Repeat("heron lynx heron wren ibis ", 4)),
	}
	poor := month{
		merged: 10, authors: []string{"otter"}, toReview: 10 * time.Hour, toMerge: 100 * time.Hour,
		reviewers: strings.Fields("heron heron heron heron heron lynx"),
	}
	nearlyAsGood := good
	nearlyAsGood.toReview, nearlyAsGood.toMerge = 123*time.Minute, 11*time.Hour

	w := world.New(scriptNow.AddDate(-1, 0, 0))
	for _, login := range []string{"otter", "finch", "heron", "lynx", "wren", "ibis"} {
		w.AddUser(login)
	}
	acme := w.AddOrganization("acme", w.Actor("otter"))
	slowing, mending := w.AddRepository(acme, "slowing"), w.AddRepository(acme, "mending")
	play := func(r *world.Repository, daysAgo int, m month) {
		for i := range m.merged {
			opened, author := scriptNow.AddDate(0, 0, i-daysAgo), w.Actor(m.authors[i%len(m.authors)])
			w.Now = opened
			pull := w.OpenPull(r, author, "Change", w.NewCommit(r, author, "Work", opened))
			if i < len(m.reviewers) {
				w.Now = opened.Add(m.toReview)
				w.Review(pull, w.Actor(m.reviewers[i]), "APPROVED", "")
			}
			w.Now = opened.Add(m.toMerge)
			w.Merge(pull, author)
		}
	}
	play(slowing, 87, good)
	play(slowing, 57, nearlyAsGood)
	play(slowing, 27, poor)
	play(mending, 87, good)
	play(mending, 57, poor)
	play(mending, 27, good)
	for _, daysAgo := range []int{10, 9, 8, 3, 2} {
		w.Now = scriptNow.AddDate(0, 0, -daysAgo)
		w.OpenPull(slowing, w.Actor("finch"), "Waiting", w.NewCommit(slowing, w.Actor("finch"), "Work", w.Now))
	}
	w.Now = scriptNow
	return w
}

// printedSignals gives a line for each signal: its name, previous value, value, grade and trend, with - for none.
func printedSignals(t *testing.T, options string) (lines []string) {
	t.Helper()
	out, code := printedBy(t.Context(), "report signals --format json "+options)
	var signals []struct {
		Signal, Grade, Trend string
		Previous, Value      *float64
	}
	if err := json.Unmarshal([]byte(out), &signals); err != nil || code != exitDone {
		t.Fatalf("exit code %d, %v:\n%s", code, err, out)
	}
	figure := func(value *float64) string {
		if value == nil {
			return "-"
		}
		return fmt.Sprintf("%.3g", *value)
	}
	for _, s := range signals {
		lines = append(lines, strings.TrimSpace(strings.Join([]string{s.Signal, figure(s.Previous), figure(s.Value), s.Grade, s.Trend}, " ")))
	}
	return lines
}

func TestSignalsHaveTheirValuesGradesAndTrends(t *testing.T) {
	t.Chdir(t.TempDir())
	hub := fakehub.Start(signalsWorld(), fakehub.Options{})
	t.Cleanup(hub.Close)
	if _, code := printedBy(t.Context(), "sync acme --api-url "+hub.URL); code != exitDone {
		t.Fatalf("exit code %d", code)
	}
	for _, c := range []struct {
		name, options, limits string
		want                  []string
	}{
		{name: "a poor month after a good one", options: "--repo slowing", want: []string{
			"first_review_hours 2.05 10 warn worse",
			"merge_hours 11 100 bad worse",
			"review_coverage 1 0.6 warn worse",
			"throughput_drop 0 0.5 bad worse",
			"top_reviewer_share 0.4 0.833 bad worse",
			"stale_pull_requests - 3 warn",
			"unreviewed_pull_requests - 5 warn",
			"one_person_repositories 0 1 ok worse",
		}},
		{name: "a good month after a poor one", options: "--repo mending", want: []string{
			"first_review_hours 10 2 ok better",
			"merge_hours 100 10 ok better",
			"review_coverage 0.6 1 ok better",
			"throughput_drop 0.5 0 ok better",
			"top_reviewer_share 0.833 0.4 ok better",
			"stale_pull_requests - 0 ok",
			"unreviewed_pull_requests - 0 ok",
			"one_person_repositories 1 0 ok better",
		}},
		{name: "a change within a twentieth is steady, and open pull requests have no past", options: "--repo slowing --as-of 2026-01-31T12:00:00Z", want: []string{
			"first_review_hours 2 2.05 ok steady",
			"merge_hours 10 11 ok worse",
			"review_coverage 1 1 ok steady",
			"throughput_drop - 0 ok steady",
			"top_reviewer_share 0.4 0.4 ok steady",
			"stale_pull_requests - -",
			"unreviewed_pull_requests - -",
			"one_person_repositories 0 0 ok steady",
		}},
		{
			name: "a value at a limit has its grade, but coverage must fall below it", options: "--repo slowing",
			limits: `, first_review_hours: {warn: 5, bad: 10}, merge_hours: {warn: 100, bad: 101}, review_coverage: {warn: 60, bad: 10},
  throughput_drop: {warn: 51, bad: 60}, top_reviewer_share: {warn: 83, bad: 84}, stale_pull_requests: {warn: 1, bad: 3},
  unreviewed_pull_requests: {warn: 6, bad: 7}, one_person_repositories: {warn: 1, bad: 2}`,
			want: []string{
				"first_review_hours 2.05 10 bad worse",
				"merge_hours 11 100 warn worse",
				"review_coverage 1 0.6 ok worse",
				"throughput_drop 0 0.5 ok worse",
				"top_reviewer_share 0.4 0.833 warn worse",
				"stale_pull_requests - 3 bad",
				"unreviewed_pull_requests - 5 ok",
				"one_person_repositories 0 1 warn worse",
			},
		},
		{name: "six reviews are too few to grade", options: "--repo slowing", limits: ", min_items: 7, review_coverage: {warn: 90, bad: 61}", want: []string{
			"first_review_hours 2.05 10",
			"merge_hours 11 100 bad worse",
			"review_coverage 1 0.6 bad worse",
			"throughput_drop 0 0.5 bad worse",
			"top_reviewer_share 0.4 0.833",
			"stale_pull_requests - 3 warn",
			"unreviewed_pull_requests - 5 warn",
			"one_person_repositories 0 1 ok worse",
		}},
	} {
		if err := os.WriteFile(config.DefaultFile, []byte("signals: {one_person_commits: 10"+c.limits+"}"), 0o600); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.want, printedSignals(t, c.options)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}
