package pages

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/browsertest"
)

// boardFacts has two boards of one title, a draft that was deleted on 10 March, an epic, and two issues that are each other's parent.
const boardFacts = `
CREATE TEMP MACRO march(n) AS TIMESTAMP '2026-02-28' + to_days(n::INTEGER);
INSERT INTO repositories (id, name, url, is_private) VALUES ('app', 'acme/app', 'https://git.invalid/acme/app', false);
INSERT INTO coverage VALUES ('app', 'links', NULL, march(30), true);
INSERT INTO issues (id, repository_id, number, title, state, state_reason, created_at, updated_at, closed_at, link_count)
SELECT 'i' || n, 'app', n, 'Issue ' || n, if(n IN (2, 4, 5), 'CLOSED', 'OPEN'), CASE WHEN n = 5 THEN 'NOT_PLANNED' WHEN n IN (2, 4) THEN 'COMPLETED' END,
  march(1), march(12), if(n IN (2, 4, 5), march(11), NULL), 0 FROM range(1, 9) t(n);
INSERT INTO links SELECT 'i' || parent, 'sub_issue', 'i' || child, NULL FROM (VALUES (1, 2), (1, 3), (3, 4), (3, 5), (3, 6), (7, 8), (8, 7)) v(parent, child);`

const cardFacts = `
INSERT INTO boards (id, owner, number, title, is_public, swept_at) VALUES ('A', 'acme', 1, 'Roadmap', true, '2026-05-20'), ('B', 'acme', 2, 'Roadmap', true, '2026-05-20');
INSERT INTO cards (id, board_id, type, title, status, status_updated_at, created_at, updated_at, is_archived)
SELECT 'c' || (100 + n), 'A', 'DRAFT_ISSUE', 'Card ' || n, if(n <= 14, NULL, 'Done'), day, day, day, n > 25
FROM (SELECT n, TIMESTAMP '2026-04-01' + to_days(n::INTEGER) AS day FROM range(1, 31) t(n));
INSERT INTO cards (id, board_id, type, status, status_updated_at, created_at) VALUES ('hidden', 'B', 'REDACTED', 'Todo', '2026-03-01', '2026-03-01');
INSERT INTO card_changes (card_id, board_id, change, field, value, changed_at, noticed_at) VALUES ('draft', 'B', 'added', NULL, NULL, '2026-03-02', '2026-03-02'),
  ('draft', 'B', 'field', 'Status', 'Todo', '2026-03-02', '2026-03-02'), ('draft', 'B', 'removed', NULL, NULL, '2026-03-10', '2026-03-10');`

// scoutFacts has a score that was stored when its repository was young.
const scoutFacts = `INSERT INTO scout.repositories (id, name, stars, created_at, checked_at, potential_score, age_tier, maturity_tier)
VALUES ('s', 'otter/raft', 50, '2025-09-01', '2025-10-01', 55, 'Emerging', 'Seed')`

func addFacts(t *testing.T, site *Site, facts string) {
	t.Helper()
	if err := site.Warehouse.Write(t.Context(), func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(t.Context(), facts); err != nil {
			return err
		}
		return lease.RefreshAllItems(t.Context())
	}); err != nil {
		t.Fatal(err)
	}
}

func TestBoardsEpicsAndScoutInABrowser(t *testing.T) {
	t.Parallel()
	site := blankSite(t)
	addFacts(t, site, boardFacts+scoutFacts)
	b := browse(t, site)
	b.Case("an epic shows its progress, with no board", epicShowsProgress)
	b.Case("a repository has one score", repositoryHasOneScore)
	addFacts(t, site, cardFacts)
	b.Case("a lane unfolds to exactly its cards", laneUnfolds)
	b.Case("a past To shows that day's board", pastBoardShows)
	b.Case("Rows says why a card has no title", rowsExplainsMissingTitles)
	addFacts(t, site, longListFacts)
	b.Case("a long lane leads to exactly the rest", longLaneHasPages)
	b.Case("epics have pages", epicsHavePages)
	b.Case("Scout past its end shows the last page", scoutEndsOnItsLastPage)
	b.Case("a repository shows the age of its own counts", repositoryHasItsOwnAge)
	b.Case("a star count that none has offers more", exactStarsOfferMore)
	b.Case("a day before From is refused beside its field", dayBeforeFromIsRefused)
}

