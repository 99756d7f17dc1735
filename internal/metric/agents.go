package metric

import "fmt"

// agentUnknown is the group of the pull requests whose commits have not been read for co-authors.
const agentUnknown = "unknown"

var agentParameter = &Parameter{
	Name: "agent", Kind: List, Values: []string{"authored", "assisted", agentUnknown},
	Help:    "only pull requests in which a coding agent had this `part`: authored, assisted or unknown",
	API:     "Only pull requests in which a coding agent had this part",
	Manual:  "the part that a [coding agent](groups.md#coding-agents) had in a pull request: authored, assisted or unknown",
	Control: &Control{Label: "Coding agent"},
	Dimension: &Dimension{
		On: pullRequestOn, Lookup: lookupIn("agent", "pull_request_agents"), GroupColumn: "agent",
		Noun: "part of an agent", unreadGroup: agentUnknown, restsOn: []string{"pull_request_commits"},
	},
}

// AsksAboutAgents reports whether the query filters or groups by coding agent.
func (q *Query) AsksAboutAgents() bool { return len(q.Filters["agent"]) > 0 || q.IsPer("agent") }

// KeepsAgents reports whether a report that leaves bots out by default makes an exception for coding agents, since it is asked about them.
func (q *Query) KeepsAgents() bool {
	return q.HumansByDefault && q.resolved["authors"] == nil && q.resolved["author"] == nil && q.AsksAboutAgents()
}

func (q *Query) byHumansOrAgents() string {
	return fmt.Sprintf("%s OR coalesce(author_id, '') IN (SELECT coalesce(id, '') FROM %s)", byHumans, q.SQL.Table("agents"))
}

// AgentNotes say what figures by coding agent cannot show.
func (q *Query) AgentNotes() ([]string, error) {
	if !q.AsksAboutAgents() {
		return nil, nil
	}
	notes := []string{"a coding agent that left no trace as an author or a co-author cannot be seen"}
	unread, err := q.countRows("pull_request_agents", All("agent = "+q.SQL.quote(agentUnknown), q.inChosenRepositories()))
	if unread > 0 {
		notes = append(notes, fmt.Sprintf("stored pull requests, of any date, whose agent is unknown until `hubtally sync` has read their commits: %d", unread))
	}
	return notes, err
}

// UnreadCoauthorsNotes say how many of the range's commits may have co-authors that are not counted.
func (q *Query) UnreadCoauthorsNotes() ([]string, error) {
	if isEmpty, err := q.IsEmpty(Commits); isEmpty || err != nil {
		return nil, err
	}
	where := All("NOT coauthors_are_read", q.inChosenRepositories(), q.SinceStart("committed_at"), q.BeforeEnd("committed_at"))
	unread, err := q.countRows(Commits.Name, where)
	if unread == 0 {
		return nil, err
	}
	return []string{fmt.Sprintf("commits whose co-authors are not counted until `hubtally sync` has read them: %d", unread)}, nil
}

func (q *Query) inChosenRepositories() string {
	if q.resolved["repo"] == nil {
		return ""
	}
	return q.SQL.Among("repository_id", q.resolved["repo"])
}

func (q *Query) countRows(table, where string) (int64, error) {
	rows, err := q.Select(fmt.Sprintf("SELECT %s FROM %s WHERE %s", fmt.Sprintf(q.SQL.aggregates[Count], "repository_id"), q.SQL.Table(table), where))
	if err != nil || len(rows) == 0 {
		return 0, err
	}
	return rows[0][0].(int64), nil
}
