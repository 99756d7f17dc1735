package admin

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// teams are the config's and the organizations', against which a team's name and lists are judged.
type teams struct {
	configured map[string]config.Team
	// onGitHub has each as org/slug, by its slug in lower case.
	onGitHub map[string]string
}

func (p *Page) teams(ctx context.Context, settings config.Settings) teams {
	all := teams{settings.Teams, map[string]string{}}
	ctx, cancel := context.WithTimeout(ctx, glanceTimeout)
	defer cancel()
	// Settings must be open to change with no warehouse at hand, and reports warn of a namesake too.
	_ = p.Site.Warehouse.Read(ctx, func(lease *warehouse.Lease) error {
		stored, err := lease.Table(ctx, "SELECT lower(slug) AS slug, org || '/' || slug AS name FROM teams")
		if err != nil {
			return err
		}
		for _, row := range stored.Records() {
			all.onGitHub[row.Text("slug")] = row.Text("name")
		}
		return nil
	})
	return all
}

func (t teams) namesake(name string) string {
	return t.onGitHub[strings.ToLower(strings.TrimPrefix(name, "@"))]
}

// isTaken reports whether the Team filter could not tell the name from that of another team in the config.
func (t teams) isTaken(name string, isNew bool) bool {
	for other := range t.configured {
		if (isNew || other != name) && strings.EqualFold(strings.TrimPrefix(other, "@"), strings.TrimPrefix(name, "@")) {
			return true
		}
	}
	return false
}

// review refuses a posted team that reports could not use, and otherwise gives what the admin must confirm.
func (t teams) review(name string, isNew bool, posted url.Values) (questions []string, err error) {
	before := t.configured[name]
	after := before
	if posted.Has("members") {
		after.Members = entriesOf(posted, "members")
	}
	if posted.Has("repos") {
		after.Repos = entriesOf(posted, "repos")
	}
	if posted.Has("paths") {
		after.Paths = entriesOf(posted, "paths")
	}
	switch {
	case isNew && (name == "" || t.isTaken(name, true) || strings.ContainsAny(name, ",@/") || termtext.Line(name) != name):
		return nil, errors.New("give the team a name of its own, with no comma, slash or @")
	case len(after.Members)+len(after.Repos)+len(after.Paths) == 0 && t.namesake(name) == "":
		return nil, errors.New("a team needs a member or a repository")
	}
	if meaning := t.meaning(name, after); meaning != "" && (isNew || meaning != t.meaning(name, before)) {
		questions = append(questions, meaning)
	}
	return questions, nil
}

// meaning says whose work a team's figures are, where its name or its list of members would suggest otherwise.
func (t teams) meaning(name string, team config.Team) string {
	switch namesake := t.namesake(name); {
	case namesake != "" && len(team.Members) > 0:
		return "This team takes the name of " + namesake + " on GitHub, which can then be chosen only as " + namesake + "."
	case namesake != "":
		return "With no members listed, this team has those of " + namesake + " on GitHub, and these settings apply to that team."
	case len(team.Members) == 0 && len(team.Paths) > 0:
		return "With no members listed, this team counts everyone's pull requests in its paths, and nothing else."
	case len(team.Members)+len(team.Repos) == 0:
		return "With no member and no repository, this team matches nothing."
	case len(team.Members) == 0:
		return "With no members listed, this team counts everyone's work in its repositories."
	}
	return ""
}

// warnings are about a team as it is saved, which may have been by hand.
func (t teams) warnings(name string) (warnings []string) {
	if meaning := t.meaning(name, t.configured[name]); meaning != "" {
		warnings = append(warnings, meaning)
	}
	if strings.Contains(name, ",") || t.isTaken(name, false) {
		warnings = append(warnings, "The Team filter may miss this team, since its name has a comma or is like another's. Rename it in the config file.")
	}
	return warnings
}
