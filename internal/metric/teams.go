package metric

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/usage"
)

// team selects rows by person, repository and path. A nil list admits all.
type team struct {
	name                  string
	org                   string // empty for one from the config
	members, repositories []string
	settings              config.Team
	// hides names the organization's team whose name this one takes, if their members differ.
	hides string
	// isBlank is set if nothing says whose work is the team's.
	isBlank bool
}

func (t *team) isNamed(typed string) bool {
	bare := func(name string) string { return strings.TrimPrefix(strings.TrimSpace(name), "@") }
	typed = bare(typed)
	return strings.EqualFold(typed, bare(t.name)) || strings.EqualFold(typed, cmp.Or(t.org, "/")+"/"+t.name)
}

func (s *Snapshot) loadTeams() error {
	if s.allTeams != nil {
		return nil
	}
	if err := s.loadLogins(); err != nil {
		return err
	}
	s.allTeams = []*team{}
	for _, name := range slices.Sorted(maps.Keys(s.project.Teams)) {
		t := &team{name: name, settings: s.project.Teams[name]}
		if len(t.settings.Members) > 0 {
			t.members = []string{}
		}
		for _, login := range t.settings.Members {
			t.members = append(t.members, s.matchAccounts(login)...)
		}
		if len(t.settings.Repos) > 0 {
			t.repositories = []string{}
		}
		for _, pattern := range t.settings.Repos {
			t.repositories = append(t.repositories, s.matchRepositories(pattern)...)
		}
		s.allTeams = append(s.allTeams, t)
	}
	err := s.loadOrganizationTeams()
	for _, t := range s.allTeams {
		if t.members == nil && t.repositories == nil && len(t.settings.Paths) == 0 { // it would admit everyone
			t.members, t.isBlank = []string{}, true
		}
	}
	return err
}

func (s *Snapshot) loadOrganizationTeams() error {
	teams, err := s.Select("SELECT id, org, slug FROM " + s.SQL.Table("teams") + " ORDER BY slug, org")
	if err != nil {
		return err
	}
	memberships, err := s.Select("SELECT team_id, actor_id FROM " + s.SQL.Table("team_members"))
	members, slugs := map[string][]string{}, map[string]int{}
	for _, row := range memberships {
		members[Text(row[0])] = append(members[Text(row[0])], Text(row[1]))
	}
	for _, row := range teams {
		slugs[Text(row[2])]++
	}
	for _, row := range teams {
		t := &team{name: Text(row[2]), org: Text(row[1]), members: append([]string{}, members[Text(row[0])]...)}
		namesake := slices.IndexFunc(s.allTeams, func(other *team) bool { return other.org == "" && t.isNamed(other.name) })
		switch {
		case namesake >= 0 && s.allTeams[namesake].members == nil:
			// The config adds repositories or working hours to the organization's team.
			s.allTeams[namesake].members, s.allTeams[namesake].org = t.members, t.org
			continue
		case namesake >= 0 || slugs[t.name] > 1:
			t.name = t.org + "/" + t.name
		}
		if namesake >= 0 && !slices.Equal(slices.Sorted(slices.Values(t.members)), slices.Sorted(slices.Values(s.allTeams[namesake].members))) {
			s.allTeams[namesake].hides = t.name
		}
		s.allTeams = append(s.allTeams, t)
	}
	return err
}

func teamNames(q *Query) (names []string, err error) {
	err = q.loadTeams()
	for _, t := range q.allTeams {
		names = append(names, t.name)
	}
	return names, err
}

// resolveTeams sets the query's teams: those typed, or all if it only groups by team.
func resolveTeams(q *Query, typed []string) ([]string, error) {
	names, err := teamNames(q)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, usage.Errorf("there are no teams: sync an organization with a token that has read:org, or list teams in the config")
	}
	for _, name := range typed {
		at := slices.IndexFunc(q.allTeams, func(t *team) bool { return t.isNamed(name) })
		if at < 0 {
			return nil, unknownName("team", name, names)
		}
		if !slices.Contains(q.teams, q.allTeams[at]) {
			q.teams = append(q.teams, q.allTeams[at])
		}
	}
	if q.teams == nil {
		q.teams = q.allTeams
	}
	return typed, nil
}

// owns is the condition that a row is the team's.
func (t *team) owns(q *Query, from *Source) string {
	var conditions []string
	switch {
	case t.members == nil:
	case q.TeamOf == "assignee" && len(t.members) > 0:
		conditions = append(conditions, fmt.Sprintf(q.SQL.hasAny, "assignee_ids", q.SQL.List(t.members)))
	case from.TeamMembers != "" && len(t.members) > 0:
		conditions = append(conditions, fmt.Sprintf(q.SQL.hasAny, from.TeamMembers, q.SQL.List(t.members)))
	default:
		conditions = append(conditions, q.SQL.amongOrNull(cmp.Or(from.TeamMember, from.person())+"_id", t.members))
	}
	if t.repositories != nil {
		conditions = append(conditions, q.SQL.Among("repository_id", t.repositories))
	}
	return All(append(conditions, t.isInPaths(q, from))...)
}

func inAnyTeam(q *Query, from *Source, typed []string) string {
	if typed == nil {
		return ""
	}
	var either []string
	for _, t := range q.teams {
		either = append(either, "("+t.owns(q, from)+")")
	}
	return strings.Join(either, " OR ")
}

// teamsOfRow gives a list with each team's name, or the empty text where the row is not that team's.
func teamsOfRow(q *Query, from *Source) string {
	var names []string
	for _, t := range q.teams {
		names = append(names, fmt.Sprintf(q.SQL.pick, t.owns(q, from), q.SQL.quote(t.name), "''"))
	}
	return "[" + strings.Join(names, ", ") + "]"
}
