package mirror

import (
	"errors"
	"slices"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

func (r Request) inShard(index, count int) Request {
	r.Shard = &config.Shard{Index: index, Count: count}
	return r
}

func TestShardsAreDisjointAndComplete(t *testing.T) {
	w := sample.Company(1, newYear, 80)
	otter, acme := w.Actor("amber-otter"), Name("acme")
	board := w.AddBoard(w.Organization("acme"), "Ideas", "Todo")
	drafts := map[string]*world.Card{}
	for _, name := range []string{"api", "web", "mobile", "playground"} {
		drafts[name] = w.AddDraftCard(board, otter, name)
	}
	w.AddDraftCard(board, otter, "Stays a draft")
	w.AddCard(board, w.OpenIssue(w.Repository("acme/web"), otter, "Secret"), otter).Redacted = true
	whole := newRig(t, w)
	shards := []*rig{whole.beside(), whole.beside(), whole.beside()}
	queries := []string{
		"SELECT id FROM repositories", "SELECT id FROM pull_requests", "SELECT id FROM issues", "SELECT id FROM comments", "SELECT id FROM events",
		"SELECT id FROM releases", "SELECT repository_id, oid FROM commits", "SELECT id, type FROM cards", "SELECT card_id FROM card_values",
		"FROM team_members", "FROM org_members", "SELECT subject FROM gaps",
	}
	compare := func() {
		t.Helper()
		together := map[string][]string{}
		for _, shard := range shards {
			for query, lines := range shard.queryAll(queries...) {
				together[query] = append(together[query], lines...)
			}
		}
		wanted := whole.queryAll(queries...)
		for _, query := range queries {
			slices.Sort(together[query])
			want(t, query, together[query], wanted[query]...)
		}
		for _, shard := range shards[1:] {
			shard.wantRows("SELECT id FROM cards WHERE type IN ('DRAFT_ISSUE', 'REDACTED') UNION ALL SELECT id FROM teams")
		}
	}
	whole.sync(of(acme))
	for i, shard := range shards {
		if shard.sync(of(acme).inShard(i+1, len(shards))).Repositories == 0 {
			t.Errorf("shard %d has no repository", i+1)
		}
	}
	compare()

	// These cards move to their repositories' shards, which remember their shares.
	whole.edit(func() {
		for name, card := range drafts {
			w.ConvertDraftCard(card, otter, w.Repository("acme/"+name))
		}
	})
	for _, g := range append(shards, whole) {
		g.sync(Request{})
	}
	compare()
}

func TestAWarehouseRefusesAnotherShard(t *testing.T) {
	whole, acme := newRig(t, newScene().World), of("acme")
	second := whole.beside()
	whole.sync(acme)
	second.sync(acme.inShard(2, 2))
	second.sync(acme.inShard(2, 2))
	for g, requests := range map[*rig][]Request{whole: {acme.inShard(1, 2)}, second: {acme.inShard(1, 2), acme.inShard(2, 3), acme.inShard(0, 0)}} {
		for _, request := range requests {
			if done, err := g.try(t.Context(), request); !errors.Is(err, ErrOtherShard) || done.cost.Requests > 0 {
				t.Errorf("shard %q: got %v after %d requests", request.Shard, err, done.cost.Requests)
			}
		}
	}
	second.wantRows("SELECT shard FROM collector", "2/2")
}

func TestEveryShardKeepsTheBotTeams(t *testing.T) {
	s := newScene()
	s.AddTeam(s.acme, "Robots", s.otter)
	g, request := newRig(t, s.World), of("acme").inShard(2, 2)
	request.Project.Bots.Teams = []string{"@Acme/robots"}
	g.sync(request)
	g.wantRows("SELECT slug, actor_id FROM teams JOIN team_members ON team_id = id", "robots "+s.otter.ID)
}

// A warehouse's share must mean the same to every later version.
func TestTheShareOfAnIDIsFixed(t *testing.T) {
	// SHA-256 of "abc" starts ba7816bf8f01cfea, and 0xea is 234.
	if share := (stream.Share{Shard: config.Shard{Index: 235, Count: 256}}); !share.Owns("abc") {
		t.Error("the formula has changed")
	}
}
