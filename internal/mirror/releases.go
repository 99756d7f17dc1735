package mirror

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	releaseWork = 5
	// probedReleases is the page size of the ReleaseProbe fragment.
	probedReleases = 10
)

type releaseNode struct {
	ID, TagName, Name, Description, URL string
	IsDraft, IsPrerelease               bool
	CreatedAt, PublishedAt              time.Time
	Author                              *actorNode
}

type releaseRow struct {
	ID           string    `db:"id"`
	RepositoryID string    `db:"repository_id"`
	Tag          string    `db:"tag"`
	Name         string    `db:"name,null"`
	Body         string    `db:"body"`
	URL          string    `db:"url"`
	AuthorID     string    `db:"author_id,null"`
	IsDraft      bool      `db:"is_draft"`
	IsPrerelease bool      `db:"is_prerelease"`
	CreatedAt    time.Time `db:"created_at"`
	PublishedAt  time.Time `db:"published_at,null"`
}

var releaseScope = scope("releases", "repository_id")

// probeReleases relists a repository's releases when their count or the newest ones have
// changed. They cannot be ordered by update, and are few, so --since does not apply.
func (r *run) probeReleases(repo *repository) {
	if !repo.wants(Releases) {
		return
	}
	key := streamKey{repo.ID, Releases}
	r.queue.Add(batch.Ask{ID: repo.ID, Fragments: []string{"ReleaseProbe"}, Work: probeWork, Done: func(answer batch.Answer) error {
		var probe struct{ Releases count }
		if _, err := answer.Decode(&probe); err != nil {
			r.loseStream(repo, Releases, err)
			return nil
		}
		seen := mark{Fingerprint: queryVersion + " " + digest(string(answer.Data)), Total: probe.Releases.TotalCount}
		switch last := r.stored.marks[key]; {
		case (seen.Total == 0 && last.Total == 0) || (seen.Fingerprint == last.Fingerprint && !r.request.Full):
			r.cover(key, time.Time{}, true, seen)
		case r.result.Estimate != nil:
			r.result.Estimate.addRows(Releases, seen.Total, releaseWork)
		default:
			r.listReleases(repo, seen)
		}
		return nil
	}})
}

var errListShifted = errors.New("the list changed while it was read")

func (r *run) listReleases(repo *repository, seen mark) {
	task := r.tracker.Task(Releases)
	task.AddTotal(seen.Total)
	batch.Walk[releaseNode]{
		Ask: batch.Ask{ID: repo.ID, Fragments: []string{"Releases"}, Work: releaseWork}, Path: []string{"releases"}, Expected: max(1, seen.Total),
	}.Collect(r.queue, func(all *batch.Page[releaseNode], _ []string, broke error) error {
		task.Advance(seen.Total)
		nodes := distinct(all.Nodes, func(n *releaseNode) string { return n.ID })
		// Only a list as long as GitHub's own count proves that the releases missing from it are gone.
		if broke == nil && len(nodes) < min(all.TotalCount, seen.Total) {
			broke = errListShifted
		}
		if broke != nil {
			r.loseStream(repo, Releases, broke)
			return nil
		}
		rows := make([]releaseRow, len(nodes))
		for i, n := range nodes {
			rows[i] = releaseRow{n.ID, repo.ID, n.TagName, n.Name, n.Description, n.URL, r.actorID(n.Author), n.IsDraft, n.IsPrerelease, n.CreatedAt, n.PublishedAt}
		}
		err := r.audit(repo.Name, Releases, keysOf(rows, func(row releaseRow) string { return fmt.Sprint(row.ID, row.Tag, row.IsDraft, row.IsPrerelease) }),
			"SELECT concat(id, tag, is_draft, ' ', is_prerelease) FROM releases WHERE repository_id = ?", repo.ID)
		if err != nil {
			return err
		}
		r.write(func(c *changes) {
			warehouse.Replace(&c.Batch, releaseScope, []string{repo.ID}, rows...)
			c.before = append(c.before, countReleases(repo.ID, rows))
		})
		// Keep listing if the probe was out of date, or has a draft out of its sight: published late, it sorts as old.
		if len(rows) != seen.Total || slices.ContainsFunc(rows[min(len(rows), probedReleases):], func(row releaseRow) bool { return row.IsDraft }) {
			seen = mark{Total: len(rows)}
		}
		r.cover(streamKey{repo.ID, Releases}, time.Time{}, true, seen)
		return nil
	})
}

func countReleases(repositoryID string, rows []releaseRow) step {
	return func(ctx context.Context, lease *warehouse.Lease, tally *Tally) error {
		stored, err := warehouse.Select[releaseRow](ctx, lease, "FROM releases WHERE repository_id = ?", repositoryID)
		left := map[string]releaseRow{}
		for _, row := range stored {
			left[row.ID] = row
		}
		for _, row := range rows {
			if old, isStored := left[row.ID]; !isStored {
				tally.New++
			} else if old != row {
				tally.Changed++
			}
			delete(left, row.ID)
		}
		tally.Deleted += len(left)
		return err
	}
}
