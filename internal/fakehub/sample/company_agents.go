package sample

import (
	"math/rand/v2"
	"slices"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// shareCredit gives the finished history its co-authors and its coding agents, whose use grows as the months pass.
// It has a random source of its own, so that a change to it alters nothing else.
func (c *company) shareCredit(seed uint64) {
	random := rand.New(rand.NewPCG(seed, 17))
	agent := c.AddActor(world.Bot, "copilot-swe-agent")
	for _, p := range slices.Compact(slices.Clone(c.products)) {
		for _, it := range p.repository.Pulls {
			if it.Author == nil || it.Author.Kind != world.User || it.CrossRepository || slices.Contains(c.repairs, it) {
				continue
			}
			elapsed := float64(it.CreatedAt.Sub(c.start)) / float64(c.end.Sub(c.start))
			switch draw := random.Float64(); {
			case draw < 0.06:
				partner := choose.Random(random, choose.Without(p.team.Members, it.Author))
				if partner.CreatedAt.Before(it.CreatedAt) {
					addCoauthor(it, partner.Login, partner.Email)
				}
			case draw < 0.06+0.3*elapsed:
				addCoauthor(it, "Claude", "noreply@anthropic.com")
			case draw > 1-0.12*(elapsed-0.5) && len(it.Reviews) > 0:
				handOver(it, agent)
			}
		}
	}
}

// writtenCommits are a pull request's own commits, and the one that squashed them.
func writtenCommits(it *world.Item) []*world.Commit {
	if it.MergeCommit == nil || len(it.MergeCommit.Parents) > 1 {
		return it.Commits
	}
	return append(slices.Clone(it.Commits), it.MergeCommit)
}

func addCoauthor(it *world.Item, name, email string) {
	for _, commit := range writtenCommits(it) {
		commit.AddCoauthor(name, email)
	}
}

// handOver makes a pull request an agent's, with the person who asked for it as co-author.
func handOver(it *world.Item, agent *world.Actor) {
	addCoauthor(it, it.Author.Login, it.Author.Email)
	for _, commit := range writtenCommits(it) {
		commit.Author = world.Signature{Name: agent.Login + "[bot]", Email: "198982749+Copilot@users.noreply.github.com", User: agent}
	}
	for _, review := range it.Reviews {
		if review.Author == it.Author {
			review.Author = agent
			for _, comment := range review.Comments {
				comment.Author = agent
			}
		}
	}
	it.Author = agent
}
