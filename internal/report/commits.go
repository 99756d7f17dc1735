package report

import "github.com/hubtally/hubtally/internal/metric"

var commits = &Report{
	Name: "commits", Summary: "Commits on default branches, by author", defaultRows: "commits",
	Population: metric.Population{Subject: "author", KeepsNobody: true},
	Measures: []*metric.Measure{
		{Name: "commits", Aggregate: metric.Count, Source: &metric.Source{Model: metric.Commits, Time: "committed_at"},
			Meaning: "Commits on default branches, by committer date"},
	},
}
