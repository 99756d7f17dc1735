package sample

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// proposal is a pull request on its way through review.
type proposal struct {
	*company
	product           *product
	pull              *world.Item
	part              string
	reviewer          *world.Actor
	onMerge, onGiveUp func()
}

func (c *company) proposeChange(p *product) {
	author := c.colleague(p, nil)
	if !p.repository.Private && c.chance(0.35) {
		author = favourite(c.random, c.outsiders)
	}
	c.propose(p, author, c.part(p), choose.Random(c.random, []string{featureTitles, featureTitles, choreTitles, choreTitles, fixTitles}))
}

func (c *company) propose(p *product, author *world.Actor, part, titles string) *proposal {
	title := c.phraseAbout(part, titles)
	lines := c.longTail(choose.If(titles == featureTitles, 110.0, 35.0), 1.3)
	commits := make([]*world.Commit, 1+c.random.IntN(1+int(math.Log2(1+lines/20))))
	coding := time.Duration(c.longTail(float64(time.Hour)*math.Sqrt(lines)/2, 1.2))
	for i := range commits {
		at := c.Now.Add(-coding / time.Duration(1+i*i))
		commits[i] = c.work(p, author, choose.If(i == 0, title, c.line(commitMessages)), at, lines/float64(len(commits)))
	}
	it := c.OpenPull(p.repository, author, title, commits...)
	it.Body, it.CrossRepository = c.line(pullBodies), slices.Contains(c.outsiders, author)
	it.HeadRef = fmt.Sprintf("%s-%d", strings.ReplaceAll(part, " ", "-"), it.Number)
	if c.chance(0.7) {
		c.Label(it, author, map[string]string{featureTitles: "enhancement", fixTitles: "bug", choreTitles: "chore"}[titles])
	}
	s := &proposal{company: c, product: p, pull: it, part: part, reviewer: c.colleague(p, author), onMerge: func() {}, onGiveUp: func() {}}
	it.Draft = c.chance(0.2)
	if !it.Draft {
		s.askForReview()
	} else if c.chance(0.98) {
		c.after(it, 6*time.Hour, s.leaveDraft)
	}
	return s
}

func (c *company) work(p *product, by *world.Actor, message string, at time.Time, lines float64) *world.Commit {
	commit := c.NewCommit(p.repository, by, message, at)
	commit.Additions, commit.Deletions = 1+int(lines), int(c.longTail(lines/3, 0.9))
	return commit
}

func (s *proposal) leaveDraft() {
	s.revise()
	s.MarkReady(s.pull, s.pull.Author)
	s.askForReview()
}

func (s *proposal) askForReview() {
	it := s.pull
	if s.product.weight > 4 && s.elapsed() > 0.45 { // the busiest repositories take on the bot
		s.at(s.Now.Add(time.Duration(60+s.random.IntN(240))*time.Second), func() {
			s.remark(s.reviewBot, world.Commented, "Automated review finished.", s.random.IntN(3))
		})
	}
	if !it.CrossRepository && s.chance(choose.If(it.Additions < 20, 0.2, 0.04)) {
		s.after(it, 20*time.Minute, s.merge)
		return
	}
	if it.CrossRepository || s.chance(0.3) {
		s.RequestTeamReview(it, it.Author, s.product.team)
	} else {
		s.RequestReview(it, it.Author, s.reviewer)
	}
	switch {
	case s.forgotten():
	case s.chance(choose.If(it.CrossRepository, 0.2, 0.06)):
		s.after(it, 3*workday, s.abandon)
	case s.product.isSwamped:
		s.at(addWorkingTime(s.Now, swampedWait), func() { s.after(it, s.reviewWait(), s.review) })
	default:
		s.after(it, s.reviewWait(), s.review)
	}
}

// forgotten decides that nobody comes back to a pull request. Most old ones get closed in the end.
func (s *proposal) forgotten() bool {
	if !s.chance(0.025) {
		return false
	}
	s.after(s.pull, 40*workday, s.abandon)
	return true
}

// reviewWait is longer for large changes and for outsiders, and shortens as the months pass.
func (s *proposal) reviewWait() time.Duration {
	factor := math.Pow(float64(s.pull.Additions)/60, 0.3) * (1.4 - 0.7*s.elapsed()) * choose.If(s.pull.CrossRepository, 3.0, 1.0)
	return time.Duration(factor * float64(s.product.reviewWait))
}

