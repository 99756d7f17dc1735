package health

import (
	"strings"
	"testing"
)

func TestNotesOnDeploymentsAndCI(t *testing.T) {
	const withCI = "INSERT INTO targets (id, name, kind, with_streams) VALUES ('R', 'acme/app', 'Repository', ['ci']);"
	const since = "INSERT INTO targets (id, name, kind, since) VALUES ('R', 'acme/app', 'Repository', '2025');"
	covered := func(stream, from string) string {
		return "INSERT INTO coverage (repository_id, stream, covered_from, covered_to) VALUES ('R', '" + stream + "', '" + from + "', '2026-03-02 12:00:00');"
	}
	for name, c := range map[string]struct {
		stream, sql, want string
		incomplete        int
	}{
		"ci never switched on":    {"ci", "", "the workflow runs of acme/app are not synced (off until `hubtally sync --with ci`)", 0},
		"files never switched on": {"files", "", "the files of acme/app are not synced (off until `hubtally sync --with files`)", 0},
		"files without pulls":     {"files", "INSERT INTO unsynced_streams VALUES ('R', 'pulls', 'skipped')", "the files of acme/app are not synced (skipped)", 0},
		"ci not finished":         {"ci", withCI, "a sync of ci has not finished for acme/app: run `hubtally sync`", 1},
		"older discussions":       {"discussions", "", "the discussions of acme/app are not synced (new in this version: run `hubtally sync`)", 0},
		"an older warehouse":      {"deployments", "", "the deployments of acme/app are not synced (new in this version: run `hubtally sync`)", 0},
		"deployments not finished": {
			"deployments", "INSERT INTO unsynced_streams VALUES ('R', 'ci', 'off')", "a sync of deployments has not finished for acme/app: run `hubtally sync`", 1,
		},
		"from retention":    {"ci", since + covered("ci", "2025-12-03"), "history is complete only from 2025-12-03, as GitHub discards the record of older workflow runs", 0},
		"from --since":      {"ci", since + covered("ci", "2026-02-01"), "history is complete only from 2026-02-01: widen --since for more", 0},
		"a short retention": {"ci", covered("ci", "2026-02-01"), "history is complete only from 2026-02-01, as GitHub discards the record of older workflow runs", 0},
		"a kept stream":     {"commits", covered("commits", "2025-12-03"), "history is complete only from 2025-12-03: widen --since for more", 0},
		"deployments from --since": {
			"deployments", since + covered("deployments", "2025-06-01") + "UPDATE coverage SET covered_from = '2025-06-01'",
			"history is complete only from 2025-06-01: widen --since for more", 0,
		},
		"ci for some repositories": {
			"ci", since + covered("ci", "2020-01-01") + "INSERT INTO repositories (id, name) VALUES ('Z', 'acme/zoo')",
			"the workflow runs of acme/zoo are not synced (off until `hubtally sync --with ci`)", 0,
		},
	} {
		a := assess(t, c.stream, "", c.sql)
		if got := strings.Join(a.Notes(now.AddDate(-1, 0, 0), now, now), "; "); got != c.want || a.Incomplete() != c.incomplete {
			t.Errorf("%s: %d incomplete, with the notes %q; want %d, %q", name, a.Incomplete(), got, c.incomplete, c.want)
		}
		if listed := a.UnsyncedTable().Rows; len(listed) > 0 {
			t.Errorf("%s: listed as no longer synced: %v", name, listed)
		}
	}
}
