package sample

import (
	"slices"
	"sort"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

const (
	// rolloutStarts is the time of day, in UTC, at which the default branch goes to staging and on to production.
	rolloutStarts = 10 * time.Hour
	// freeze is how long before the end the last rollout is, which leaves merged work unshipped.
	freeze = 4 * day
)

// deployer takes a repository whose history is written to its environments.
type deployer struct {
	*agenda
	by                     *world.Actor
	mainline               mainline
	offered, live          *world.Commit // the last to leave for production, and the one that is there
	willFail, willRollBack bool
}

// planDeployments gives a repository a rollout on each working day that has something new, and previews.
func planDeployments(a *agenda, r *world.Repository, by *world.Actor, repairs []*world.Item) {
	d := &deployer{agenda: a, by: by, mainline: mainlineOf(r)}
	for date := a.start.Truncate(day).Add(day); date.Before(a.end.Add(-freeze)); date = date.Add(day) {
		if !isWeekend(date) {
			a.at(date.Add(rolloutStarts), d.rollOut)
		}
	}
	for _, share := range []float64{0.3, 0.6, 0.85, 0.96} {
		a.at(a.moment(share), func() { d.willRollBack = true })
	}
	for _, share := range []float64{0.25, 0.5, 0.82, 0.9, 0.945} {
		a.at(a.moment(share), func() { d.willFail = true })
	}
	a.at(a.moment(0.7).Truncate(day).Add(dayEnds), func() {
		d.toProduction(d.SideCommit(d.live, by, "Raise the connection limit"))
	})
	for _, it := range repairs {
		a.at(it.MergedAt.Add(time.Minute), func() {
			d.offered = it.MergeCommit
			d.toProduction(it.MergeCommit)
		})
	}
	for _, it := range r.Pulls[len(r.Pulls)*3/4:] { // previews came in late
		commit := it.HeadCommit()
		a.at(pushTime(it, commit), func() { d.deploy(commit, "preview", world.Success, func() {}) })
	}
}

func (d *deployer) rollOut() {
	commit := d.mainline.headAt(d.Now)
	if commit == d.offered {
		return
	}
	d.offered = commit
	d.deploy(commit, "staging", world.Success, func() {
		switch before := d.live; {
		case d.willFail:
			d.willFail = false
			d.deploy(commit, "production", world.Failure, func() { d.toProduction(commit) })
		case d.willRollBack:
			d.willRollBack = false
			d.toProduction(commit)
			d.at(d.Now.Add(time.Duration(30+d.random.IntN(30))*time.Minute), func() { d.toProduction(before) })
		default:
			d.toProduction(commit)
		}
	})
}

func (d *deployer) toProduction(commit *world.Commit) {
	d.deploy(commit, "production", world.Success, func() { d.live = commit })
}

// deploy starts a deployment that ends in the given state a few minutes later, and then goes on.
func (d *deployer) deploy(commit *world.Commit, environment, state string, then func()) {
	deployment := d.StartDeployment(commit, d.by, environment)
	d.SetDeploymentStatus(deployment, world.InProgress)
	d.at(d.Now.Add(time.Duration(120+d.random.IntN(300))*time.Second), func() {
		d.SetDeploymentStatus(deployment, state)
		then()
	})
}

// mainline is the commits that were the default branch's head, oldest first.
type mainline []*world.Commit

func mainlineOf(r *world.Repository) mainline {
	line := mainline{r.Head}
	for c := r.Head; len(c.Parents) > 0; c = c.Parents[0] {
		line = append(line, c.Parents[0])
	}
	slices.Reverse(line)
	return line
}

// headAt needs a time after the first commit.
func (m mainline) headAt(t time.Time) *world.Commit {
	return m[sort.Search(len(m), func(i int) bool { return m[i].CommittedAt.After(t) })-1]
}

// pushTime is when one of a pull request's commits reached GitHub.
func pushTime(it *world.Item, commit *world.Commit) time.Time {
	return slices.MaxFunc([]time.Time{it.CreatedAt, commit.CommittedAt}, time.Time.Compare)
}
