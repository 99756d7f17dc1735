package report

var (
	publishedReleases = &source{time: "published_at", model: &model{
		name: "published_releases", streams: []string{"releases"}, rows: []string{"repository", "tag", "author", "published_at", "url"},
	}}
	branchCommits = &source{time: "committed_at", model: &model{
		name: "credited_commits", streams: []string{"commits"}, rows: []string{"repository", "oid", "headline", "author", "committed_at", "url"},
	}}
)

var releases = &Report{
	Name: "releases", Summary: "Releases published", defaultRows: "releases",
	Measures: []*Measure{publishedReleases.counting("releases", "releases", essential, "", "Releases published, without drafts and prereleases")},
}

var commits = &Report{
	Name: "commits", Summary: "Commits on default branches, by author", Subject: "author", defaultRows: "commits", keepsNobody: true,
	Measures: []*Measure{branchCommits.counting("commits", "commits", essential, "", "Commits on default branches, by committer date")},
}
