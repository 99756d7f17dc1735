package mirror

import (
	"strings"
	"testing"
)

func TestCoauthorsAreReadOnceAfterAnUpgrade(t *testing.T) {
	s := longHistory(2)
	commit := s.NewCommit(s.app, s.otter, "Fix", s.Now)
	commit.AddCoauthor("Claude", "noreply@anthropic.com")
	s.MergeWithCommit(s.OpenPull(s.app, s.otter, "Fix", commit), s.otter)
	g := newRig(t, s.World)
	g.sync(of("acme"))
	const found = `SELECT (SELECT agent FROM pull_request_agents), (SELECT count(*) FROM coauthored_commits)`
	g.wantRows(found, "assisted 1")

	g.exec(`UPDATE commits SET coauthor_emails = NULL; UPDATE pull_request_commits SET coauthor_emails = NULL;
		UPDATE pull_requests SET fingerprint = replace(fingerprint, ' coauthors', '');
		UPDATE sync_marks SET upgrades = 4, fingerprint = replace(replace(fingerprint, ' coauthors', ''), 'v3 ', 'v2 ')`)
	g.wantRows(found, "unknown 0")
	if notes := g.sync(Request{}).shown.Notes; len(notes) != 1 || !strings.Contains(notes[0], "the co-authors of pull requests (1, newest first). That takes") {
		t.Errorf("notes are %q", notes)
	}
	g.wantRows(found, "assisted 1")
	want(t, "notes of the next sync", g.sync(Request{}).shown.Notes)
}
