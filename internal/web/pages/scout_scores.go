package pages

import (
	"fmt"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/table"
)

// scoresLast is how long the counts behind the scores pass as current. A score's growth is that of a week.
const scoresLast = 7 * 24 * time.Hour

// showAgeOfScores says when the counts were last read, if ever, and warns if that is long ago.
func (v *view) showAgeOfScores(last time.Time) {
	if last.IsZero() {
		return
	}
	day := last.In(v.zone()).Format("2 Jan 2006")
	v.openWithTiles(tile{Title: "Last checked", Value: day, Note: "no count is newer"})
	if v.now().Sub(last) > scoresLast {
		v.Notices = append(v.Notices, "The scores are old: they rest on counts from "+day+" or before. Run `hubtally scout crawl` for new ones")
	}
}

// summarizeScore states the stored score, which the list shows too, and reports whether today's factors still add up to it.
func (v *view) summarizeScore(own *table.Table, today *catalog.Explanation) (isCurrent bool) {
	if own.Records()[0].Get("potential_score") == nil {
		v.Summary = "Not scored yet."
		return false
	}
	stored := own.Records()[0]
	score := stored.Get("potential_score").(float64)
	v.Summary = fmt.Sprintf("Scored among the %s repositories of %s maturity.", strings.ToLower(stored.Text("age_tier")), strings.ToLower(stored.Text("maturity_tier")))
	v.openWithTiles(tile{Title: "Score", Value: fmt.Sprintf("%.1f", score), Note: "out of 100"})
	if today == nil || today.AgreesWith(score) {
		return true
	}
	v.Notices = append(v.Notices, "This score is old: ages, counts or weights have changed since it was worked out. Run `hubtally scout score` to renew all scores")
	return false
}
