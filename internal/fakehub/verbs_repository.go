package fakehub

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"
)

// AddRepository creates an empty public repository.
func (w *World) AddRepository(owner Owner, name string) *Repository {
	r := &Repository{Node: w.newNode("R"), Owner: owner, Name: name, DefaultBranch: "main", CreatedAt: w.Now, UpdatedAt: w.Now}
	w.Repositories = append(w.Repositories, r)
	return r
}

// Items lists a repository's pull requests, then its issues.
func (r *Repository) Items() []*Item { return slices.Concat(r.Pulls, r.Issues) }

// RenameRepository changes the name and leaves a redirect.
func (w *World) RenameRepository(r *Repository, name string) {
	r.FormerNames = append(r.FormerNames, r.FullName())
	r.Name, r.UpdatedAt = name, w.Now
}

// TransferRepository changes the owner and leaves a redirect. Ids stay.
func (w *World) TransferRepository(r *Repository, to Owner) {
	r.FormerNames = append(r.FormerNames, r.FullName())
	r.Owner, r.UpdatedAt = to, w.Now
}

// DeleteRepository removes a repository with all it holds.
func (w *World) DeleteRepository(r *Repository) {
	w.Repositories = without(w.Repositories, r)
	w.repoint(func(it *Item) *Item { return either(it.Repository == r, nil, it) })
	for _, b := range w.Boards {
		b.Repositories = without(b.Repositories, r)
	}
	for _, other := range w.Repositories {
		for _, issue := range other.Issues {
			for _, e := range issue.Events {
				if e.From == r {
					e.From = nil
				}
			}
		}
	}
}

// NewCommit makes a commit dated at, on no branch yet: give it to OpenPull, Push or a force push.
func (w *World) NewCommit(r *Repository, by *Actor, message string, at time.Time) *Commit {
	who := Signature{Name: "unknown", Email: "unknown@example.com"}
	if by != nil {
		who = Signature{Name: by.Login, Email: by.Email, User: by}
	}
	at = at.UTC().Truncate(time.Second)
	c := &Commit{
		Node: w.newNode("C"), Repository: r, Message: message,
		Author: who, Committer: who, AuthoredAt: at, CommittedAt: at, Additions: 10, Deletions: 2,
	}
	sum := sha256.Sum256([]byte(c.ID))
	c.OID = hex.EncodeToString(sum[:20])
	r.Commits = append(r.Commits, c)
	return c
}

// Commit pushes one new commit to the default branch.
func (w *World) Commit(r *Repository, by *Actor, message string) *Commit {
	c := w.NewCommit(r, by, message, w.Now)
	w.ForcePushDefault(r, 0, c)
	return c
}

// ForcePushDefault drops up to drop commits from the tip of the default branch, by
// first parents and never the root, and puts the given commits in their place.
func (w *World) ForcePushDefault(r *Repository, drop int, commits ...*Commit) {
	for ; drop > 0 && r.Head != nil && len(r.Head.Parents) > 0; drop-- {
		r.Head = r.Head.Parents[0]
	}
	r.Head, r.PushedAt = chain(r.Head, commits), w.Now
}

// chain puts commits on top of base and returns the tip. One that has parents keeps them.
func chain(base *Commit, commits []*Commit) *Commit {
	for _, c := range commits {
		if base != nil && len(c.Parents) == 0 {
			c.Parents = []*Commit{base}
		}
		base = c
	}
	return base
}

// History lists the default branch in git log order.
func (r *Repository) History() []*Commit { return gitLog(r.Head) }

// gitLog walks as git does: always the newest commit among the parents of those shown.
func gitLog(tip *Commit) []*Commit {
	if tip == nil {
		return nil
	}
	var log []*Commit
	seen := map[*Commit]bool{tip: true}
	for queue := []*Commit{tip}; len(queue) > 0; { // oldest first
		c := queue[len(queue)-1]
		queue, log = queue[:len(queue)-1], append(log, c)
		for _, p := range c.Parents {
			if !seen[p] {
				seen[p] = true
				i, _ := slices.BinarySearchFunc(queue, p, func(a, b *Commit) int { return a.CommittedAt.Compare(b.CommittedAt) })
				queue = slices.Insert(queue, i, p)
			}
		}
	}
	return log
}

// DraftRelease creates an unpublished release.
func (w *World) DraftRelease(r *Repository, by *Actor, tag string) *Release {
	release := &Release{
		Node: w.newNode("RE"), Repository: r, Tag: tag, Name: tag, Author: by,
		Draft: true, CreatedAt: w.Now, UpdatedAt: w.Now,
	}
	r.Releases = append(r.Releases, release)
	return release
}

// PublishRelease publishes a draft. It keeps its CreatedAt, and so sorts as old.
func (w *World) PublishRelease(release *Release) {
	release.Draft, release.PublishedAt, release.UpdatedAt = false, w.Now, w.Now
	release.Commit = release.Repository.Head
}

// Release creates and publishes a release.
func (w *World) Release(r *Repository, by *Actor, tag string) *Release {
	release := w.DraftRelease(r, by, tag)
	w.PublishRelease(release)
	return release
}

// DeleteRelease removes a release.
func (w *World) DeleteRelease(release *Release) {
	release.Repository.Releases = without(release.Repository.Releases, release)
}
