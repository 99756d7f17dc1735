package sample

import (
	"slices"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// Random deletions leave at least this much, so that a long run has a world to change.
const (
	fewestRepositories = 2
	fewestUsers        = 3
)

func onRepository(change func(*scene, *world.Repository)) func(*scene) string {
	return func(s *scene) string {
		name := s.repository.FullName()
		change(s, s.repository)
		return name
	}
}

func onRelease(fits func(*world.Release) bool, change func(*scene, *world.Release)) func(*scene) string {
	return func(s *scene) string {
		release := choose.Random(s.random, choose.Filter(s.repository.Releases, fits))
		if release == nil {
			return ""
		}
		change(s, release)
		return s.repository.FullName() + " " + release.Tag
	}
}

func repositoryChanges() []changeKind {
	return []changeKind{
		{"commit", false, onRepository(func(s *scene, r *world.Repository) { s.Commit(r, s.author(), s.text()) })},
		{"merge old commits", false, onRepository(func(s *scene, r *world.Repository) {
			old := s.Now.Add(-400 * day)
			side := world.Chain(choose.Random(s.random, r.History()), []*world.Commit{s.NewCommit(r, s.by, s.text(), old), s.NewCommit(r, nil, s.text(), old)})
			merge := s.NewCommit(r, s.by, "Merge an old branch", s.Now)
			merge.Parents = choose.Without([]*world.Commit{r.Head, side}, nil)
			s.ForcePushDefault(r, 0, merge)
		})},
		{"force push default branch", false, onRepository(func(s *scene, r *world.Repository) {
			s.ForcePushDefault(r, 1+s.random.IntN(3), s.commits()...)
		})},
		{"release", false, onRepository(func(s *scene, r *world.Repository) { s.Release(r, s.by, s.fresh("v")) })},
		{"draft release", false, onRepository(func(s *scene, r *world.Repository) { s.DraftRelease(r, s.by, s.fresh("v")) })},
		{"publish draft release", false, onRelease(func(r *world.Release) bool { return r.Draft }, (*scene).PublishRelease)},
		{"delete release", true, onRelease(func(*world.Release) bool { return true }, (*scene).DeleteRelease)},
		{"add repository", false, func(s *scene) string { return s.AddRepository(s.repository.Owner, s.fresh("new")).FullName() }},
		{"rename repository", false, onRepository(func(s *scene, r *world.Repository) { s.RenameRepository(r, s.fresh("renamed")) })},
		{"rename repository and retake its name", false, onRepository(func(s *scene, r *world.Repository) {
			name := r.Name
			s.RenameRepository(r, s.fresh("renamed"))
			s.OpenIssue(s.AddRepository(r.Owner, name), s.by, s.text())
		})},
		{"toggle archived", false, onRepository(func(s *scene, r *world.Repository) { r.Archived, r.UpdatedAt = !r.Archived, s.Now })},
		{"delete repository", false, func(s *scene) string {
			if len(s.Repositories) <= fewestRepositories {
				return ""
			}
			return onRepository((*scene).DeleteRepository)(s)
		}},
	}
}

// onOrganization applies change to the repository's organization. change names whom it concerned.
func onOrganization(change func(*scene, *world.Organization) string) func(*scene) string {
	return func(s *scene) string {
		if o, ok := s.repository.Owner.(*world.Organization); ok {
			return change(s, o)
		}
		return ""
	}
}

func accountChanges() []changeKind {
	rename := func(s *scene) string {
		login := s.by.Login
		s.RenameUser(s.by, s.fresh("renamed"))
		return login
	}
	return []changeKind{
		{"rename user", true, rename},
		{"rename user and retake the login", true, func(s *scene) string {
			login := rename(s)
			s.OpenIssue(s.repository, s.AddUser(login), s.text())
			return login
		}},
		{"delete account", true, func(s *scene) string {
			if len(users(s.World)) <= fewestUsers || choose.Find(s.Repositories, func(r *world.Repository) bool { return r.Owner == s.by }) != nil {
				return ""
			}
			s.DeleteUser(s.by)
			return s.by.Login
		}},
		{"mannequin opens issue", false, func(s *scene) string {
			return s.OpenIssue(s.repository, s.AddActor(world.Mannequin, s.fresh("imported")), s.text()).Reference()
		}},
		{"add member", false, onOrganization(func(s *scene, o *world.Organization) string {
			member := s.AddUser(s.fresh("hire"))
			s.AddMember(o, member)
			return member.Login
		})},
		{"remove member", false, onOrganization(func(s *scene, o *world.Organization) string {
			member := choose.Random(s.random, o.Members)
			if member == nil {
				return ""
			}
			s.RemoveMember(o, member)
			return member.Login
		})},
		{"add team", false, onOrganization(func(s *scene, o *world.Organization) string {
			parent := choose.Random(s.random, o.Teams)
			team := s.AddTeam(o, s.fresh("team"), s.by)
			team.Parent = choose.If(s.random.IntN(2) == 0, parent, nil)
			return team.Slug
		})},
		{"join team", false, onOrganization(func(s *scene, o *world.Organization) string {
			team := choose.Random(s.random, o.Teams)
			if team == nil || slices.Contains(team.Members, s.by) {
				return ""
			}
			s.JoinTeam(team, s.by)
			return team.Slug
		})},
		{"leave team", false, onOrganization(func(s *scene, o *world.Organization) string {
			team := choose.Random(s.random, o.Teams)
			if team == nil || len(team.Members) == 0 {
				return ""
			}
			s.LeaveTeam(team, choose.Random(s.random, team.Members))
			return team.Slug
		})},
	}
}
