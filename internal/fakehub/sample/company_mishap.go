package sample

import (
	"fmt"
	"math"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// itemsPerMishap is the size of company that has one revert, one hotfix and one incident.
const itemsPerMishap = 500

// planMishaps lets some of a product's rollouts go wrong, most of them lately.
// They draw no random number, so they leave the rest of the story as it is.
func (c *company) planMishaps(p *product, size int) {
	kinds := []func(p *product, culprit *world.Item){c.revert, c.hotfix, c.reportIncident}
	count := len(kinds) * (size / itemsPerMishap)
	for i := range count {
		date := c.moment(0.98 - 0.9*math.Pow(float64(i)/float64(count), 2)).Truncate(day)
		rollout := addWorkingTime(date, rolloutStarts-dayStarts)
		noticed := rollout.Add(90*time.Minute + time.Duration(i%5)*40*time.Minute)
		c.at(noticed, func() {
			if culprit := lastMerged(p.repository, rollout); culprit != nil {
				kinds[i%len(kinds)](p, culprit)
			}
		})
	}
}

func lastMerged(r *world.Repository, before time.Time) (last *world.Item) {
	for _, it := range r.Pulls {
		if it.State == world.Merged && it.MergedAt.Before(before) && (last == nil || it.MergedAt.After(last.MergedAt)) {
			last = it
		}
	}
	return last
}

func (c *company) revert(p *product, culprit *world.Item) {
	it := c.repair(p, `Revert "`+culprit.Title+`"`)
	it.Body, it.HeadRef = "Reverts "+culprit.Reference(), fmt.Sprintf("revert-%d-%s", culprit.Number, culprit.HeadRef)
}

func (c *company) hotfix(p *product, culprit *world.Item) {
	it := c.repair(p, fmt.Sprintf("Stop the errors that came with #%d", culprit.Number))
	it.HeadRef = fmt.Sprintf("hotfix/errors-%d", it.Number)
	c.Label(it, it.Author, "hotfix")
}

// repair opens a pull request that is reviewed and merged within the half hour, and deployed at once.
func (c *company) repair(p *product, title string) *world.Item {
	author, reviewer := p.team.Members[0], p.team.Members[1]
	it := c.OpenPull(p.repository, author, title)
	c.RequestReview(it, author, reviewer)
	c.at(c.Now.Add(25*time.Minute), func() {
		c.Review(it, reviewer, world.Approved, "")
		c.Merge(it, author)
		c.repairs = append(c.repairs, it)
	})
	return it
}

func (c *company) reportIncident(p *product, culprit *world.Item) {
	by := p.team.Members[1]
	it := c.OpenIssue(p.repository, by, "Orders time out in production")
	it.Body = fmt.Sprintf("It began with the rollout of #%d.", culprit.Number)
	c.Label(it, by, "incident")
	c.at(c.Now.Add(200*time.Minute), func() { c.Close(it, by) })
}
