package mirror

import (
	"cmp"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

type teamNode struct {
	ID, Slug, Name string
	ParentTeam     reference
	MemberCount    count
}

type memberRow struct {
	Org     string `db:"org"`
	ActorID string `db:"actor_id"`
	OrgID   string `db:"org_id"`
}

type teamRow struct {
	ID       string `db:"id"`
	Org      string `db:"org"`
	Slug     string `db:"slug"`
	Name     string `db:"name"`
	ParentID string `db:"parent_id,null"`
	OrgID    string `db:"org_id"`
}

type teamMemberRow struct {
	TeamID  string `db:"team_id"`
	ActorID string `db:"actor_id"`
	OrgID   string `db:"org_id"`
}

var (
	memberScope     = scope("org_members", "org_id")
	teamScope       = scope("teams", "org_id")
	teamMemberScope = scope("team_members", "org_id")
)

// roster reads an organization's members and teams. GitHub gives no sign of a change in
// them, so every sync reads them whole. A list that breaks off replaces nothing.
type roster struct {
	*run
	org        *target
	lists      *countdown
	broke      error
	isOutsider bool
}

func (r *run) listPeople(org *target) {
	p := &roster{run: r, org: org, broke: r.lacking[teamsFeature]}
	p.lists = newCountdown(p.finish)
	if p.broke != nil {
		p.lists.done()
		return
	}
	r.queue.Add(batch.Ask{ID: org.ID, Fragments: []string{"Standing"}, Work: probeWork, Done: func(answer batch.Answer) error {
		var standing struct {
			ViewerIsAMember bool
			Teams           count
		}
		// An outsider gets the public members and no teams, with no error. An App is no member either, but sees teams.
		_, err := answer.Decode(&standing)
		p.isOutsider = err == nil && !standing.ViewerIsAMember && standing.Teams.TotalCount == 0
		if !p.isOutsider || r.stored.orgsWithTeams[org.ID] == "" {
			if r.isFirstShard() {
				p.listMembers(org.ID, "Members", 0, p.saveMembers)
			}
			p.listTeams()
		}
		p.lists.done()
		return nil
	}})
}

func (p *roster) saveMembers(ids []string) {
	rows := make([]memberRow, len(ids))
	for i, id := range ids {
		rows[i] = memberRow{p.org.Name, id, p.org.ID}
	}
	p.broke = cmp.Or(p.broke, p.audit(p.org.Name, "members", ids, "SELECT actor_id FROM org_members WHERE org_id = ?", p.org.ID))
	p.write(func(c *changes) { warehouse.Replace(&c.Batch, memberScope, []string{p.org.ID}, rows...) })
	p.tracker.Task(People).Advance(len(ids))
}

// listMembers calls whole with the members of an organization or a team, unless the list breaks off.
func (p *roster) listMembers(id, fragment string, expected int, whole func(ids []string)) {
	p.lists.add()
	batch.Walk[actorNode]{
		Ask: batch.Ask{ID: id, Fragments: []string{fragment}, Work: lookupWork}, Path: []string{"members"}, Expected: expected,
	}.Collect(p.queue, func(all *batch.Page[actorNode], _ []string, broke error) error {
		defer p.lists.done()
		if p.broke = cmp.Or(p.broke, broke); broke == nil {
			var ids []string
			for _, member := range distinct(all.Nodes, func(a *actorNode) string { return a.ID }) {
				ids = append(ids, p.actorID(member))
			}
			whole(ids)
		}
		return nil
	})
}

func (p *roster) listTeams() {
	p.lists.add()
	batch.Walk[teamNode]{
		Ask: batch.Ask{ID: p.org.ID, Fragments: []string{"Teams"}, Work: 5}, Path: []string{"teams"},
	}.Collect(p.queue, func(all *batch.Page[teamNode], _ []string, broke error) error {
		defer p.lists.done()
		if p.broke = cmp.Or(p.broke, broke); broke != nil {
			return nil
		}
		var teams []teamRow
		var members []teamMemberRow
		unread := newCountdown(func() {
			keys := append(keysOf(teams, func(t teamRow) string { return t.Slug }), keysOf(members, func(m teamMemberRow) string { return m.TeamID + m.ActorID })...)
			p.broke = cmp.Or(p.broke, p.audit(p.org.Name, "teams", keys,
				"SELECT slug FROM teams WHERE org_id = $1 UNION ALL SELECT team_id || actor_id FROM team_members WHERE org_id = $1", p.org.ID))
			p.write(func(c *changes) {
				warehouse.Replace(&c.Batch, teamScope, []string{p.org.ID}, teams...)
				warehouse.Replace(&c.Batch, teamMemberScope, []string{p.org.ID}, members...)
			})
		})
		for _, team := range distinct(all.Nodes, func(t *teamNode) string { return t.ID }) {
			if !p.keepsTeam(p.org.Name, team.Slug) {
				continue
			}
			teams = append(teams, teamRow{team.ID, p.org.Name, team.Slug, team.Name, team.ParentTeam.ID, p.org.ID})
			if team.MemberCount.TotalCount == 0 {
				continue
			}
			unread.add()
			p.listMembers(team.ID, "TeamMembers", team.MemberCount.TotalCount, func(ids []string) {
				for _, id := range ids {
					members = append(members, teamMemberRow{team.ID, id, p.org.ID})
				}
				unread.done()
			})
		}
		unread.done()
		return nil
	})
}

func (p *roster) finish() {
	key := streamKey{p.org.ID, People}
	p.endStream(key)
	if p.broke == nil && p.isOutsider {
		p.setGaps(key, Gap{
			Subject: p.org.Name, Reason: "the token is not a member's, so GitHub may hide teams and private members",
			Remedy: "use a member's token, or leave them out with --skip people",
		})
		return
	}
	if p.broke == nil {
		p.setGaps(key)
		return
	}
	gap := streamGap(p.org.Name, "", p.broke)
	if !gap.IsRetryable {
		p.warnOf(teamsFeature.name, gap)
	}
	p.setGaps(key, gap)
}
