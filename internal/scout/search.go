package scout

import (
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	// Searches are slow, so one page of 100 results, or ten counts, fills a request.
	resultWork = 30
	countWork  = 300
)

type doneSliceRow struct {
	Crawl  string    `db:"crawl"`
	Search string    `db:"search"`
	From   int64     `db:"created_from"`
	To     int64     `db:"created_to"`
	DoneAt time.Time `db:"done_at"`
}

// search reads every slice, except those that an interrupted run of this crawl has done.
func (c *crawl) search() error {
	if _, err := c.loadStored(""); err != nil {
		return err
	}
	done := map[string][]interval{}
	oldest := c.client.Now().Add(-resumableFor)
	c.write().first.Exec("DELETE FROM scout.done_slices WHERE done_at < ?", oldest)
	rows, err := selectRows[doneSliceRow](c.job, "FROM scout.done_slices WHERE crawl = ? AND done_at >= ?", c.key(), oldest)
	if err != nil {
		return err
	}
	for _, row := range rows {
		done[row.Search] = append(done[row.Search], interval{row.From, row.To})
	}
	c.result.Resumed = len(rows)
	for _, s := range c.Search.slices(c.Shard, c.client.Now()) {
		for _, left := range s.created.without(done[s.search]) {
			s.created = left
			c.splitOrRead(s)
		}
	}
	if err := c.runQueue(); err != nil {
		return err
	}
	c.isSearched = c.Errors == 0
	c.tracker.Task("search").Finish()
	return nil
}

func (s slice) arg() []batch.Arg { return []batch.Arg{batch.Text("query", "String!", s.String())} }

// countMatches asks how many repositories a slice has.
func (j *job) countMatches(s slice, take func(matches int)) {
	j.queue.Add(batch.Ask{Fragments: []string{"Count"}, Args: s.arg(), Work: countWork, Done: func(answer batch.Answer) error {
		var found struct{ RepositoryCount int }
		if _, err := answer.Decode(&found); err != nil {
			j.fail("the search "+s.String(), err)
		} else {
			take(found.RepositoryCount)
		}
		return nil
	}})
}

// splitOrRead splits a slice until its parts are under GitHub's cap, and reads them.
func (c *crawl) splitOrRead(s slice) {
	c.countMatches(s, func(matches int) {
		if matches == 0 {
			c.markDone(s)
			return
		}
		wasSplit := matches > searchCap && c.queueParts(s, matches)
		if !wasSplit {
			c.read(s, matches)
		}
	})
}

// queueParts splits a slice and queues its parts. It reports false if the slice cannot be split.
func (c *crawl) queueParts(s slice, matches int) bool {
	parts := s.split(matches, c.client.Now())
	for _, part := range parts {
		c.splitOrRead(part)
	}
	return len(parts) > 0
}

func (c *crawl) read(s slice, matches int) {
	task := c.tracker.Task("search")
	task.AddTotal(matches)
	announced, listed, pages, isCut := matches, map[string]bool{}, 0, false
	batch.Walk[summaryNode]{
		Ask: batch.Ask{Fragments: []string{"Search"}, Args: s.arg(), Work: resultWork}, Expected: matches, Optional: []string{"nodes"},
		OnPage: func(page *batch.Page[summaryNode], _ []string) (bool, error) {
			matches, pages = page.TotalCount, pages+1
			task.SetNote(fmt.Sprintf("slice %d, page %d", c.result.Slices+1, pages))
			for _, node := range page.Nodes {
				if node != nil && node.ID != "" && !listed[node.ID] {
					listed[node.ID] = true
					task.Advance(1)
					c.take(node)
				}
			}
			// A timeout shrinks pages, so the limit is in rows.
			isCut = c.MaxPages > 0 && page.PageInfo.HasNextPage && len(listed) > (c.MaxPages-1)*batch.MaxPage && pages >= c.MaxPages
			return !isCut, c.commitIfDue()
		},
		OnEnd: func(listErr error) error {
			task.AddTotal(len(listed) - announced)
			// Pages repeat and drop rows. A single page is short if the search timed out, or else because
			// GitHub counts what it cannot list, so it gets one more try.
			mayRetry := !s.isLastTry || pages > 1
			s.isLastTry = pages == 1 && matches <= batch.MaxPage
			isShort := listErr == nil && !isCut && len(listed) < matches
			wasSplit := isShort && mayRetry && c.queueParts(s, matches)
			if wasSplit {
				return nil
			}
			c.result.Slices++
			c.result.Matches += max(matches, len(listed))
			c.result.Listed += len(listed)
			switch {
			case listErr != nil:
				c.fail("the search "+s.String(), listErr)
			case isCut:
				c.result.Cut++
			default:
				c.markDone(s)
			}
			return nil
		},
	}.Start(c.queue)
}

func (c *crawl) take(node *summaryNode) {
	if known := c.known[node.ID]; known == nil || !known.isSeen {
		w := c.write()
		w.sightings = append(w.sightings, sightingRow{node.ID, c.Search.Text, c.client.Now()})
	}
	c.storeSummary(node.row(), storeRules{snapshotTTL: c.SnapshotTTL, isStale: c.isStale})
}

// markDone is committed with the slice's last rows. A slice that was split by stars is not marked, so a resumed crawl reads it again.
func (c *crawl) markDone(s slice) {
	if s.stars == c.Search.stars {
		warehouse.Insert(&c.write().last, "scout.done_slices", doneSliceRow{c.key(), s.search, s.created.from, s.created.to, c.client.Now()})
	}
}
