package pages

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hubtally/hubtally/internal/check"
	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
	"github.com/hubtally/hubtally/internal/web/browsertest"
	"github.com/hubtally/hubtally/internal/web/source"
)

// plantedSQL puts the private word into each further kind of private thing, and wherever a public row can name one.
const plantedSQL = `
CREATE TEMP TABLE open_pull AS SELECT p.id FROM pull_requests p JOIN repositories r ON r.id = repository_id WHERE r.name = 'acme/cli' ORDER BY state = 'OPEN' DESC, p.id LIMIT 1;
CREATE TEMP TABLE open_issue AS SELECT i.id FROM issues i JOIN repositories r ON r.id = repository_id WHERE r.name = 'acme/cli' ORDER BY state = 'OPEN' DESC, i.id LIMIT 1;
CREATE TEMP TABLE secret AS SELECT i.id, repository_id FROM issues i JOIN repositories r ON r.id = repository_id WHERE is_private ORDER BY i.id LIMIT 1;
UPDATE teams SET slug = 'hushhush-' || slug, name = 'hushhush';
UPDATE review_requests SET team = 'acme/hushhush' WHERE team IS NOT NULL;
UPDATE events SET target_name = 'acme/hushhush' WHERE type LIKE 'ReviewRequest%' AND target_name IS NOT NULL;
UPDATE events SET status = 'hushhush' WHERE board_id IN (SELECT id FROM boards WHERE NOT is_public);
UPDATE runs SET cause = 'hushhush failed', targets = list_append(targets, 'hushhush');
UPDATE targets SET excludes = ['hushhush-*'];
UPDATE scout.repositories SET name = 'hushhush/' || id, is_private = stars % 2 = 0, gone_at = if(stars % 2 = 0, NULL, checked_at) WHERE stars % 5 = 0;
UPDATE scout.sightings SET query = 'org:hushhush';
INSERT INTO review_requests SELECT id, NULL, 'T', 'acme/hushhush' FROM open_pull;
INSERT INTO actors (id, login, kind) VALUES ('member', 'hushhush-member', 'User'), ('insider', 'hushhush-insider', 'User');
INSERT INTO org_members SELECT name, 'member', id FROM targets;
INSERT INTO item_assignees SELECT id, 'insider' FROM secret;
INSERT INTO labels SELECT 'L', repository_id, 'hushhush-label' FROM secret;
INSERT INTO reviews (id, pull_request_id, author_id, state, body) SELECT 'pending', id, 'insider', 'PENDING', 'hushhush' FROM open_pull;
INSERT INTO releases (id, repository_id, tag, is_draft) SELECT 'draft', id, 'hushhush', true FROM repositories WHERE name = 'acme/cli';
INSERT INTO repositories (id, name, is_private, gone_at) VALUES ('gone', 'acme/hushhush-gone', false, '2026-05-01'), ('lost', 'acme/hushhush-lost', false, NULL);
INSERT INTO boards (id, owner, number, title, is_public, gone_at) VALUES ('gone board', 'acme', 8, 'hushhush', true, '2026-05-01'), ('second', 'acme', 9, 'Second', true, NULL);
INSERT INTO cards (id, board_id, type, title, created_at) VALUES ('idea', 'second', 'DRAFT_ISSUE', 'A public idea', '2026-05-01');
INSERT INTO cards (id, board_id, item_id, type, title, repository_id, item_name) VALUES ('far', 'second', 'far', 'ISSUE', 'hushhush', 'unsynced', 'hushhush/far#1');
INSERT INTO card_changes (card_id, board_id, change, field, value) VALUES ('idea', 'second', 'field', 'Linked pull requests', 'hushhush/far#2');
INSERT INTO links SELECT id, 'blocked_by', 'far', 'hushhush/far#1' FROM open_issue;
INSERT INTO links SELECT o.id, 'sub_issue', s.id, 'acme/hushhush#1' FROM open_issue o, secret s;
UPDATE issues SET link_count = link_count + 2 WHERE id IN (FROM open_issue);
UPDATE pull_requests SET review_count = review_count + 1 WHERE id IN (FROM open_pull);
INSERT INTO events (id, item_id, type, created_at, target_id, target_name)
  SELECT type, id, type, '2026-05-01', 'far', 'hushhush/far' FROM open_issue, unnest(['TransferredEvent', 'BlockedByAddedEvent']) t(type);
INSERT INTO targets (id, name, kind) VALUES (NULL, 'acme/hushhush-typo', 'Repository'), ('unlisted', 'hushhush', 'Organization');
UPDATE boards SET card_count = 2, swept_at = '2026-05-02' WHERE id = 'second';
DELETE FROM gaps;
INSERT INTO gaps (subject, stream, reason, is_retryable, subject_id, repository_id)
  SELECT name, 'commits', 'hushhush refused', true, id, id FROM repositories WHERE name = 'acme/cli' OR is_private
  UNION ALL SELECT title, 'boards', 'hushhush refused', true, id, NULL FROM boards WHERE id <> 'second'
  UNION ALL SELECT 'acme', 'boards', 'hushhush refused', true, id, NULL FROM targets WHERE name = 'acme'
  UNION ALL VALUES ('acme/hushhush-lost', 'all', 'not found', true, 'lost', 'lost'), ('acme/hushhush-typo', 'all', 'not found', true, 'acme/hushhush-typo', NULL);
ALTER TABLE repositories ADD COLUMN own_note VARCHAR DEFAULT 'hushhush';`

