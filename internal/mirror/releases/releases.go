// Package releases is the stream of releases.
package releases

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	name = "releases"
	// version stands in each fingerprint. Raising it makes a sync fetch the stored history again.
	version = "v2"

	releaseWork = 5
	// probedReleases is the page size of the ReleaseProbe fragment.
	probedReleases = 10
)

//go:embed *.graphql
var fragments embed.FS

// Stream reads each repository's releases.
var Stream = &stream.Stream{
	Name: name, OnByDefault: true, Fragments: fragments,
	Open: func(env *stream.Env) (stream.Reader, error) { return stream.Reader{Repository: reader{env}.probe}, nil },
}

type reader struct{ env *stream.Env }

type releaseNode struct {
	ID, TagName, Name, Description, URL string
	IsDraft, IsPrerelease               bool
	CreatedAt, PublishedAt              time.Time
	Author                              *stream.Actor
	TagCommit                           struct{ OID string }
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
	CommitOID    string    `db:"commit_oid,null"`
}

// probe relists a repository's releases when their count or the newest ones have
// changed. They cannot be ordered by update, and are few, so --since does not apply.
func (r reader) probe(repo *stream.Repository) {
	covered, last := r.env.Coverage.Of(repo.Key(name))
	work := stream.ProbeWork
	if !covered.To.IsZero() {
		work = min(work, stream.LookupWork+last.Total)
	}
	r.env.Queue.Add(batch.Ask{ID: repo.ID, Fragments: []string{"ReleaseProbe"}, Work: work, Done: func(answer batch.Answer) error {
		var probe struct{ Releases stream.Count }
		if _, err := answer.Decode(&probe, "nodes"); err != nil {
			r.env.Coverage.Fail(repo, name, err)
			return nil
		}
		seen := stream.Mark{Fingerprint: version + " " + stream.Digest(string(answer.Data)), Total: probe.Releases.TotalCount}
		seen.IsAtCap = seen.Total >= listCap
		isUnchanged := seen.Fingerprint == last.Fingerprint && seen.IsAtCap == last.IsAtCap
		if (seen.Total == 0 && last.Total == 0) || (isUnchanged && !r.env.Full) {
			r.env.Coverage.Cover(repo.Key(name), time.Time{}, true, seen)
		} else {
			r.list(repo, seen)
		}
		return nil
	}})
}

var errListShifted = errors.New("the list changed while it was read")

func (r reader) list(repo *stream.Repository, seen stream.Mark) {
	accepted := r.env.Sink.OfferListing(func(e *stream.Estimate) { e.AddRows(name, seen.Total, releaseWork) })
	if !accepted {
		return
	}
	task := r.env.Tracker.Task(name)
	task.AddTotal(seen.Total)
	batch.Walk[releaseNode]{
		Ask: stream.Ask(repo.ID, "Releases", releaseWork), Path: []string{"releases"}, Expected: max(1, seen.Total), Optional: []string{"nodes"},
	}.Collect(r.env.Queue, func(all *batch.Page[releaseNode], _ []string, listErr error) error {
		task.Advance(seen.Total)
		l := listing{repo: repo, holes: stream.FindHoles(all)}
		listed := stream.Distinct(all.Nodes, func(n *releaseNode) string { return n.ID })
		// Only a list as long as GitHub's own count proves that the releases missing from it are gone.
		length := len(listed) + l.holes.Rows
		if length == 0 {
			listErr = cmp.Or(listErr, l.holes.Cause) // all the rows were refused at once
		}
		if listErr == nil && length < min(all.TotalCount, seen.Total) && length != listCap {
			listErr = errListShifted
		}
		if listErr != nil {
			r.env.Coverage.Fail(repo, name, listErr)
			return nil
		}
		for _, n := range listed {
			l.rows = append(l.rows, releaseRow{
				n.ID, repo.ID, n.TagName, n.Name, n.Description, n.URL, r.env.Accounts.Record(n.Author), n.IsDraft, n.IsPrerelease,
				n.CreatedAt, n.PublishedAt, n.TagCommit.OID,
			})
		}
		return r.save(l, seen)
	})
}

const storedKeysSQL = `SELECT repository_id, concat_ws(' ', id, tag, is_draft, is_prerelease, coalesce(author_id, ''),
	epoch(coalesce(published_at, '0001-01-01'))::BIGINT, coalesce(commit_oid, '')) FROM releases`

func (r reader) save(l listing, seen stream.Mark) error {
	repo := l.repo
	kept, err := r.settleUnlisted(l)
	if err != nil {
		return err
	}
	rows := slices.Concat(l.rows, kept)
	if err := r.keepCommits(repo, rows); err != nil {
		return err
	}
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = fmt.Sprintf("%s %s %t %t %s %d %s", row.ID, row.Tag, row.IsDraft, row.IsPrerelease, row.AuthorID, row.PublishedAt.Unix(), row.CommitOID)
	}
	r.env.Sink.Compare(repo.Name, name, keys, storedKeysSQL, repo.ID)
	r.env.Sink.Write(func(c *stream.Changes) {
		stream.Put(c, stream.Scope("releases", "repository_id"), repo.ID, rows...)
		c.Before = append(c.Before, countReleases(repo.ID, rows))
	})
	// Keep listing if the probe was out of date, or has a draft out of its sight: published late, it sorts as old.
	hidesDraft := slices.ContainsFunc(l.rows[min(len(l.rows), probedReleases):], func(row releaseRow) bool { return row.IsDraft })
	if min(l.length(), listCap) != min(seen.Total, listCap) || hidesDraft || l.holes.Rows > 0 {
		seen = stream.Mark{Total: l.length(), IsAtCap: l.length() >= listCap}
	}
	r.env.Coverage.Cover(repo.Key(name), time.Time{}, true, seen)
	return nil
}

// keepCommits gives a published release whose tag is gone the commit that is stored, which is the only record of what it shipped.
func (r reader) keepCommits(repo *stream.Repository, rows []releaseRow) error {
	untagged := map[string]*releaseRow{}
	for i, row := range rows {
		if row.CommitOID == "" && !row.IsDraft {
			untagged[row.ID] = &rows[i]
		}
	}
	if len(untagged) == 0 {
		return nil
	}
	stored, err := stream.Select[releaseRow](r.env, "SELECT id, commit_oid FROM releases WHERE repository_id = ?", repo.ID)
	for _, old := range stored {
		if row := untagged[old.ID]; row != nil {
			row.CommitOID = old.CommitOID
		}
	}
	return err
}

func countReleases(repositoryID string, rows []releaseRow) stream.Step {
	return func(ctx context.Context, lease *warehouse.Lease, tally *stream.Tally) error {
		stored, err := warehouse.Select[releaseRow](ctx, lease, "FROM releases WHERE repository_id = ?", repositoryID)
		left := map[string]releaseRow{}
		for _, row := range stored {
			left[row.ID] = row
		}
		for _, row := range rows {
			old, isStored := left[row.ID]
			old.CommitOID = cmp.Or(old.CommitOID, row.CommitOID) // reading it for the first time changes no release
			if !isStored {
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
