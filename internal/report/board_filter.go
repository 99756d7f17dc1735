package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/usage"
)

type knownBoard struct {
	id, title, owner, number string
	isActive                 bool // neither closed nor gone
}

func (b knownBoard) path() string { return b.owner + "/" + b.number }

func (b knownBoard) is(typed string) bool {
	typed = strings.TrimSpace(typed)
	return strings.EqualFold(typed, strings.TrimSpace(b.title)) || typed == b.number || strings.EqualFold(typed, b.path())
}

// visibleBoards gives the boards that the request may see.
func (s *session) visibleBoards() (boards []knownBoard, err error) {
	rows, err := s.query("SELECT id, title, owner, number, is_public, is_closed, gone_at FROM boards ORDER BY owner, number")
	for _, row := range rows {
		if isTrue(row[4]) || !s.request.PublicOnly {
			boards = append(boards, knownBoard{text(row[0]), text(row[1]), text(row[2]), fmt.Sprint(row[3]), !isTrue(row[5]) && row[6] == nil})
		}
	}
	return boards, err
}

func (s *session) resolveBoards() error {
	if len(s.request.Boards) == 0 {
		return nil
	}
	boards, err := s.visibleBoards()
	if err != nil {
		return err
	}
	for _, typed := range s.request.Boards {
		var titles, ids, paths []string
		for _, b := range boards {
			if titles = append(titles, b.title); b.is(typed) {
				ids, paths = append(ids, b.id), append(paths, b.path())
			}
		}
		switch {
		case len(ids) == 0:
			return unknown("board", typed, titles)
		case len(ids) > 1:
			return usage.Errorf("%.80q names %d boards: choose one of %s", typed, len(ids), strings.Join(paths, ", "))
		case !slices.Contains(s.filter.boards, ids[0]):
			s.filter.boards = append(s.filter.boards, ids[0])
		}
	}
	if len(s.filter.boards) > 1 && s.report.list == nil {
		return usage.Errorf("the %s report takes one board or all: give --board once", s.report.Name)
	}
	return nil
}
