package metric

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/usage"
)

// Board is a Projects board.
type Board struct {
	ID, Title string
	// Path is owner/number, which no other board has.
	Path string
	// IsActive is false if it is closed or deleted.
	IsActive bool
	number   string
}

func (b Board) isNamed(typed string) bool {
	typed = strings.TrimSpace(typed)
	return strings.EqualFold(typed, strings.TrimSpace(b.Title)) || typed == b.number || strings.EqualFold(typed, b.Path)
}

// VisibleBoards gives the boards that the query may see.
func (q *Query) VisibleBoards() (boards []Board, err error) {
	rows, err := q.Select("SELECT id, title, owner, number, is_public, is_closed, gone_at FROM " + q.SQL.Table("boards") + " ORDER BY owner, number")
	for _, row := range rows {
		if IsTrue(row[4]) || !q.PublicOnly {
			number, isActive := fmt.Sprint(row[3]), !IsTrue(row[5]) && row[6] == nil
			boards = append(boards, Board{ID: Text(row[0]), Title: Text(row[1]), Path: Text(row[2]) + "/" + number, IsActive: isActive, number: number})
		}
	}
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
