package mirror

import (
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/github"
)

func TestAnEmptyListOfBoardsIsDoubtedByTheTokensKind(t *testing.T) {
	s := newScene()
	board := s.AddBoard(s.acme, "Plan")
	g := newRig(t, s.World)
	g.options.Credentials = github.StaticToken("github_pat_test")
	want(t, "gaps of a repository whose owner shows a board", gapNames(g.beside().sync(of("acme/app")).Gaps))
	g.syncWhole(of("acme"))

	g.hub.SetFaults(fakehub.Faults{Hidden: []string{board.ID}})
	done := g.sync(Request{})
	want(t, "gaps", gapNames(done.Gaps), "acme boards")
	want(t, "unread", done.Unread())
	wantWarning(t, done, "Projects")
	g.wantRows("SELECT count(*) FROM boards WHERE gone_at IS NULL", "1")

	g.options.Credentials = github.StaticToken("ghp_test")
	g.sync(Request{})
	g.wantRows("SELECT reason FROM gaps")
}

func TestRefusedTimelineRowsCastDoubtOnAnEmptyListOfBoards(t *testing.T) {
	s := newScene()
	board, issue := s.AddBoard(s.acme, "Plan"), s.OpenIssue(s.app, s.otter, "Planned")
	s.AddCard(board, issue, s.otter)
	g := newRig(t, s.World)
	g.hub.SetFaults(fakehub.Faults{Hidden: []string{board.ID}, RefusedIDs: []string{issue.Events[0].ID}})
	for range 2 { // the second sync fetches no item
		done := g.sync(of("acme"))
		want(t, "unread", done.Unread())
		wantWarning(t, done, "Projects")
		g.wantRows("SELECT subject FROM gaps WHERE stream = 'boards'", "acme")
		g.wantRows("SELECT stream FROM coverage WHERE stream = 'boards'")
	}
	g.hub.SetFaults(fakehub.Faults{})
	g.syncWhole(Request{})
}
