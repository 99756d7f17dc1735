package mirror

import (
	"context"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	// commitWork keeps a request far below the 75 histories at which GitHub times out.
	commitWork = 4
	// olderInARow ends a walk: one commit before --since proves nothing, as clocks are often wrong.
	olderInARow = 20
	// maxCatchUp is how far a walk looks for the old tip before it takes the history for rewritten.
	maxCatchUp = 2000
	// firstCatchUpPage is small because each commit's parents are charged for.
	firstCatchUpPage = 30
)

type commitNode struct {
	OID, MessageHeadline        string
	AuthoredDate, CommittedDate time.Time
	Author                      struct {
		Name, Email string
		User        *actorNode
	}
	Parents batch.Page[gitObject]
}

type commitColumns struct {
	OID         string    `db:"oid"`
	Headline    string    `db:"headline"`
	AuthorID    string    `db:"author_id,null"`
	AuthorName  string    `db:"author_name,null"`
	AuthorEmail string    `db:"author_email,null"`
	AuthoredAt  time.Time `db:"authored_at"`
	CommittedAt time.Time `db:"committed_at"`
}

type commitRow struct {
	commitColumns
	RepositoryID string `db:"repository_id"`
	ParentCount  int    `db:"parent_count"`
	SeenFromOID  string `db:"seen_from_oid"`
}

var commitScope = scope("commits", "repository_id", "oid")

func (r *run) commitColumns(n *commitNode) commitColumns {
	return commitColumns{n.OID, n.MessageHeadline, r.actorID(n.Author.User), n.Author.Name, n.Author.Email, n.AuthoredDate, n.CommittedDate}
}

func countCommits(sign int) step {
	return func(ctx context.Context, lease *warehouse.Lease, tally *Tally) error {
		counts, err := warehouse.Select[int](ctx, lease, "SELECT count(*) FROM commits")
		for _, n := range counts {
			tally.New += sign * n
		}
		return err
	}
}

// branch brings the commits of one default branch up to date.
type branch struct {
	*run
	repo *repository
	key  streamKey
	tip  string
	from time.Time // where the coverage starts once it is done
}

func (r *run) probeCommits(repo *repository) {
	if !repo.wants(Commits) {
		return
	}
	r.queue.Add(batch.Ask{ID: repo.ID, Fragments: []string{"BranchTip"}, Work: probeWork, Done: func(answer batch.Answer) error {
		var probe struct{ DefaultBranchRef struct{ Target gitObject } }
		if _, err := answer.Decode(&probe); err != nil {
			r.loseStream(repo, Commits, err)
			return nil
		}
		b := &branch{run: r, repo: repo, key: streamKey{repo.ID, Commits}, tip: probe.DefaultBranchRef.Target.OID}
		b.start()
		return nil
	}})
}

func (b *branch) start() {
	since, covered, last := b.repo.spans[Commits].since, b.stored.coverage[b.key], b.stored.marks[b.key]
	b.from = covered.widened(since)
	isUnfinished := last.ResumeOID != ""
	isWhole := covered.reaches(since) && !isUnfinished && !b.request.Refetch
	switch {
	case b.request.Verify && b.tip != "" && isWhole && b.tip == last.Fingerprint:
		b.verify()
	case isWhole && b.tip == last.Fingerprint:
		b.finish()
	case b.tip == "": // an empty repository
		b.prune("", time.Time{})
		b.finish()
	case b.request.Verify:
		if b.find(Stale, b.repo.Name, Commits); !b.onlyLooks() {
			b.walkAll(b.tip, "")
		}
	case b.result.Estimate != nil:
		b.estimate(isWhole)
	case isWhole && last.Fingerprint != "":
		b.catchUp(last.Fingerprint)
	case isUnfinished && !b.from.Before(last.ResumeFrom) && !b.request.Refetch:
		b.from = last.ResumeFrom
		b.walkAll(last.ResumeOID, last.ResumeCursor)
	default:
		b.walkAll(b.tip, "")
	}
}

func (b *branch) finish() { b.cover(b.key, b.from, true, mark{Fingerprint: b.tip}) }

func (b *branch) walk(fragment, tip string) batch.Walk[commitNode] {
	return batch.Walk[commitNode]{
		Ask:  batch.Ask{ID: b.repo.ID, Fragments: []string{fragment}, Args: []batch.Arg{batch.Text("tip", "GitObjectID!", tip)}, Work: commitWork},
		Path: []string{"object", "history"},
	}
}

