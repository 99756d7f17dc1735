package publish

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// firstWithoutStandIns is the first warehouse format whose copies have all the columns of standIns.
const firstWithoutStandIns = 5

// standIns are the columns that reports read and that an older hubtally does not publish, each with SQL
// that gives the figures as that one did.
var standIns = map[string]map[string]string{
	"pull_request_flow": {"may_be_merged": "0"},
	"issue_flow":        {"is_completed": "isNotNull(closed_at)"},
	"task_flow":         {"is_completed": "isNotNull(closed_at)"},
	"credited_commits":  {"is_merge": "0", "repository_rank": "repository_id"},
}

// IsOlder reports whether an older hubtally published one of the shards.
func (r *Reader) IsOlder() bool { return r.olderColumns != nil }

// selection lists a table's columns, with the stand-ins where a shard is older. They replace the columns even
// where another publisher has added those, since the older shard's rows hold null there.
func (r *Reader) selection(name string) string {
	if !r.IsOlder() || standIns[name] == nil {
		return "*"
	}
	var columns []string
	for _, column := range r.olderColumns[name] {
		if standIns[name][column] == "" {
			columns = append(columns, "`"+column+"`")
		}
	}
	for _, column := range slices.Sorted(maps.Keys(standIns[name])) {
		columns = append(columns, standIns[name][column]+" AS "+column)
	}
	return strings.Join(columns, ", ")
}

// columns gives the names of the columns in each of the database's tables.
func (s Server) columns(ctx context.Context) (map[string][]string, error) {
	found, err := s.query(ctx, "SELECT table, name FROM system.columns WHERE database = "+Quote(s.database))
	if err != nil {
		return nil, err
	}
	columns := map[string][]string{}
	for _, row := range found.Records() {
		columns[row.Text("table")] = append(columns[row.Text("table")], row.Text("name"))
	}
	return columns, nil
}
