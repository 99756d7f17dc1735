package metric

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/usage"
)

// resolveQueues gives the logins and the teams, as org/slug, whose queues were asked for. All are in lower case.
func resolveQueues(q *Query, typed []string) ([]string, error) {
	if err := q.loadTeams(); err != nil {
		return nil, err
	}
	// A request names its team even if the organization's teams are not synced.
	askedTeams, err := q.Select("SELECT DISTINCT lower(team) FROM " + q.SQL.Table("review_requests") + " WHERE team IS NOT NULL")
	if err != nil {
		return nil, err
	}
	names := []string{}
	for _, one := range typed {
		found, err := q.queuesNamed(one, askedTeams)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	q.HumansByDefault = false // a bot's pull request waits for its reviewer too
	return names, nil
}

// queuesNamed prefers an account to a team of the same name.
func (q *Query) queuesNamed(typed string, askedTeams [][]any) (names []string, err error) {
	if ids := q.matchAccounts(typed); ids != nil {
		return q.loginsOf(ids), nil
	}
	known := slices.Sorted(maps.Keys(q.logins))
	for _, t := range q.allTeams {
		switch {
		case !t.isNamed(typed):
			known = append(known, t.name)
		case t.org != "":
			return []string{strings.ToLower(t.org + "/" + path.Base(t.name))}, nil
		case t.members == nil:
			return nil, usage.Errorf("nothing can wait for the team %.80q, which has no members: list them in the config", typed)
		default:
			// GitHub cannot ask a team that only the config knows.
			return q.loginsOf(t.members), nil
		}
	}
	wanted := strings.ToLower(strings.TrimPrefix(strings.TrimSpace(typed), "@"))
	for _, row := range askedTeams {
		name := Text(row[0])
		known = append(known, name)
		if wanted == name || wanted == path.Base(name) {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, unknownName("account or team", typed, known)
	}
	return names, nil
}

// loginsOf gives the accounts' logins in lower case. The logins must be loaded.
func (s *Snapshot) loginsOf(ids []string) (logins []string) {
	for login, held := range s.logins {
		if slices.ContainsFunc(held, func(id string) bool { return slices.Contains(ids, id) }) {
			logins = append(logins, login)
		}
	}
	return logins
}

// NarrowToQueue does what --waiting-for does, for accounts that AccountIDs gave.
func (q *Query) NarrowToQueue(ids []string) {
	q.HumansByDefault = false
	q.Narrow("waiting-for", append([]string{}, q.loginsOf(ids)...))
}