func (s *proposal) remark(by *world.Actor, state, body string, inline int) *world.Review {
	texts := make([]string, inline)
	for i := range texts {
		texts[i] = s.line(inlineRemarks)
	}
	review := s.Review(s.pull, by, state, body, texts...)
	for _, c := range review.Comments {
		c.Path = "src/" + strings.ReplaceAll(s.part, " ", "_") + "." + s.product.extension
		c.Line = 1 + s.random.IntN(300)
	}
	return review
}

func (s *proposal) review() {
	it := s.pull
	if s.chance(0.3) {
		s.Comment(it, choose.Random(s.random, []*world.Actor{s.reviewer, it.Author, s.colleague(s.product, nil)}), s.line(pullRemarks))
	}
	if s.chance(min(0.55, 0.06*math.Log2(2+float64(it.Additions))) / float64(1+len(it.Reviews)/3)) {
		review := s.remark(s.reviewer, choose.Random(s.random, []string{world.ChangesRequested, world.Commented}), "A few things to look at.", 1+int(s.longTail(1.5, 0.8)))
		if !s.forgotten() {
			s.after(it, 2*time.Hour, func() { s.respond(review) })
		}
		return
	}
	approval := s.remark(s.reviewer, world.Approved, choose.Random(s.random, []string{"", "", "Looks good.", "Nice, thanks!"}), s.random.IntN(5)/4)
	switch {
	case s.chance(0.05):
		s.after(it, time.Hour, func() {
			s.revise()
			s.Dismiss(approval, it.Author, "New commits need a new look.")
			s.askAgain()
		})
	case s.chance(0.15):
		s.reviewer = s.colleague(s.product, it.Author)
		s.askAgain()
	default:
		s.after(it, 35*time.Minute, s.merge)
	}
}

func (s *proposal) respond(review *world.Review) {
	for _, c := range review.Comments {
		if s.chance(0.5) {
			s.Reply(c, s.pull.Author, s.line(answers))
		}
	}
	if s.chance(0.06) {
		s.ConvertToDraft(s.pull, s.pull.Author)
		s.after(s.pull, workday, s.leaveDraft)
		return
	}
	s.revise()
	s.askAgain()
}

func (s *proposal) askAgain() {
	s.RequestReview(s.pull, s.pull.Author, s.reviewer)
	s.after(s.pull, s.reviewWait()/2, s.review)
}

func (s *proposal) revise() {
	it := s.pull
	if s.chance(0.75) {
		s.Push(it, s.work(s.product, it.Author, s.line(commitMessages), s.Now, s.longTail(8, 1)))
		return
	}
	squashed := s.work(s.product, it.Author, it.Title, s.Now, float64(it.Additions))
	squashed.AuthoredAt = it.Commits[0].AuthoredAt
	s.ForcePush(it, it.Author, squashed)
}

func (s *proposal) merge() {
	by := choose.If(s.pull.Association == "MEMBER", s.pull.Author, s.reviewer)
	choose.If(s.product.mergeCommits, s.MergeWithCommit, s.Merge)(s.pull, by)
	s.onMerge()
}

func (s *proposal) abandon() {
	s.Comment(s.pull, s.pull.Author, "Closing this in favour of another approach.")
	s.Close(s.pull, s.pull.Author)
	if s.chance(0.1) {
		s.after(s.pull, workday, func() {
			s.Reopen(s.pull, s.pull.Author)
			s.askAgain()
		})
	} else {
		s.onGiveUp()
	}
}

func (c *company) bumpDependency(p *product) {
	name, minor := choose.Random(c.random, strings.Fields(p.dependencies)), int(c.elapsed()*40)
	title := fmt.Sprintf("Bump %s from 2.%d.%d to 2.%d.0", name, minor, c.random.IntN(6), minor+1)
	it := c.OpenPull(p.repository, c.dependabot, title, c.work(p, c.dependabot, title, c.Now, c.longTail(5, 0.8)))
	it.Body, it.HeadRef = "Updates "+name+".", fmt.Sprintf("dependabot/%s-2.%d.0", name, minor+1)
	it.Paths = []string{"dependencies.lock"}
	c.Label(it, c.dependabot, "dependencies")
	if c.chance(0.2) {
		c.after(it, 6*workday, func() {
			c.Comment(it, c.dependabot, "A newer version replaces this update.")
			c.Close(it, c.dependabot)
		})
		return
	}
	c.after(it, workday, func() {
		by := c.colleague(p, nil)
		c.Review(it, by, world.Approved, "")
		c.Merge(it, by)
	})
}
