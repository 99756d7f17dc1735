package report

import (
	"testing"

	"github.com/hubtally/hubtally/internal/metric"
)

func TestRowsOfOneMomentComeInOneOrder(t *testing.T) {
	const tied = `; DELETE FROM reviews; INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at) VALUES `
	for _, reviews := range []string{
		"('a', 'p1', 'lynx', 'APPROVED', hr(49)), ('b', 'p1', 'heron', 'COMMENTED', hr(49)), ('c', 'p1', 'heron', 'APPROVED', hr(49))",
		"('a', 'p1', 'heron', 'APPROVED', hr(49)), ('b', 'p1', 'heron', 'COMMENTED', hr(49)), ('c', 'p1', 'lynx', 'APPROVED', hr(49))",
	} {
		w := warehouseOf(t, fixtureFacts+tied+reviews)
		wantSection(t, w, inMarch(Request{Report: "reviews", Options: metric.Options{Rows: "reviews"}}), "", "actor state", "heron APPROVED | heron COMMENTED | lynx APPROVED")
	}
}
