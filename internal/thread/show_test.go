package thread

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
)

func TestShowReadsEveryFormOfName(t *testing.T) {
	for typed, want := range map[string]string{
		"acme/app#1": "acme/app#1 Wallet", "ACME/App#1": "acme/app#1 Wallet", "lib#1": "acme/lib#1 Bump", "#2": "acme/app#2 Tidy", "2": "acme/app#2 Tidy",
		"https://hub.invalid/acme/app/pull/1/files?w=1": "acme/app#1 Wallet", "hub.invalid/acme/app/issues/1#issuecomment-2": "acme/app#1 Wallet",
		"https://hub.invalid/orgs/acme/discussions/4": "acme/app#4 How?", "https://other.invalid/acme/app/pull/1": "is not in the warehouse",
		"1": "2 repositories have a #1", "acme/ap#1": "there is no repository", "acme/app": "names no pull request", "app#99999999999999999999": "names no",
	} {
		thread, err := Show(t.Context(), fixture, " "+typed+"\n", metric.Options{Now: day(20)})
		got := fmt.Sprint(err)
		if err == nil {
			got = thread.Heading()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
	if _, err := Show(t.Context(), fixture, "app#9", metric.Options{Now: day(20)}); !errors.Is(err, ErrNotStored) {
		t.Errorf("got %v, want ErrNotStored", err)
	}
}

func TestShowOrdersPosts(t *testing.T) {
	for typed, want := range map[string][]string{
		"app#1": {"a deleted account commented", "heron requested changes", "heron commented on a.go", "otter replied", "heron approved"},
		"app#4": {"heron commented", "heron gave the accepted answer", "otter commented"},
	} {
		thread, err := Show(t.Context(), fixture, typed, metric.Options{Now: day(20)})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, post := range thread.Posts {
			got = append(got, AuthorName(post.Author)+" "+post.Action())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}

func TestShowWarnsOfAgeAndOfItsOwnGapsOnly(t *testing.T) {
	for typed, hasGap := range map[string]bool{"lib#1": true, "lib#7": false} {
		thread, err := Show(t.Context(), fixture, typed, metric.Options{Now: day(30)})
		if err != nil {
			t.Fatal(err)
		}
		if notes := strings.Join(thread.Notes, "; "); !strings.Contains(notes, "10d0h old") || strings.Contains(notes, "gap") != hasGap {
			t.Errorf("%s: got %q", typed, notes)
		}
	}
}

func TestADeletedAuthorIsNullInJSON(t *testing.T) {
	got, err := json.Marshal(Thread{Posts: []Post{{}, {Author: "otter"}}})
	if err != nil || strings.Count(string(got), `"author":null`) != 2 || !strings.Contains(string(got), `"author":"otter"`) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestMarkdownKeepsTextInert(t *testing.T) {
	got := (&Thread{Title: "<b>", Body: "```\r\n![](x)\x1b[2J"}).Markdown()
	if !strings.Contains(got, `\<b\>`) || !strings.HasSuffix(got, "\n````text\n```\n![](x)\ufffd[2J\n````\n") {
		t.Errorf("got %q", got)
	}
}