// plantedGaps may touch public figures: those of acme/cli, the public board, the owner, the lost repository and the unknown target.
const plantedGaps = "5"

func plantedSource(t *testing.T) *source.Source {
	t.Helper()
	from := companySite(t).Source
	statements, addColumn, _ := strings.Cut(plantedSQL, "ALTER TABLE")
	for _, script := range []string{statements, "ALTER TABLE" + addColumn} {
		err := from.Warehouse.Write(t.Context(), func(l *warehouse.Lease) error {
			_, err := l.Exec(t.Context(), script)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	project := config.Defaults()
	project.Teams = map[string]config.Team{privateWord: {Members: []string{privateWord + "-membe"}}}
	project.Bots.Teams, project.BugLabels = []string{"acme/" + privateWord}, []string{"bug", privateWord + "-labe"}
	project.Bots.Logins, project.Targets = []string{privateWord + "-*"}, []string{privateWord + "/app"}
	project.Emails = map[string][]string{privateWord + "-insider": {privateWord + "@example.com"}}
	project.Statuses.New, project.Conventions.MergedLabels = []string{privateWord + " column"}, []string{privateWord + "-landed"}
	project.Statuses.Boards = map[string]config.Categories{privateWord + " boar": {}}
	from.Project = func() config.Project { return project }
	return from
}

func exportTo(t *testing.T, from *source.Source, dir string, includePrivate bool) {
	t.Helper()
	if _, err := Export(t.Context(), from, dir, includePrivate); err != nil {
		t.Fatal(err)
	}
}

// privateFilesIn also checks that every link leads to a file.
func privateFilesIn(t *testing.T, dir string) (private []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		if strings.Contains(strings.ToLower(name+string(content)), privateWord) {
			private = append(private, name)
		}
		for _, link := range matchesIn(string(content), `<[^<>]* (?:href|src)="([^"#:]+)"`) {
			if _, err := os.Stat(filepath.Join(dir, link[0])); err != nil {
				t.Errorf("%s links to %s, which is not there", name, link[0])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return private
}

func TestThePublicCopyIsSoundAndHoldsNothingPrivate(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	err := plantedSource(t).WithPublicCopy(ctx, func(public *source.Source) error {
		results, err := check.Run(ctx, public.Warehouse, nil, 1)
		if err != nil {
			return err
		}
		for _, result := range results {
			if result.Count > 0 && result.Kind == check.Collection {
				t.Errorf("leaving rows out looks like a fault: %s: %v", result.Title, result.Findings)
			}
		}
		return public.Warehouse.Read(ctx, func(l *warehouse.Lease) error {
			for _, table := range schema.Tables {
				row, err := warehouse.First[string](ctx, l, "SELECT whole::VARCHAR AS text FROM (FROM "+table.Name+") whole WHERE contains(whole::VARCHAR, ?)", privateWord)
				if err != nil || row != "" {
					t.Errorf("%s holds %s (%v)", table.Name, row, err)
				}
			}
			return nil
		})
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestASiteWithNothingPublicSaysSo(t *testing.T) {
	t.Parallel()
	from, dir := companySite(t).Source, t.TempDir()
	err := from.Warehouse.Write(t.Context(), func(l *warehouse.Lease) error {
		_, err := l.Exec(t.Context(), "UPDATE repositories SET is_private = true; UPDATE boards SET is_public = false")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	exportTo(t, from, dir, false)
	page, err := os.ReadFile(filepath.Join(dir, "index.html"))
	if !strings.Contains(string(page), "Nothing public to show") || strings.Contains(string(page), "hubtally sync") {
		t.Errorf("%v\n%s", err, page)
	}
}

func TestATeamOfBotsStaysBotsInPublic(t *testing.T) {
	t.Parallel()
	ctx, from, project := t.Context(), companySite(t).Source, config.Defaults()
	first := func(s *source.Source, query string) (found string) {
		err := s.Warehouse.Under(warehouse.Settings{Project: s.Project()}).Read(ctx, func(l *warehouse.Lease) (err error) {
			found, err = warehouse.First[string](ctx, l, query)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		return found
	}
	project.Bots.Teams = strings.Fields(first(from, "SELECT string_agg(org || '/' || slug, ' ') FROM teams"))
	const byBots = "SELECT count(*)::VARCHAR FROM pull_request_flow WHERE author_is_bot AND repository_id IN (SELECT id FROM repositories WHERE NOT is_private)"
	without := first(from, byBots)
	from.Project = func() config.Project { return project }
	err := from.WithPublicCopy(ctx, func(public *source.Source) error {
		if got, want := first(public, byBots), first(from, byBots); got != want || got == without {
			t.Errorf("bots opened %s in the copy, %s in the warehouse, and %s without the team", got, want, without)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnExportRemovesOnlyWhatAnEarlierOneListed(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	dir := filepath.Join(outside, "site")
	put := func(name, content string) {
		if err := config.ReplaceFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	put("issues.html", `<a class="csv" href="issues-99.csv" download>`)
	put(manifestName, "boards.board.acme.7.html\r\nmissing.csv\r\n")
	stays := map[string]bool{"issues-99.csv": false, "boards.board.acme.7.html": false, "issues-2026.csv": true, "boards.mine.html": true, "../mine": true}
	for name := range stays {
		put(name, "")
	}
	exportTo(t, blankSite(t).Source, dir, false)
	put(manifestName, "../mine\n")
	if _, err := Export(t.Context(), blankSite(t).Source, dir, false); err == nil {
		t.Error("a manifest that leads out of the folder passed")
	}
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s should stay: %t, but %v", name, want, err)
		}
	}
}

// The second export goes over the first, whose private rows must not outlive it.
func TestAPublicExport(t *testing.T) {
	t.Parallel()
	from, dir := plantedSource(t), t.TempDir()
	exportTo(t, from, dir, true)
	if private := privateFilesIn(t, dir); !slices.Contains(private, "boards.board.acme.2.html") {
		t.Fatalf("the full site is private only in %v, so the search proves little", private)
	}
	exportTo(t, from, dir, false)
	if private := privateFilesIn(t, dir); len(private) > 0 {
		t.Errorf("private names are in %v", private)
	}
	t.Run("in a browser", func(t *testing.T) {
		server := httptest.NewServer(http.StripPrefix("/site", http.FileServer(http.Dir(dir))))
		t.Cleanup(server.Close)
		b := browsertest.Start(t, server.URL+"/site")
		b.Case("the menu leads to every page, and a cut list says so", func(b tab) { clickThroughExport(b, dir) })
		b.Case("every board has a page", exportHasEveryBoard)
		b.Case("the gaps are counted", func(b tab) {
			b.Open("/data.html")
			if got := b.Texts(`a[href="#gaps"] .value, .value a[href="#gaps"], a.value[href="#gaps"]`); !slices.Equal(got, []string{plantedGaps}) {
				b.Errorf("the gaps are %q", got)
			}
		})
	})
}

func clickThroughExport(b tab, dir string) {
	type list struct {
		CSV, Text string
		Shown     int
	}
	b.Open("/flow.html")
	for _, p := range pages() {
		if p.isHidden {
			continue
		}
		b.Follow(chromedp.Click(chromedp.CSS(`nav a[href="` + fileName(p.path) + `.html"]`)))
		if len(b.Texts(".block")) == 0 || len(b.Texts(".problem, form, .empty")) > 0 {
			b.Errorf("%s shows %q", p.path, b.Texts(".problem, form, .empty"))
		}
		lists := browsertest.Evaluate[[]list](b, `[...document.querySelectorAll(".block:has(a.csv):not(#coverage)")].map(block => ({
			CSV: block.querySelector("a.csv").getAttribute("href"), Text: block.innerText,
			Shown: block.querySelectorAll(":scope > .scroll > table:not(.matrix) tbody tr, .ranks li").length}))`)
		for _, one := range lists {
			content, err := os.ReadFile(filepath.Join(dir, one.CSV))
			if err != nil {
				b.Fatal(err)
			}
			// A ranking has no entry for a row without a figure.
			rows := strings.Count(string(content), "\n") - 1 - len(matchesIn(string(content), `(?m)^[^,\n]*,0?\r?$`))
			if one.Shown > 0 && one.Shown < rows && !strings.Contains(one.Text, " of "+termtext.Number(rows)) {
				b.Errorf("%s has %d rows, and its list shows %d with no note: %.60q", one.CSV, rows, one.Shown, one.Text)
			}
		}
	}
}

func exportHasEveryBoard(b tab) {
	b.OnAPhone()
	b.Open("/boards.html")
	if boards := b.Texts(".views a"); len(boards) != 2 {
		b.Fatalf("the boards are %q", boards)
	}
	b.Follow(chromedp.Click(chromedp.CSS(".views a:not([aria-current])")))
	if cards, current := b.Texts(".card"), b.Texts(".views [aria-current]"); len(cards) != 1 || !strings.Contains(cards[0], "A public idea") || !strings.HasPrefix(current[0], "Second") {
		b.Errorf("%q has the cards %q", current, cards)
	}
	if width := browsertest.Evaluate[int](b, "document.documentElement.scrollWidth"); width > browsertest.PhoneWidth {
		b.Errorf("the page is %d pixels wide", width)
	}
	b.Follow(chromedp.Click(chromedp.CSS(".views a:not([aria-current])")))
	if cards := b.Texts(".card"); len(cards) < 2 {
		b.Errorf("the first board has the cards %q", cards)
	}
}
