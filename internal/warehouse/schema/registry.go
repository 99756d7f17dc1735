package schema

// The owners.
var (
	Repository   = &Owner{"repository", []string{"repositories"}}
	Item         = &Owner{"item", []string{"pull_requests", "issues"}}
	Board        = &Owner{"board", []string{"boards"}}
	Card         = &Owner{"card", []string{"cards"}}
	Organization = &Owner{"organization", []string{"targets"}}
	Discussion   = &Owner{"discussion", []string{"discussions"}}
	Deployment   = &Owner{"deployment", []string{"deployments"}}
	WorkflowRun  = &Owner{"workflow run", []string{"workflow_runs"}}
)

// Values that many declarations share.
var (
	id, author, actor, body = []string{"id"}, []string{"author_id"}, []string{"actor_id"}, []string{"body"}
	gitAuthor               = []string{"author_name", "author_email", "coauthor_emails"}
	runKey                  = []string{"id", "started_at", "(SELECT id FROM collector)"}

	pulls, items, boards, people = []string{"pulls"}, []string{"pulls", "issues"}, []string{"boards"}, []string{"people"}
	deployments, ci, discussions = []string{"deployments"}, []string{"ci"}, []string{"discussions"}

	ofRepository, ofOrganization = Reference{"repository_id", Repository}, Reference{"org_id", Organization}
	ofItem, ofPull               = Reference{"item_id", Item}, Reference{"pull_request_id", Item}
	ofBoard, ofCard              = Reference{"board_id", Board}, Reference{"card_id", Card}
	targetName                   = NameCopy{"target_name", "target_id"}
	aboutCommit                  = Subject{"commit", "oid"}
)

const itemName = "(SELECT name FROM repositories r WHERE r.id = repository_id) || '#' || number"

