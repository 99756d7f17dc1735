package world

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// Commit is a git commit.
type Commit struct {
	Node
	Repository              *Repository
	OID, Message            string
	Author, Committer       Signature
	AuthoredAt, CommittedAt time.Time
	Parents                 []*Commit
	Additions, Deletions    int
	CoauthorEmails          []string // those in the message's trailers
}

// Signature is a commit's author or committer. User is nil when no account matches.
type Signature struct {
	Name, Email string
	User        *Actor
}

// Headline is the first line of the message.
func (c *Commit) Headline() string {
	headline, _, _ := strings.Cut(c.Message, "\n")
	return headline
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

// SideCommit makes a commit on top of parent, on a branch other than the default one.
func (w *World) SideCommit(parent *Commit, by *Actor, message string) *Commit {
	return Chain(parent, []*Commit{w.NewCommit(parent.Repository, by, message, w.Now)})
}

// DiscardCommit makes a commit unknown by its hash, as when git collects one that no branch reaches.
func (w *World) DiscardCommit(c *Commit) {
	c.Repository.Commits = choose.Without(c.Repository.Commits, c)
}

// ForcePushDefault drops up to drop commits from the tip of the default branch, by
// first parents and never the root, and puts the given commits in their place.
func (w *World) ForcePushDefault(r *Repository, drop int, commits ...*Commit) {
	for ; drop > 0 && r.Head != nil && len(r.Head.Parents) > 0; drop-- {
		r.Head = r.Head.Parents[0]
	}
	r.Head, r.PushedAt = Chain(r.Head, commits), w.Now
}

// Chain puts commits on top of base and returns the tip. One that has parents keeps them.
func Chain(base *Commit, commits []*Commit) *Commit {
	for _, c := range commits {
		if base != nil && len(c.Parents) == 0 {
			c.Parents = []*Commit{base}
		}
		base = c
	}
	return base
}

// History lists the default branch in git log order.
func (r *Repository) History() []*Commit { return GitLog(r.Head) }

// GitLog walks as git does: always the newest commit among the parents of those shown.
func GitLog(tip *Commit) []*Commit {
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
