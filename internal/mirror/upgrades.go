package mirror

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// upgrade is a change of hubtally that makes a sync fetch history for repositories that are already stored.
type upgrade struct {
	stream string
	// adds names what the sync brings. The number of items takes the place of its %s.
	adds string
}

// upgrades has a line for each new default stream, and each raised version of one. Only ever append:
// a repository's marks store how many of them its last sync knew.
var upgrades = []upgrade{
	{"commits", "the parents of commits (%s)"},
	{"releases", "the commits of releases (%s)"},
	{"deployments", "deployments (%s)"},
	{"discussions", "discussions (%s)"},
	{"commits", "the co-authors of commits (%s)"},
	{"pulls", "the co-authors of pull requests (%s, newest first)"},
}

// announceUpgrades tells what this sync will add to the repositories that an older hubtally synced last.
// The figures come from a dry run of the streams concerned.
func (p *plan) announceUpgrades(client *github.Client) error {
	if p.request.DryRun || p.request.Verify {
		return nil
	}
	behind, oldest := p.repositoriesBehind()
	if len(behind) == 0 {
		return nil
	}
	estimate, err := p.estimate(client, behind, upgrades[oldest:])
	if err != nil {
		return err
	}
	var adds []string
	pointsOf := map[string]int{}
	for _, u := range upgrades[oldest:] {
		if items, points := estimate.Of(u.stream); items > 0 {
			adds, pointsOf[u.stream] = append(adds, fmt.Sprintf(u.adds, termtext.Number(items))), points
		}
	}
	total := 0
	for _, points := range pointsOf {
		total += points
	}
	if len(adds) > 0 {
		unit := "points"
		if total == 1 {
			unit = "point"
		}
		takes, _ := Duration(total, len(behind), client.Status(), client.Now())
		p.env.Tracker.Tell(fmt.Sprintf("this first sync after an upgrade adds %s. That takes about %s %s and %s, once",
			strings.Join(adds, ", "), termtext.Number(total), unit, termtext.Duration(takes)))
	}
	return nil
}

// repositoriesBehind gives copies that want only the streams with an upgrade that is new to them, and the position of the oldest of those.
func (p *plan) repositoriesBehind() (behind []*stream.Repository, oldest int) {
	known := p.env.Coverage.UpgradesKnown()
	oldest = len(upgrades)
	for _, repo := range p.env.Repositories {
		seen, wasSynced := known[repo.ID]
		if !wasSynced {
			continue
		}
		narrowed := *repo
		narrowed.Spans, narrowed.ReadAhead = map[string]stream.Span{}, map[string]bool{}
		for _, u := range upgrades[min(seen, len(upgrades)):] {
			if repo.Wants(u.stream) {
				narrowed.Spans[u.stream] = repo.Spans[u.stream]
			}
		}
		if len(narrowed.Spans) > 0 {
			behind, oldest = append(behind, &narrowed), min(oldest, seen)
		}
	}
	return behind, oldest
}

// estimate is a dry run of the upgraded streams, which leaves no trace in the sync's own state.
func (p *plan) estimate(client *github.Client, repositories []*stream.Repository, pending []upgrade) (*Estimate, error) {
	env, result := *p.env, &Result{}
	env.Repositories, env.Tracker = repositories, nil
	env.Sink = newSink(Request{DryRun: true}, syncSink{env: &env, result: result})
	if err := env.Load(client.Now); err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(Streams(), func(name string) bool {
		return slices.ContainsFunc(pending, func(u upgrade) bool { return u.stream == name })
	})
	var targets []*resolution
	for _, one := range p.targets {
		narrowed := *one.target
		narrowed.Skip = slices.Concat(one.Skip, others)
		targets = append(targets, &resolution{&narrowed, one.repository, one.err})
	}
	return result.Estimate, collect(&env, targets)
}
