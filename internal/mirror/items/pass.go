package items

import (
	"time"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/progress"
)

const (
	// overlap is how far behind its watermark a pass starts, for replicas that lag.
	overlap = 5 * time.Minute
	// firstRecentPage is small because most repositories have few changes, and many share a request.
	firstRecentPage = 20
	// fewestOldRows is the shortest run of old rows that can end a listing. A probe reads as many.
	fewestOldRows = 10

	stubWork = 15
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
	pullKind  = &itemKind{pullsName, "pull_requests", "PullRequest", "Pull", pullEvents, "PULL_REQUEST", "closes"}
	issueKind = &itemKind{issuesName, "issues", "Issue", "Issue", issueEvents, "ISSUE", "closed_by"}
	itemKinds = []*itemKind{pullKind, issueKind}
)

func (k *itemKind) fragment(name string) []string { return []string{k.prefix + name} }

// stubOptional is what GitHub may withhold from a stub.
var stubOptional = []string{"issueType", "parent", "duplicateOf"}

// pass brings the pull requests or the issues of one repository up to date.
type pass struct {
	*reader
	repo *stream.Repository
	kind *itemKind
	key  stream.Key
	task *progress.Task

	from      time.Time // where the coverage starts once the pass has finished
	floor     time.Time // the listing stops below it
	relisting bool      // the floor is from, and every stored item is known
	hasOpen   bool      // old open items are stored, or will be

	newestUpdate time.Time // among the probe's rows
	census       census
	hasNews      bool // an item differed from its stored copy
	hasHunted    bool // every stored item was looked up

	known    map[string]storedItem
	seen     map[string]bool
	short    map[string]storedItem // stored with a list that came short, and not fetched since
	suspects []string              // items that GitHub did not find
	work     *stream.Job

	unreadCloses []unreadClose

	total, highest int  // GitHub's count, and the highest number seen
	open           int  // GitHub's count of open items
	unlisted       int  // items that GitHub counts and does not list
	isToppingUp    bool // a second listing, which ends once all are seen
	arrivals       int  // items numbered above the last pass's highest
	announced      int  // items in the task's total that the listing has yet to reach
}

func (r *reader) newPass(repo *stream.Repository, kind *itemKind) *pass {
	p := &pass{
		reader: r, repo: repo, kind: kind, key: repo.Key(kind.stream), task: r.env.Tracker.Task(kind.stream),
		known: map[string]storedItem{}, seen: map[string]bool{}, short: map[string]storedItem{}, census: census{changed: map[int]bool{}},
	}
	wanted := repo.Spans[kind.stream]
	covered, last := r.env.Coverage.Of(p.key)
	p.from, p.highest = covered.Widened(wanted.Since), last.HighestNumber
	isFromTheFuture := covered.To.After(r.env.StartedAt.Add(overlap))
	p.relisting = r.env.Full || isFromTheFuture || !covered.Reaches(wanted.Since) || !holds(last.Fingerprint, p.parts().shape())
	p.hasOpen = wanted.Open || covered.IncludesOpen
	// Even below --since: a hole after the last pass would leave stored items stale.
	p.floor = covered.To.Add(-overlap)
	// The watermark came from a Date header, which may have been ahead. The items' own times cannot be.
	if !last.NewestUpdate.IsZero() && last.NewestUpdate.Before(p.floor) {
		p.floor = last.NewestUpdate.Add(time.Second)
	}
	if p.relisting || p.floor.Before(p.from) {
		p.floor = p.from
	}
	p.work = stream.NewJob(p.env.Queue, p.finish)
	return p
}

// consider fetches an item unless the stored copy is current.
func (p *pass) consider(s *stub) { p.considerWith(s, &linkPages{}) }

// considerWith also takes the lists of links that came with the stub.
func (p *pass) considerWith(s *stub, pages *linkPages) {
	if p.seen[s.ID] {
		return
	}
	p.seen[s.ID], p.highest = true, max(p.highest, s.Number)
	if !s.CreatedAt.Before(p.from) {
		p.census.set(s.Number, true)
	}
	stored, parts := p.known[s.ID], p.parts()
	links := p.kind.linkSets(&s.linkStub, pages, parts)
	isTrusted := !p.env.Refetch && !stored.IsPending && p.damaged[s.ID] == ""
	isCurrent := isTrusted && holds(stored.Fingerprint, s.fingerprint(parts)+linkWords(links, false))
	if isCurrent && p.detailsDiffer(s) {
		isCurrent = false
		p.takeSilentChange(s)
	}
	switch {
	case p.announced > 0:
		p.announced--
		if isCurrent {
			p.task.Advance(1)
		}
	case !isCurrent:
		p.task.AddTotal(1)
	}
	if !isCurrent {
		p.hasNews = true
		p.fetch(s)
	} else if hasLinkLists(links) && !showsSameLinks(stored.Fingerprint, links) {
		p.compareLinks(s)
	}
}

// finish runs when nothing of the pass is in flight.
func (p *pass) finish() {
	switch {
	case len(p.suspects) > 0:
		p.confirmDeleted()
	case p.work.Err != nil:
		p.env.Coverage.Fail(p.repo, p.kind.stream, p.work.Err)
	case len(p.short) > 0:
		p.retryShort()
	case len(p.unreadCloses) > 0:
		p.readClosers()
	default:
		p.reportUnlisted()
		p.env.Coverage.Cover(p.key, p.from, p.hasOpen, stream.Mark{
			Fingerprint: p.parts().shape(), Total: p.total, HighestNumber: p.highest, NewestUpdate: p.newestUpdate, Unstored: p.settledUnstored(),
		})
	}
}
