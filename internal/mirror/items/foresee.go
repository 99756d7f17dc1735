package items

import "github.com/hubtally/hubtally/internal/mirror/stream"

// foreseenRechecks is about a request's worth, which is the most that is wasted if the listing meets them all.
const foreseenRechecks = 200

// foresee sends with the probe the questions that follow it even if nothing has changed.
func (p *pass) foresee() {
	if p.relisting {
		return
	}
	// An update shortly before the last sync lies within the overlap, and is listed again.
	if _, last := p.env.Coverage.Of(p.key); last.Total > 0 && !last.NewestUpdate.Before(p.floor) {
		p.listing(last.Total).Foresee(p.env.Queue)
	}
	count := 0
	for _, item := range p.known {
		if item.IsOpen && !item.IsPending && count < foreseenRechecks {
			p.env.Queue.Foresee(p.recheckAsk(item))
			count++
		}
	}
}

// foreseeFirstAsks lets the listing of a new repository, which takes longest, begin sooner.
func foreseeFirstAsks(env *stream.Env, repo *stream.Repository) {
	for _, kind := range itemKinds {
		if covered, _ := env.Coverage.Of(repo.Key(kind.stream)); repo.Wants(kind.stream) && covered.To.IsZero() {
			env.Queue.Foresee(kind.probeAsk(repo))
			// A page of unknown length takes half a request, which is too dear for many repositories.
			if kind == pullKind && len(env.Repositories) == 1 {
				stubWalk(repo, kind.prefix+"List", 0).Foresee(env.Queue)
			}
		}
	}
}
