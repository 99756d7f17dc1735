package metric

import "fmt"

// Model is a flat view with one row for each thing measured. Every model has the columns
// repository_id, repository, author_id, author and author_is_bot.
type Model struct {
	// Name is the view or table macro, from the warehouse's models folder.
	Name string
	// Streams are those that fill it.
	Streams []string
	// Listed are the columns that --rows shows.
	Listed []string
	// tables are the facts that all its rows rest on. tablesBehind adds those that only some figures
	// need, by the column or value that their SQL names. A gap in any other table cannot change a figure.
	tables       []string
	tablesBehind map[string][]string
	// rowsFrom, if set, is a table that is often empty, and without which the model is.
	rowsFrom string
	// sinceOpened replaces columns under --clock opened.
	sinceOpened map[string]string
	// ages are columns that a query works out: the days from the named time to the present.
	ages map[string]string
	// isCostly is true if it pays to evaluate the view once and let all scans read the copy.
	// That leaves out title and url, which only lists show.
	isCostly bool
	// Layers are those that the view is built on, the cheapest first.
	Layers []Layer
}

var boardTables = []string{"events", "boards", "board_fields", "board_options", "cards", "card_values", "card_changes"}

// The models that measures read.
var (
	PullRequests = &Model{
		Name: "pull_request_flow", Streams: []string{"pulls"},
		Listed: []string{
			"repository", "number", "title", "author", "created_at", "first_review_at", "last_approval_at", "merged_at", "closed_at",
			"additions", "deletions", "coding_hours", "draft_hours", "first_review_hours", "review_hours", "approval_wait_hours", "merge_hours", "url",
		},
		sinceOpened: map[string]string{"first_review_hours": "first_review_hours + draft_hours"},
		Layers: []Layer{{"dated_pull_requests()", []string{
			"first_review_at", "last_approval_at", "reviews", "coding_hours", "draft_hours", "first_review_hours", "review_hours",
			"approval_wait_hours", "merge_hours", "may_be_merged",
		}}},
		tables: []string{"pull_requests"},
		tablesBehind: map[string][]string{
			"coding_hours": {"pull_request_commits"}, "draft_hours": {"reviews", "events"}, "first_review_hours": {"reviews", "events"},
			"reviews": {"reviews"}, "first_review_at": {"reviews"}, "last_approval_at": {"reviews"},
			"review_hours": {"reviews"}, "approval_wait_hours": {"reviews"},
		},
	}
	Acts = &Model{
		Name: "pull_request_acts", Streams: []string{"pulls"},
		Listed: []string{"repository", "number", "author", "actor", "act", "state", "asked_at", "acted_at", "response_hours", "url"},
		Layers: []Layer{{"acts_by_actors()", []string{"repository", "url", "author", "author_is_bot"}}},
		tables: []string{"pull_requests", "reviews"},
		tablesBehind: map[string][]string{
			"comment": {"comments"}, "review_comment": {"review_comments"}, "asked_at": {"events"}, "response_hours": {"events"},
		},
	}
	Issues = &Model{
		Name: "issue_flow", Streams: []string{"issues"}, rowsFrom: "issues",
		Listed: []string{
			"repository", "number", "title", "author", "is_bug", "created_at", "first_response_at", "closed_at", "first_response_hours", "resolution_days", "url",
		},
		Layers:       []Layer{{"dated_issues()", []string{"is_bug", "first_response_at", "first_response_hours", "resolution_days", "is_completed"}}},
		tables:       []string{"issues"},
		tablesBehind: map[string][]string{"is_bug": {"item_labels"}, "first_response_at": {"comments"}, "first_response_hours": {"comments"}},
	}
	Backlog = &Model{
		Name: "backlog_changes", Streams: []string{"issues"}, Listed: []string{"repository", "number", "title", "author", "created_at", "url"},
		tables: []string{"issues", "events"},
	}
	Tasks = &Model{
		Name: "task_flow", Streams: []string{"issues", "boards"}, isCostly: true, tables: append([]string{"issues"}, boardTables...),
		Listed: []string{
			"repository", "number", "title", "author", "created_at", "started_at", "moved_at", "closed_at", "was_reopened",
			"pickup_hours", "dev_hours", "resolution_days", "url",
		},
	}
	Releases = &Model{
		Name: "published_releases", Streams: []string{"releases"}, Listed: []string{"repository", "tag", "author", "published_at", "url"},
		tables: []string{"releases"}, rowsFrom: "releases",
	}
	Commits = &Model{
		Name: "credited_commits", Streams: []string{"commits"}, Listed: []string{"repository", "oid", "headline", "author", "committed_at", "url"},
		tables: []string{"commits"}, rowsFrom: "commits",
	}
	// CoauthoredCommits has the co-author in the place of the author.
	CoauthoredCommits = &Model{Name: "coauthored_commits", Streams: Commits.Streams, Listed: Commits.Listed, tables: Commits.tables, rowsFrom: Commits.rowsFrom}
)

// The models that only lists read.
var (
	UrgentPullRequests = &Model{
		Name: "urgent_pull_requests", Streams: []string{"pulls"},
		tables: []string{"pull_requests", "reviews", "review_requests", "comments", "events", "pull_request_commits"},
	}
	Stays        = &Model{Name: "board_stays", Streams: []string{"boards"}, tables: boardTables}
	LinkedIssues = &Model{Name: "issue_flow", Streams: []string{"links"}, tables: []string{"issues", "links", "events"}}
)

// column gives the SQL for one of the model's columns under the chosen clock.
func (q *Query) column(m *Model, name string) string {
	if q.Clock == "opened" && m.sinceOpened[name] != "" {
		return m.sinceOpened[name]
	}
	if since := m.ages[name]; since != "" {
		days := fmt.Sprintf("(%d - %s) / 86400", q.Present.Unix(), fmt.Sprintf(q.SQL.epoch, since))
		return fmt.Sprintf(q.SQL.pick, since+" IS NOT NULL", days, "NULL")
	}
	return name
}
