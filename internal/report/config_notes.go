package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/suggest"
)

// configNotes names the config's entries that this report uses and that match nothing stored,
// since a slip there would lower its figures in silence.
func (s *session) configNotes() (notes []string, err error) {
	check := func(what string, entries, known []string, matches func(entry string) bool) {
		for _, entry := range entries {
			if matches(entry) {
				continue
			}
			note := fmt.Sprintf("the config's %s %.60q matches nothing", what, entry)
			if nearest, ok := suggest.Nearest(entry, known); ok {
				note += fmt.Sprintf(" (did you mean %q?)", nearest)
			}
			notes = append(notes, note)
		}
	}
	stored := func(what string, entries []string, query string) {
		if len(entries) == 0 || err != nil {
			return
		}
		var known []string
		known, err = s.texts(query)
		check(what, entries, known, func(entry string) bool {
			return slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, strings.TrimPrefix(entry, "@")) })
		})
	}
	var repositories []string
	for _, r := range s.repositories {
		repositories = append(repositories, r.name)
	}
	for _, t := range s.filter.teams {
		check("member", t.settings.Members, slices.Sorted(maps.Keys(s.logins)), func(login string) bool { return s.logins[plainLogin(login)] != nil })
		check("repository", t.settings.Repos, repositories, func(pattern string) bool { return s.matchRepositories(pattern) != nil })
	}
	stored("bot team", s.request.Project.Bots.Teams, "SELECT concat(org, '/', slug) FROM teams")
	if s.report == issues {
		stored("bug label", s.request.Project.BugLabels, "SELECT DISTINCT name FROM labels UNION ALL SELECT DISTINCT name FROM item_labels")
	}
	if s.report == board || s.report == tasks {
		boards, err := s.visibleBoards()
		if err != nil {
			return nil, err
		}
		if !s.request.PublicOnly {
			check("board", slices.Sorted(maps.Keys(s.request.Project.Statuses.Boards)), nil, func(name string) bool {
				return slices.ContainsFunc(boards, func(b knownBoard) bool { return b.is(name) })
			})
		}
	}
	const shown = 3
	if len(notes) > shown {
		notes = append(notes[:shown], fmt.Sprintf("and so do %d more", len(notes)-shown))
	}
	return notes, err
}
