package report

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// In March, p1 to p5 were merged. The bot ci opened p5, and the person claude is no agent.
const agentFacts = `
INSERT INTO actors (id, login, kind) VALUES ('app', 'claude', 'Bot'), ('man', 'Claude', 'User');
UPDATE pull_requests SET author_id = if(id = 'p4', 'app', 'man') WHERE id IN ('p3', 'p4');
UPDATE pull_requests SET commit_count = 0;
UPDATE pull_request_commits SET coauthor_emails = CASE oid WHEN 'a' THEN ['noreply@anthropic.com'] WHEN 'b' THEN [] END;
INSERT INTO pull_request_commits (pull_request_id, oid, author_id, author_email, coauthor_emails)
VALUES ('p3', 'e', 'man', 'Claude@example.com', ['coder@example.com', '7+claude@users.noreply.github.com']);
UPDATE commits SET coauthor_emails = CASE oid
  WHEN 'a' THEN ['1+heron@users.noreply.github.com', 'lynx@users.noreply.github.com', '2+lynx@users.noreply.github.com', 'claude@example.com']
  WHEN 'b' THEN ['otter@example.com', 'pair@example.com'] WHEN 'c' THEN ['own@example.com'] END;`

func TestAgentsAndCoauthors(t *testing.T) {
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "test.duckdb")})
	if err := w.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), fixtureFacts+agentFacts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
	ask := func(report, per string, filters metric.Filters) Request {
		return inMarch(Request{Report: report, Options: metric.Options{Per: per, Sort: per, Filters: filters}})
	}
	assisted := ask("flow", "", metric.Filters{"agent": {"assisted"}})
	for _, c := range []struct {
		request             Request
		agents              config.Agents
		columns, want, note string
	}{
		{request: ask("flow", "", nil), columns: "merged", want: "3"},
		{request: ask("flow", "agent", nil), columns: "agent merged", want: "assisted 1 | authored 1 | unknown 1 | - 1", note: "left no trace"},
		{request: ask("flow", "", metric.Filters{"agent": {"authored"}}), columns: "merged", want: "1"},
		{request: ask("flow", "", metric.Filters{"agent": {"authored"}, "authors": {"humans"}}), columns: "merged", want: "0"},
		{request: assisted, columns: "merged", want: "1", note: "has read their commits: 1"},
		{request: assisted, agents: config.Agents{Emails: []string{"Coder@*"}}, columns: "merged", want: "2"},
		{request: ask("flow", "", metric.Filters{"agent": {"authored"}}), agents: config.Agents{Logins: []string{"CI[bot]"}}, columns: "merged", want: "2"},
		{request: ask("commits", "", metric.Filters{"author": {"lynx"}}), columns: "commits coauthored", want: "0 1", note: "has read them: 1"},
		{request: ask("commits", "", metric.Filters{"author": {"heron"}}), columns: "commits coauthored", want: "1 0"},
		{request: ask("commits", "", metric.Filters{"author": {"otter"}}), columns: "commits coauthored", want: "1 1"},
	} {
		result, err := Run(t.Context(), w, configured(c.request, func(p *config.Project) {
			p.Agents, p.Emails["otter"] = c.agents, append(p.Emails["otter"], "own@example.com")
		}))
		if err != nil {
			t.Fatal(err)
		}
		if got := spelled(result.Sections[0].Table, c.columns); got != c.want || !strings.Contains(result.Notice, c.note) {
			t.Errorf("%s: got %s (%s), want %s (%s)", result.Heading, got, result.Notice, c.want, c.note)
		}
	}
}
