// Package fakehub is a stateful GitHub for tests and for the demo. A World holds
// the data, its methods change it as GitHub would, and a Hub serves it over GraphQL and a little REST.
package fakehub

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// World is everything a Hub knows. Make objects with its methods, which hand out
// ids; plain fields may then be set directly. Once served, change it in Hub.Edit.
type World struct {
	// Now is the time at which the next change happens.
	Now           time.Time
	Actors        []*Actor
	Organizations []*Organization
	Repositories  []*Repository
	Boards        []*Board
	Links         []Link // oldest first

	serial       int64
	losingEvents bool
	issueTypes   map[string]*IssueType
}

// Node is the identity that every object has.
type Node struct {
	ID         string
	DatabaseID int64
}

func (n *Node) identity() *Node { return n }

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
	identity() *Node
	ownerLogin() string
}

func (o *Organization) ownerLogin() string { return o.Login }
func (a *Actor) ownerLogin() string        { return a.Login }

// Repository holds items, releases and a commit graph.
type Repository struct {
	Node
	Owner                          Owner
	Name, Description, Language    string
	FormerNames                    []string // "owner/name"; they redirect until taken again
	Private, Archived, Fork        bool
	Template, IssuesDisabled       bool
	PullsDisabled                  bool
	Stars, Forks                   int
	CreatedAt, UpdatedAt, PushedAt time.Time
	DefaultBranch                  string
	Head                           *Commit   // nil in an empty repository
	Commits                        []*Commit // every commit ever pushed, reachable or not
	Pulls, Issues                  []*Item
	Releases                       []*Release
	Labels                         []*Label
	Milestones                     []*Milestone
	Listing

	lastNumber int
}

// FullName is "owner/name".
func (r *Repository) FullName() string { return r.Owner.ownerLogin() + "/" + r.Name }

// Commit is a git commit.
type Commit struct {
	Node
	Repository              *Repository
	OID, Message            string
	Author, Committer       Signature
	AuthoredAt, CommittedAt time.Time
	Parents                 []*Commit
	Additions, Deletions    int
}

// Signature is a commit's author or committer. User is nil when no account matches.
type Signature struct {
	Name, Email string
	User        *Actor
}

// Release is a release; a draft has no PublishedAt.
type Release struct {
	Node
	Repository                        *Repository
	Tag, Name, Description            string
	Author                            *Actor
	Commit                            *Commit
	Draft, Prerelease                 bool
	CreatedAt, UpdatedAt, PublishedAt time.Time
}

// NewWorld returns an empty world at the given time.
func NewWorld(now time.Time) *World {
	return &World{Now: now.UTC().Truncate(time.Second)}
}

// Advance moves the world's time. Inside Hub.Edit, the hub's clock follows it forward.
func (w *World) Advance(d time.Duration) { w.Now = w.Now.Add(d).Truncate(time.Second) }

// firstDatabaseID is past 2^31, as GitHub's ids have been since 2024.
const firstDatabaseID = 3_000_000_000

func (w *World) newNode(prefix string) Node {
	w.serial++
	id := firstDatabaseID + w.serial
	return Node{ID: prefix + "_kw" + strconv.FormatInt(id, 36), DatabaseID: id}
}

// Actor finds an account by login in any letter case, or returns nil.
func (w *World) Actor(login string) *Actor {
	return find(w.Actors, func(a *Actor) bool { return strings.EqualFold(a.Login, login) })
}

// Organization finds an organization by login in any letter case, or returns nil.
func (w *World) Organization(login string) *Organization {
	return find(w.Organizations, func(o *Organization) bool { return strings.EqualFold(o.Login, login) })
}

// Repository finds a repository by its present "owner/name", or returns nil.
func (w *World) Repository(fullName string) *Repository {
	return find(w.Repositories, func(r *Repository) bool { return strings.EqualFold(r.FullName(), fullName) })
}

func (w *World) items() (all []*Item) {
	for _, r := range w.Repositories {
		all = append(append(all, r.Pulls...), r.Issues...)
	}
	return all
}

func find[T any](list []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i]
	}
	return nil
}

func filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, v := range list {
		if keep(v) {
			kept = append(kept, v)
		}
	}
	return kept
}

// without copies, so that callers may remove from a list while they range over it.
func without[T comparable](list []T, unwanted T) []T {
	return filter(list, func(v T) bool { return v != unwanted })
}
