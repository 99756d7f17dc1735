package config

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Statuses sorts the columns of boards into categories.
type Statuses struct {
	New        []string `yaml:"new"`
	InProgress []string `yaml:"in_progress"`
	Done       []string `yaml:"done"`
	// Boards holds exceptions, by a board's title, number or owner/number.
	Boards map[string]Categories `yaml:"boards"`
}

// Categories lists the columns in each category.
type Categories struct {
	New        []string `yaml:"new"`
	InProgress []string `yaml:"in_progress"`
	Done       []string `yaml:"done"`
}

// All gives each category's name and columns.
func (c Categories) All() iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		_ = yield("new", c.New) && yield("in_progress", c.InProgress) && yield("done", c.Done)
	}
}

// ByBoard gives each board's categories, and under the empty name those for every board.
func (s Statuses) ByBoard() map[string]Categories {
	all := map[string]Categories{"": {s.New, s.InProgress, s.Done}}
	maps.Copy(all, s.Boards)
	return all
}

var decoration = regexp.MustCompile(`:[a-z0-9_+-]+:|[0-9]\x{FE0F}?\x{20E3}|[^\pL\pN]`)

// StatusKey reduces a column's name to its lower-case letters and digits. The models' status_key must agree with it.
func StatusKey(name string) string {
	name = strings.ToLower(name)
	return cmp.Or(decoration.ReplaceAllString(name, ""), name)
}

func (s Statuses) validate(locate func(key string) string) error {
	if _, isBlank := s.Boards[""]; isBlank {
		return fmt.Errorf("%s has a board with no name: give its title or number", locate("statuses.boards"))
	}
	byBoard := s.ByBoard()
	for _, board := range slices.Sorted(maps.Keys(byBoard)) {
		place, categoryOf := "statuses.", map[string]string{}
		if board != "" {
			place += "boards." + board + "."
		}
		for category, statuses := range byBoard[board].All() {
			for _, status := range statuses {
				if other, seen := categoryOf[StatusKey(status)]; seen && other != category {
					return fmt.Errorf("%s has %.60q, which is also under %s: keep it in one", locate(place+category), status, other)
				}
				categoryOf[StatusKey(status)] = category
			}
		}
	}
	return nil
}
