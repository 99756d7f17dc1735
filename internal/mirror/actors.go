package mirror

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// actorsPerSync is how many logins a sync confirms: as many as fit in one request.
const actorsPerSync = 1000

// actorNode is an account or, as a requested reviewer, perhaps a team.
type actorNode struct {
	Kind                    string `json:"__typename"`
	ID, Login, CombinedSlug string
}

func (n *actorNode) isTeam() bool { return n != nil && strings.HasSuffix(n.Kind, "Team") }

type actorRow struct {
	ID        string    `db:"id"`
	Login     string    `db:"login"`
	Kind      string    `db:"kind"`
	CheckedAt time.Time `db:"checked_at"`
	IsMissing bool      `db:"is_missing"`
}

var actorScope = scope("actors", "id")

// actorID stores an account if it is new or has changed. It gives "" for a deleted one.
func (r *run) actorID(n *actorNode) string {
	if n == nil || n.ID == "" || n.isTeam() {
		return ""
	}
	old, isKnown := r.stored.actors[n.ID]
	row := actorRow{ID: n.ID, Login: n.Login, Kind: n.Kind, CheckedAt: r.startedAt, IsMissing: old.IsMissing}
	// Fields typed as User, such as a commit's author, show bots and mannequins as users too.
	if login, isBot := strings.CutSuffix(n.Login, "[bot]"); isBot {
		row.Login, row.Kind = login, "Bot"
	} else if isKnown && n.Kind == "User" && old.Kind != "User" {
		return n.ID
	}
	if !isKnown || old.Login != row.Login || old.Kind != row.Kind {
		if isKnown {
			r.find(Stale, row.Login, "account")
		}
		r.saveActor(row)
	}
	return n.ID
}

func (r *run) saveActor(row actorRow) {
	r.stored.actors[row.ID] = row
	r.write(func(c *changes) { warehouse.Replace(&c.Batch, actorScope, []string{row.ID}, row) })
}

// actorRecheck is the outcome of looking accounts up by id.
type actorRecheck struct {
	asked    map[string]bool
	vanished []string
}

// recheckActors confirms the logins checked longest ago. A rename or a deleted account
// moves no item, so nothing else would show it.
func (r *run) recheckActors() {
	if r.result.Estimate != nil {
		return
	}
	rows := slices.SortedFunc(maps.Values(r.stored.actors), func(a, b actorRow) int { return a.CheckedAt.Compare(b.CheckedAt) })
	if !r.request.Full {
		rows = rows[:min(len(rows), actorsPerSync)]
	}
	r.recheckedActors.asked = map[string]bool{}
	for _, row := range rows {
		r.recheckActor(row)
	}
}

func (r *run) recheckActor(row actorRow) {
	if r.recheckedActors.asked[row.ID] {
		return
	}
	r.recheckedActors.asked[row.ID] = true
	r.queue.Add(batch.Ask{ID: row.ID, Fragments: []string{"ActorByID"}, Work: lookupWork, Done: func(answer batch.Answer) error {
		var node actorNode
		_, err := answer.Decode(&node)
		if err == nil {
			r.actorID(&node)
		}
		now := r.stored.actors[row.ID]
		if isNotFound(err) && !now.IsMissing {
			r.recheckedActors.vanished = append(r.recheckedActors.vanished, row.ID)
		}
		now.CheckedAt, now.IsMissing = r.startedAt, now.IsMissing && err != nil
		r.saveActor(now)
		return nil
	}})
}

