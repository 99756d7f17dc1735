package world

import (
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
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

// Identity gives the Node of any object that embeds one.
func (n *Node) Identity() *Node { return n }

// New returns an empty world at the given time.
func New(now time.Time) *World {
	return &World{Now: now.UTC().Truncate(time.Second)}
}

// Advance moves the world's time. Inside Hub.Edit, the hub's clock follows it forward.
func (w *World) Advance(d time.Duration) { w.Now = w.Now.Add(d).Truncate(time.Second) }

// firstDatabaseID is past 2^31, as GitHub's ids have been since 2024.
const firstDatabaseID = 3_000_000_000

// NextSerial hands out a number that the world has not used before, counting from 1.
func (w *World) NextSerial() int64 {
	w.serial++
	return w.serial
}

func (w *World) newNode(prefix string) Node {
	id := firstDatabaseID + w.NextSerial()
	return Node{ID: prefix + "_kw" + strconv.FormatInt(id, 36), DatabaseID: id}
}

// Actor finds an account by login in any letter case, or returns nil.
func (w *World) Actor(login string) *Actor {
	return choose.Find(w.Actors, func(a *Actor) bool { return strings.EqualFold(a.Login, login) })
}

// Organization finds an organization by login in any letter case, or returns nil.
func (w *World) Organization(login string) *Organization {
	return choose.Find(w.Organizations, func(o *Organization) bool { return strings.EqualFold(o.Login, login) })
}

// Repository finds a repository by its present "owner/name", or returns nil.
func (w *World) Repository(fullName string) *Repository {
	return choose.Find(w.Repositories, func(r *Repository) bool { return strings.EqualFold(r.FullName(), fullName) })
}

// Items lists the pull requests and issues of every repository.
func (w *World) Items() (all []*Item) {
	for _, r := range w.Repositories {
		all = append(append(all, r.Pulls...), r.Issues...)
	}
	return all
}

// WebRoot starts every web address.
const WebRoot = "https://github.com/"
