package pages

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/browsertest"
)

const markupComment = markupTitle + "\n![picture](/assets/icon.svg) [link](javascript:alert(3)) A Wombat crashed"

// threadSite has 30 issues about a wombat. The last has it in its title, and is closed.
func threadSite(t *testing.T) *Site {
	t.Helper()
	site := blankSite(t)
	err := site.Warehouse.Write(t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(t.Context(), `INSERT INTO repositories (id, name) VALUES ('R', 'acme/app');
			INSERT INTO actors (id, login, kind) VALUES ('A', 'otter', 'User');
			INSERT INTO issues (id, repository_id, number, title, body, state, author_id, created_at, updated_at)
			SELECT 'I' || n, 'R', n, if(n = 30, 'Wombat ', '') || '`+markupTitle+`', repeat('long', 100), if(n = 30, 'CLOSED', 'OPEN'), 'A', '2026-05-01', '2026-05-02'
			FROM range(1, 31) AS numbers(n);
			INSERT INTO comments (id, item_id, body, created_at) SELECT 'C' || id, id, '`+markupComment+`', '2026-05-02' FROM issues`)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return site
}

func staysTextAndFits(b tab) {
	b.Helper()
	if live := browsertest.Evaluate[int](b, `document.querySelectorAll("main img, body script, .post a, .passage a").length`); live > 0 {
		b.Errorf("stored text made %d elements", live)
	}
	if width := browsertest.Evaluate[int](b, "document.documentElement.scrollWidth"); width > browsertest.PhoneWidth {
		b.Errorf("the page is %d pixels wide", width)
	}
}

func TestFromTheSearchBoxToAThreadInABrowser(t *testing.T) {
	t.Parallel()
	b := browse(t, threadSite(t))
	b.OnAPhone()
	b.Open("/no-such-page")
	b.Follow(chromedp.SendKeys(chromedp.CSS(".search-box input"), "wombat\r"))
	if titles := b.Texts(".matches h3"); len(titles) != matchesShown || titles[0] != "Wombat "+markupTitle {
		b.Fatalf("the matches are %q", titles)
	}
	if marks := slices.Compact(b.Texts("mark")); !slices.Equal(marks, []string{"Wombat"}) {
		b.Errorf("the marks are %q", marks)
	}
	staysTextAndFits(b)
	b.Follow(chromedp.Click(chromedp.CSS("[rel=next]")))
	b.Follow(chromedp.Click(chromedp.CSS(".matches a")))
	if texts := b.Texts(".post-text"); len(texts) != 2 || texts[1] != markupComment || len(b.Texts(".post mark")) != 1 {
		b.Errorf("the thread has %q", texts)
	}
	if authors := b.Texts(".post strong"); !slices.Equal(authors, []string{"otter", "a deleted account"}) {
		b.Errorf("the authors are %q", authors)
	}
	staysTextAndFits(b)
	b.Follow(chromedp.Click(chromedp.CSS(".back")))
	if position := b.Texts(".pager span"); !slices.Equal(position, []string{"26 to 30 of 30"}) {
		b.Errorf("the way back leads to %q", position)
	}
}

func TestSearchAndThreadPagesAnswerEachAddress(t *testing.T) {
	t.Parallel()
	handler := pagesOf(threadSite(t))
	for _, c := range []struct {
		address         string
		status, matches int
		text            string
	}{
		{"/search", http.StatusOK, 0, "Type the words"},
		{"/search?q=wombat&state=closed", http.StatusOK, 1, "acme/app#30"},
		{"/search?q=wombat&page=9", http.StatusOK, 5, "26 to 30 of 30"},
		{"/search?q=wombat&page=all", http.StatusOK, 30, ""},
		{"/search?q=wombat&from=2026-05-10", http.StatusOK, 0, "No stored thread"},
		{"/search?q=%22crashed+wombat%22", http.StatusOK, 0, "No stored thread"},
		{"/search?q=wombat&repo=acme/ap", http.StatusBadRequest, 0, "Use acme/app"},
		{"/search?q=wombat&state=ajar", http.StatusBadRequest, 0, "ajar"},
		{"/thread", http.StatusBadRequest, 0, "search box"},
		{"/thread?item=acme/app%2399", http.StatusNotFound, 0, "acme/app#99"},
	} {
		response := askFor(t, handler, c.address)
		body := response.Body.String()
		if response.Code != c.status || strings.Count(body, "<h3>") != c.matches || !strings.Contains(body, c.text) {
			t.Errorf("%s: status %d, %d matches, %q", c.address, response.Code, strings.Count(body, "<h3>"), matchesIn(body, `role="alert">(.*)`))
		}
	}
}
