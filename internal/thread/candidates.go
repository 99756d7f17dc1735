package thread

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
)

// A word is rare if at most rareCount of sampleSize comments have it.
const (
	sampleSize = 2000
	rareCount  = 60
)

// candidatesFor gives a condition that keeps the texts of threads with the rarest word, so that the others are sought in those alone.
// That takes a pass of its own, which pays only from three words on, and only if one is rare. It never changes what is found.
func candidatesFor(q *metric.Query, words []string) (string, error) {
	if len(words) < 3 {
		return "true", nil
	}
	var counts []string
	for _, word := range words {
		counts = append(counts, "count(*) FILTER ("+textHas(q, word)+")")
	}
	rows, err := q.Select(fmt.Sprintf("SELECT %s FROM (SELECT body AS text FROM comments LIMIT %d)", strings.Join(counts, ", "), sampleSize))
	if err != nil {
		return "", err
	}
	var seen []float64
	for _, cell := range rows[0] {
		count, _ := metric.Number(cell)
		seen = append(seen, count)
	}
	fewest := slices.Min(seen)
	if fewest > rareCount {
		return "true", nil
	}
	return "thread_id IN (SELECT thread_id FROM texts WHERE " + textHas(q, words[slices.Index(seen, fewest)]) + ")", nil
}

func textHas(q *metric.Query, word string) string {
	return "regexp_matches(text, " + q.SQL.List([]string{pattern(word)}) + ")"
}
