package metric

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/usage"
)

// FilesTable holds what every question about a path rests on.
const FilesTable = "pull_request_files"

// resolvePaths refuses a path that no stored pull request changed, since that is far likelier a slip than an answer.
func resolvePaths(q *Query, typed []string) (paths []string, err error) {
	listings, err := q.Select("SELECT pull_request_id FROM " + q.SQL.Table("file_listings") + " LIMIT 1")
	if err != nil {
		return nil, err
	}
	if len(listings) == 0 {
		return nil, usage.Errorf("no pull request's files are stored: run `hubtally sync --with files`")
	}
	for _, path := range typed {
		if strings.EqualFold(strings.TrimSpace(path), Nobody) {
			paths = append(paths, "")
			continue
		}
		if err := config.CheckPath(path); err != nil {
			return nil, usage.Errorf("%v", err)
		}
		isChanged, err := q.isChanged(path)
		if err != nil {
			return nil, err
		}
		if !isChanged {
			return nil, q.unknownPath(path)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (q *Query) isChanged(path string) (bool, error) {
	rows, err := q.Select(q.pullsChanging(config.PathPattern(path)) + " LIMIT 1")
	return len(rows) > 0, err
}

// unknownPath suggests a folder at the typed depth.
func (q *Query) unknownPath(typed string) error {
	known, err := q.folders(strings.Count(config.CleanPath(typed), "/"))
	if err != nil {
		return err
	}
	return unknownName("changed path", typed, known)
}

func folderNames(q *Query) ([]string, error) { return q.folders(0) }

func (q *Query) folders(depth int) (names []string, err error) {
	rows, err := q.Select("SELECT DISTINCT " + q.folderBelow(depth) + " AS folder FROM " + q.SQL.Table(FilesTable) + " WHERE " + q.pathMatches("/") + " ORDER BY folder")
	for _, row := range rows {
		names = append(names, Text(row[0]))
	}
	return names, err
}

// folderBelow gives a file's folder, cut one level below so many.
func (q *Query) folderBelow(depth int) string {
	return fmt.Sprintf(q.SQL.firstGroup, "path", q.SQL.quote("^("+strings.Repeat("(?:[^/]+/)?", depth)+"[^/]+)/"))
}

func (q *Query) pathMatches(pattern string) string {
	return fmt.Sprintf(q.SQL.matches, "path", q.SQL.quote(pattern))
}

func (q *Query) pullsChanging(pattern string) string {
	return "SELECT pull_request_id FROM " + q.SQL.Table(FilesTable) + " WHERE " + q.pathMatches(pattern)
}

func namedPaths(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "" })
}

// changedAnyPath is the filter. The empty path asks for the rows that are in no folder.
func changedAnyPath(q *Query, from *Source, paths []string) string {
	item := pullRequestOn[from.Model]
	var either []string
	if named := namedPaths(paths); len(named) > 0 {
		either = append(either, item+" IN ("+q.pullsChanging(config.PathPattern(named...))+")")
	}
	if slices.Contains(paths, "") {
		either = append(either, All(item+" IS NOT NULL", item+" NOT IN ("+q.pullsChanging("/")+")"))
	}
	return strings.Join(either, " OR ")
}

// changedFolders gives each pull request's top folders, or those below the filter.
func changedFolders(q *Query) string {
	paths := namedPaths(q.Resolved("path"))
	if len(paths) == 0 {
		paths = []string{"**"}
	}
	var queries []string
	for _, path := range paths {
		queries = append(queries, fmt.Sprintf("SELECT pull_request_id AS item_id, %s AS item_value FROM %s WHERE %s",
			q.folderBelow(fixedDepth(path)), q.SQL.Table(FilesTable), All(q.pathMatches("/"), q.pathMatches(config.PathPattern(path)))))
	}
	return "SELECT DISTINCT item_id, item_value FROM (" + strings.Join(queries, " UNION ALL ") + ")"
}

// fixedDepth counts a path's names before its first wildcard.
func fixedDepth(path string) int {
	names := strings.Split(config.CleanPath(path), "/")
	if at := slices.IndexFunc(names, func(name string) bool { return strings.ContainsAny(name, "*?") }); at >= 0 {
		return at
	}
	return len(names)
}

// isInPaths is the condition that a team's paths put on a row. Only a pull request has files,
// so any other row goes by the team's members, and is not the team's if it has none.
func (t *team) isInPaths(q *Query, from *Source) string {
	item := pullRequestOn[from.Model]
	switch {
	case len(t.settings.Paths) == 0, item == "" && t.members != nil:
		return ""
	case item == "":
		return "1 = 0"
	}
	q.tablesRead[FilesTable] = true
	condition := changedAnyPath(q, from, t.settings.Paths)
	if t.members != nil && issueOn[from.Model] != "" {
		condition += " OR " + item + " NOT IN (SELECT id FROM " + q.SQL.Table("pull_requests") + ")"
	}
	return condition
}

// pathNotes names a team's paths that match nothing, and says what its paths cannot select.
func (t *team) pathNotes(q *Query) (notes []string, err error) {
	if len(t.settings.Paths) == 0 || q.OmitsConfigNotes {
		return nil, nil
	}
	withoutFiles := []string{"issues", "discussions", "commits", "releases", "deployments", "workflow_runs"}
	if t.members == nil && slices.ContainsFunc(withoutFiles, func(table string) bool { return q.tablesRead[table] }) {
		notes = append(notes, fmt.Sprintf("the config's team %.60q has paths and no members, so only pull requests count for it", t.name))
	}
	isChanged := map[string]bool{}
	for _, path := range t.settings.Paths {
		isChanged[path], err = q.isChanged(path)
		if err != nil {
			return nil, err
		}
	}
	return append(notes, q.unmatched("path", t.settings.Paths, nil, func(path string) bool { return isChanged[path] })...), nil
}
