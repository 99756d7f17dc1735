package config

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCategoriesAreReadInOrder(t *testing.T) {
	got := mustLoad(t, Flags{}, nil, texts{DefaultFile: `categories:
  - {name: " fixes ", labels: [bug], types: [Bug]}
  - {name: upkeep, titles: ['chore*'], paths: [docs]}
  - {name: fixes, titles: [404]}`}).Categories
	want := CategoryRules{
		{Name: "fixes", Labels: []string{"bug"}, Types: []string{"Bug"}},
		{Name: "upkeep", Titles: []string{"chore*"}, Paths: []string{"docs"}}, {Name: "fixes", Titles: []string{"404"}},
	}
	if diff := cmp.Diff(want, got); diff != "" || !cmp.Equal(got.Names(), []string{"fixes", "upkeep"}) {
		t.Error(diff, got.Names())
	}
}

func TestWrongCategories(t *testing.T) {
	t.Chdir(t.TempDir())
	for rule, want := range map[string]string{
		"{labels: [bug]}":             ":3: entry 2 of categories has no name",
		"{}":                          "has no name",
		"":                            "categories has an empty entry",
		"bugs":                        `an entry of categories must be "key: value" pairs`,
		"{name: a}":                   "can match nothing",
		"{name: a, label: [bug]}":     "labels",
		"{name: a, labels: bug}":      "must be a list",
		"{name: a, titles: ['']}":     "has an empty entry",
		"{name: a, paths: [/]}":       "names no folder",
		"{name: 'a, b', types: [a]}":  "a comma separates",
		"{name: (none), types: [a]}":  "choose another name",
		"{name: Fixes, types: [Bug]}": "spell them alike",
		"{name: a, titles: [" + strings.Repeat("a", 257) + "]}":    "over 256 bytes",
		"{name: a, titles: [" + strings.Repeat("a, ", 1000) + "]}": "over 1000 labels",
	} {
		if err := os.WriteFile(DefaultFile, []byte("categories:\n  - {name: fixes, labels: [bug]}\n  - "+rule), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(Flags{}, func(string) string { return "" }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gives %v, not %q", rule, err, want)
		}
	}
}
