package sample

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// DemoSize is the size of Company that fills a dashboard: about 1,500 pull requests and 600 issues.
const DemoSize = 2100

// Company makes up the organization acme with the 15 months of work that end at now.
// size is roughly the number of issues and pull requests; the eight repositories, four
// teams with their people, two boards and three discussions are there at any size.
// The same arguments give the same world.
func Company(seed uint64, now time.Time, size int) *world.World {
	return planCompany(seed, now, size).finish(seed)
}

func planCompany(seed uint64, now time.Time, size int) *company {
	end := now.UTC().Truncate(time.Second)
	start := end.AddDate(0, -15, 0)
	c := &company{agenda: agenda{World: world.New(start), random: rand.New(rand.NewPCG(seed, 0)), start: start, end: end}}
	c.hire()
	for _, plan := range productPlans() {
		c.launch(plan, size)
	}
	c.setUpBoards()
	c.AddRepository(c.org, "playground").Description = "Nothing here yet"
	c.at(c.moment(0.4), func() {
		retired := c.Repository("acme/legacy-admin")
		retired.Archived, retired.UpdatedAt = true, c.Now
	})
	// Sub-issues, blockers and the fixes for issues make up the rest.
	c.scatter(size*21/100, func() { c.fileIssue(c.anyProduct()) })
	c.scatter(size*43/100, func() { c.proposeChange(c.anyProduct()) })
	c.scatter(size*8/100, func() { c.bumpDependency(c.anyProduct()) })
	c.scatter(size*6/100, func() { c.pushDirectly(c.anyProduct()) })
	c.planMishaps(c.products[slices.IndexFunc(c.products, func(p *product) bool { return p.deploys })], size)
	c.community = c.openToPublic(seed, size)
	return c
}

// finish plays what is planned.
func (c *company) finish(seed uint64) *world.World {
	play(&c.agenda, &c.community.agenda)
	c.deliver(seed)
	c.shareCredit(seed)
	c.DeleteUser(c.Actor(deletedLogin))
	return c.World
}

// deliver adds deployments and workflow runs to the finished history. They
// have an agenda of their own, so that a change to them alters nothing else.
func (c *company) deliver(seed uint64) {
	a := &agenda{World: c.World, random: rand.New(rand.NewPCG(seed, 1)), start: c.start, end: c.end}
	for _, p := range slices.Compact(slices.Clone(c.products)) {
		if p.deploys {
			planDeployments(a, p.repository, c.releaseRobot, c.repairs)
		}
		planRuns(a, p)
	}
	play(a)
}

// deletedLogin leaves the company and later deletes the account.
const deletedLogin = "gone-gecko"

type company struct {
	agenda
	org                                 *world.Organization
	products                            []*product
	outsiders                           []*world.Actor
	dependabot, reviewBot, releaseRobot *world.Actor
	automation                          *world.Actor
	community                           *community
	repairs                             []*world.Item // merged reverts and hotfixes
}

// product is a repository with the team that works on it.
type product struct {
	productPlan
	repository   *world.Repository
	team         *world.Team
	workflow     *workflow // nil without a board
	minor, patch int
	isSwamped    bool // so first reviews come late
}

func (c *company) hire() {
	c.org = c.AddOrganization("acme")
	c.org.Name, c.org.Description = "Acme", "A made-up company"
	for _, plan := range teamPlans() {
		team := c.AddTeam(c.org, plan.name)
		for login := range strings.FieldsSeq(plan.founders) {
			c.JoinTeam(team, c.AddUser(login))
		}
		for login := range strings.FieldsSeq(plan.hires) {
			c.at(c.moment(0.1+0.8*c.random.Float64()), func() { c.JoinTeam(team, c.AddUser(login)) })
		}
		c.org.Admins = append(c.org.Admins, team.Members[0])
	}
	c.at(c.moment(0.35), func() { c.RemoveMember(c.org, c.Actor(deletedLogin)) })
	c.at(c.moment(0.7), func() { c.RemoveMember(c.org, c.Actor("roving-tern")) })
	for login := range strings.FieldsSeq(outsiderLogins) {
		c.outsiders = append(c.outsiders, c.AddUser(login))
	}
	c.dependabot, c.reviewBot = c.AddActor(world.Bot, "dependabot"), c.AddActor(world.Bot, "review-owl")
	c.releaseRobot = c.AddUser("release-robot")
	c.AddMember(c.org, c.releaseRobot)
}

func (c *company) launch(plan productPlan, size int) {
	r := c.AddRepository(c.org, plan.name)
	r.Description, r.Language, r.Private = plan.description, plan.language, plan.stars == 0
	r.Stars, r.Forks = plan.stars, plan.stars/9
	p := &product{productPlan: plan, repository: r, team: choose.Find(c.org.Teams, func(t *world.Team) bool { return t.Name == plan.teamName })}
	c.Commit(r, p.team.Members[0], "Initial commit")
	c.products = append(c.products, slices.Repeat([]*product{p}, plan.weight)...)
	releases := 1 + size*plan.weight/300
	for i := range releases {
		due := c.moment((float64(i) + c.random.Float64()) / float64(releases))
		c.at(addWorkingTime(due, time.Duration(c.random.Int64N(int64(workday)))), func() { c.ship(p) })
	}
}

func (c *company) anyProduct() *product {
	return choose.Random(c.random, choose.Filter(c.products, func(p *product) bool { return !p.repository.Archived }))
}

// colleague picks a member of the product's team other than the given one, or now and then of another team.
func (c *company) colleague(p *product, other *world.Actor) *world.Actor {
	team := choose.If(c.chance(0.08), choose.Random(c.random, c.org.Teams), p.team)
	return favourite(c.random, choose.Without(team.Members, other))
}

func (c *company) ship(p *product) {
	if p.repository.Archived {
		return
	}
	tag, candidate := fmt.Sprintf("v1.%d.0-rc.%d", p.minor+1, len(p.repository.Releases)), c.chance(0.12)
	if !candidate {
		p.patch++
		if c.chance(0.4) {
			p.minor, p.patch = p.minor+1, 0
		}
		tag = fmt.Sprintf("v1.%d.%d", p.minor, p.patch)
	}
	notes := "Latest change: " + p.repository.Head.Headline()
	c.Commit(p.repository, c.releaseRobot, "Release "+tag)
	release := c.Release(p.repository, c.releaseRobot, tag)
	release.Prerelease, release.Description = candidate || p.prereleasesOnly, notes
}

// pushDirectly commits to the default branch, often from an address that no account has.
func (c *company) pushDirectly(p *product) {
	by := c.colleague(p, nil)
	commit := c.Commit(p.repository, by, c.phrase(p, choreTitles))
	commit.Additions, commit.Deletions = 1+c.random.IntN(20), c.random.IntN(10)
	if c.chance(0.4) {
		commit.Author = world.Signature{Name: by.Login, Email: by.Login + "@laptop.example.com"}
		commit.Committer = commit.Author
	}
}

// phrase fills one of the patterns, which are a line each, with a part of the product.
func (c *company) phrase(p *product, patterns string) string {
	return c.phraseAbout(c.part(p), patterns)
}

func (c *company) part(p *product) string {
	return choose.Random(c.random, strings.Split(p.parts, ", "))
}

func (c *company) phraseAbout(part, patterns string) string {
	text := strings.ReplaceAll(c.line(patterns), "%s", part)
	return strings.ToUpper(text[:1]) + text[1:]
}

func (c *company) line(lines string) string {
	return choose.Random(c.random, strings.Split(lines, "\n"))
}
