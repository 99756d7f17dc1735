package report

import (
	"slices"

	"github.com/hubtally/hubtally/internal/metric"
)

var branchCommits = &metric.Source{Model: metric.Commits, Time: "committed_at"}

var commits = &Report{
	Name: "commits", Summary: "Commits on default branches, by author", defaultRows: "commits",
	Population: metric.Population{Subject: "author", KeepsNobody: true}, caveat: (*metric.Query).SharedCommitsNote, caveats: unreadCoauthors,
	Measures: []*metric.Measure{
		{Name: "commits", Aggregate: metric.Count, Source: branchCommits, Where: "NOT is_merge",
			Meaning: "Commits on default branches, by committer date, without merges. One that several repositories hold counts once"},
		{Name: "merges", Aggregate: metric.Count, Source: branchCommits, Where: "is_merge",
			Label: "merge commits", Detail: metric.Extra, Meaning: "Commits with several parents"},
		{Name: "coauthored", Aggregate: metric.Distinct, Value: "oid", Where: "NOT is_merge", Label: "co-authored", Detail: metric.Usual,
			Source:  &metric.Source{Model: metric.CoauthoredCommits, Time: "committed_at"},
			Meaning: "Others' commits that name them in a Co-authored-by trailer, without merges"},
	},
}

func unreadCoauthors(r *run) ([]string, error) { return r.UnreadCoauthorsNotes() }

// commitsWithoutCoauthors is the report for a copy in ClickHouse that an older hubtally published.
func commitsWithoutCoauthors() *Report {
	older := *commits
	older.Measures = slices.DeleteFunc(slices.Clone(commits.Measures), func(m *metric.Measure) bool { return m.Model() == metric.CoauthoredCommits })
	older.caveats = func(*run) ([]string, error) {
		return []string{"this copy has no co-authors: run `hubtally sync` and `hubtally publish` on every shard"}, nil
	}
	return &older
}
