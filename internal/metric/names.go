package metric

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Repository is what filters need to know of one.
type Repository struct {
	ID, Name string
}

func (s *Snapshot) loadRepositories() error {
	rows, err := s.Select("SELECT id, name FROM " + s.SQL.Table("repositories") + " ORDER BY name")
	for _, row := range rows {
		s.repositories = append(s.repositories, Repository{Text(row[0]), Text(row[1])})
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
		names = append(names, r.Name)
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

// SelectedRepositories gives those whose rows can pass the filters.
func (q *Query) SelectedRepositories() []Repository {
	return slices.DeleteFunc(slices.Clone(q.repositories), func(r Repository) bool {
		isInTeam := q.admitsTeamless() || slices.ContainsFunc(q.teams, func(t *team) bool { return admits(t.repositories, r.ID) })
		return !isInTeam || !admits(q.resolved["repo"], r.ID)
	})
}

// admits reports whether the list has the value. A nil list admits all.
func admits(list []string, value string) bool { return list == nil || slices.Contains(list, value) }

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

const byHumans = "NOT author_is_bot"

func isKindOfAuthor(q *Query, from *Source, kinds []string) string {
	switch {
	case slices.Contains(kinds, Outsiders):
		return isByOutsider(q, from.Model)
	case slices.Contains(kinds, "bots"):
		return "author_is_bot"
	case q.KeepsAgents():
		return q.byHumansOrAgents()
	case slices.Contains(kinds, "humans"), kinds == nil && q.HumansByDefault && q.resolved["author"] == nil:
		return byHumans
	}
	return ""
}

// LeavesBotsOut reports whether the query drops what bots authored.
func (q *Query) LeavesBotsOut() bool {
	kinds := q.resolved["authors"]
	return slices.Contains(kinds, Outsiders) || isKindOfAuthor(q, nil, kinds) == byHumans
}

// Board is a Projects board.
type Board struct {
	ID, Title string
	// Path is owner/number, which no other board has.
	Path string
	// Label is its title, with its path if another board has that title too.
	Label string
	// IsActive is false if it is closed or deleted.
	IsActive bool
	number   string
}

func (b Board) isNamed(typed string) bool {
	typed = strings.TrimSpace(typed)
	return strings.EqualFold(typed, strings.TrimSpace(b.Title)) || typed == b.number || strings.EqualFold(typed, b.Path) || strings.EqualFold(typed, b.Label)
}

func labelBoards(boards []Board) {
	key := func(b Board) string { return strings.ToLower(strings.TrimSpace(b.Title)) }
	uses := map[string]int{}
	for _, b := range boards {
		uses[key(b)]++
	}
	for i, b := range boards {
		boards[i].Label = b.Title
		if uses[key(b)] > 1 {
			boards[i].Label = fmt.Sprintf("%s (%s)", strings.TrimSpace(b.Title), b.Path)
		}
	}
}

// VisibleBoards gives the stored boards.
func (q *Query) VisibleBoards() (boards []Board, err error) {
	rows, err := q.Select("SELECT id, title, owner, number, is_closed, gone_at FROM " + q.SQL.Table("boards") + " ORDER BY owner, number")
	for _, row := range rows {
		number, isActive := fmt.Sprint(row[3]), !IsTrue(row[4]) && row[5] == nil
		boards = append(boards, Board{ID: Text(row[0]), Title: Text(row[1]), Path: Text(row[2]) + "/" + number, IsActive: isActive, number: number})
	}
	labelBoards(boards)
	return boards, err
}

func resolveBoards(q *Query, names []string) (resolved []string, err error) {
	boards, err := q.VisibleBoards()
	if err != nil {
		return nil, err
	}
	for _, typed := range names {
		var titles, ids, paths []string
		for _, b := range boards {
			titles = append(titles, b.Title)
			if b.isNamed(typed) {
				ids, paths = append(ids, b.ID), append(paths, b.Path)
			}
		}
		switch {
		case len(ids) == 0:
			return nil, unknownName("board", typed, titles)
		case len(ids) > 1:
			return nil, usage.Errorf("%.80q names %d boards: choose one of %s", typed, len(ids), strings.Join(paths, ", "))
		case !slices.Contains(resolved, ids[0]):
			resolved = append(resolved, ids[0])
		}
	}
	return resolved, nil
}

// Choices are the stored names that a page offers as filters.
type Choices struct {
	// Names are by the parameter's name.
	Names map[string][]string
	// Boards has the active ones first.
	Boards []Board
}

// ReadChoices is Query.Choices for a caller that has no query.
func ReadChoices(ctx context.Context, w *warehouse.Warehouse, options Options) (c Choices, err error) {
	err = Read(ctx, w, options, func(s *Snapshot) (err error) {
		c, err = (&Query{Snapshot: s, Options: options}).Choices()
		return err
	})
	return c, err
}

// Choices lists the names that the query may see.
func (q *Query) Choices() (c Choices, err error) {
	c.Names = map[string][]string{}
	for _, p := range Parameters {
		if p.Dimension == nil || p.Dimension.choices == nil {
			continue
		}
		c.Names[p.Name], err = p.Dimension.choices(q)
		if err != nil {
			return c, err
		}
	}
	boards, err := q.VisibleBoards()
	active := slices.DeleteFunc(slices.Clone(boards), func(b Board) bool { return !b.IsActive })
	c.Boards = slices.Concat(active, slices.DeleteFunc(boards, func(b Board) bool { return b.IsActive }))
	return c, err
}
