// Package people is the stream of organizations' members and teams.
package people

import (
	"embed"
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
// them, so every sync reads them whole. A list that breaks off replaces nothing.
type roster struct {
	env        *stream.Env
	org        stream.Target
	lists      *stream.Job
	isOutsider bool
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
		stream.Collect(r.lists, batch.Walk[teamNode]{Ask: stream.Ask(r.org.ID, "Teams", 5), Path: []string{"teams"}}, r.saveTeams)
	})
}

func (r *roster) saveMembers(ids []string) {
	rows := make([]memberRow, len(ids))
	for i, id := range ids {
		rows[i] = memberRow{r.org.Name, id, r.org.ID}
	}
	r.env.Sink.Compare(r.org.Name, "members", ids, "SELECT org_id, actor_id FROM org_members", r.org.ID)
	r.env.Sink.Write(func(c *stream.Changes) { stream.Put(c, stream.Scope("org_members", "org_id"), r.org.ID, rows...) })
	r.env.Tracker.Task(name).Advance(len(ids))
}

// listMembers calls whole with the members of an organization or a team, unless the list breaks off.
func (r *roster) listMembers(id, fragment string, expected int, whole func(ids []string)) {
	walk := batch.Walk[stream.Actor]{Ask: stream.Ask(id, fragment, stream.LookupWork), Path: []string{"members"}, Expected: expected}
	stream.Collect(r.lists, walk, func(members []*stream.Actor, _ []string) {
		var ids []string
		for _, member := range stream.Distinct(members, func(a *stream.Actor) string { return a.ID }) {
			ids = append(ids, r.env.Accounts.Record(member))
		}
		whole(ids)
	})
}

// saveTeams writes the teams once the members of all of them are read.
func (r *roster) saveTeams(nodes []*teamNode, _ []string) {
	var teams []teamRow
	var members []teamMemberRow
	var keys []string
	unread := stream.NewJob(r.env.Queue, func() {
		r.env.Sink.Compare(r.org.Name, "teams", keys,
			"SELECT org_id, slug FROM teams UNION ALL SELECT org_id, team_id || actor_id FROM team_members", r.org.ID)
		r.env.Sink.Write(func(c *stream.Changes) {
			stream.Put(c, stream.Scope("teams", "org_id"), r.org.ID, teams...)
			stream.Put(c, stream.Scope("team_members", "org_id"), r.org.ID, members...)
		})
	})
	for _, team := range stream.Distinct(nodes, func(t *teamNode) string { return t.ID }) {
		if !r.keepsTeam(team.Slug) {
			continue
		}
		teams, keys = append(teams, teamRow{team.ID, r.org.Name, team.Slug, team.Name, team.ParentTeam.ID, r.org.ID}), append(keys, team.Slug)
		if team.MemberCount.TotalCount == 0 {
			continue
		}
		unread.Add()
		r.listMembers(team.ID, "TeamMembers", team.MemberCount.TotalCount, func(ids []string) {
			for _, id := range ids {
				members, keys = append(members, teamMemberRow{team.ID, id, r.org.ID}), append(keys, team.ID+id)
			}
			unread.Done()
		})
	}
	unread.Done()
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
	case r.isOutsider:
		r.env.Gaps.Set(key, stream.Gap{
			Subject: r.org.Name, Reason: "the token is not a member's, so GitHub may hide teams and private members",
			Remedy: "use a member's token, or leave them out with --skip people",
		})
	default:
		r.env.Gaps.Set(key)
	}
}
