// Package ci is the stream of GitHub Actions' workflow runs and their jobs.
//
// GitHub discards runs after a while, so nothing here deletes what a listing lacks.
package ci

import (
	"embed"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

const (
	name = "ci"
	// version stands in each fingerprint. Raising it makes a sync fetch again all that GitHub still has.
	version = "v1"

	day = 24 * time.Hour
)

//go:embed *.graphql
var fragments embed.FS

// Stream reads each repository's workflow runs, with the jobs of all their attempts.
var Stream = &stream.Stream{Name: name, Fragments: fragments, Open: open}

type reader struct {
	env *stream.Env
	// unsettled has, by repository, the stored runs that are to be looked at again.
	unsettled map[string][]runRow
	// err is a failure to read the warehouse, which ends the sync.
	err error
}

// unsettledSQL gives the runs that may have changed since the last pass, which no listing of new runs would show.
// GitHub allows a re-run for 30 days, and ends an attempt after 35.
const unsettledSQL = `SELECT DISTINCT ON (run.id) run.* FROM workflow_runs run
	LEFT JOIN coverage ON coverage.repository_id = run.repository_id AND stream = 'ci'
	WHERE job_count IS NULL
		OR (conclusion IS NULL AND created_at >= covered_to - INTERVAL 65 DAY)
		OR (conclusion <> 'SUCCESS' AND created_at >= covered_to - INTERVAL 30 DAY)`

func open(env *stream.Env) (stream.Reader, error) {
	r := &reader{env: env}
	return stream.Reader{Repository: r.begin, Finish: func() error { return r.err }}, nil
}

func (r *reader) begin(repo *stream.Repository) {
	if r.unsettled == nil {
		r.unsettled = map[string][]runRow{}
		var runs []runRow
		runs, r.err = stream.Select[runRow](r.env, unsettledSQL)
		for _, run := range runs {
			r.unsettled[run.RepositoryID] = append(r.unsettled[run.RepositoryID], run)
		}
	}
	if r.err == nil {
		newPass(r, repo).probe()
	}
}

// get makes a REST call as a piece of a job, and calls take with the decoded body, which is empty after a 304.
func get[T any](job *stream.Job, call batch.Call, take func(body *T, response *github.RESTResponse, err error)) {
	job.Add()
	call.Done = func(response *github.RESTResponse, err error) error {
		var body T
		if err == nil && len(response.Body) > 0 {
			if shapeErr := json.Unmarshal(response.Body, &body); shapeErr != nil {
				err = fmt.Errorf("GitHub's answer has an unexpected shape: %w", shapeErr)
			}
		}
		take(&body, response, err)
		job.Done()
		return nil
	}
	job.Queue.Get(call)
}

// getPages reads a REST list to its end as a piece of a job, and calls done with all its pages.
func getPages[T any](job *stream.Job, path string, done func(pages []*T, err error)) {
	var pages []*T
	asked := map[string]bool{}
	var next func(path string)
	next = func(path string) {
		asked[path] = true
		get(job, batch.Call{RESTRequest: github.RESTRequest{Path: path}, Urgent: true}, func(page *T, response *github.RESTResponse, err error) {
			pages = append(pages, page)
			switch {
			case err != nil:
				done(nil, err)
			case response.NextURL == "":
				done(pages, nil)
			case asked[response.NextURL]:
				done(nil, batch.ErrCursorLoops)
			default:
				next(response.NextURL)
			}
		})
	}
	next(path)
}
