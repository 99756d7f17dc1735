package world

import (
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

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
	release.Repository.Releases = choose.Without(release.Repository.Releases, release)
}
