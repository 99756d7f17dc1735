package world

import (
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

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
	Discussions                    []*Discussion
	Categories                     []*Category // none while discussions are switched off
	Releases                       []*Release
	Deployments                    []*Deployment
	Workflows                      []*Workflow
	Runs                           []*Run        // the expired ones too
	RunRetention                   time.Duration // Retention if zero
	Labels                         []*Label
	Milestones                     []*Milestone
	Listing

	lastNumber int
}

// FullName is "owner/name".
func (r *Repository) FullName() string { return r.Owner.OwnerLogin() + "/" + r.Name }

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
	w.Repositories = choose.Without(w.Repositories, r)
	w.replaceReferences(func(it *Item) *Item { return choose.If(it.Repository == r, nil, it) })
	for _, b := range w.Boards {
		b.Repositories = choose.Without(b.Repositories, r)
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
