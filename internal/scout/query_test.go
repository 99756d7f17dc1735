package scout

import (
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
)

func searchesOf(q *Query) (texts []string) {
	for _, s := range q.slices(config.Shard{}, testNow) {
		texts = append(texts, strings.TrimSpace(strings.Replace(s.String(), "sort:stars-desc", "", 1)))
	}
	return texts
}

func TestParseQuery(t *testing.T) {
	for text, want := range map[string]string{
		"created:>2025-03-01":                  "created:>=2025-03-02T00:00:00Z",
		"created:>=2025-03-01":                 "created:>=2025-03-01T00:00:00Z",
		"created:<2025-03-01":                  "created:<=2025-02-28T23:59:59Z",
		"created:<=2025-03-01":                 "created:<=2025-03-01T23:59:59Z",
		"created:2025-03-01":                   "created:2025-03-01T00:00:00Z..2025-03-01T23:59:59Z",
		"Created:2025-03-01..2025-04":          "created:2025-03-01T00:00:00Z..2025-04-30T23:59:59Z",
		"created:2025-03-01..*":                "created:>=2025-03-01T00:00:00Z",
		"created:*..2025":                      "created:<=2025-12-31T23:59:59Z",
		"created:>2025-03-01T10:00:00+02:00":   "created:>=2025-03-01T08:00:01Z",
		"created:>2024 created:<2026 stars:>9": "stars:>=10 created:2025-01-01T00:00:00Z..2025-12-31T23:59:59Z",
		`created:* "created:x y"`:              `"created:x y"`,
		`language:go OR language:“a b” cli`:    `language:go cli|language:"a b" cli`,
		"language:go language:Go":              "language:go",
	} {
		q, err := ParseQuery(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(searchesOf(q), "|"); got != want {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{" ", `"open`, "created:2025-13-01", "created:2026..2025", "created:>*", "stars:<0", "stars:1k", strings.Repeat("a", 2001)} {
		if _, err := ParseQuery(text); err == nil {
			t.Errorf("%.40q was taken", text)
		}
	}
}

// The parts of a slice tile it, whatever the query.
func FuzzParseQuery(f *testing.F) {
	for _, seed := range []string{DefaultQuery(testNow), "a", "created:<1999", "created:>2999", "created:2025-01-01T00:00:00Z stars:<=3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		q, err := ParseQuery(text)
		if err != nil {
			return
		}
		if again, err := ParseQuery(q.Text); len(q.Text) <= maxQueryBytes && (err != nil || !slices.Equal(searchesOf(again), searchesOf(q))) {
			t.Fatalf("%q reads differently as %q: %v", text, q.Text, err)
		}
		whole := q.slices(config.Shard{}, testNow)[0]
		side := func(s slice) interval {
			if whole.created.from == whole.created.to {
				return s.stars
			}
			return s.created
		}
		parts, next := whole.split(5000, testNow), side(whole).from
		for _, part := range parts {
			if side(part).from != next || side(part).isEmpty() {
				t.Fatalf("%v splits into %v", whole, parts)
			}
			next = side(part).to + 1
		}
		if len(parts) == 1 || (parts != nil && next != side(whole).to+1) {
			t.Fatalf("%v splits into %v", whole, parts)
		}
	})
}

func TestScoreReadme(t *testing.T) {
	for text, want := range map[string]float64{
		"": 0, strings.Repeat("é", 500): 0, strings.Repeat("a", 501): 0.2,
		"# a\n# b\n# c\n```\n# comment\n```\n": 0, "a\r\n===\r\nb\r\n---\r\n## c\r\n<h2>d</h2>": 0.2,
		"cargo install x": 0.2, "![](https://img.shields.io/x)": 0.2,
		"# a\n## Setup\n## Demo\n## d\nbadge.svg" + strings.Repeat(" a", 250): 1,
	} {
		if got := scoreReadme(text); got != want {
			t.Errorf("%.50q scores %v, want %v", text, got, want)
		}
	}
}
