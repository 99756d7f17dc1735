// Package files is the stream of the files that pull requests change.
//
// It lists nothing. Once the pull requests are stored, their heads and counts tell whose files are to be read.
package files

import (
	"embed"
	"fmt"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

const (
	name = "files"
	// version stands in each fingerprint. Raising it makes a sync fetch all files again.
	version = "v1"

	// GitHub works out a diff for each list, and times out near 50 of them. These two put 25 in a request.
	firstPage, fileWork = 60, 2
	// mostAtOnce bounds the pull requests that are held in memory.
	mostAtOnce = 500
)

//go:embed *.graphql
var fragments embed.FS

// Stream reads the changed files of each stored pull request.
var Stream = &stream.Stream{Name: name, ComesWith: []string{"pulls"}, Fragments: fragments, Open: open, AfterAll: readAll}

// open has work only in a trial, which has no stored pull requests and so asks for one of each repository.
func open(env *stream.Env) (stream.Reader, error) {
	if env.Warehouse != nil {
		return stream.Reader{}, nil
	}
	return stream.Reader{Repository: func(repo *stream.Repository) {
		stream.LookUp(env.Queue, stream.Ask(repo.ID, "PullForFiles", stream.LookupWork), func(found *struct{ PullRequests batch.Page[pull] }, err error) {
			if err != nil {
				env.Coverage.Fail(repo, name, err)
			}
			for _, p := range stream.Distinct(found.PullRequests.Nodes, func(p *pull) string { return p.ID }) {
				p.repo = repo
				fetch(env, p, func() {})
			}
		})
	}}, nil
}

func readAll(env *stream.Env) error {
	repositories := map[string]*stream.Repository{}
	for _, repo := range env.Repositories {
		if repo.Wants(name) {
			repositories[repo.ID] = repo
		}
	}
	if len(repositories) == 0 {
		return nil
	}
	if err := env.Sink.Commit(); err != nil {
		return err
	}
	if err := dropGapsOfDeleted(env); err != nil {
		return fmt.Errorf("read the gaps in files: %w", err)
	}
	due, err := duePulls(env, repositories)
	if err != nil {
		return fmt.Errorf("read the stored pull requests: %w", err)
	}
	if !env.Sink.OfferListing(func(e *stream.Estimate) { foretell(e, due) }) {
		return nil
	}
	if err := fetchAll(env, due); err != nil {
		return err
	}
	for _, repo := range repositories {
		cover(env, repo)
	}
	return nil
}

// foretell adds the cost. A dry run stores no pull request, so those that it would fetch are taken to need their files.
func foretell(e *stream.Estimate, due []*pull) {
	unstored, _ := e.Of("pulls")
	e.AddRows(name, max(len(due), unstored), firstPage*fileWork)
	longest := 0
	for _, p := range due {
		longest = max(longest, min(p.ChangedFiles, mostListed))
	}
	// The later pages of all long lists share their requests.
	e.Add(name, 0, float64(longest/batch.MaxPage))
}

// fetchAll starts the next pull request whenever one ends.
func fetchAll(env *stream.Env, due []*pull) error {
	if len(due) == 0 {
		return nil
	}
	task := env.Tracker.Task(name)
	task.AddTotal(len(due))
	var startNext func()
	startNext = func() {
		if len(due) == 0 {
			return
		}
		next := due[0]
		due = due[1:]
		fetch(env, next, func() {
			task.Advance(1)
			startNext()
		})
	}
	for range mostAtOnce {
		startNext()
	}
	if err := env.Queue.Run(env.Ctx); err != nil {
		return err
	}
	task.Finish()
	return nil
}

// wantedSpan is what the sync asks of a repository, together with what is covered.
func wantedSpan(env *stream.Env, repo *stream.Repository) stream.Span {
	covered, _ := env.Coverage.Of(repo.Key(name))
	wanted := repo.Spans[name]
	return stream.Span{Since: covered.Widened(wanted.Since), Open: wanted.Open || covered.IncludesOpen}
}

// cover counts the files as complete only as far as their pull requests are.
func cover(env *stream.Env, repo *stream.Repository) {
	pulls, _ := env.Coverage.Of(repo.Key("pulls"))
	if pulls.To.Equal(env.StartedAt) && !env.Gaps.HasFailed(repo.Key(name)) {
		span := wantedSpan(env, repo)
		env.Coverage.Cover(repo.Key(name), stream.Later(span.Since, pulls.From), span.Open && pulls.IncludesOpen, stream.Mark{})
	}
}
