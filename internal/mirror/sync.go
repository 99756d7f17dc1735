package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Request says what to sync.
type Request struct {
	// Without Targets, the stored ones are repeated, together with Configured.
	Targets, Configured []Name
	Choices
	// Shard, if set, must be the warehouse's own, unless the warehouse is new.
	Shard *config.Shard
	// Project is stored with the data, for other DuckDB clients to read the models under.
	Project config.Project
	// Full lists every item again. Refetch also trusts no fingerprint.
	Full, Refetch bool
	// DryRun fills Result.Estimate, and stores nothing.
	DryRun bool
	// Verify lists everything and fills Result.Findings. It stores nothing unless Repair is set too.
	Verify, Repair bool
}

// The parts of a Result that streams fill.
type (
	Tally    = stream.Tally
	Gap      = stream.Gap
	Estimate = stream.Estimate
)

// Result is what a sync did, whether or not it reached its end.
type Result struct {
	Targets      []string
	Unknown      []Name // targets that GitHub does not find, which are not kept
	Repositories int
	Tally
	Gaps     []Gap // those that this sync met
	Estimate *Estimate
	Findings []Finding
	Touched  []string // ids of the repositories whose items changed
}

// Unread returns the gaps that another sync may fill.
func (r *Result) Unread() []Gap {
	return slices.DeleteFunc(slices.Clone(r.Gaps), func(gap Gap) bool { return !gap.IsRetryable })
}

// Sync brings the warehouse up to date. What it has fetched is kept, unless it ends in a warehouse.UnsavedError.
func Sync(ctx context.Context, client *github.Client, w *warehouse.Warehouse, request Request, tracker *progress.Tracker) (*Result, error) {
	library, err := loadFragments()
	if err != nil {
		return nil, err
	}
	if err := w.CheckHost(ctx, client.Endpoint().Host); err != nil {
		return nil, err
	}
	if !request.DryRun && (!request.Verify || request.Repair) {
		release, err := w.Claim("sync")
		if err != nil {
			return nil, err
		}
		defer release()
	}
	pace, err := w.Pace(ctx)
	if err != nil {
		return nil, err
	}
	client.ResumePace(github.Pace(pace))
	w = w.ForJob("sync")
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	queue, result := batch.NewQueue(client, library.Without()), &Result{}
	env := &stream.Env{
		Ctx: ctx, Queue: queue, Warehouse: w, Tracker: tracker, Project: request.Project, Features: stream.NewFeatures(queue, streams),
		Full: request.Full || request.Refetch || request.Verify, Refetch: request.Refetch, Forgotten: map[string]bool{},
		Token: client.TokenKind(), Upgrades: len(upgrades),
	}
	committer := newCommitter(env, result)
	env.Sink = newSink(request, syncSink{env, committer, result, abort})
	record := runRecord{client: client, request: request, result: result, spentBefore: client.Status()}

	// Until the plan stands, no file is created.
	plan, err := newPlan(env, request, result, client)
	if err != nil {
		return nil, record.failedToStart(env, err)
	}
	env.Sink.Write(func(c *stream.Changes) {
		plan.save(c)
		record.start(c, env.StartedAt)
	})
	// No read rests on this commit. If nobody is reading, it records the run at once, and finds out early if the file cannot be written.
	if err := committer.CommitUnlessHeldUp(ctx); err != nil {
		return nil, err
	}

	damage, stopped := findDamage(env)
	stop := committer.CommitRegularly(ctx, abort)
	if stopped == nil {
		stopped = plan.findRepositories()
	}
	if stopped == nil {
		stopped = plan.announceUpgrades(client)
	}
	if stopped == nil {
		stopped = collect(env, plan.targets)
	}
	stop()
	if cause := context.Cause(ctx); errors.Is(cause, errComparing) {
		stopped = cause
	}

	result.Gaps, result.Findings = env.Gaps.Met(), damage.besides(result.Findings)
	for _, repo := range env.Repositories {
		if repo.IsTouched {
			result.Touched = append(result.Touched, repo.ID)
		}
	}
	env.Sink.Write(func(c *stream.Changes) {
		propagateRenames(&c.Batch)
		env.Features.Remember(c, env.StartedAt)
		record.end(c, stopped)
		c.After = append(c.After, func(ctx context.Context, lease *warehouse.Lease, _ *Tally) error {
			return lease.StorePace(ctx, warehouse.Pace(client.Status().Pace))
		})
	})
	return result, cmp.Or(env.Sink.Commit(), stopped)
}

// UnknownError lists targets that GitHub does not find.
type UnknownError []Name

func (names UnknownError) Error() string {
	more := ""
	if len(names) > 1 {
		more = fmt.Sprintf(" and %d more", len(names)-1)
	}
	return fmt.Sprintf("GitHub does not find %s%s: check the spelling, and that the token may see it", names[0], more)
}
