package sample

import (
	"cmp"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

type jobPlan struct {
	name      string
	takes     time.Duration // typically
	flakiness float64       // the chance that it fails for no reason
}

// unitTests is the job that faulty code fails.
const unitTests = "unit tests"

// builder runs the workflows of a product whose history is written.
type builder struct {
	*agenda
	jobs         []jobPlan
	brokenPushes int // how many of the coming pushes to the default branch fail
}

// planRuns gives a product a run for each push, as far back as GitHub keeps them.
func planRuns(a *agenda, p *product) {
	b := &builder{agenda: a, jobs: slices.Concat([]jobPlan{{"lint", 50 * time.Second, 0}, {unitTests, 3 * time.Minute, 0}}, p.jobs)}
	line := mainlineOf(p.repository)
	for _, commit := range line {
		b.whileKept(commit.CommittedAt, func() { b.checkPush(commit, p.team.Members[0]) })
	}
	for _, it := range p.repository.Pulls {
		for i, commit := range it.Commits {
			isLast := i == len(it.Commits)-1
			if isLast || it.Commits[i+1].CommittedAt.After(it.CreatedAt) { // those from before it opened came in one push
				b.whileKept(pushTime(it, commit), func() { b.checkPull(it, commit, isLast) })
			}
		}
	}
	if !p.deploys {
		return
	}
	a.at(a.moment(0.95), func() { b.brokenPushes = 3 })
	for t := a.end.Truncate(day).Add(3 * time.Hour); t.After(a.start); t = t.Add(-7 * day) {
		b.whileKept(t, func() {
			run := b.StartRun(line.headAt(t), p.team.Members[0], "Security scan")
			run.Event, run.Title = "schedule", run.Name
			b.attempt(run, []jobPlan{{"scan", 6 * time.Minute, 0}}, false)
		})
	}
}

// whileKept plans a step unless GitHub would have discarded its run by the end.
func (b *builder) whileKept(t time.Time, run func()) {
	if b.end.Sub(t) < world.Retention {
		b.at(t, run)
	}
}

func (b *builder) checkPush(commit *world.Commit, maintainer *world.Actor) {
	isFaulty := b.brokenPushes > 0
	b.brokenPushes = max(0, b.brokenPushes-1)
	b.attempt(b.StartRun(commit, cmp.Or(commit.Author.User, maintainer), "CI"), b.jobs, isFaulty)
}

func (b *builder) checkPull(it *world.Item, commit *world.Commit, isLast bool) {
	run := b.StartRun(commit, it.Author, "CI")
	run.Event, run.Title, run.Branch, run.FromFork = "pull_request", it.Title, it.HeadRef, it.CrossRepository
	if b.chance(0.03) {
		b.StartJob(run, b.jobs[0].name)
		b.at(b.Now.Add(20*time.Second), func() { b.FinishRun(run, world.Cancelled) })
		return
	}
	b.attempt(run, b.jobs, (!isLast || it.State != world.Merged) && b.chance(0.35))
}

// attempt runs jobs side by side. If the code is sound and some fail anyway, those are run again.
func (b *builder) attempt(run *world.Run, jobs []jobPlan, isFaulty bool) {
	var failed []jobPlan
	var longest time.Duration
	for _, plan := range jobs {
		job, conclusion := b.StartJob(run, plan.name), world.Success
		if isFaulty && plan.name == unitTests || b.chance(plan.flakiness) {
			conclusion, failed = world.Failure, append(failed, plan)
		}
		takes := time.Duration(b.longTail(float64(plan.takes), 0.2))
		longest = max(longest, takes)
		b.at(b.Now.Add(takes), func() { b.FinishJob(job, conclusion) })
	}
	b.at(b.Now.Add(longest+time.Second), func() {
		b.FinishRun(run, choose.If(failed == nil, world.Success, world.Failure))
		if failed != nil && !isFaulty {
			b.at(b.Now.Add(time.Duration(b.longTail(float64(12*time.Minute), 0.8))), func() {
				b.RerunFailedJobs(run, run.Actor)
				b.attempt(run, failed, false)
			})
		}
	})
}
