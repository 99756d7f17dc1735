package sample

import (
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// The sizes of company that have one of each.
const (
	itemsPerNewcomer   = 90
	itemsPerDiscussion = 35
	itemsPerQuietPull  = 170
	itemsPerConflict   = 70
	itemsPerUnseenBug  = 400
)

// quietLogin is an outsider who contributes steadily, and stops some months before the end.
const quietLogin = "shy-pangolin"

const triageLabel = "needs-triage"

// community is what people outside the company do. It is the same company with
// an agenda of its own, so that its random numbers leave the staff's story as it is.
type community struct {
	*company
	public    []*product
	newcomers int
}

func (c *company) openToPublic(seed uint64, size int) *community {
	own := *c
	own.agenda = agenda{World: c.World, random: rand.New(rand.NewPCG(seed, 2)), start: c.start, end: c.end}
	own.outsiders = slices.Clone(c.outsiders)
	m := &community{company: &own, public: choose.Filter(c.products, func(p *product) bool { return !p.repository.Private })}
	m.planDiscussions(size / itemsPerDiscussion)
	m.planQuietRegular(size / itemsPerQuietPull)
	if count := size / itemsPerNewcomer; count > 1 {
		m.scatter(count, m.arrive)
		// The last week always has someone to thank, and someone who waits.
		m.at(m.end.Add(-5*day), func() { m.mergeAtOnce(m.anyPublic(), m.newcomer()) })
		m.at(m.end.Add(-3*day), func() { m.offer(m.anyPublic(), m.newcomer()) })
	}
	m.scatter(size/itemsPerConflict, m.findConflict)
	for i := range size / itemsPerUnseenBug {
		m.at(m.end.Add(-time.Duration(30+70*i*i)*time.Hour), m.reportUnseenBug)
	}
	return m
}

func (m *community) anyPublic() *product { return choose.Random(m.random, m.public) }

func (m *community) anyOutsider() *world.Actor { return choose.Random(m.random, m.outsiders) }

// newcomer makes an account with a login that no other has, for the first 400.
func (m *community) newcomer() *world.Actor {
	moods, animals := strings.Fields(newcomerMoods), strings.Fields(newcomerAnimals)
	n := m.newcomers
	m.newcomers++
	login := moods[(n+n/len(animals))%len(moods)] + "-" + animals[n%len(animals)]
	a := m.Actor(login)
	if a == nil {
		a = m.AddUser(login)
		m.outsiders = append(m.outsiders, a)
	}
	return a
}

// arrive opens someone's first pull request. Those who get no word never come back.
func (m *community) arrive() {
	p, by := m.anyPublic(), m.newcomer()
	if m.chance(0.2) {
		m.offer(p, by)
		return
	}
	m.contribute(p, by)
}

func (m *community) contribute(p *product, by *world.Actor) {
	s := m.propose(p, by, m.part(p), choose.Random(m.random, []string{fixTitles, choreTitles}))
	s.onMerge = func() {
		if m.chance(0.5) {
			m.after(s.pull, 20*workday, func() { m.contribute(p, by) })
		}
	}
}

// offer opens a pull request from a fork, and plans nothing more for it.
func (m *community) offer(p *product, by *world.Actor) *world.Item {
	title := m.phrase(p, fixTitles)
	it := m.OpenPull(p.repository, by, title, m.work(p, by, title, m.Now, m.longTail(20, 0.8)))
	it.Body, it.CrossRepository = m.line(outsiderPullBodies), true
	return it
}

func (m *community) mergeAtOnce(p *product, by *world.Actor) {
	it := m.offer(p, by)
	m.at(addWorkingTime(m.Now, 3*time.Hour), func() {
		maintainer := m.colleague(p, nil)
		m.Review(it, maintainer, world.Approved, "Thank you, this is just what it needed.")
		m.Merge(it, maintainer)
	})
}

// planQuietRegular keeps the account out of the outsiders, who go on asking and reporting until the end.
func (m *community) planQuietRegular(pulls int) {
	for i := range pulls {
		m.at(m.moment(0.74-0.5*float64(i)/float64(pulls)), func() {
			if m.Actor(quietLogin) == nil {
				m.AddUser(quietLogin)
			}
			m.mergeAtOnce(m.public[0], m.Actor(quietLogin))
		})
	}
}

// reportUnseenBug opens an issue that still waits for triage at the end.
func (m *community) reportUnseenBug() {
	p := m.anyPublic()
	part := m.part(p)
	it := m.OpenIssue(p.repository, m.anyOutsider(), m.phraseAbout(part, bugTitles))
	it.Body = m.phraseAbout(part, bugDetails)
	m.Label(it, it.Author, triageLabel)
}

// findConflict labels an open pull request. Only an author who has had a review comes back to rebase it.
func (m *community) findConflict() {
	p := m.anyPublic()
	it := choose.Random(m.random, choose.Filter(p.repository.Pulls, isOpenPull))
	if it == nil {
		return
	}
	m.Label(it, m.reviewBot, "needs-rebase")
	m.after(it, workday, func() {
		if len(it.Reviews) > 0 {
			m.Unlabel(it, m.reviewBot, "needs-rebase")
		}
	})
}

// receive follows a new issue. A public repository's template labels it, until someone has had a look.
func (m *community) receive(t *ticket) {
	it, p := t.issue, t.product
	if t.kind.name == "Bug" && m.chance(choose.If(p.repository.Private, 0.25, 0.7)) {
		m.at(m.Now.Add(10*time.Minute), func() { m.Comment(it, it.Author, m.phraseAbout(t.part, bugDetails)) })
	}
	if p.repository.Private {
		return
	}
	m.Label(it, it.Author, triageLabel)
	if m.chance(0.15) {
		return
	}
	m.after(it, 2*workday, func() {
		by := m.colleague(p, it.Author)
		m.Unlabel(it, by, triageLabel)
		if it.IsOpen() && m.chance(0.4) {
			m.askForDetails(it, by)
		}
	})
}

func (m *community) askForDetails(it *world.Item, by *world.Actor) {
	m.Comment(it, by, "Could you run it again with `--verbose`, and paste the output here?")
	m.Label(it, by, "needs-info")
	if m.chance(0.75) {
		m.after(it, 4*workday, func() {
			m.Comment(it, it.Author, "Here is the end of it:\n\n```\nretry 3 of 3 failed: context deadline exceeded\n```")
			m.Unlabel(it, by, "needs-info")
		})
	}
}
