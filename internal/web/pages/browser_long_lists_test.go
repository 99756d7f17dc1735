package pages

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/web/browsertest"
)

// longListFacts adds a board with a column of 60 cards, 25 open epics, and one in a repository that is not synced.
const longListFacts = `
INSERT INTO boards (id, owner, number, title, is_public, swept_at) VALUES ('C', 'acme', 3, 'Long', true, '2026-05-20');
INSERT INTO cards (id, board_id, type, title, status, status_updated_at, created_at)
SELECT 'long' || n, 'C', 'DRAFT_ISSUE', 'Card ' || n, 'Todo', day, day FROM (SELECT n, TIMESTAMP '2026-03-01' + to_days(n::INTEGER) AS day FROM range(1, 61) t(n));
INSERT INTO issues (id, repository_id, number, title, state, created_at, updated_at, link_count)
SELECT 'i' || n, 'app', n, 'Issue ' || n, 'OPEN', '2026-03-01', '2026-03-01', 0 FROM range(100, 151) t(n);
INSERT INTO links SELECT 'i' || n, 'sub_issue', 'i' || (n + 25), NULL FROM range(100, 125) t(n);
INSERT INTO links VALUES ('i150', 'parent', 'far', 'zoo/far#1');
INSERT INTO scout.repositories (id, name, stars, created_at, checked_at) VALUES ('t', 'heron/nest', 2000, '2026-01-01', '2026-05-19');`

func rowsExplainsMissingTitles(b tab) {
	b.Open("/rows?report=board&rows=stays&board=acme/2")
	wantShown(b, "td.prose", "(a card that has since been deleted)")
	b.Open("/rows?report=board&rows=cards&board=acme/2")
	wantShown(b, "td.prose", "(an item that the token cannot see)")
}

func longLaneHasPages(b tab) {
	b.Open("/boards?board=acme/3")
	if cards := b.Texts(".card > :first-child"); len(cards) != shownCards || cards[shownCards-1] != "Card 53" {
		b.Errorf("the lane has %q", cards)
	}
	wantShown(b, ".lane > a", "52 more")
	b.Do(chromedp.Click(chromedp.CSS(".lane > a")))
	wantShown(b, ":target tbody tr:first-child .prose", "Card 52")
	b.Follow(chromedp.Click(chromedp.CSS(":target a[rel=next]")))
	wantShown(b, ":target :is(td.prose, .pager span)", "Card 2", "Card 1", "51 to 52 of 52")
}

func epicsHavePages(b tab) {
	b.Open("/epics")
	wantShown(b, ".tile .value", "27", "28", "0")
	wantShown(b, "#epics-that-are-not-synced summary .epic-name", "zoo/far#1 not synced")
	b.Follow(chromedp.Click(chromedp.CSS("#open-epics a[rel=next]")))
	wantShown(b, "#open-epics :is(summary .epic-name a, .pager span)", "Issue 123", "Issue 124", "26 to 27 of 27")
}

func scoutEndsOnItsLastPage(b tab) {
	b.Open("/scout?page=9")
	wantShown(b, "td:first-child", "otter/raft", "heron/nest")
}

func repositoryHasItsOwnAge(b tab) {
	b.Open("/scout")
	wantShown(b, ".tile .value", "2", "19 May 2026")
	b.Follow(chromedp.Click(chromedp.CSS(`td a[href*="raft"]`)))
	wantShown(b, ".tile .value", "55.0", "1 Oct 2025")
}

func exactStarsOfferMore(b tab) {
	b.Open("/scout?stars=1k")
	b.Follow(chromedp.Click(chromedp.CSS("#list .tools > a")))
	wantShown(b, "td:first-child", "heron/nest")
}

func dayBeforeFromIsRefused(b tab) {
	b.Open("/boards?from=2026-04-01&day=2026-03-05")
	if name := browsertest.Evaluate[string](b, `document.querySelector("[aria-invalid]").name`); name != "day" {
		b.Errorf("the mistake stands beside %q", name)
	}
}

func TestPrintAndDataInABrowser(t *testing.T) {
	t.Parallel()
	site := blankSite(t)
	addFacts(t, site, boardFacts+`
UPDATE repositories SET is_archived = false;
INSERT INTO pull_requests (id, repository_id, number, title, state, is_draft, created_at, updated_at)
VALUES ('p', 'app', 9, 'Let the invoice export work in bulk', 'OPEN', false, '2026-03-01', '2026-03-01');
INSERT INTO comments (id, item_id, created_at) SELECT 'c' || n, 'lost' || n, '2026-03-01' FROM range(5) t(n);`)
	b := browse(t, site)
	b.Case("Data has findings first, and whole dates", func(b tab) {
		b.Open("/data")
		results := b.Texts("#checks td.grade")
		if first := slices.Index(results, "ok"); first < 1 || slices.ContainsFunc(results[first:], func(r string) bool { return r != "ok" }) {
			b.Errorf("the results are %q", results)
		}
		wantShown(b, "#coverage td", "acme/app", "to 2026-03-30 00:00")
	})
	b.Case("the ledger says that filters pass it by", func(b tab) {
		b.Open("/people?repo=app")
		wantShown(b, "[id^=contributor-ledger] h2", "Contributor ledger: 52 weeks, public repositories, not filtered")
	})
}