// walkAll stores the history below tip page by page, each with the place to resume from,
// and then deletes the commits that it did not meet.
func (b *branch) walkAll(tip, cursor string) {
	walk, older := b.walk("History", tip), 0
	walk.Ask.After = cursor
	walk.OnPage = func(page *batch.Page[commitNode], _ []string) (bool, error) {
		var wanted []*commitNode
		for _, n := range page.Nodes {
			if older++; !n.CommittedDate.Before(b.from) {
				wanted, older = append(wanted, n), 0
			}
		}
		b.save(wanted, tip, mark{ResumeOID: tip, ResumeCursor: page.PageInfo.EndCursor, ResumeFrom: b.from})
		return older < olderInARow, nil
	}
	walk.OnEnd = func(broke error) error {
		switch {
		case broke != nil && (cursor != "" || tip != b.tip): // the cursor has expired, or that tip is gone
			b.walkAll(b.tip, "")
		case broke != nil:
			b.loseStream(b.repo, Commits, broke)
		case tip != b.tip:
			b.prune(tip, b.from)
			b.catchUp(tip)
		default:
			b.prune(tip, b.from)
			b.finish()
		}
		return nil
	}
	walk.Start(b.queue)
}

// catchUp stores the commits that the tip has and oldTip had not. Stopping at oldTip would
// lose those that a merge brought with older dates, so it goes on until every parent of a
// new commit is accounted for. They are stored together, since half of them prove nothing.
func (b *branch) catchUp(oldTip string) {
	var added []*commitNode
	old, awaited := map[string]bool{oldTip: true}, map[string]bool{}
	metOldTip := false
	walk := b.walk("HistoryWithParents", b.tip)
	walk.Ask.First = firstCatchUpPage
	walk.OnPage = func(page *batch.Page[commitNode], _ []string) (bool, error) {
		for _, n := range page.Nodes {
			if !n.Parents.IsWhole() {
				metOldTip = false
				return false, nil
			}
			metOldTip = metOldTip || n.OID == oldTip
			delete(awaited, n.OID)
			if !old[n.OID] {
				added = append(added, n)
			}
			for _, parent := range n.Parents.Nodes {
				if old[n.OID] {
					old[parent.OID] = true
					delete(awaited, parent.OID)
				} else if !old[parent.OID] {
					awaited[parent.OID] = true
				}
			}
			if metOldTip && len(awaited) == 0 {
				return false, nil
			}
		}
		return metOldTip || len(added) < maxCatchUp, nil
	}
	walk.OnEnd = func(broke error) error {
		switch {
		case broke != nil:
			b.loseStream(b.repo, Commits, broke)
		case !metOldTip: // a force push, or another default branch
			b.walkAll(b.tip, "")
		default:
			b.save(added, b.tip, mark{Fingerprint: b.tip})
			b.finish()
		}
		return nil
	}
	walk.Start(b.queue)
}

func (b *branch) save(nodes []*commitNode, tip string, reached mark) {
	rows := make([]commitRow, len(nodes))
	for i, n := range nodes {
		rows[i] = commitRow{b.commitColumns(n), b.repo.ID, n.Parents.TotalCount, tip}
	}
	b.write(func(c *changes) {
		c.hasCommits = true
		for _, row := range rows {
			warehouse.Replace(&c.Batch, commitScope, []string{b.repo.ID, row.OID}, row)
		}
		b.setMark(c, b.key, reached)
	})
	b.tracker.Task(Commits).Advance(len(rows))
}

// prune deletes the commits since from that the walk from tip did not meet. It spares those
// of the present tip, which a catch-up may add in the same commit.
func (b *branch) prune(tip string, from time.Time) {
	b.write(func(c *changes) {
		c.after = append(c.after, func(ctx context.Context, lease *warehouse.Lease, tally *Tally) error {
			deleted, err := lease.Exec(ctx, "DELETE FROM commits WHERE repository_id = ? AND seen_from_oid NOT IN (?, ?) AND committed_at >= ?",
				b.repo.ID, tip, b.tip, from)
			tally.Deleted += int(deleted)
			return err
		})
	})
}