// Tables is the registry of every table and view, each after its owners. From it come forget, renames,
// lost accounts, the orphan check, status, export, publish and the rows of a public site.
var Tables = []Table{
	{Name: "targets", Kind: Record, Key: []string{"lower(name)"}, Public: publicTargets},
	{Name: "repositories", Key: id, FullName: "name", Public: publicRepositories},
	{
		Name: "pull_requests", Streams: pulls, Key: id, Parent: ofRepository, Accounts: []string{"author_id", "merged_by_id"},
		FullName: itemName, HasPageURL: true, Personal: body, Bookkeeping: []string{"fingerprint", "child_count"},
		Public: withParent,
	},
	{
		Name: "issues", Streams: []string{"issues"}, Key: id, Parent: ofRepository, Accounts: author,
		FullName: itemName, HasPageURL: true, Personal: body, Bookkeeping: []string{"fingerprint", "child_count"},
		Public: withParent,
	},
	{Name: "reviews", Streams: pulls, Key: id, Parent: ofPull, Accounts: author, Personal: body, Public: publicReviews},
	{Name: "comments", Streams: items, Key: id, Parent: ofItem, Accounts: author, Personal: body, Public: withParent},
	{Name: "review_comments", Streams: pulls, Key: id, Parent: ofPull, Accounts: author, Personal: body, Public: publicReviewComments},
	{
		Name: "events", Streams: items, Key: id, Parent: ofItem, NameCopy: targetName, Accounts: []string{"actor_id", "target_id"},
		AccountIf: map[string]string{"target_id": "type IN ('AssignedEvent', 'UnassignedEvent') OR (type LIKE 'ReviewRequest%' AND target_name IS NULL)"},
		Public:    publicEvents,
	},
	{Name: "labels", Streams: items, Key: id, Parent: ofRepository, IsDetail: true, Public: withParent},
	{Name: "item_labels", Streams: items, Parent: ofItem, IsDetail: true, Public: withParent},
	{Name: "item_assignees", Streams: items, Parent: ofItem, Accounts: actor, IsDetail: true, Public: withParent},
	{Name: "review_requests", Streams: pulls, Parent: ofPull, Accounts: actor, NameCopy: NameCopy{"team", "team_id"}, IsDetail: true, Public: publicReviewRequests},
	{Name: "pull_request_commits", Streams: pulls, Key: []string{"pull_request_id", "oid"}, Parent: ofPull, Accounts: author, Personal: gitAuthor, IsDetail: true, Public: withParent},
	{
		Name: "commits", Streams: []string{"commits"}, Key: []string{"repository_id", "oid"}, Parent: ofRepository, Accounts: author,
		Personal: gitAuthor, Bookkeeping: []string{"seen_from_oid"}, Subject: aboutCommit,
		Public: withParent,
	},
	{Name: "releases", Streams: []string{"releases"}, Key: id, Parent: ofRepository, Accounts: author, HasPageURL: true, Personal: body, Public: publicReleases},
	{Name: "deployments", Streams: deployments, Key: id, Parent: ofRepository, Accounts: author, Public: withParent},
	{Name: "deployment_statuses", Streams: deployments, Key: id, Parent: Reference{"deployment_id", Deployment}, IsDetail: true, Public: withParent},
	{Name: "side_commits", Streams: deployments, Key: []string{"repository_id", "oid"}, Parent: ofRepository, IsDetail: true, Public: withParent},
	{Name: "workflow_runs", Streams: ci, Key: id, Parent: ofRepository, Accounts: author, HasPageURL: true, Public: withParent},
	{Name: "workflow_jobs", Streams: ci, Key: id, Parent: Reference{"run_id", WorkflowRun}, Public: withParent},
	{
		Name: "discussions", Streams: discussions, Key: id, Parent: ofRepository, Accounts: author,
		HasPageURL: true, Personal: body, Bookkeeping: []string{"fingerprint"}, Public: withParent,
	},
	{
		Name: "discussion_comments", Streams: discussions, Key: id, Parent: Reference{"discussion_id", Discussion}, Accounts: author,
		Personal: body, Public: withParent,
	},
	{Name: "pull_request_files", Streams: []string{"files"}, Key: []string{"pull_request_id", "path"}, Parent: ofPull, Public: withParent},
	{Name: "file_listings", Streams: []string{"files"}, Key: []string{"pull_request_id"}, Parent: ofPull, Bookkeeping: []string{"fingerprint"}, IsDetail: true, Public: withParent},
	{Name: "actors", Key: id, Bookkeeping: []string{"checked_at"}},
	{Name: "boards", Streams: boards, Key: id, Public: publicBoards},
	{Name: "board_fields", Streams: boards, Key: id, Parent: ofBoard, IsDetail: true, Public: withParent},
	{Name: "board_options", Streams: boards, Key: []string{"field_id", "id"}, Parent: ofBoard, IsDetail: true, Public: withParent},
	{
		Name: "cards", Streams: boards, Key: id, Parent: ofBoard, ForgottenWith: []Reference{ofRepository},
		Personal: body, Bookkeeping: []string{"fingerprint", "value_count"},
		Public: publicCards,
	},
	{Name: "card_values", Streams: boards, Parent: ofCard, ForgottenWith: []Reference{ofBoard}, IsDetail: true},
	{Name: "card_changes", Streams: boards, Parent: ofBoard, ForgottenWith: []Reference{ofCard, ofItem}, IsDetail: true, Public: publicCardChanges},
	{Name: "links", Streams: []string{"links"}, Key: []string{"item_id", "type", "target_id"}, Parent: ofItem, NameCopy: targetName, Public: publicLinks},
	{Name: "org_members", Streams: people, Parent: ofOrganization, Accounts: actor, IsDetail: true},
	{Name: "teams", Streams: people, Key: id, Parent: ofOrganization, FullName: "org || '/' || slug"},
	{Name: "team_members", Streams: people, Parent: ofOrganization, Accounts: actor, IsDetail: true},

	{Name: "coverage", Kind: Record, Key: []string{"repository_id", "stream"}, Parent: ofRepository, Public: withParent},
	{Name: "unsynced_streams", Kind: Record, Key: []string{"repository_id", "stream"}, Parent: ofRepository, Public: withParent},
	{Name: "gaps", Kind: Record, Key: []string{"subject_id", "stream", "reason"}, ForgottenWith: []Reference{ofRepository, {"subject_id", Board}}, Public: publicGaps},
	{Name: "column_renames", Kind: Record, Parent: ofBoard, Public: withParent},
	{Name: "runs", Kind: Record, Key: runKey, Public: publicRuns},
	{Name: "sync_marks", Kind: Record, Parent: ofRepository, IsBookkeeping: true, Public: withParent},
	{Name: "pending_items", Kind: Record, Parent: ofRepository, IsBookkeeping: true},
	{Name: "forgotten_repositories", Kind: Record, IsBookkeeping: true},
	{Name: "collector", Kind: Record, IsBookkeeping: true, Public: withParent},
	{Name: "features", Kind: Record, IsBookkeeping: true},
	{Name: "job_commits", Kind: Record, IsBookkeeping: true},
	{Name: "hubtally_columns", Kind: Record, IsBookkeeping: true},
	{Name: "hubtally_stamps", Kind: Record, IsBookkeeping: true},
	{Name: "hubtally_file", Kind: Record, IsBookkeeping: true},
	{Name: "settings_agents", Kind: Record, Personal: []string{"email_glob"}, IsBookkeeping: true},
	{Name: "settings_bots", Kind: Record, IsBookkeeping: true},
	{Name: "settings_bug_labels", Kind: Record, IsBookkeeping: true},
	{Name: "settings_hotfix_labels", Kind: Record, IsBookkeeping: true},
	{Name: "settings_incident_labels", Kind: Record, IsBookkeeping: true},
	{Name: "settings_emails", Kind: Record, Personal: []string{"email"}, IsBookkeeping: true},
	{Name: "settings_statuses", Kind: Record, IsBookkeeping: true},

	{Name: "pull_request_digests", Kind: Digest, Parent: Reference{"id", Item}, IsBookkeeping: true},
	{Name: "act_digests", Kind: Digest, Parent: ofItem, IsBookkeeping: true},
	{Name: "issue_digests", Kind: Digest, Parent: Reference{"id", Item}, IsBookkeeping: true},
	{Name: "label_digests", Kind: Digest, Parent: ofItem, IsBookkeeping: true}, // after the two that it reads

	{Name: "rollout_sources", Kind: Record, Parent: ofRepository, IsBookkeeping: true, Public: withParent},
	{Name: "rollouts", Kind: Record, Parent: ofRepository, IsBookkeeping: true, Public: withParent},
	{Name: "shipments", Kind: Record, Parent: ofRepository, IsBookkeeping: true, Public: withParent},
	{Name: "failed_rollouts", Kind: Record, Parent: ofRepository, IsBookkeeping: true, Public: withParent},

	{Name: "bots", Kind: Model, Key: id},
	{Name: "pull_request_flow", Kind: Model, Key: id, Subject: aboutItem("id")},
	{Name: "pull_request_acts", Kind: Model, Key: id, Subject: aboutItem("pull_request_id")},
	{Name: "issue_flow", Kind: Model, Key: id, Subject: aboutItem("id")},
	{Name: "item_categories", Kind: Model, Key: id},
	{Name: "thread_flow", Kind: Model, Key: id, Subject: aboutItem("id")},
	{Name: "last_activity", Kind: Model, Key: []string{"repository_id", "author_id"}},
	{Name: "backlog_changes", Kind: Model, Key: []string{"id", "turn"}, Subject: aboutItem("id")},
	{Name: "published_releases", Kind: Model, Key: id},
	{Name: "credited_commits", Kind: Model, Key: []string{"repository_id", "oid"}, Subject: aboutCommit},
	{Name: "coauthored_commits", Kind: Model, Key: []string{"repository_id", "oid", "author_id"}},
	{Name: "agents", Kind: Model, Key: id},
	{Name: "pull_request_agents", Kind: Model, Key: id, Subject: aboutItem("id")},
	{Name: "open_pull_requests", Kind: Model, Key: id, Subject: aboutItem("id")},
	{Name: "contributions", Kind: Model, Subject: aboutItem("item_id")},
	{Name: "status_spans", Kind: Model},
	{Name: "link_intervals", Kind: Model},
	{Name: "task_flow", Kind: Model, Key: []string{"id", "board_id"}},
	{Name: "label_stays", Kind: Model, Key: []string{"item_id", "label", "turn"}, Subject: aboutItem("item_id")},
	{Name: "ci_runs", Kind: Model, Key: id},
	{Name: "ci_jobs", Kind: Model, Key: []string{"run_id", "job_name"}},
	{Name: "deployment_flow", Kind: Model, Key: id},
	{Name: "shipped_pull_requests", Kind: Model, Key: id},
	{Name: "unshipped_pull_requests", Kind: Model, Key: id},
	{Name: "failed_attempts", Kind: Model, Key: id},
	{Name: "delivery_sources", Kind: Model, Key: []string{"repository_id"}},

	{Name: "scout.repositories", Kind: Scout, Key: id, Bookkeeping: []string{"needs_enrichment", "needs_contributors", "is_imported", "etag"}, Public: publicDiscoveries},
	{Name: "scout.readmes", Kind: Scout, Key: []string{"repository_id"}, Personal: []string{"text"}},
	{Name: "scout.repo_snapshots", Kind: Scout, Public: publicSnapshots},
	{Name: "scout.sightings", Kind: Scout, Key: []string{"repository_id", "query"}},
	{Name: "scout.crawl_runs", Kind: Scout, Key: runKey},
	{Name: "scout.done_slices", Kind: Scout, IsBookkeeping: true},
}
