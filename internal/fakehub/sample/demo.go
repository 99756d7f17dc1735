package sample

import (
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

const (
	slowProduct = "web"
	slowFor     = 30 * day
	// swampedWait is the working time that a swamped product adds to the wait for a first review.
	swampedWait = 5 * workday / 2
	// redesignPulls are spread over the slow days and as many before, so that the slowdown stands clear of chance in any season.
	redesignPulls = 160
)

// Demo is a Company of DemoSize with a slowdown to find. For two months every team has worked on a
// redesign of acme/web, and in the last 30 days that repository's first reviews have come late.
func Demo(seed uint64, now time.Time) *world.World {
	c := planCompany(seed, now, DemoSize)
	p := choose.Find(c.products, func(p *product) bool { return p.name == slowProduct })
	c.at(c.end.Add(-slowFor), func() { p.isSwamped = true })
	for planned := 0; planned < redesignPulls; {
		due := c.end.Add(-time.Duration(c.random.Int64N(int64(2 * slowFor))))
		if !addWorkingTime(due, 0).Equal(due) {
			continue
		}
		c.at(due, func() {
			author := choose.Random(c.random, choose.Random(c.random, c.org.Teams).Members)
			c.propose(p, author, c.part(p), choose.Random(c.random, []string{featureTitles, choreTitles, fixTitles}))
		})
		planned++
	}
	c.at(c.end.Add(-2*day), c.leaveWaiting)
	return c.finish(seed)
}

// leaveWaiting opens a newcomer's pull request that nobody takes up, so that the manual's lists of what waits have a row on any day.
func (c *company) leaveWaiting() {
	const title = "Explain the exit codes"
	r, newcomer := c.Repository("acme/cli"), c.AddUser("patient-quail")
	pull := c.OpenPull(r, newcomer, title, c.NewCommit(r, newcomer, title, c.Now))
	c.RequestReview(pull, c.reviewBot, c.Actor("amber-otter"))
	c.RequestTeamReview(pull, c.reviewBot, choose.Find(c.org.Teams, func(t *world.Team) bool { return t.Name == "Web" }))
	c.Label(pull, c.reviewBot, "needs-rebase")
}
