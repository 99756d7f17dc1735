package deployments

import (
	"cmp"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// listedPage is a page of deployments, the newest first.
type listedPage struct {
	*batch.Page[deploymentNode]
	isFirst bool
	// isDrained is set once it has all its statuses.
	isDrained bool
}

// listing walks from a cursor back to the start of the span, and saves the pages in order as their statuses become whole.
type listing struct {
	cursor   string
	expected int // rows
	// goesOn, if set, can end the walk early.
	goesOn func(page *listedPage) bool
	// reached, if set, moves the mark to the end of a page that is about to be saved.
	reached func(page *listedPage)
	then    func(err error)
}

// listAll reads the whole span, and leaves a place to resume from with each page.
func (p *pass) listAll() {
	p.list(listing{expected: p.total, reached: p.markPlace, then: func(err error) {
		if err == nil && !p.holes.Any() {
			p.env.Gaps.Set(p.holesKey())
		}
		p.afterListing(err)
	}})
}

func (p *pass) markPlace(page *listedPage) {
	if page.isFirst {
		p.mark.Total, p.mark.NewestUpdate = page.TotalCount, newestOf(page)
	}
	p.mark.ResumeFrom, p.mark.ResumeCursor = p.from, page.PageInfo.EndCursor
}

// catchUp reads back past the newest deployment of the last pass, and on until the growth of GitHub's count is explained.
// It then resumes a listing that was stopped.
func (p *pass) catchUp() {
	total, newest, unexplained := p.total, p.mark.NewestUpdate, p.total-p.mark.Total
	goesOn := func(page *listedPage) bool {
		if page.isFirst {
			total, newest = page.TotalCount, stream.Later(newest, newestOf(page))
		}
		isPast := false
		for _, n := range page.Nodes {
			if _, isKnown := p.known[n.ID]; !isKnown || n.CreatedAt.After(p.mark.NewestUpdate) {
				unexplained--
			}
			isPast = n.CreatedAt.Before(p.mark.NewestUpdate)
		}
		return !isPast || unexplained > p.holes.Rows
	}
	p.list(listing{expected: max(0, unexplained) + probed, goesOn: goesOn, then: func(err error) {
		if err == nil {
			p.mark.Total, p.mark.NewestUpdate = total, newest
		}
		if err == nil && p.mark.ResumeCursor != "" {
			p.resume()
		} else {
			p.afterListing(err)
		}
	}})
}

func (p *pass) resume() {
	p.list(listing{cursor: p.mark.ResumeCursor, expected: p.total, reached: p.markPlace, then: func(err error) {
		if err != nil { // the cursor may have expired
			p.listAll()
		} else {
			p.lookUpOlder()
		}
	}})
}

func (p *pass) afterListing(err error) {
	if err != nil {
		p.env.Coverage.Fail(p.repo, name, err)
	} else {
		p.lookUpOlder()
	}
}

func (p *pass) list(l listing) {
	var whole *stream.Job
	whole = stream.NewJob(p.env.Queue, func() { l.then(whole.Err) })
	var waiting []*listedPage
	saveDrained := func() {
		for len(waiting) > 0 && waiting[0].isDrained {
			if l.reached != nil {
				l.reached(waiting[0])
			}
			p.save(waiting[0].Nodes)
			waiting = waiting[1:]
		}
	}

	ask := stream.Ask(p.repo.ID, "Deployments", deploymentWork)
	// Each deployment's statuses are charged for, so a page is no larger than it must be.
	ask.After, ask.First = l.cursor, min(batch.MaxPage, max(probed, l.expected))
	walk := batch.Walk[deploymentNode]{Ask: ask, Path: []string{"deployments"}, Optional: []string{"nodes"}}
	isFirst := l.cursor == ""
	walk.OnPage = func(found *batch.Page[deploymentNode], _ []string) (bool, error) {
		page := &listedPage{Page: found, isFirst: isFirst}
		isFirst = false
		more, refusal := p.sift(page)
		if refusal != nil {
			whole.Fail(refusal)
			return false, nil
		}
		more = (l.goesOn == nil || l.goesOn(page)) && more
		waiting = append(waiting, page)
		whole.Add()
		var statuses *stream.Job
		statuses = stream.NewJob(p.env.Queue, func() {
			page.isDrained = statuses.Err == nil
			saveDrained()
			whole.Fail(statuses.Err)
			whole.Done()
		})
		for _, n := range page.Nodes {
			p.drain(statuses, n)
		}
		statuses.Done()
		return more && whole.Err == nil, nil
	}
	walk.OnEnd = func(listErr error) error {
		whole.Err = cmp.Or(whole.Err, listErr)
		whole.Done()
		return nil
	}
	walk.Start(p.env.Queue)
}

// sift drops a page's holes and what lies before the span, and reports whether the span goes on. It fails if the whole page was refused.
func (p *pass) sift(page *listedPage) (more bool, refusal error) {
	holes := stream.FindHoles(page.Page)
	if page.isFirst {
		newest := make([]*progress, len(page.Nodes))
		for i, n := range page.Nodes {
			if n != nil {
				newest[i] = &progress{n.ID, n.State, n.LatestStatus}
			}
		}
		p.head = fingerprint(newest)
	}
	page.Nodes = stream.Distinct(page.Nodes, func(n *deploymentNode) string { return n.ID })
	if holes.Cause != nil && len(page.Nodes) == 0 {
		return false, holes.Cause
	}
	p.holes = p.holes.Plus(holes)
	listed := len(page.Nodes)
	page.Nodes = slices.DeleteFunc(page.Nodes, func(n *deploymentNode) bool { return n.CreatedAt.Before(p.from) })
	return len(page.Nodes) == listed, nil
}

func newestOf(page *listedPage) time.Time {
	if len(page.Nodes) == 0 {
		return time.Time{}
	}
	return page.Nodes[0].CreatedAt
}
