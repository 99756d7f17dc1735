package mirror

import (
	"slices"
	"strings"
	"testing"
)

// asReleased turns a warehouse into one that knows none of the upgrades.
const asReleased = `UPDATE commits SET parent_oids = NULL; UPDATE releases SET commit_oid = NULL;
	DELETE FROM deployments; DELETE FROM deployment_statuses; DELETE FROM discussions; DELETE FROM discussion_comments;
	DELETE FROM coverage WHERE stream IN ('deployments', 'discussions'); DELETE FROM sync_marks WHERE stream IN ('deployments', 'discussions');
	UPDATE sync_marks SET upgrades = NULL, fingerprint = CASE stream
		WHEN 'commits' THEN split_part(fingerprint, ' ', 2) WHEN 'releases' THEN 'v1 digest' ELSE fingerprint END`

func TestFirstSyncAfterAnUpgradeSaysWhatItAdds(t *testing.T) {
	s := longHistory(450)
	s.Release(s.app, s.otter, "v1")
	s.Deploy(s.app.Head, s.otter, "production")
	s.questions(1)
	g := newRig(t, s.World)
	want(t, "notes of a new warehouse", g.sync(of("acme")).shown.Notes)
	const added = `SELECT count(parent_oids), (SELECT count(commit_oid) FROM releases), (SELECT count(*) FROM deployments) FROM commits`

	g.exec(asReleased)
	first := g.sync(Request{})
	const text = "adds the parents of commits (450), the commits of releases (1), deployments (1), discussions (1), the co-authors of commits (450). That takes about 8 points"
	if notes := first.shown.Notes; len(notes) != 1 || !strings.Contains(notes[0], text) {
		t.Errorf("notes are %q, want one with %q", notes, text)
	}
	want(t, "changed and deleted", []int{first.Changed, first.Deleted}, 0, 0)
	g.wantRows(added, "450 1 1")
	want(t, "notes of the next sync", g.sync(Request{}).shown.Notes)

	g.exec(asReleased)
	notes := g.sync(Request{}.with(Choices{Skip: listOf("commits", "deployments", "discussions")})).shown.Notes
	if len(notes) != 1 || !strings.Contains(notes[0], "adds the commits of releases (1). That") {
		t.Errorf("with streams left out, notes are %q", notes)
	}
}

func TestUpgradesNameStreams(t *testing.T) {
	for _, u := range upgrades {
		if !slices.Contains(Streams(), u.stream) || strings.Count(u.adds, "%s") != 1 {
			t.Errorf("%+v needs a stream, and a place for its number", u)
		}
	}
}
