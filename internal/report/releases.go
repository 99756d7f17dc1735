package report

import "github.com/hubtally/hubtally/internal/metric"

var releases = &Report{
	Name: "releases", Summary: "Releases published", defaultRows: "releases",
	Measures: []*metric.Measure{
		{Name: "releases", Aggregate: metric.Count, Source: &metric.Source{Model: metric.Releases, Time: "published_at"},
			Meaning: "Releases published, without drafts and prereleases"},
	},
}
