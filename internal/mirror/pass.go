package mirror

import (
	"time"

	"github.com/hubtally/hubtally/internal/terminal/progress"
)

const (
	// overlap is how far behind its watermark a pass starts, for replicas that lag.
	overlap = 5 * time.Minute
	// firstRecentPage is small because most repositories have few changes, and many share a request.
	firstRecentPage = 20

	probeWork = 10
	stubWork  = 15
)

// itemKind is what differs between pull requests and issues.
type itemKind struct {
	stream, table, graphQLType string
	prefix                     string // of its fragments' names
	events                     []string
	cardType                   string
	closingType                string // of a link from such an item to the other kind
}

var (
	pullKind  = &itemKind{Pulls, "pull_requests", "PullRequest", "Pull", pullEvents, "PULL_REQUEST", "closes"}
	issueKind = &itemKind{Issues, "issues", "Issue", "Issue", issueEvents, "ISSUE", "closed_by"}
	itemKinds = []*itemKind{pullKind, issueKind}
)

func (k *itemKind) fragment(name string) []string { return []string{k.prefix + name} }

// stubOptional is what GitHub may withhold from a stub.
var stubOptional = []string{"issueType", "parent", "duplicateOf"}

// pass brings the pull requests or the issues of one repository up to date.
type pass struct {
	*run
	repo *repository
	kind *itemKind
	key  streamKey
	task *progress.Task

	from      time.Time // where the coverage starts once the pass has finished
	floor     time.Time // the listing stops below it
	relisting bool      // the floor is from, and every stored item is known
	hasOpen   bool      // old open items are stored, or will be

	known    map[string]storedItem
	seen     map[string]bool
	suspects []string // items that GitHub did not find
	work     *countdown
	broke    error

	total, highest int  // GitHub's count, and the highest number seen
	open           int  // GitHub's count of open items
	unlisted       int  // items that GitHub counts and does not list
	isToppingUp    bool // a second listing, which ends once all are seen
	arrivals       int  // items numbered above the last pass's highest
	announced      int  // items in the task's total that the listing has yet to reach
}

func (r *run) newPass(repo *repository, kind *itemKind) *pass {
	p := &pass{
		run: r, repo: repo, kind: kind, key: streamKey{repo.ID, kind.stream}, task: r.tracker.Task(kind.stream),
		known: map[string]storedItem{}, seen: map[string]bool{},
	}
	wanted, covered, last := repo.spans[kind.stream], r.stored.coverage[p.key], r.stored.marks[p.key]
	p.from, p.highest = covered.widened(wanted.since), last.HighestNumber
	p.relisting = r.request.Full || !covered.reaches(wanted.since) || !holds(last.Fingerprint, p.parts().shape())
	p.hasOpen = wanted.open || covered.IncludesOpen
	// Even below --since: a hole after the last pass would leave stored items stale.
	if p.floor = covered.To.Add(-overlap); p.relisting || p.floor.Before(p.from) {
		p.floor = p.from
	}
	p.work = newCountdown(p.finish)
	return p
}

func (r *run) startPasses() error {
	var passes []*pass
	for _, repo := range r.repositories {
		for _, kind := range itemKinds {
			if repo.wants(kind.stream) {
				repo.passes[kind] = r.newPass(repo, kind)
				passes = append(passes, repo.passes[kind])
			}
		}
	}
	if err := r.loadDamage(); err != nil {
		return err
	}
	if err := r.loadItems(passes); err != nil {
		return err
	}
	for _, p := range passes {
		p.probe(p.takeProbe)
	}
	return nil
}

// consider fetches an item unless the stored copy is current.
func (p *pass) consider(s *stub) {
	if p.seen[s.ID] {
		return
	}
	p.seen[s.ID], p.highest = true, max(p.highest, s.Number)
	stored, parts := p.known[s.ID], p.parts()
	links := p.kind.linkSets(&s.linkStub, &linkPages{}, parts)
	isCurrent := !p.request.Refetch && !stored.IsPending && p.damaged[s.ID] == "" && holds(stored.Fingerprint, s.fingerprint(parts)+linkWords(links, false))
	switch {
	case p.announced > 0:
		if p.announced--; isCurrent {
			p.task.Advance(1)
		}
	case !isCurrent:
		p.task.AddTotal(1)
	}
	if !isCurrent {
		p.fetch(s)
	} else if hasLinkLists(links) && p.result.Estimate == nil {
		p.compareLinks(s)
	}
}

// finish runs when nothing of the pass is in flight.
func (p *pass) finish() {
	switch {
	case len(p.suspects) > 0:
		p.confirmDeleted()
	case p.broke != nil:
		p.loseStream(p.repo, p.kind.stream, p.broke)
	default:
		p.reportUnlisted()
		p.cover(p.key, p.from, p.hasOpen, mark{Fingerprint: p.parts().shape(), Total: p.total, HighestNumber: p.highest})
	}
}
