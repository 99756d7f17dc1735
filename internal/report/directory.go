package report

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
)

// directory is the names that filters are resolved against.
type directory struct {
	repositories []repository
	coverage     map[[2]string]Range // by repository id and stream; a zero start is all history
	logins       map[string][]string // account ids by login in lower case, read on first use
	teams        []*team             // read on first use
	answers      *sync.Map           // by query, since the parts of a list often ask the same
	kept         map[string]bool     // this connection's temporary tables
}

func newDirectory() *directory { return &directory{answers: new(sync.Map), kept: map[string]bool{}} }

type repository struct {
	id, name                      string
	isPrivate, isArchived, isGone bool
}

// team selects rows by person and by repository. A nil list admits all.
type team struct {
	name                  string
	org                   string // empty for one from the config
	members, repositories []string
	settings              config.Team
}

func (s *session) loadDirectory() error {
	if s.coverage != nil {
		return nil
	}
	rows, err := s.query("SELECT id, name, is_private, is_archived, gone_at FROM repositories ORDER BY name")
	if err != nil {
		return err
	}
	for _, row := range rows {
		s.repositories = append(s.repositories, repository{text(row[0]), text(row[1]), isTrue(row[2]), isTrue(row[3]), row[4] != nil})
	}
	rows, err = s.query("SELECT repository_id, stream, covered_from, covered_to FROM coverage")
	s.coverage = map[[2]string]Range{}
	for _, row := range rows {
		from, _ := row[2].(time.Time)
		to, _ := row[3].(time.Time)
		s.coverage[[2]string{text(row[0]), text(row[1])}] = Range{from, to}
	}
	return err
}

func (s *session) loadLogins() error {
	if s.logins != nil {
		return nil
	}
	rows, err := s.query("SELECT id, login FROM actors")
	s.logins = map[string][]string{}
	for _, row := range rows {
		login := strings.ToLower(text(row[1]))
		s.logins[login] = append(s.logins[login], text(row[0]))
	}
	// The commits model credits these by their login in place of an id.
	for login := range s.request.Project.Emails {
		if login = strings.ToLower(login); s.logins[login] == nil {
			s.logins[login] = []string{login}
		}
	}
	return err
}

func plainLogin(typed string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(typed)), "@"), "[bot]")
}

func (s *session) loadTeams() error {
	if s.teams != nil {
		return nil
	}
	if err := s.loadLogins(); err != nil {
		return err
	}
	s.teams = []*team{}
	configured := s.request.Project.Teams
	for _, name := range slices.Sorted(maps.Keys(configured)) {
		t := &team{name: name, settings: configured[name]}
		if len(t.settings.Members) > 0 {
			t.members = []string{}
		}
		for _, login := range t.settings.Members {
			t.members = append(t.members, s.logins[plainLogin(login)]...)
		}
		if len(t.settings.Repos) > 0 {
			t.repositories = []string{}
		}
		for _, pattern := range t.settings.Repos {
			t.repositories = append(t.repositories, s.matchRepositories(pattern)...)
		}
		s.teams = append(s.teams, t)
	}
	return s.loadOrganizationTeams()
}

func (s *session) loadOrganizationTeams() error {
	teams, err := s.query("SELECT id, org, slug FROM teams ORDER BY slug, org")
	if err != nil {
		return err
	}
	memberships, err := s.query("SELECT team_id, actor_id FROM team_members")
	members, slugs := map[string][]string{}, map[string]int{}
	for _, row := range memberships {
		members[text(row[0])] = append(members[text(row[0])], text(row[1]))
	}
	for _, row := range teams {
		slugs[text(row[2])]++
	}
	for _, row := range teams {
		t := &team{name: text(row[2]), org: text(row[1]), members: append([]string{}, members[text(row[0])]...)}
		namesake := slices.IndexFunc(s.teams, func(other *team) bool { return other.org == "" && strings.EqualFold(other.name, t.name) })
		switch {
		case namesake >= 0 && s.teams[namesake].members == nil:
			// The config adds repositories or working hours to the organization's team.
			s.teams[namesake].members, s.teams[namesake].org = t.members, t.org
			continue
		case namesake >= 0 || slugs[t.name] > 1:
			t.name = t.org + "/" + t.name
		}
		s.teams = append(s.teams, t)
	}
	return err
}

// matchRepositories gives the ids of those that a name or glob matches, with or without the owner.
func (s *session) matchRepositories(pattern string) (ids []string) {
	pattern = strings.ToLower(strings.TrimSpace(pattern))
	for _, r := range s.repositories {
		name := strings.ToLower(r.name)
		if !strings.Contains(pattern, "/") {
			name = path.Base(name)
		}
		if matched, _ := path.Match(pattern, name); matched {
			ids = append(ids, r.id)
		}
	}
	return ids
}

// unknown words a name that nothing in the warehouse has.
func unknown(what, typed string, known []string) error {
	const listed = 8
	hint := "check the spelling, or sync it first"
	if _, isNear := suggest.Nearest(typed, known); isNear || (len(known) > 0 && len(known) <= listed) {
		hint = suggest.Hint(typed, known)
	}
	return usage.Errorf("there is no %s %.80q: %s", what, typed, hint)
}

func (t *team) is(typed string) bool {
	typed = strings.TrimPrefix(strings.TrimSpace(typed), "@")
	return strings.EqualFold(typed, t.name) || strings.EqualFold(typed, cmp.Or(t.org, "/")+"/"+t.name)
}
