// Package deployments is the stream of deployments and their statuses.
// It deletes nothing: GitHub discards old statuses, and the warehouse is then their only record.
package deployments

import (
	"embed"
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

const (
	name = "deployments"
	// version stands in each fingerprint. Raising it makes a sync fetch the stored history again.
	version = "v1"

	// grace is how long an abandoned deployment is looked up. GitHub calls one so after 30 minutes without news, yet a slow rollout still reports.
	grace = 7 * 24 * time.Hour
	// probed is the page size of the DeploymentProbe fragment.
	probed = 10

	countWork      = 1
	statusWork     = 1
	deploymentWork = 8
)

//go:embed *.graphql
var fragments embed.FS

// Stream reads each repository's deployments.
var Stream = &stream.Stream{Name: name, OnByDefault: true, Fragments: fragments, Open: open}

type reader struct {
	env *stream.Env
	// unfinished has the deployments to look up again, by repository. A new status shows in no listing.
	unfinished map[string][]storedDeployment
	// storedCounts has the number of stored deployments, by repository.
	storedCounts map[string]int
	// err is a failure to read the warehouse, which ends the sync.
	err error
}

func open(env *stream.Env) (stream.Reader, error) {
	r := &reader{env: env}
	err := r.load()
	return stream.Reader{Repository: r.probe, Finish: func() error { return r.err }}, err
}

// progress is what changes on a deployment.
type progress struct {
	ID, State    string
	LatestStatus stream.Reference
}

// fingerprint stands for the newest deployments, so a new one shows even if a deletion keeps the count still.
func fingerprint(newest []*progress) string {
	text := ""
	for _, p := range newest[:min(len(newest), probed)] {
		text += fmt.Sprint(p)
	}
	return version + " " + stream.Digest(text)
}

// probe asks for a repository's newest and unfinished deployments, and starts a pass over it.
func (r *reader) probe(repo *stream.Repository) {
	p := newPass(r, repo)
	var job *stream.Job
	job = stream.NewJob(r.env.Queue, func() {
		if job.Err != nil {
			r.env.Coverage.Fail(repo, name, job.Err)
			return
		}
		p.start()
	})
	ask := stream.Ask(repo.ID, "DeploymentProbe", stream.ProbeWork)
	if p.mark.Total == 0 {
		ask = stream.Ask(repo.ID, "DeploymentCount", countWork)
	}
	stream.LookUpFor(job, ask, func(found *struct{ Deployments batch.Page[progress] }, err error) {
		job.Fail(err)
		p.total = found.Deployments.TotalCount
		p.hasNewHead = p.total != p.mark.Total || fingerprint(found.Deployments.Nodes) != p.mark.Fingerprint
	}, "nodes")
	for _, old := range r.unfinished[repo.ID] {
		stream.LookUpFor(job, stream.Ask(old.ID, "DeploymentProgress", stream.LookupWork), func(found *progress, err error) {
			switch {
			case stream.IsNotFound(err):
			case err != nil:
				job.Fail(err)
			case old.isBehind(found):
				p.moved = append(p.moved, old.ID)
			}
		})
	}
	job.Done()
}
