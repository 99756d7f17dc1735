package stream

import (
	"errors"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/github/batch"
)

// permission is one that a fine-grained token or an App may lack.
type permission struct {
	name    string // as GitHub's settings show it
	guards  string // what is lost without it
	streams []string
	fields  []string // as the queries name them
}

var permissions = []permission{
	{
		"Contents", "commits and releases", []string{"commits", "releases"},
		[]string{"commits", "commit", "mergeCommit", "beforeCommit", "afterCommit", "closer", "defaultBranchRef", "history", "releases"},
	},
	{"Pull requests", "pull requests", []string{"pulls", "files"}, []string{"pullRequests"}},
	{"Issues", "issues", []string{"issues", "links", "labels"}, []string{"issues"}},
	{"Discussions", "discussions", []string{"discussions"}, []string{"discussions"}},
	{"Deployments", "deployments", []string{"deployments"}, []string{"deployments"}},
	{"Issue Types", "issue types", nil, []string{"issueType", "prevIssueType"}},
	{"Actions", "workflow runs", []string{"ci"}, nil},
	{"Members", "members and teams", []string{"people"}, []string{"members", "teams", "requestedReviewer"}},
	// Of the events that are read, only those of boards need more than their item does.
	{"Projects", "boards and their events", []string{"boards"}, []string{"projectsV2", "project", "timelineItems"}},
}

// PermissionFor names the permission that the innermost field of a refusal's path needs, or else the one that the stream does.
// It gives "" if it knows neither.
func PermissionFor(stream string, path ...string) string {
	for _, field := range slices.Backward(path) {
		if at := slices.IndexFunc(permissions, func(p permission) bool { return slices.Contains(p.fields, field) }); at >= 0 {
			return permissions[at].name
		}
	}
	if at := slices.IndexFunc(permissions, func(p permission) bool { return slices.Contains(p.streams, stream) }); at >= 0 {
		return permissions[at].name
	}
	return ""
}

// refusedPath gives the field that a missing permission hid. Single sign-on and IP allow lists refuse in other words.
func refusedPath(cause error) []string {
	if field, ok := errors.AsType[*batch.FieldError](cause); ok && batch.IsForbidden(cause) && strings.Contains(field.Message, "not accessible by") {
		return field.Path
	}
	return nil
}

// namePermission puts the missing permission, if that is the cause, into the gap's remedy.
func (g *Gap) namePermission(stream string) {
	if len(g.refusedPath) > 0 {
		g.Permission = PermissionFor(stream, g.refusedPath...)
	}
	if g.isRefusedPermission() {
		g.Remedy = "grant the token the " + g.Permission + " permission (read), then sync again"
	}
}

// isRefusedPermission tells a permission that GitHub refused from one that is only in doubt, whose gap has its own words.
func (g *Gap) isRefusedPermission() bool { return len(g.refusedPath) > 0 && g.Permission != "" }

// permissionWarning is the same for all that one permission hides, so the user is told once.
func permissionWarning(gap Gap) string {
	at := slices.IndexFunc(permissions, func(p permission) bool { return p.name == gap.Permission })
	return permissions[at].guards + " cannot be read: " + gap.Remedy
}
