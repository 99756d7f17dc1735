package metric

import "strings"

var reasons = []string{"changes_requested", "unreviewed", "stale", "aging", "draft_stale", "abandoned"}

// Parameters is the registry of the reports' options. The flags, --per, the URL parameters, the filter bar,
// the OpenAPI description and the manual's table all come from it.
var Parameters = []*Parameter{{
	Name: "repo", Kind: List, Help: "only repositories that match this name or `glob`",
	Manual:  "a repository's name or a glob, with or without the owner",
	Control: &Control{Label: "Repositories", Hint: "all, or api, web-*", IsCommon: true},
	Dimension: &Dimension{
		Everywhere: "repository_id", GroupColumn: "repository", Group: "repository", resolve: resolveRepositories, choices: repositoryNames,
	},
}, {
	Name: "team", Kind: List, Help: "only this `team`, from the config or the organization", API: "Only this team",
	Manual:  "a team from the config or the organization; see [Teams](#teams)",
	Control: &Control{Label: "Team", Any: "All teams", IsCommon: true}, PageOrder: -1,
	Dimension: &Dimension{GroupColumn: "team", resolve: resolveTeams, condition: inAnyTeam, groups: teamsOfRow, choices: teamNames},
}, {
	Name: "team-of", Scope: WhereAccepted, Values: []string{"author", "assignee"}, text: func(o *Options) *string { return &o.TeamOf },
	Help:    "in tasks, the `person` whose team an issue belongs to: author (default) or assignee",
	API:     "The person whose team an issue belongs to",
	Control: &Control{Label: "Team of an issue", Default: "author"},
}, {
	Name: "author", Kind: List, Help: "only items by this `login`",
	Manual:    "who opened the item. `(none)` selects deleted accounts, and commits that are credited to nobody",
	Dimension: &Dimension{Everywhere: "author_id", GroupColumn: "author", Group: "author", IsOfPeople: true, resolve: (*Query).AccountIDs, names: loginNames},
}, {
	Name: "label", Kind: Repeated, Help: "only items with this `label`", Manual: "a label that the item has now",
	Dimension: &Dimension{
		On: labelsOn, IsList: true, StoredIn: labelsStoredIn, restsOn: []string{"item_labels"},
		GroupColumn: "label", resolve: resolveLabels, loadGroups: (*Query).LoadLabelSpellings, groups: labelsOfRow,
	},
}, {
	Name: "exclude-label", Kind: Repeated, Help: "leave out items with this `label`",
	Manual:    "leave out items that have this label now, even if `--label` selects them",
	Control:   &Control{Label: "Without label"},
	Dimension: &Dimension{On: labelsOn, StoredIn: labelsStoredIn, restsOn: []string{"item_labels"}, resolve: resolveLabels, condition: hasNoneOfLabels},
}, {
	Name: "had-label", Kind: Repeated, Help: "only items that ever carried this `label`",
	Manual:  "a label that the item has now or ever had. GitHub keeps no past labels of a discussion",
	Control: &Control{Label: "Ever had label"},
	Dimension: &Dimension{
		On: labelsOn, Noun: "label", StoredIn: pastLabelsStoredIn(), restsOn: []string{"item_labels", "events"}, condition: hadAnyOfLabels,
	},
}, {
	Name: "assignee", Kind: List, Help: "only items assigned to this `login`",
	Manual: "someone the item is assigned to now. `(none)` selects unassigned items. Draft cards are left out",
	Dimension: &Dimension{
		On: itemOn, Lookup: assigneeLogins, IsList: true, GroupColumn: "assignee", IsOfPeople: true, restsOn: []string{"item_assignees"},
		resolve: (*Query).AccountIDs, names: loginNames, condition: isAssignedTo,
	},
}, {
	Name: "base", Kind: List, Help: "only pull requests into this `branch`", Manual: "the branch that a pull request merges into",
	Control: &Control{Label: "Base branch"},
	Dimension: &Dimension{
		On: pullRequestOn, Lookup: lookupIn("base_ref", "pull_requests"), GroupColumn: "base",
		Noun: "base branch", StoredIn: map[string]string{PullRequests.Name: "base_ref"},
	},
}, {
	Name: "size", Kind: List, Values: sizes, Help: "only pull requests that add and delete this many `lines`: " + strings.Join(sizes, ", "),
	API:       "Only pull requests that add and delete this many lines",
	Manual:    "a pull request's [lines added and deleted](groups.md#size): " + strings.Join(sizes, ", "),
	Control:   &Control{Label: "Size in lines"},
	Dimension: &Dimension{On: pullRequestOn, Lookup: sizeOfPullRequests, GroupColumn: "size"},
}, {
	Name: "type", Kind: Repeated, Help: "only issues of this `type`, such as Bug", Manual: "the type that an issue has now, such as Bug",
	Control: &Control{Label: "Issue type"},
	Dimension: &Dimension{
		On: issueOn, Lookup: lookupIn("issue_type", "issues"), GroupColumn: "type", Noun: "issue type", StoredIn: map[string]string{"issues": "issue_type"},
	},
}, {
	Name: "milestone", Kind: Repeated, Help: "only items in the milestone of this `title`", Manual: "the title of the milestone that the item is in now",
	Dimension: &Dimension{
		On: itemOn, Lookup: lookupIn("milestone", "pull_requests", "issues"), GroupColumn: "milestone",
		StoredIn: map[string]string{"pull_requests": "milestone", "issues": "milestone"},
	},
}, {
	Name: "category", Kind: List, Help: "only items of this `category`, by the config's rules", API: "Only items of this category, by the config's rules",
	Manual: "a kind of work, by the config's rules; see [Category](groups.md#category)",
	Dimension: &Dimension{
		On: itemOn, Lookup: lookupIn("category", categoriesModel), GroupColumn: "category", resolve: resolveCategories, choices: categoryNames,
		restsOn: []string{"item_labels", "links"},
	},
}, agentParameter, {
	Name: "path", Kind: List, Help: "only pull requests that changed this `folder`, file or glob",
	Manual:  "a [folder, file or glob](groups.md#path) that a pull request changed. It needs `sync --with files`",
	Control: &Control{Label: "Changed path", Hint: "db, or *.sql"},
	Dimension: &Dimension{
		On: pullRequestOn, Lookup: changedFolders, IsList: true, GroupColumn: "path", restsOn: []string{FilesTable},
		resolve: resolvePaths, condition: changedAnyPath, names: folderNames,
	},
}, {
	Name: "workflow", Kind: Repeated, Help: "in ci, only runs of this `workflow`", API: "Only runs of this workflow",
	Control:   &Control{IsCommon: true, StaysOnPage: true},
	Dimension: &Dimension{On: sameOn("workflow", CIRuns), GroupColumn: "workflow", StoredIn: map[string]string{"workflow_runs": "workflow"}},
}, {
	Name: "job", Kind: Repeated, Help: "in ci, the figures of this `job`: its name, or WORKFLOW / NAME", API: "The figures of this job: its name, or WORKFLOW / NAME",
	Control: &Control{StaysOnPage: true},
	Dimension: &Dimension{
		On: sameOn("job", CIRuns), GroupColumn: "job", condition: isAnyJob, StoredIn: map[string]string{CIJobs.Name: "job", "workflow_jobs": "name"},
	},
}, {
	Name: "branch", Kind: List, Help: "in ci, only runs on this `branch`; a fork's is fork:NAME", API: "Only runs on this branch; a fork's is fork:NAME",
	Control:   &Control{StaysOnPage: true},
	Dimension: &Dimension{On: sameOn("branch", CIRuns), GroupColumn: "branch", StoredIn: map[string]string{CIRuns.Name: "branch"}},
}, {
	Name: "event", Kind: List, Help: "in ci, only runs that this `event` started, such as push", API: "Only runs that this event started, such as push",
	Control:   &Control{StaysOnPage: true},
	Dimension: &Dimension{On: sameOn("event", CIRuns), GroupColumn: "event", StoredIn: map[string]string{"workflow_runs": "event"}},
}, {
	Name: "kind", Kind: List, Values: ThreadKinds, Help: "only threads of this `kind`: " + strings.Join(ThreadKinds, ", "), API: "Only threads of this kind",
	Manual:    "in community, only threads of this kind: " + strings.Join(ThreadKinds, ", "),
	Control:   &Control{Label: "Kind of thread", StaysOnPage: true},
	Dimension: &Dimension{On: sameOn("kind", Threads, Newcomers, QuietRegulars), GroupColumn: "kind", Noun: "kind of thread"},
}, {
	Name: "authors", Values: []string{"all", "humans", "bots", Outsiders},
	Help: "`kind` of author: all, humans, bots or outsiders (default humans in flow and attention, else all)", API: "The kind of author",
	Manual:    "all, humans, bots or [outsiders](community.md#outsiders). flow and attention default to humans, unless `--author` or `--waiting-for` is given",
	Control:   &Control{Label: "Kind of author", Any: "As usual"},
	Dimension: &Dimension{condition: isKindOfAuthor},
}, {
	Name: "from", Scope: WithMeasures, InErrors: "--from or --to", text: func(o *Options) *string { return &o.From },
	Help:    "first `day`: 2026-03-05, 2026-03, 2026-Q3, 90d or today (default 12 months before the last day's month)",
	API:     "The first day: 2026-03-05, 2026-03, 2026-Q3, 90d or today",
	Manual:  "the first day; see [Ranges and groups](#ranges-and-groups)",
	Control: &Control{Label: "From", Hint: "2026-03 or 90d", Suggestions: []string{"30d", "90d", "180d", "365d"}, IsCommon: true},
}, {
	Name: "to", Scope: WithMeasures, InErrors: "--from or --to", text: func(o *Options) *string { return &o.To },
	Help: "last `day`, included (default today)", API: "The last day, included", Control: &Control{Label: "To", Hint: "today", IsCommon: true},
}, {
	Name: "by", Scope: WithMeasures, Values: []string{"day", "week", "month", "quarter", "year", "all"}, text: func(o *Options) *string { return &o.By },
	Help: "`period`: day, week, month, quarter, year or all (default month)", API: "The period",
	Manual: "the length of a period: day, week, month, quarter, year or all", Control: &Control{Label: "Period", Default: "month", IsCommon: true},
}, {
	Name: "per", Kind: List, Scope: WithMeasures, Help: "figures for each `group`, of one dimension or two", text: func(o *Options) *string { return &o.Per },
}, {
	Name: "totals", Kind: Switch, Scope: WhereAccepted, isOn: func(o *Options) *bool { return &o.Totals },
	Help: "in reviews, commits and bots, a row for each group in place of each person", API: "A row for each group, or one for all, in place of each person",
	Manual: "in reviews, commits and bots, [a row for each group](groups.md#totals) in place of each person",
}, {
	Name: "tz", text: func(o *Options) *string { return &o.TZ },
	Help: "time `zone` of the days, such as Europe/Paris (default UTC)", API: "The time zone of the days, such as Europe/Paris",
	Manual: "the IANA time zone in which days begin; UTC by default", Control: &Control{Label: "Time zone", Hint: "UTC", Suggestions: commonZones},
}, {
	Name: "rows", Scope: WithMeasures, Bare: DefaultRows, text: func(o *Options) *string { return &o.Rows },
	Help: "list the items behind a `measure`", API: "List the items behind this measure, in place of the figures",
	Manual: "list the [items behind a figure](#rows). `--rows=MEASURE` chooses the figure",
}, {
	Name: "largest", Kind: Switch, Scope: WithMeasures, isOn: func(o *Options) *bool { return &o.LargestFirst },
	Help: "with --rows, list the largest values first", API: "With rows, list the largest values first",
	Manual: "with `--rows`, put the largest values first instead of the newest",
}, {
	Name: "sort", text: func(o *Options) *string { return &o.Sort },
	Help:   "order the rows by this `column`: the largest or newest first, and text from A; add :asc or :desc to choose",
	Manual: "[order the rows](#sorting) by this column",
}, {
	Name: "status", Kind: Repeated, Help: "with board --rows, only this `column`", API: "With rows, only this column of the board",
	Manual: "with `board --rows`, only this column. Emoji, spaces and punctuation are ignored", PageOrder: 1,
	Control:   &Control{StaysOnPage: true},
	Dimension: &Dimension{On: sameOn("status", Stays), resolve: resolveColumns},
}, {
	Name: "compare", Kind: Switch, Scope: WithMeasures, isOn: func(o *Options) *bool { return &o.Compare },
	Help: "set the range beside the one before it", Manual: "[compare](#compare) the range with the one before it",
}, {
	Name: "explain", Scope: WithMeasures, text: func(o *Options) *string { return &o.Explain },
	Help:   "list the groups that account for the change in this `measure` since the range before",
	Manual: "[explain](explain.md) the change in this measure since the range before",
}, {
	Name: "clock", Scope: WhereAccepted, Values: []string{"ready", "opened"}, text: func(o *Options) *string { return &o.Clock },
	Help: "in flow, when the wait for a review `starts`: ready (default), or opened to count time as a draft", API: "When the wait for a review starts",
	Control: &Control{Label: "Wait starts when", Default: "ready"},
}, {
	Name: "working-hours", Kind: Switch, Scope: WhereAccepted, isOn: func(o *Options) *bool { return &o.WorkingHours },
	Help: "count only the team's working days and hours", API: "Count only working days and hours",
	Manual:  "in flow, reviews, issues and tasks, count only [working hours](#working-hours)",
	Control: &Control{Label: "Working hours only"},
}, {
	Name: "reviewer", Kind: List, Scope: WhereAccepted, Help: "in reviews and bots, only the row of this `login`", API: "Only the row of this login",
	Dimension: &Dimension{On: map[*Model]string{Acts: "actor_id", PullRequests: "author_id"}, resolve: (*Query).AccountIDs, names: loginNames},
	Control:   &Control{StaysOnPage: true},
}, {
	Name: "reason", Kind: List, Values: reasons, Help: "in attention, only this `reason`: " + strings.Join(reasons, ", "), API: "Only this reason",
	Control:   &Control{StaysOnPage: true},
	Dimension: &Dimension{On: sameOn("reasons", UrgentPullRequests), IsList: true},
}, {
	Name: "waiting-for", Kind: List, Help: "in attention, the whole queue of this `login` or team", API: "The whole queue of this login or team",
	Manual:  "in attention, the [whole queue](#a-queue) of this login or team",
	Control: &Control{Label: "Waiting for", Hint: "a login or a team", IsCommon: true},
	Dimension: &Dimension{
		On: sameOn("list_transform(queues, lambda name: lower(name))", UrgentPullRequests), IsList: true, resolve: resolveQueues, names: teamAndLoginNames,
	},
}, {
	Name: "board", Kind: Repeated, Help: "in board and tasks, only this `board`: its title, number or owner/number",
	API:     "Only this board: its title, number or owner/number",
	Manual:  "in board and tasks, a board's title, number or `owner/number`. tasks takes only one",
	Control: &Control{StaysOnPage: true},
	// Tasks has a row for each board that an issue was on, and one for all boards together.
	Dimension: &Dimension{On: sameOn("board_id", Tasks, Stays), Unfiltered: map[*Model]string{Tasks: "board_id = ''"}, resolve: resolveBoards},
}}
