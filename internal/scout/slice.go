package scout

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/hubtally/hubtally/internal/config"
)

const (
	// searchCap is the most results that GitHub gives for one search.
	searchCap = 1000
	// aimedSize leaves room for parts that get more than their share.
	aimedSize = 700
	maxParts  = 16
	// shardBlock is the run of creation times that shards take in turn, so that each gets old and new alike.
	shardBlock = 7 * 24 * 60 * 60
)

// firstRepository is just before the oldest one on GitHub. It guides splitting, and limits no search.
var firstRepository = time.Date(2007, time.October, 1, 0, 0, 0, 0, time.UTC).Unix()

// slice is a part of one search.
type slice struct {
	search         string
	created, stars interval
	// isLastTry is set on the parts of a one-page slice that listed fewer rows than it counted.
	isLastTry bool
}

func (s slice) String() string {
	return s.search +
		s.stars.qualifier("stars", func(n int64) string { return strconv.FormatInt(max(0, n), 10) }) +
		s.created.qualifier("created", func(n int64) string { return time.Unix(n, 0).UTC().Format(time.RFC3339) })
}

// split cuts a slice of so many matches by creation time, and a single second by stars.
// It gives nothing if neither can be cut.
func (s slice) split(matches int, now time.Time) (parts []slice) {
	if s.created.from < s.created.to {
		likely := s.created
		if likely.to == noEnd {
			likely.to = max(now.Unix(), likely.from+shardBlock)
		}
		if likely.from == noStart {
			likely.from = min(firstRepository, likely.to-shardBlock)
		}
		for _, part := range s.created.cut(likely, min(maxParts, max(2, (matches+aimedSize-1)/aimedSize))) {
			parts = append(parts, slice{s.search, part, s.stars, s.isLastTry})
		}
		return parts
	}
	likely := interval{max(0, s.stars.from), s.stars.to}
	if likely.to == noEnd {
		likely.to = likely.from*4 + 16 // most repositories have few
	}
	if likely.from < likely.to {
		for _, part := range s.stars.cut(likely, 2) {
			parts = append(parts, slice{s.search, s.created, part, s.isLastTry})
		}
	}
	return parts
}

// cut divides the stretch where matches are likely into even parts. The first and the last keep the interval's own ends.
func (i interval) cut(likely interval, count int) (parts []interval) {
	width := likely.to - likely.from + 1
	n := min(int64(count), width)
	for at := range n {
		parts = append(parts, interval{likely.from + width*at/n, likely.from + width*(at+1)/n - 1})
	}
	parts[0].from, parts[n-1].to = i.from, i.to
	return parts
}

// share gives the parts of an interval of creation times that fall to a shard.
func (i interval) share(shard config.Shard, now time.Time) (parts []interval) {
	if shard.Count == 0 {
		return []interval{i}
	}
	first := firstRepository / shardBlock
	for block := first; block <= now.Unix()/shardBlock; block++ {
		times := interval{block * shardBlock, (block+1)*shardBlock - 1}
		if block == first {
			times.from = noStart
		}
		if part := i.within(times); shard.Has(uint64(block)) && !part.isEmpty() {
			parts = append(parts, part)
		}
	}
	return parts
}

// without gives what is left of an interval outside the others.
func (i interval) without(others []interval) (left []interval) {
	for _, other := range slices.SortedFunc(slices.Values(others), func(a, b interval) int { return cmp.Compare(a.from, b.from) }) {
		if before := i.within(interval{noStart, other.from - 1}); !before.isEmpty() {
			left = append(left, before)
		}
		i.from = max(i.from, other.to+1)
	}
	if !i.isEmpty() {
		left = append(left, i)
	}
	return left
}

// slices gives the slices that a crawl starts from.
func (q *Query) slices(shard config.Shard, now time.Time) (all []slice) {
	for _, search := range q.searches {
		for _, created := range q.created.share(shard, now) {
			all = append(all, slice{search: search, created: created, stars: q.stars})
		}
	}
	return all
}
