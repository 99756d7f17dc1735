package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// Sections gives the report for its user.
func (r *Report) Sections() []render.Section {
	setup := r.setup()
	setup.Table.Rows = slices.Insert(setup.Table.Rows, 1, []any{"address", r.Address}, []any{"token from", r.TokenSource})
	if len(r.Targets) > 0 {
		setup.Table.Rows = append(setup.Table.Rows, []any{"targets", strings.Join(r.Targets, ", ")})
	}
	problems := render.Section{Name: "problems", Title: "Problems", Table: render.NewTable("stream", "gaps", "example", "reason", "remedy")}
	for _, p := range r.Problems {
		problems.Table.Rows = append(problems.Table.Rows, []any{p.Stream, p.Count, p.Subject, p.Reason, p.Remedy})
	}
	return []render.Section{setup, r.streams(), r.assumptions(), problems}
}

// Anonymous gives the report for a bug tracker. It is built from figures and hubtally's own words,
// since no filter could find every name in GitHub's messages.
func (r *Report) Anonymous(version string) []render.Section {
	setup := r.setup()
	setup.Table.Rows = slices.Insert(setup.Table.Rows, 0, []any{"hubtally", version})
	if r.Stopped != nil {
		setup.Table.Rows = append(setup.Table.Rows, []any{"stopped by", kindOf(r.Stopped)})
	}
	complaints := render.Section{Name: "errors", Title: "Errors in GitHub's answers", Table: render.NewTable("type", "field", "count")}
	byName := func(a, b Complaint) int { return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Field, b.Field)) }
	for _, c := range slices.SortedFunc(maps.Keys(r.Complaints), byName) {
		complaints.Table.Rows = append(complaints.Table.Rows, []any{c.Type, c.Field, r.Complaints[c]})
	}
	if len(r.Complaints) == 0 {
		complaints.Note = "None."
	}
	return []render.Section{setup, r.streams(), r.assumptions(), complaints}
}

// kindOf words an error without its text, which may hold an address or a name.
func kindOf(err error) string {
	for _, kind := range []error{github.ErrBadToken, github.ErrUnreachable, github.ErrUnavailable, errBudget} {
		if errors.Is(err, kind) {
			return kind.Error()
		}
	}
	if refused, ok := errors.AsType[*github.RefusedError](err); ok {
		return fmt.Sprintf("a refusal with HTTP status %d", refused.Status)
	}
	if _, ok := errors.AsType[*github.QuotaError](err); ok {
		return "a rate limit"
	}
	return "an unknown target, or another error"
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+)+`)

func (r *Report) setup() render.Section {
	section := render.Section{Name: "setup", Title: "Setup", Table: render.NewTable("what", "value")}
	add := func(what, value string) { section.Table.Rows = append(section.Table.Rows, []any{what, value}) }
	add("server", strings.TrimSpace(r.Product+" "+versionNumber.FindString(r.Version)))
	add("token", string(r.Token))
	if r.Status.Points == 0 { // nothing was answered, so the rest is unknown
		return section
	}
	switch {
	case r.Token.HasPermissions():
		add("scopes", "none: such a token has permissions, which GitHub does not list")
	case r.Scopes == nil:
		add("scopes", "not listed by the server")
	default:
		add("scopes", cmp.Or(strings.Join(r.Scopes, ", "), "none"))
	}
	quota := "none: the server reports no limit"
	if q := r.Status.GraphQL; q.Known {
		quota = fmt.Sprintf("%s of %s points left, until %s", termtext.Number(q.Remaining), termtext.Number(q.Limit), q.Reset.Format(time.RFC3339))
	}
	add("quota", quota)
	add("spent", fmt.Sprintf("%d points in %d requests", r.Status.Points, r.Status.Requests))
	add("repositories tried", fmt.Sprintf("%d, of which %d private", r.Repositories, r.Private))
	var notes []string
	if r.Repositories > 0 && r.Private == 0 {
		notes = append(notes, "No private repository was in sight, and public ones need no permission. If you expected some, the token cannot see them.")
	}
	if r.LeftOut > 0 {
		notes = append(notes, fmt.Sprintf("Only the first %d targets were tried, and %d were not.", maxTargets, r.LeftOut))
	}
	section.Note = strings.Join(notes, " ")
	return section
}

func (r *Report) streams() render.Section {
	section := render.Section{Name: "streams", Title: "Streams", Table: render.NewTable("stream", "result", "rows", "token_lacks", "server_lacks")}
	for _, s := range r.Streams {
		row := []any{s.Name, string(s.Outcome), s.Rows, strings.Join(s.Needs, ", "), strings.Join(s.ServerLacks, ", ")}
		section.Table.Rows = append(section.Table.Rows, row)
	}
	switch {
	case len(r.Streams) == 0:
		section.Note = "Not tried."
	case slices.ContainsFunc(r.Streams, func(s Stream) bool { return s.Outcome == Unfinished }):
		section.Note = "The points ran out before every stream was read. Try a single repository, or --log-level debug to see which requests failed."
	case slices.ContainsFunc(r.Streams, func(s Stream) bool { return s.Outcome == NoRows }):
		section.Note = "A stream with no rows met no refusal, but is not proven. To prove it, name a repository that has some."
	}
	return section
}

func (r *Report) assumptions() render.Section {
	section := render.Section{Name: "assumptions", Title: "Assumptions", Table: render.NewTable("assumption", "result", "detail")}
	for _, a := range r.Assumptions {
		section.Table.Rows = append(section.Table.Rows, []any{a.Name, string(a.Verdict), a.Detail})
	}
	switch {
	case len(r.Assumptions) == 0:
		section.Note = "Not tested."
	case slices.ContainsFunc(r.Assumptions, func(a stream.Assumption) bool { return a.Verdict == stream.Broken }):
		section.Note = "This server differs from what hubtally expects. Please report it, with the file that `hubtally doctor --save FILE` writes."
	}
	return section
}
