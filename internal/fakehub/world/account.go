package world

import (
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// ActorKind is an account's GraphQL type.
type ActorKind string

// The kinds of account.
const (
	User      ActorKind = "User"
	Bot       ActorKind = "Bot"
	Mannequin ActorKind = "Mannequin"
)

// Actor is an account. A nil *Actor is a deleted account. A bot's Login has no "[bot]".
type Actor struct {
	Node
	Kind               ActorKind
	Login, Name, Email string
	CreatedAt          time.Time
}

// Organization owns repositories and has members and teams.
type Organization struct {
	Node
	Login, Name, Description string
	CreatedAt                time.Time
	Members, Admins          []*Actor // every admin is also a member
	Teams                    []*Team
}

// Team is a group in an organization. Members holds the immediate members only.
type Team struct {
	Node
	Organization            *Organization
	Parent                  *Team
	Slug, Name, Description string
	Secret                  bool
	CreatedAt               time.Time
	Members                 []*Actor
}

// Owner is an *Organization or an *Actor.
type Owner interface {
	Identity() *Node
	OwnerLogin() string
}

// OwnerLogin is the organization's login.
func (o *Organization) OwnerLogin() string { return o.Login }

// OwnerLogin is the account's login.
func (a *Actor) OwnerLogin() string { return a.Login }

// AddUser creates a user.
func (w *World) AddUser(login string) *Actor { return w.AddActor(User, login) }

// AddActor creates an account of any kind.
func (w *World) AddActor(kind ActorKind, login string) *Actor {
	prefix := map[ActorKind]string{User: "U", Bot: "BOT", Mannequin: "M"}[kind]
	a := &Actor{Node: w.newNode(prefix), Kind: kind, Login: login, CreatedAt: w.Now}
	if kind == User {
		a.Name, a.Email = login, login+"@example.com"
	}
	w.Actors = append(w.Actors, a)
	return a
}

// RenameUser changes a login and frees the old one. No item's updatedAt moves.
func (w *World) RenameUser(a *Actor, login string) {
	for _, r := range w.Repositories {
		if r.Owner == a {
			r.FormerNames = append(r.FormerNames, r.FullName())
		}
	}
	a.Login = login
}

// DeleteUser removes an account with its repositories and boards, and leaves nil wherever it acted.
func (w *World) DeleteUser(a *Actor) {
	w.Actors = choose.Without(w.Actors, a)
	for _, o := range w.Organizations {
		w.RemoveMember(o, a)
	}
	forget := func(refs ...**Actor) {
		for _, ref := range refs {
			if *ref == a {
				*ref = nil
			}
		}
	}
	for _, b := range w.Boards {
		if b.Owner == a {
			w.DeleteBoard(b)
		}
		for _, card := range b.Cards {
			forget(&card.Creator)
		}
	}
	for _, r := range w.Repositories {
		if r.Owner == a {
			w.DeleteRepository(r)
			continue
		}
		for _, c := range r.Commits {
			forget(&c.Author.User, &c.Committer.User)
		}
		for _, release := range r.Releases {
			forget(&release.Author)
		}
		for _, d := range r.Deployments {
			forget(&d.Creator)
		}
		for _, run := range r.Runs {
			forget(&run.Actor, &run.RerunBy)
		}
		for _, d := range r.Discussions {
			forget(&d.Author)
			for _, c := range d.AllComments() {
				forget(&c.Author)
			}
		}
		for _, it := range r.Items() {
			forget(&it.Author, &it.MergedBy)
			it.Assignees = choose.Without(it.Assignees, a)
			it.ReviewRequests = choose.Filter(it.ReviewRequests, func(q *ReviewRequest) bool { return q.User != a })
			for _, c := range it.AllComments() {
				forget(&c.Author)
			}
			for _, review := range it.Reviews {
				forget(&review.Author)
			}
			for _, e := range it.Events {
				forget(&e.Actor, &e.User)
			}
		}
	}
}

// Reclaim gives a mannequin's items, comments and reviews to a user. No item's updatedAt moves.
func (w *World) Reclaim(mannequin, by *Actor) {
	for _, it := range w.Items() {
		authors := []**Actor{&it.Author}
		for _, c := range it.AllComments() {
			authors = append(authors, &c.Author)
		}
		for _, review := range it.Reviews {
			authors = append(authors, &review.Author)
		}
		for _, author := range authors {
			if *author == mannequin {
				*author = by
			}
		}
	}
}

// AddOrganization creates an organization with the given members.
func (w *World) AddOrganization(login string, members ...*Actor) *Organization {
	o := &Organization{Node: w.newNode("O"), Login: login, Name: login, CreatedAt: w.Now, Members: slices.Clone(members)}
	w.Organizations = append(w.Organizations, o)
	return o
}

// AddMember adds a user to an organization.
func (w *World) AddMember(o *Organization, a *Actor) {
	if !slices.Contains(o.Members, a) {
		o.Members = append(o.Members, a)
	}
}

// RemoveMember takes a user out of an organization and its teams.
func (w *World) RemoveMember(o *Organization, a *Actor) {
	o.Members, o.Admins = choose.Without(o.Members, a), choose.Without(o.Admins, a)
	for _, t := range o.Teams {
		w.LeaveTeam(t, a)
	}
}

// AddTeam creates a team. Its members join the organization too.
func (w *World) AddTeam(o *Organization, name string, members ...*Actor) *Team {
	slug := strings.ReplaceAll(strings.ToLower(name), " ", "-")
	t := &Team{Node: w.newNode("T"), Organization: o, Name: name, Slug: slug, CreatedAt: w.Now}
	o.Teams = append(o.Teams, t)
	for _, a := range members {
		w.JoinTeam(t, a)
	}
	return t
}

// JoinTeam adds a user to a team and to its organization.
func (w *World) JoinTeam(t *Team, a *Actor) {
	w.AddMember(t.Organization, a)
	if !slices.Contains(t.Members, a) {
		t.Members = append(t.Members, a)
	}
}

// LeaveTeam takes a user out of a team.
func (w *World) LeaveTeam(t *Team, a *Actor) { t.Members = choose.Without(t.Members, a) }

// AllMembers lists a team's members with those of its child teams.
func (t *Team) AllMembers() []*Actor {
	all := slices.Clone(t.Members)
	for _, child := range t.Organization.Teams {
		if child.Parent == t {
			all = append(all, choose.Filter(child.AllMembers(), func(a *Actor) bool { return !slices.Contains(all, a) })...)
		}
	}
	return all
}

func association(r *Repository, a *Actor) string {
	org, _ := r.Owner.(*Organization)
	switch {
	case a == nil || a.Kind == Bot:
		return "NONE"
	case a.Kind == Mannequin:
		return "MANNEQUIN"
	case r.Owner == a:
		return "OWNER"
	case org != nil && slices.Contains(org.Members, a):
		return "MEMBER"
	}
	return "CONTRIBUTOR"
}
