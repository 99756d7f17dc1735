package metric

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/suggest"
)

// A config entry that matches nothing stored would lower figures in silence, so each gets a note.

// TeamNotes names such entries in the query's teams and in the bots' teams.
func (q *Query) TeamNotes() (notes []string, err error) {
	repositories, _ := repositoryNames(q) // it reads nothing, so it cannot fail
	isAccount := func(login string) bool { return q.matchAccounts(login) != nil }
	isRepository := func(pattern string) bool { return q.matchRepositories(pattern) != nil }
	for _, t := range q.teams {
		if t.isBlank {
			notes = append(notes, fmt.Sprintf("the config's team %.60q has no member and no repository, so it matches nothing", t.name))
		}
		if t.hides != "" {
			notes = append(notes, fmt.Sprintf("%.60q is the config's team, whose members differ from those of %s on GitHub", t.name, t.hides))
		}
		notes = append(notes, q.unmatched("member", t.settings.Members, slices.Sorted(maps.Keys(q.logins)), isAccount)...)
		notes = append(notes, q.unmatched("repository", t.settings.Repos, repositories, isRepository)...)
		ofPaths, err := t.pathNotes(q)
		if err != nil {
			return nil, err
		}
		notes = append(notes, ofPaths...)
	}
	botTeams, err := q.unstored("bot team", q.Project.Bots.Teams, &Dimension{StoredIn: map[string]string{"teams": "concat(org, '/', slug)"}})
	return append(notes, botTeams...), err
}

// BugLabelNotes names the bug labels that no repository or item has.
func (q *Query) BugLabelNotes() ([]string, error) {
	return q.unstored("bug label", q.Project.BugLabels, Find("label").Dimension)
}

// BoardNotes names the boards under statuses that are not stored.
func (q *Query) BoardNotes() ([]string, error) {
	boards, err := q.VisibleBoards()
	return q.unmatched("board", slices.Sorted(maps.Keys(q.Project.Statuses.Boards)), nil, func(name string) bool {
		return slices.ContainsFunc(boards, func(b Board) bool { return b.isNamed(name) })
	}), err
}

func (q *Query) unstored(noun string, entries []string, d *Dimension) ([]string, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	known, err := q.storedValues(d)
	return q.unmatched(noun, entries, known, func(entry string) bool {
		return slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, strings.TrimPrefix(entry, "@")) })
	}), err
}

// unmatched words every such note, so that none can get past OmitsConfigNotes.
func (q *Query) unmatched(noun string, entries, known []string, matches func(entry string) bool) (notes []string) {
	if q.OmitsConfigNotes {
		return nil
	}
	for _, entry := range slices.DeleteFunc(slices.Clone(entries), matches) {
		note := fmt.Sprintf("the config's %s %.60q matches nothing", noun, entry)
		if nearest, ok := suggest.Nearest(entry, known); ok {
			note += fmt.Sprintf(" (did you mean %q?)", nearest)
		}
		notes = append(notes, note)
	}
	return notes
}