// wantShown compares the words of the elements that a visitor can see.
func wantShown(b tab, selector string, want ...string) {
	b.Helper()
	got := browsertest.Evaluate[[]string](b, fmt.Sprintf(
		`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent.trim().replace(/\s+/g, " "))`, selector))
	if !slices.Equal(got, want) {
		b.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func epicShowsProgress(b tab) {
	b.OnAPhone()
	b.Open("/epics")
	wantShown(b, ".tile .value", "2", "3", "0")
	wantShown(b, ".epic-line", "Issue 1 acme/app#1 open 50%: 2 of 4 done, 1 dropped", "Issue 8 acme/app#8 open 0%: 0 of 1 done")
	b.Do(chromedp.Click(chromedp.CSS(".epics > :first-child > details > summary progress")))
	wantShown(b, ".epic .epic:not(.epic .epic .epic) > :is(.epic-line, details) .epic-progress", "50%: 1 of 2 done, 1 dropped")
	wantShown(b, ".epic .epic .epic", "Issue 4 acme/app#4 done", "Issue 5 acme/app#5 dropped", "Issue 6 acme/app#6 open")
	if width := browsertest.Evaluate[int](b, "document.documentElement.scrollWidth"); width > browsertest.PhoneWidth {
		b.Errorf("the page is %d pixels wide", width)
	}
}

func repositoryHasOneScore(b tab) {
	b.Open("/scout")
	if !slices.Contains(b.Texts("td"), "55.0") || !strings.Contains(strings.Join(b.Texts(".notice"), ""), "counts from 1 Oct 2025") {
		b.Errorf("the list has %q, under %q", b.Texts("td"), b.Texts(".notice"))
	}
	b.Follow(chromedp.Click(chromedp.CSS(`td a[href*="show="]`)))
	page := b.Texts("main")[0]
	if b.Texts(".tile .value")[0] != "55.0" || !strings.Contains(page, "This score is old") || len(b.Texts(".ranks")) > 0 {
		b.Errorf("the repository's page says %s", page)
	}
}

func laneUnfolds(b tab) {
	titles := func(from, downTo int) (all []string) {
		for n := from; n >= downTo; n-- {
			all = append(all, fmt.Sprint("Card ", n))
		}
		return all
	}
	b.Open("/boards")
	wantShown(b, ".tile .value", "25", "0", "0")
	wantShown(b, ".lane :is(h3, summary, .note)", "No status (14)", "6 more", "Done (11)", "3 more", "Not shown: 5 archived")
	wantShown(b, ".lane:last-child .card > :first-child", titles(25, 18)...)
	b.Do(chromedp.Click(chromedp.CSS(".lane:first-child summary")), chromedp.Click(chromedp.CSS(".lane:last-child summary")))
	wantShown(b, ".card > :first-child", append(titles(14, 1), titles(25, 15)...)...)
}

func pastBoardShows(b tab) {
	const unseen, deleted = "(an item that the token cannot see)", "(a card that has since been deleted)"
	b.Open("/boards?board=acme/2")
	if names := b.Texts("[name=board] option"); !slices.Equal(names, []string{"Roadmap (acme/1)", "Roadmap (acme/2)"}) {
		b.Errorf("the boards are called %q", names)
	}
	wantShown(b, ".card > :first-child", unseen)
	b.Do(chromedp.SendKeys(chromedp.CSS("input[name=to]:not([type=hidden])"), "2026-03-05"))
	b.Follow(chromedp.Click(chromedp.CSS(".controls button")))
	wantShown(b, ".block:has(.lanes) h2", "The board at the end of 5 Mar 2026")
	wantShown(b, ".card > :first-child", deleted, unseen)
	if page := b.Texts("main")[0]; !strings.Contains(page, "across Roadmap (acme/2)") {
		b.Errorf("the page does not name its board: %s", page)
	}
	b.Back(`location.search == "?board=acme/2"`)
	wantShown(b, ".card > :first-child", unseen)
}
