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
