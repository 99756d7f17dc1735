package metric

import (
	"maps"
	"slices"
	"strings"
)

func (s *Snapshot) loadLogins() error {
	if s.logins != nil {
		return nil
	}
	rows, err := s.Select("SELECT id, login FROM " + s.SQL.Table("actors"))
	s.logins = map[string][]string{}
	for _, row := range rows {
		login := strings.ToLower(Text(row[1]))
		s.logins[login] = append(s.logins[login], Text(row[0]))
	}
	// The commits model credits these by their login in place of an id.
	for typed := range s.project.Emails {
		if login := strings.ToLower(typed); s.logins[login] == nil {
			s.logins[login] = []string{login}
		}
	}
	return err
}

// matchAccounts gives the ids that have a login, however it is typed. The logins must be loaded.
func (s *Snapshot) matchAccounts(typed string) []string {
	return s.logins[strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(typed)), "@"), "[bot]")]
}

// AccountIDs gives the ids of the accounts with these logins. Nobody has the empty id.
func (q *Query) AccountIDs(logins []string) (ids []string, err error) {
	for _, typed := range logins {
		if err := q.loadLogins(); err != nil {
			return nil, err
		}
		found := q.matchAccounts(typed)
		if typed == Nobody {
			found = []string{""}
		}
		if found == nil {
			return nil, unknownName("account", typed, slices.Sorted(maps.Keys(q.logins)))
		}
		ids = append(ids, found...)
	}
	return ids, nil
}

func isKindOfAuthor(q *Query, _ *Source, kinds []string) string {
	switch {
	case slices.Contains(kinds, "bots"):
		return "author_is_bot"
	case slices.Contains(kinds, "humans"), kinds == nil && q.HumansByDefault && q.resolved["author"] == nil:
		return "NOT author_is_bot"
	}
	return ""
}
