// Package people is the stream of organizations' members and teams.
package people

import (
	"embed"
	"path"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

const name = "people"

//go:embed *.graphql
var fragments embed.FS

// Teams is the feature of reading an organization's members and teams.
var Teams = &stream.Feature{Name: "members and teams", Probe: "ProbeTeams", Fragments: []string{"RequestedTeam"}, Scope: "read:org"}

// Stream reads each organization's members and teams.
var Stream = &stream.Stream{
	Name: name, OnByDefault: true, PerOrganization: true, Features: []*stream.Feature{Teams}, Fragments: fragments, Open: open,
}

type teamNode struct {
	ID, Slug, Name string
	ParentTeam     stream.Reference
	MemberCount    stream.Count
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

// roster reads an organization's members and teams. GitHub gives no sign of a change in
// them, so every sync reads them whole. A list that breaks off replaces nothing, and one with holes deletes nothing.
type roster struct {
	env        *stream.Env
	org        stream.Target
	lists      *stream.Job
	isOutsider bool
	// expectsTeams is true if there is reason to think that the token was meant to see the organization from inside.
	expectsTeams bool
	// What the lists of members, of teams and of teams' members lack.
	memberHoles, teamHoles, teamMemberHoles stream.Holes
}

func open(env *stream.Env) (stream.Reader, error) {
	if !env.Share.IsFirst() && len(env.Project.Bots.Teams) == 0 {
		return stream.Reader{}, nil
	}
	withTeams, err := stream.Select[string](env, "SELECT DISTINCT org_id FROM teams")
	return stream.Reader{Target: func(org stream.Target) {
		(&roster{env: env, org: org}).start(slices.Contains(withTeams, org.ID))
	}}, err
}

type standing struct {
	ViewerIsAMember bool
	Teams           stream.Count
}

func (r *roster) start(hasStoredTeams bool) {
	r.lists = stream.NewJob(r.env.Queue, r.finish)
	defer r.lists.Done()
	r.expectsTeams = hasStoredTeams || r.env.Token.HasPermissions() || slices.ContainsFunc(r.env.Project.Bots.Teams, func(team string) bool {
		return strings.EqualFold(path.Dir(strings.TrimPrefix(team, "@")), r.org.Name)
	})
	r.lists.Fail(r.env.Features.Lack(Teams))
	if r.lists.Err != nil {
		return
	}
	stream.LookUpFor(r.lists, stream.Ask(r.org.ID, "Standing", stream.ProbeWork), func(viewer *standing, err error) {
		// An outsider gets the public members and no teams, with no error. An App is no member either, but sees teams.
		r.isOutsider = err == nil && !viewer.ViewerIsAMember && viewer.Teams.TotalCount == 0
		if r.isOutsider && hasStoredTeams {
			return
		}
		if r.env.Share.IsFirst() {
			r.listMembers(r.org.ID, "Members", 0, r.saveMembers)
		}
		stream.CollectRest(r.lists, batch.Walk[teamNode]{Ask: stream.Ask(r.org.ID, "Teams", 5), Path: []string{"teams"}}, r.readTeams)
	})
}

func (r *roster) saveMembers(ids []string, holes stream.Holes) {
	r.memberHoles = holes
	r.env.Tracker.Task(name).Advance(len(ids))
	rows := make([]memberRow, len(ids))
	for i, id := range ids {
		rows[i] = memberRow{r.org.Name, id, r.org.ID}
	}
	if holes.Any() {
		r.env.Sink.Write(func(c *stream.Changes) {
			stream.Merge(c, stream.Scope("org_members", "org_id", "actor_id"), rows, func(m memberRow) []string { return []string{m.OrgID, m.ActorID} })
		})
		return
	}
	r.env.Sink.Compare(r.org.Name, "members", ids, "SELECT org_id, actor_id FROM org_members", r.org.ID)
	r.env.Sink.Write(func(c *stream.Changes) { stream.Put(c, stream.Scope("org_members", "org_id"), r.org.ID, rows...) })
}

// listMembers calls take with the members of an organization or a team, unless the list breaks off.
func (r *roster) listMembers(id, fragment string, expected int, take func(ids []string, holes stream.Holes)) {
	walk := batch.Walk[stream.Actor]{Ask: stream.Ask(id, fragment, stream.LookupWork), Path: []string{"members"}, Expected: expected}
	stream.CollectRest(r.lists, walk, func(members []*stream.Actor, holes stream.Holes) {
		var ids []string
		for _, member := range stream.Distinct(members, func(a *stream.Actor) string { return a.ID }) {
			ids = append(ids, r.env.Accounts.Record(member))
		}
		take(ids, holes)
	})
}

// team is one with its members.
type team struct {
	teamRow
	members  []teamMemberRow
	hasHoles bool
}

// readTeams saves the teams once the members of all of them are read.
func (r *roster) readTeams(nodes []*teamNode, holes stream.Holes) {
	r.teamHoles = holes
	var teams []*team
	unread := stream.NewJob(r.env.Queue, func() { r.saveTeams(teams) })
	for _, node := range stream.Distinct(nodes, func(t *teamNode) string { return t.ID }) {
		if !r.keepsTeam(node.Slug) {
			continue
		}
		t := &team{teamRow: teamRow{node.ID, r.org.Name, node.Slug, node.Name, node.ParentTeam.ID, r.org.ID}}
		teams = append(teams, t)
		if node.MemberCount.TotalCount == 0 {
			continue
		}
		unread.Add()
		r.listMembers(t.ID, "TeamMembers", node.MemberCount.TotalCount, func(ids []string, holes stream.Holes) {
			for _, id := range ids {
				t.members = append(t.members, teamMemberRow{t.ID, id, r.org.ID})
			}
			t.hasHoles, r.teamMemberHoles = holes.Any(), r.teamMemberHoles.Plus(holes)
			unread.Done()
		})
	}
	unread.Done()
}

func (r *roster) saveTeams(teams []*team) {
	var rows []teamRow
	var keys []string
	for _, t := range teams {
		rows, keys = append(rows, t.teamRow), append(keys, t.Slug)
		for _, member := range t.members {
			keys = append(keys, t.ID+member.ActorID)
		}
	}
	if !r.teamHoles.Any() && !r.teamMemberHoles.Any() {
		r.env.Sink.Compare(r.org.Name, "teams", keys,
			"SELECT org_id, slug FROM teams UNION ALL SELECT org_id, team_id || actor_id FROM team_members", r.org.ID)
	}
	r.env.Sink.Write(func(c *stream.Changes) {
		if r.teamHoles.Any() {
			stream.Merge(c, stream.Scope("teams", "id"), rows, func(t teamRow) []string { return []string{t.ID} })
		} else {
			stream.Put(c, stream.Scope("teams", "org_id"), r.org.ID, rows...)
			c.Exec("DELETE FROM team_members WHERE org_id = ? AND team_id NOT IN (SELECT id FROM teams)", r.org.ID)
		}
		for _, t := range teams {
			if t.hasHoles {
				stream.Merge(c, stream.Scope("team_members", "team_id", "actor_id"), t.members, func(m teamMemberRow) []string {
					return []string{m.TeamID, m.ActorID}
				})
			} else {
				stream.Put(c, stream.Scope("team_members", "team_id"), t.ID, t.members...)
			}
		}
	})
}

// keepsTeam reports whether this collector stores a team. Every shard needs the bot teams, or its models would take their members for people.
func (r *roster) keepsTeam(slug string) bool {
	return r.env.Share.IsFirst() || slices.ContainsFunc(r.env.Project.Bots.Teams, func(team string) bool {
		return strings.EqualFold(strings.TrimPrefix(team, "@"), r.org.Name+"/"+slug)
	})
}

func (r *roster) finish() {
	key := stream.Key{ID: r.org.ID, Stream: name}
	r.env.Coverage.End(key)
	switch {
	case r.lists.Err != nil:
		r.env.Gaps.SetAndWarn(key, Teams.Name, stream.ListGap(r.org.Name, "", r.lists.Err))
	case r.isOutsider && r.expectsTeams:
		r.env.Gaps.Set(key, stream.Gap{
			Subject: r.org.Name, Reason: "the token is not a member's, so GitHub may hide teams and private members",
			Remedy: "use a member's token, or leave them out with --skip people",
		})
	case r.isOutsider:
		// Like private repositories, these are not a stranger's to see, so no gap could ever be filled.
		r.env.Tracker.Warn("the token is not that of a member of " + r.org.Name + ", so only its public members are stored, and no teams: " +
			"use a member's token, or leave them out with --skip people")
		r.env.Gaps.Set(key, r.holeGaps()...)
	default:
		r.env.Gaps.Set(key, r.holeGaps()...)
	}
}

func (r *roster) holeGaps() (gaps []stream.Gap) {
	add := func(holes stream.Holes, what string, tables ...string) {
		if holes.Any() {
			gaps = append(gaps, holes.Gap(r.org.Name, "", what, tables...))
		}
	}
	add(r.memberHoles, "members", "org_members")
	add(r.teamHoles, "teams", "teams", "team_members")
	add(r.teamMemberHoles, "teams' members", "team_members")
	return gaps
}
