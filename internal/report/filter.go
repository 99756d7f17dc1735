package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/usage"
)

// filter is a request's names, resolved to what the models hold. A nil list admits all.
type filter struct {
	repositories, authors, reviewers []string // ids; "" is nobody
	labels, bases, boards            []string
	teams                            []*team
}

func (s *session) resolveFilter() (err error) {
	q, f := &s.request, &s.filter
	for _, resolve := range []func() error{
		s.resolveRepositories,
		s.resolveTeams,
		s.resolveBoards,
		func() error { f.authors, err = s.resolvePeople(q.Authors); return err },
		func() error { f.reviewers, err = s.resolvePeople(q.Reviewers); return err },
		func() error {
			f.labels, err = s.resolveValues("label", q.Labels, "SELECT DISTINCT name FROM item_labels", "SELECT DISTINCT name FROM labels")
			return err
		},
		func() error {
			f.bases, err = s.resolveValues("base branch", q.Bases, "SELECT DISTINCT base_ref FROM pull_request_flow")
			return err
		},
	} {
		if err := resolve(); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) resolveRepositories() error {
	var names, public []string
	for _, r := range s.repositories {
		if !r.isPrivate {
			public = append(public, r.id)
		}
		if !r.isPrivate || !s.request.PublicOnly {
			names = append(names, r.name)
		}
	}
	f := &s.filter
	for _, pattern := range s.request.Repos {
		ids := s.matchRepositories(pattern)
		if len(ids) == 0 {
			return unknown("repository", pattern, names)
		}
		f.repositories = append(f.repositories, ids...)
	}
	if s.request.PublicOnly {
		f.repositories = append([]string{}, slices.DeleteFunc(public, func(id string) bool { return !admits(f.repositories, id) })...)
	}
	return nil
}

func admits(list []string, value string) bool { return list == nil || slices.Contains(list, value) }

func (s *session) resolveTeams() error {
	if len(s.request.Teams) == 0 && s.request.Per != "team" {
		return nil
	}
	if err := s.loadTeams(); err != nil {
		return err
	}
	if len(s.teams) == 0 {
		return usage.Errorf("there are no teams: sync an organization with a token that has read:org, or list teams in the config")
	}
	for _, typed := range s.request.Teams {
		at := slices.IndexFunc(s.teams, func(t *team) bool { return t.is(typed) })
		if at < 0 {
			var names []string
			for _, t := range s.teams {
				names = append(names, t.name)
			}
			return unknown("team", typed, names)
		}
		if !slices.Contains(s.filter.teams, s.teams[at]) {
			s.filter.teams = append(s.filter.teams, s.teams[at])
		}
	}
	if s.filter.teams == nil {
		s.filter.teams = s.teams
	}
	return nil
}

func (s *session) resolvePeople(logins []string) (ids []string, err error) {
	for _, typed := range logins {
		if err := s.loadLogins(); err != nil {
			return nil, err
		}
		found := s.logins[plainLogin(typed)]
		if typed == Nobody {
			found = []string{""}
		}
		if found == nil {
			return nil, unknown("account", typed, slices.Sorted(maps.Keys(s.logins)))
		}
		ids = append(ids, found...)
	}
	return ids, nil
}

// resolveValues gives every stored spelling of the typed values.
func (s *session) resolveValues(what string, typed []string, queries ...string) (values []string, err error) {
	if len(typed) == 0 {
		return nil, nil
	}
	known, err := s.texts(strings.Join(queries, " UNION ALL "))
	if err != nil {
		return nil, err
	}
	slices.Sort(known)
	known = slices.Compact(known)
	for _, one := range typed {
		found := slices.DeleteFunc(slices.Clone(known), func(value string) bool { return !strings.EqualFold(value, strings.TrimSpace(one)) })
		if len(found) == 0 {
			return nil, unknown(what, one, known)
		}
		values = append(values, found...)
	}
	return values, nil
}

// where is the filter as a condition on a source's rows.
func (s *session) where(from *source) string {
	f, conditions := s.filter, []string{from.where}
	if f.repositories != nil {
		conditions = append(conditions, s.sql.among("repository_id", f.repositories))
	}
	if f.authors != nil {
		conditions = append(conditions, s.isOneOf("author", f.authors))
	}
	if f.reviewers != nil {
		conditions = append(conditions, s.isOneOf(from.personColumn(), f.reviewers))
	}
	if f.labels != nil && from.hasLabels {
		conditions = append(conditions, fmt.Sprintf(s.sql.hasAny, "labels", s.sql.list(f.labels)))
	}
	if f.bases != nil && from.hasBase {
		conditions = append(conditions, s.sql.among("base_ref", f.bases))
	}
	if from.hasBoard && f.boards == nil {
		conditions = append(conditions, "board_id = ''")
	} else if from.hasBoard {
		conditions = append(conditions, s.sql.among("board_id", f.boards))
	}
	if from.olderThan > 0 {
		conditions = append(conditions, from.time+" < "+s.sql.moment(s.now.Add(-from.olderThan)))
	}
	if len(s.request.Teams) > 0 {
		var either []string
		for _, t := range f.teams {
			either = append(either, "("+s.inTeam(t, from)+")")
		}
		conditions = append(conditions, strings.Join(either, " OR "))
	}
	switch kind := s.request.AuthorKind; {
	case kind == "bots":
		conditions = append(conditions, "author_is_bot")
	case kind == "humans", kind == "" && s.report.humansByDefault && f.authors == nil:
		conditions = append(conditions, "NOT author_is_bot")
	}
	return all(conditions...)
}

// isOneOf is the condition that a row's author or actor has one of the ids. It keeps to the
// bare column where it can, which a scan tests far faster.
func (s *session) isOneOf(person string, ids []string) string {
	if slices.Contains(ids, "") {
		return s.sql.among("coalesce("+person+"_id, '')", ids)
	}
	return s.sql.among(person+"_id", ids)
}

func (s *session) inTeam(t *team, from *source) string {
	var conditions []string
	member := from.personColumn()
	if from == botActs {
		member = "author" // a team's bots are those that work on its pull requests
	}
	if t.members != nil {
		conditions = append(conditions, s.isOneOf(member, t.members))
	}
	if t.repositories != nil {
		conditions = append(conditions, s.sql.among("repository_id", t.repositories))
	}
	return all(conditions...)
}

// selected gives the repositories that the filter can admit rows of.
func (s *session) selected() []repository {
	return slices.DeleteFunc(slices.Clone(s.repositories), func(r repository) bool {
		inTeam := s.filter.teams == nil || slices.ContainsFunc(s.filter.teams, func(t *team) bool { return admits(t.repositories, r.id) })
		return !inTeam || !admits(s.filter.repositories, r.id)
	})
}
