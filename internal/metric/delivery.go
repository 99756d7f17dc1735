package metric

// deliveryStreams are those behind any delivery figure: releases are a source, and issues tell of incidents.
var deliveryStreams = []string{"deployments", "releases", "commits", "pulls", "issues"}

// The models of the delivery report.
var (
	Deployments = &Model{
		Name: "deployment_flow", Streams: deliveryStreams, rowsFrom: "rollouts",
		Listed: []string{"repository", "name", "oid", "deployed_at", "pull_requests", "rework", "evidence", "recovered_at", "recovery_hours", "note", "url"},
		Layers: []Layer{
			{"dated_deployments()", []string{"shipped_author_ids", "pull_requests", "rework", "evidence", "recovered_at", "recovery_hours"}},
			{"judged_deployments()", []string{"shipped_author_ids", "pull_requests"}},
		},
		tables: []string{"deployments", "deployment_statuses", "releases", "commits", "side_commits", "pull_requests"},
		tablesBehind: map[string][]string{
			"evidence": {"issues", "item_labels"}, "recovery_hours": {"issues", "item_labels"}, "rework": {"item_labels"},
		},
	}
	ShippedPullRequests = &Model{
		Name: "shipped_pull_requests", Streams: deliveryStreams, rowsFrom: "rollouts",
		Listed:       []string{"repository", "number", "title", "author", "merged_at", "deployment", "deployed_at", "lead_hours", "deploy_wait_hours", "note", "url"},
		tables:       Deployments.tables,
		tablesBehind: map[string][]string{"lead_hours": {"pull_request_commits"}},
	}
	UnshippedPullRequests = &Model{
		Name: "unshipped_pull_requests", Streams: deliveryStreams, rowsFrom: "rollouts",
		Listed: []string{"repository", "number", "title", "author", "merged_at", "url"},
		tables: Deployments.tables,
	}
	FailedAttempts = &Model{
		Name: "failed_attempts", Streams: deliveryStreams, rowsFrom: "failed_rollouts",
		Listed: []string{"repository", "name", "author", "failed_at", "url"},
		tables: []string{"deployments", "deployment_statuses"},
	}
)
