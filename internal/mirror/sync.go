package mirror

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/github/batch"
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

// run is one sync. Apart from the store's timer, all of it happens on one goroutine.
type run struct {
	ctx     context.Context
	request Request
	client  *github.Client
	queue   *batch.Queue
	store   *store
	tracker *progress.Tracker
	stored  state
	result  *Result

	spentBefore     github.Status
	startedAt       time.Time // by GitHub's clock, and before anything was listed
	lacking         map[*feature]error
	repositories    []*repository
	repositoryByID  map[string]*repository
	gaps            map[streamKey][]Gap
	timelines       map[timelineKey]*timeline
	recheckedActors actorRecheck
	boards          boardSet
	damaged         map[string]string // ids of items that have lost rows, when verifying
	shard           config.Shard
	unfinished      map[string]map[string]bool // by stream, the repositories or organizations still being read
	hasLostItems    bool                       // an item or a repository was found deleted
	falseAlarms     int                        // timelines that looked short and were not
}

// Sync brings the warehouse up to date. What it has fetched is kept however it ends.
func Sync(ctx context.Context, client *github.Client, w *warehouse.Warehouse, request Request, tracker *progress.Tracker) (*Result, error) {
	library, err := loadFragments()
	if err != nil {
		return nil, err
	}
	if err := w.CheckHost(ctx, client.Endpoint().Host); err != nil {
		return nil, err
	}
	readOnly := request.DryRun || (request.Verify && !request.Repair)
	if !readOnly {
		release, err := w.Claim("sync")
		if err != nil {
			return nil, err
		}
		defer release()
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	request.Full = request.Full || request.Refetch || request.Verify
	r := &run{
		ctx: ctx, request: request, client: client, queue: batch.NewQueue(client, library.Without()), tracker: tracker,
		store: &store{warehouse: w, tracker: tracker, readOnly: readOnly}, result: &Result{}, spentBefore: client.Status(),
		lacking: map[*feature]error{}, repositoryByID: map[string]*repository{}, gaps: map[streamKey][]Gap{},
		timelines: map[timelineKey]*timeline{}, unfinished: map[string]map[string]bool{},
	}
	if request.DryRun {
		r.result.Estimate = &Estimate{}
	}
	targets, err := r.begin()
	if err != nil {
		return nil, err
	}
	stop := r.store.commitRegularly(ctx, abort)
	err = r.collect(targets)
	stop()
	return r.result, r.end(err)
}

func (r *run) write(add func(*changes)) { r.store.write(r.ctx, add) }

// begin settles what is to be synced. Until it succeeds, no file is created or changed.
func (r *run) begin() ([]*resolution, error) {
	if err := r.loadState(); err != nil {
		return nil, err
	}
	if err := r.settleShard(); err != nil {
		return nil, err
	}
	r.probeFeatures(false)
	resolved, err := r.resolveTargets()
	if err != nil {
		return nil, err
	}
	r.startedAt = r.client.Now()
	targets := r.adoptTargets(resolved)
	if len(targets) == 0 {
		return nil, UnknownError(r.result.Unknown)
	}
	r.write(func(c *changes) {
		saveTargets(c, r.stored.targets)
		r.recordStart(c)
		c.Exec("UPDATE collector SET shard = nullif(?, '')", r.shard.String())
	})
	return targets, r.store.commit(r.ctx)
}

// UnknownError words targets that GitHub does not find.
func UnknownError(names []Name) error {
	more := ""
	if len(names) > 1 {
		more = fmt.Sprintf(" and %d more", len(names)-1)
	}
	return fmt.Errorf("GitHub does not find %s%s: check the spelling, and that the token may see it", names[0], more)
}

func (r *run) collect(targets []*resolution) error {
	finding := r.tracker.Task("repositories")
	if err := r.findRepositories(targets); err != nil {
		return err
	}
	r.result.Repositories = len(r.repositories)
	finding.AddTotal(len(r.repositories))
	finding.Advance(len(r.repositories))
	finding.Finish()

	for _, stream := range Streams() {
		// Links come with their items, and have no progress of their own.
		if stream != Links && slices.ContainsFunc(targets, func(t *resolution) bool { return t.reads(stream) }) {
			r.beginStream(stream, targets)
		}
	}
	r.probeFeatures(true)
	if err := r.syncBoards(targets); err != nil {
		return err
	}
	if err := r.startPasses(); err != nil {
		return err
	}
	for _, repo := range r.repositories {
		r.listLabels(repo)
		r.probeReleases(repo)
		r.probeCommits(repo)
	}
	for _, one := range targets {
		if one.reads(People) && (r.isFirstShard() || len(r.request.Project.Bots.Teams) > 0) {
			r.listPeople(one.target)
		}
	}
	r.recheckActors()
	if err := r.queue.Run(r.ctx); err != nil {
		return err
	}
	if r.hasLostItems && !r.store.readOnly {
		if err := r.fetchPending(); err != nil {
			return err
		}
	}
	if err := r.settleActors(); err != nil {
		return err
	}
	for _, repo := range r.repositories {
		r.coverRiders(repo)
	}
	r.reportFeatures()
	for stream := range r.unfinished {
		r.tracker.Task(stream).Finish()
	}
	return nil
}

// beginStream shows a stream as running until endStream has been called for all that it reads.
func (r *run) beginStream(stream string, targets []*resolution) {
	r.tracker.Task(stream)
	ids := map[string]bool{}
	for _, one := range targets {
		if stream == People && one.reads(People) {
			ids[one.ID] = true
		}
	}
	for _, repo := range r.repositories {
		if stream != People && repo.wants(stream) {
			ids[repo.ID] = true
		}
	}
	r.unfinished[stream] = ids
}

func (r *run) endStream(key streamKey) {
	if delete(r.unfinished[key.Stream], key.ID); len(r.unfinished[key.Stream]) == 0 && key.Stream != Links {
		r.tracker.Task(key.Stream).Finish()
	}
}

// reads reports whether a stream applies to the target: people belong to an organization alone.
func (one *resolution) reads(stream string) bool {
	return one.err == nil && one.wants(stream) && (stream != People || one.Kind == organizationKind)
}

// end commits what is left, and records the run.
func (r *run) end(stopped error) error {
	for _, gaps := range r.gaps {
		r.result.Gaps = append(r.result.Gaps, gaps...)
	}
	slices.SortFunc(r.result.Gaps, func(a, b Gap) int { return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Stream, b.Stream)) })
	r.write(func(c *changes) {
		spreadNames(c)
		if r.request.Repair {
			c.after = append(c.after, func(ctx context.Context, lease *warehouse.Lease, _ *Tally) error { return lease.RefreshAllItems(ctx) })
		}
		r.recordEnd(c, stopped)
	})
	failure := r.store.commit(r.ctx)
	r.result.Tally = r.store.tally
	return cmp.Or(failure, stopped)
}
