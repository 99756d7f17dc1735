package files

import (
	"errors"
	"fmt"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// mostListed is how many of a pull request's files GitHub lists.
const mostListed = 3000

const (
	table = "pull_request_files"
	// keysSQL words each stored row as file.key does.
	keysSQL = "SELECT pull_request_id, concat_ws(' ', path, change_type, additions, deletions) FROM " + table
)

var (
	fileScope    = stream.Scope(table, "pull_request_id")
	listingScope = stream.Scope("file_listings", "pull_request_id")
)

// file is both GitHub's node and the stored row.
type file struct {
	PullRequestID string `db:"pull_request_id"`
	Path          string `db:"path"`
	ChangeType    string `db:"change_type"`
	Additions     int    `db:"additions"`
	Deletions     int    `db:"deletions"`
}

func (f file) key() string {
	return fmt.Sprintf("%s %s %d %d", f.Path, f.ChangeType, f.Additions, f.Deletions)
}

type listingRow struct {
	PullRequestID string `db:"pull_request_id"`
	Fingerprint   string `db:"fingerprint"`
}

// fetch reads a pull request's files to their end, stores them, and calls done.
func fetch(env *stream.Env, p *pull, done func()) {
	ask := stream.Ask(p.ID, "PullFiles", fileWork)
	ask.First = firstPage
	walk := batch.Walk[file]{Ask: ask, Path: []string{"files"}, Optional: []string{"nodes"}}
	walk.Collect(env.Queue, func(all *batch.Page[file], _ []string, listErr error) error {
		holes := stream.FindHoles(all)
		switch {
		case errors.Is(listErr, batch.ErrHole) || batch.IsForbidden(listErr):
			p.savePart(env, p.rowsOf(all), stream.Holes{Cause: listErr})
		case listErr != nil:
			gap := stream.GapFor(p.name(), p.repo.ID, listErr)
			gap.MissingFrom = []string{table}
			env.Gaps.Set(p.gapKey(), gap)
		case holes.Any():
			p.savePart(env, p.rowsOf(all), holes)
		default:
			listed := len(all.Nodes)
			p.save(env, p.rowsOf(all), p.shortfall(listed, all.TotalCount))
		}
		done()
		return nil
	})
}

func (p *pull) gapKey() stream.Key { return stream.Key{ID: p.ID, Stream: name} }

func (p *pull) rowsOf(all *batch.Page[file]) (rows []file) {
	for _, f := range stream.Distinct(all.Nodes, func(f *file) string { return f.Path }) {
		f.PullRequestID = p.ID
		rows = append(rows, *f)
	}
	return rows
}

// shortfall gives the gap of a list that ends before its count. At the cap, the list's own count may stop too.
func (p *pull) shortfall(listed, total int) []stream.Gap {
	if listed >= mostListed {
		total = max(total, p.ChangedFiles)
	}
	if listed >= total {
		return nil
	}
	return []stream.Gap{{
		Subject: p.name(), RepositoryID: p.repo.ID, MissingFrom: []string{table},
		Reason: fmt.Sprintf("GitHub lists only %s of its %s files", termtext.Number(listed), termtext.Number(total)),
	}}
}

func (p *pull) save(env *stream.Env, rows []file, gaps []stream.Gap) {
	if p.Listed != p.Fingerprint {
		env.Sink.Note(stream.Difference(p.Listed != "", true), p.name(), name)
	} else {
		keys := make([]string, len(rows))
		for i, row := range rows {
			keys[i] = row.key()
		}
		env.Sink.Compare(p.name(), name, keys, keysSQL, p.ID)
	}
	p.repo.IsTouched = true
	setGaps := env.Gaps.Change(p.gapKey(), gaps...)
	env.Sink.Write(func(c *stream.Changes) {
		stream.Put(c, fileScope, p.ID, rows...)
		stream.Put(c, listingScope, p.ID, listingRow{p.ID, p.Fingerprint})
		setGaps(c)
	})
}

// savePart stores a list with holes, which proves no file gone. Without its listing, the next sync asks again.
func (p *pull) savePart(env *stream.Env, rows []file, holes stream.Holes) {
	setGaps := env.Gaps.Change(p.gapKey(), holes.Gap(p.name(), p.repo.ID, "files", table))
	env.Sink.Write(func(c *stream.Changes) {
		stream.Merge(c, stream.Scope(table, "pull_request_id", "path"), rows, func(f file) []string { return []string{p.ID, f.Path} })
		c.Remove(listingScope, p.ID)
		setGaps(c)
	})
}
