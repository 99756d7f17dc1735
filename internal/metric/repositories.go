package metric

import (
	"path"
	"slices"
	"strings"
)

// Repository is what filters and coverage need to know of one.
type Repository struct {
	ID, Name                      string
	IsPrivate, IsArchived, IsGone bool
}

func (s *Snapshot) loadRepositories() error {
	rows, err := s.Select("SELECT id, name, is_private, is_archived, gone_at FROM " + s.SQL.Table("repositories") + " ORDER BY name")
	for _, row := range rows {
		s.repositories = append(s.repositories, Repository{Text(row[0]), Text(row[1]), IsTrue(row[2]), IsTrue(row[3]), row[4] != nil})
	}
	return err
}

// matchRepositories gives the ids of those that a name or glob matches, with or without the owner.
func (s *Snapshot) matchRepositories(pattern string) (ids []string) {
	pattern = strings.ToLower(strings.TrimSpace(pattern))
	for _, r := range s.repositories {
		name := strings.ToLower(r.Name)
		if !strings.Contains(pattern, "/") {
			name = path.Base(name)
		}
		if matched, _ := path.Match(pattern, name); matched {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

func repositoryNames(q *Query) (names []string, err error) {
	for _, r := range q.repositories {
		if !r.IsPrivate || !q.PublicOnly {
			names = append(names, r.Name)
		}
	}
	return names, nil
}

func resolveRepositories(q *Query, patterns []string) (ids []string, err error) {
	for _, pattern := range patterns {
		matched := q.matchRepositories(pattern)
		if matched == nil {
			names, _ := repositoryNames(q) // it reads nothing, so it cannot fail
			return nil, unknownName("repository", pattern, names)
		}
		ids = append(ids, matched...)
	}
	return ids, nil
}

func (q *Query) dropPrivateRepositories() {
	public := []string{}
	for _, r := range q.repositories {
		if !r.IsPrivate && admits(q.resolved["repo"], r.ID) {
			public = append(public, r.ID)
		}
	}
	q.Narrow("repo", public)
}

// SelectedRepositories gives those whose rows can pass the filters.
func (q *Query) SelectedRepositories() []Repository {
	return slices.DeleteFunc(slices.Clone(q.repositories), func(r Repository) bool {
		isInTeam := q.teams == nil || slices.ContainsFunc(q.teams, func(t *team) bool { return admits(t.repositories, r.ID) })
		return !isInTeam || !admits(q.resolved["repo"], r.ID)
	})
}

// admits reports whether the list has the value. A nil list admits all.
func admits(list []string, value string) bool { return list == nil || slices.Contains(list, value) }
