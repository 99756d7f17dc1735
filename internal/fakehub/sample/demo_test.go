package sample

import (
	"slices"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// medianMergeHours is over what humans got merged in the 30 days up to end, outside one repository.
func medianMergeHours(w *world.World, end time.Time, without string) float64 {
	var hours []float64
	for _, r := range w.Repositories {
		for _, it := range r.Items() {
			isHuman := it.Author == nil || it.Author.Kind != world.Bot
			if r.Name != without && isHuman && it.MergedAt.After(end.Add(-slowFor)) && !it.MergedAt.After(end) {
				hours = append(hours, it.MergedAt.Sub(it.CreatedAt).Hours())
			}
		}
	}
	slices.Sort(hours)
	return hours[len(hours)/2]
}

func TestDemoSlowsDownInOneRepositoryOnAnyDay(t *testing.T) {
	for i := range 7 { // each weekday, around the year and the clock
		now := testTime.Add(time.Duration(i) * (50*day + 3*time.Hour))
		w := Demo(1, now)
		before := now.Add(-slowFor)
		was, is := medianMergeHours(w, before, ""), medianMergeHours(w, now, "")
		elsewhere := medianMergeHours(w, now, slowProduct) - medianMergeHours(w, before, slowProduct)
		t.Logf("%s: %.1f h after %.1f h, and %+.1f h elsewhere", now, is, was, elsewhere)
		if is < 2*was || elsewhere > (is-was)/2 {
			t.Errorf("on %s the time to merge must double, mostly through %s", now, slowProduct)
		}
	}
}
