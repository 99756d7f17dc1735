package ci

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// longPause is the time between two syncs after which a shorter setting is worth a call.
const longPause = 7 * day

// readRetention looks for a setting shorter than the default, which only an administrator's token may read.
// A longer one proves nothing, as it may have been raised yesterday: the oldest run shows how far it reaches.
func (p *pass) readRetention(job *stream.Job) {
	if p.env.Queue.SampleRows() > 0 || (!p.listsAll && p.env.StartedAt.Sub(p.covered.To) < longPause) {
		return
	}
	call := batch.Call{RESTRequest: github.RESTRequest{Path: p.path("permissions/artifact-and-log-retention")}}
	get(job, call, func(setting *struct{ Days int }, _ *github.RESTResponse, err error) {
		if err == nil && setting.Days > 0 {
			p.retention = min(p.retention, time.Duration(setting.Days)*day)
		}
	})
}

// coverageStart gives the time since which every run is stored, and warns if GitHub discarded some between two syncs.
func (p *pass) coverageStart() time.Time {
	keptSince := stream.Earlier(p.env.StartedAt.Add(-p.retention), p.oldest)
	if p.repo.CreatedAt.After(keptSince) {
		keptSince = time.Time{}
	}
	start := stream.Later(keptSince, p.mark.ResumeFrom)
	hasSameRuns := p.newest == nil && p.last.Total > 0
	switch {
	case p.covered.To.IsZero():
		return start
	case keptSince.After(p.covered.To) && !hasSameRuns:
		if p.last.Total+p.mark.Total > 0 {
			p.env.Tracker.Warn(fmt.Sprintf("GitHub has discarded any workflow runs of %s from %s to %s, so they count as complete only since then; sync more often",
				p.repo.Name, p.covered.To.Format(time.DateOnly), keptSince.Format(time.DateOnly)))
		}
		return start
	case p.mark.ResumeFrom.Before(p.last.ResumeFrom):
		return stream.Earlier(p.covered.From, start)
	default:
		return p.covered.From
	}
}
