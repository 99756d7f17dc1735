package commits

import (
	"cmp"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

func (b *branch) walk(fragment, tip string) batch.Walk[Node] {
	return batch.Walk[Node]{
		Ask:  batch.Ask{ID: b.repo.ID, Fragments: []string{fragment}, Args: []batch.Arg{batch.Text("tip", "GitObjectID!", tip)}, Work: commitWork},
		Path: []string{"object", "history"}, Optional: []string{"nodes"},
	}
}

func (b *branch) holesKey() stream.Key { return stream.ListKey(b.repo.ID, name) }

func (b *branch) reportHoles(holes stream.Holes) {
	gap := holes.Gap(b.repo.Name, b.repo.ID, "commits or their parents", "commits")
	gap.Remedy = "`hubtally sync --full` asks again"
	b.env.Gaps.Set(b.holesKey(), gap)
}

// walkAll stores the history below tip page by page, each with the place to resume from,
// and then deletes the commits that it did not meet, unless the history had holes.
func (b *branch) walkAll(tip, cursor string) {
	walk, wanted := b.walk("History", tip), &cutoff{from: b.from, awaited: b.counted}
	walk.Ask.After, walk.IsLong = cursor, true
	var holes stream.Holes
	var refusal error // of a whole page, which is a refusal of the stream
	hadHoles := cursor != "" && b.env.Gaps.Has(b.holesKey())
	older := b.newOlderHalf(tip, cursor == "" && !b.env.Sink.DoubtsStored())
	pausedAt := "" // the cursor, once all that is left is the older half
	walk.OnPage = func(page *batch.Page[Node], _ []string) (bool, error) {
		found := stream.FindHoles(page)
		nodes := stream.Distinct(page.Nodes, func(n *Node) string { return n.OID })
		if found.Cause != nil && len(nodes) == 0 {
			refusal = found.Cause
			return false, nil
		}
		shared := older.follow(nodes)
		nodes, orphans, err := b.spareParents(nodes)
		if err != nil {
			return false, err
		}
		found.Rows += orphans
		if found.Any() {
			holes = holes.Plus(found)
			b.reportHoles(holes)
			older.giveUp()
		}
		nodes = wanted.keep(nodes)
		b.save(nodes, tip, &stream.Mark{Fingerprint: fingerprint(""), ResumeOID: tip, ResumeCursor: page.PageInfo.EndCursor, ResumeFrom: b.from})
		b.env.Tracker.Task(name).Advance(max(0, len(nodes)-shared))
		if older.isAllThatIsLeft() && page.PageInfo.HasNextPage && !wanted.isPassed() {
			pausedAt = page.PageInfo.EndCursor
		}
		return pausedAt == "" && !wanted.isPassed(), nil
	}
	conclude := func(listErr error) {
		if listErr == nil && !hadHoles && !holes.Any() {
			b.env.Gaps.Set(b.holesKey())
			b.prune(tip, b.from)
		}
		switch {
		case listErr != nil && (cursor != "" || tip != b.tip): // the cursor has expired, or that tip is gone
			b.walkAll(b.tip, "")
		case listErr != nil:
			b.env.Coverage.Fail(b.repo, name, listErr)
		case tip != b.tip:
			b.catchUp(tip)
		default:
			b.finish()
		}
	}
	walk.OnEnd = func(listErr error) error {
		if pausedAt == "" {
			older.giveUp()
			conclude(cmp.Or(listErr, refusal))
			return nil
		}
		older.await(func(isWhole bool) {
			if isWhole {
				conclude(nil)
				return
			}
			b.env.Gaps.Set(b.holesKey()) // this far there were none
			b.walkAll(tip, pausedAt)
		})
		return nil
	}
	walk.Start(b.env.Queue)
}

// cutoff follows a walk down to the start of the wanted history.
type cutoff struct {
	from      time.Time
	oldInARow int
	// awaited is how many wanted commits are known to be still to come. Wrong dates can put them behind many old ones.
	awaited int
}

// keep takes each page in turn, and leaves out the commits from before that start.
func (c *cutoff) keep(nodes []*Node) (kept []*Node) {
	for _, n := range nodes {
		c.oldInARow++
		if !n.CommittedDate.Before(c.from) {
			kept, c.oldInARow = append(kept, n), 0
			c.awaited--
		}
	}
	return kept
}

func (c *cutoff) isPassed() bool { return c.oldInARow >= olderInARow && c.awaited <= 0 }

// spareParents counts the commits of which a parent came as null, and leaves out those that are stored, whose rows may know more.
func (b *branch) spareParents(nodes []*Node) (kept []*Node, orphans int, err error) {
	var oids []string
	for _, n := range nodes {
		if !n.Parents.IsWhole() {
			oids = append(oids, n.OID)
		}
	}
	if len(oids) == 0 {
		return nodes, 0, nil
	}
	stored, err := stream.Select[string](b.env, "SELECT oid FROM commits WHERE repository_id = ? AND oid IN (SELECT unnest(?::VARCHAR[]))", b.repo.ID, oids)
	return slices.DeleteFunc(nodes, func(n *Node) bool { return slices.Contains(stored, n.OID) }), len(oids), err
}

// catchUp stores the commits that the tip has and oldTip had not. Stopping at oldTip would
// lose those that a merge brought with older dates, so it goes on until every parent of a
// new commit is accounted for. They are stored together, since half of them prove nothing.
func (b *branch) catchUp(oldTip string) {
	var added []*Node
	edge, hasHole := newFrontier(), false
	edge.stopAt(oldTip)
	walk := b.walk("History", b.tip)
	walk.Ask.First = firstCatchUpPage
	walk.OnPage = func(page *batch.Page[Node], _ []string) (bool, error) {
		for _, n := range page.Nodes {
			// Past a hole no parent can be accounted for, so the whole history is walked instead.
			hasHole = lacksParents(n) || len(page.Refusals) > 0
			if hasHole {
				return false, nil
			}
			if !edge.isBehind(n) {
				added = append(added, n)
			}
			edge.pass(n)
			if edge.isClosed() {
				return false, nil
			}
		}
		return edge.hasMetBase() || len(added) < maxCatchUp, nil
	}
	walk.OnEnd = func(listErr error) error {
		switch {
		case listErr != nil:
			b.env.Coverage.Fail(b.repo, name, listErr)
		case hasHole || !edge.hasMetBase(): // a force push, or another default branch
			b.walkAll(b.tip, "")
		default:
			b.save(added, b.tip, &stream.Mark{Fingerprint: fingerprint(b.tip)})
			b.env.Tracker.Task(name).Advance(len(added))
			b.finish()
		}
		return nil
	}
	walk.Start(b.env.Queue)
}

// save stores commits, together with the mark that they reach, if there is one.
func (b *branch) save(nodes []*Node, tip string, reached *stream.Mark) {
	rows := make([]commitRow, len(nodes))
	for i, n := range nodes {
		rows[i] = commitRow{n.Columns(b.env.Accounts), b.repo.ID, n.Parents.TotalCount, tip, n.parentOIDs()}
	}
	b.env.Sink.Write(func(c *stream.Changes) {
		stream.HookOf[counter](c)
		for _, row := range rows {
			warehouse.Replace(&c.Batch, stream.Scope("commits", "repository_id", "oid"), []string{b.repo.ID, row.OID}, row)
		}
		if reached != nil {
			b.env.Coverage.SetMark(c, b.repo.Key(name), *reached)
		}
	})
}