// settleActors follows up on logins that two accounts hold, and on accounts that vanished.
func (r *run) settleActors() error {
	for _, id := range r.recheckedActors.vanished {
		r.find(Extra, r.stored.actors[id].Login, "account")
	}
	if r.store.readOnly {
		return nil
	}
	holders := map[[2]string]actorRow{}
	for _, row := range r.stored.actors {
		name := [2]string{row.Kind, strings.ToLower(row.Login)}
		if other, isTaken := holders[name]; isTaken && !row.IsMissing && !other.IsMissing {
			r.recheckActor(row)
			r.recheckActor(other)
		}
		holders[name] = row
	}
	if err := r.queue.Run(r.ctx); err != nil {
		return err
	}
	if vanished := r.recheckedActors.vanished; len(vanished) > 0 {
		if err := r.refetchItemsOf(vanished); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(r.stored.actors)), func(row actorRow) bool { return row.IsMissing }) {
		r.write(func(c *changes) {
			// One that items still name is only hidden from lookups, as a suspended account may be.
			const deleted = `(SELECT id FROM actors WHERE is_missing AND NOT EXISTS (FROM ` + itemActors + ` WHERE actor_id = actors.id
				AND item_id IN (SELECT i.id FROM (SELECT id, repository_id FROM pull_requests UNION ALL SELECT id, repository_id FROM issues) i
					JOIN repositories r ON r.id = i.repository_id WHERE r.gone_at IS NULL)))`
			c.Exec("UPDATE commits SET author_id = NULL WHERE author_id IN " + deleted)
			c.Exec("UPDATE releases SET author_id = NULL WHERE author_id IN " + deleted)
			c.Exec("DELETE FROM actors WHERE is_missing AND " + isUnnamedActor)
		})
	}
	return nil
}

// itemActors lists every account that an item's rows name.
const itemActors = `(
	SELECT id AS item_id, unnest([author_id, merged_by_id]) AS actor_id FROM pull_requests
	UNION ALL SELECT id, author_id FROM issues
	UNION ALL SELECT item_id, actor_id FROM item_assignees
	UNION ALL SELECT item_id, author_id FROM comments
	UNION ALL SELECT item_id, unnest([actor_id, target_id]) FROM events
	UNION ALL SELECT pull_request_id, actor_id FROM review_requests
	UNION ALL SELECT pull_request_id, author_id FROM reviews
	UNION ALL SELECT pull_request_id, author_id FROM review_comments
	UNION ALL SELECT pull_request_id, author_id FROM pull_request_commits)`

// isUnnamedActor is the condition on actors that no other row names.
const isUnnamedActor = `NOT EXISTS (FROM (
	SELECT actor_id FROM ` + itemActors + `
	UNION ALL SELECT author_id FROM commits
	UNION ALL SELECT author_id FROM releases
	UNION ALL SELECT actor_id FROM org_members
	UNION ALL SELECT actor_id FROM team_members) named WHERE named.actor_id = actors.id)`

// refetchItemsOf reads again what names accounts that GitHub no longer finds. They may be
// deleted or only hidden, and each item's own answer is what counts.
func (r *run) refetchItemsOf(actors []string) error {
	for _, id := range actors {
		row := r.stored.actors[id]
		row.IsMissing = true
		r.stored.actors[id] = row
	}
	r.write(func(c *changes) {
		const isVanished = " IN (SELECT unnest($1::VARCHAR[]))"
		c.Exec("UPDATE actors SET is_missing = true WHERE id"+isVanished, actors)
		for _, kind := range itemKinds {
			c.Exec(`INSERT INTO pending_items SELECT id, repository_id, $2, number FROM `+kind.table+`
				WHERE id IN (SELECT item_id FROM `+itemActors+` WHERE actor_id`+isVanished+`)
				AND repository_id IN (SELECT id FROM repositories WHERE gone_at IS NULL)
				AND id NOT IN (SELECT item_id FROM pending_items)`, actors, kind.stream)
		}
	})
	return r.fetchPending()
}

// fetchPending fetches the items that have become pending since their pass ended.
func (r *run) fetchPending() error {
	if err := r.store.commit(r.ctx); err != nil {
		return err
	}
	var pending []pendingRow
	err := r.read(func(lease *warehouse.Lease) (err error) {
		pending, err = warehouse.Select[pendingRow](r.ctx, lease, "FROM pending_items")
		return err
	})
	if err != nil {
		return err
	}
	for _, row := range pending {
		repo := r.repositoryByID[row.RepositoryID]
		if repo == nil || slices.ContainsFunc(r.gaps[streamKey{row.ItemID, row.Stream}], func(gap Gap) bool { return gap.IsRetryable }) {
			continue
		}
		for kind, p := range repo.passes {
			if kind.stream == row.Stream && p.broke == nil {
				delete(p.seen, row.ItemID)
				p.known[row.ItemID] = storedItem{ID: row.ItemID, Number: row.Number, IsPending: true}
				p.recheck(p.known[row.ItemID])
			}
		}
	}
	return r.queue.Run(r.ctx)
}
