package batch

// Sample makes each list seem to end after so many rows, so that trying a reader costs the same whatever
// there is to read. Urgent walks stay whole, since they finish a row that was taken. 0 ends the sampling.
func (q *Queue) Sample(rows int) { q.sampleRows = rows }

// SampleRows gives that number, for a reader of REST lists, which has to cut them itself.
func (q *Queue) SampleRows() int { return q.sampleRows }

// Clear drops the asks and calls that a run has left, without answering them, and trusts a full batch of timelines again.
func (q *Queue) Clear() {
	q.lanes, q.calls, q.maxTimelines = [len(q.lanes)][]*Ask{}, [len(q.calls)][]*Call{}, MaxTimelines
	q.foreseen, q.claimed = map[question]*foreseen{}, nil
}

// sampled gives the walk as the queue's sampling cuts it.
func (w Walk[T]) sampled(q *Queue) Walk[T] {
	if q.sampleRows == 0 || w.Ask.Urgent {
		return w
	}
	onPage := w.OnPage
	w.Ask.First = tighter(w.Ask.First, q.sampleRows)
	w.OnPage = func(page *Page[T], withheld []string) (bool, error) {
		if page.PageInfo.HasNextPage {
			page.TotalCount, page.PageInfo.HasNextPage = len(page.Nodes), false
		}
		return onPage(page, withheld)
	}
	return w
}
