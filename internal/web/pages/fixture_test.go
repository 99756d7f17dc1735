package pages

import (
	"context"
	"fmt"
	"html"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/scout"
	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/source"
)

const (
	// markupTitle is the title of every item in a public repository.
	markupTitle = `=1+1 <img src=x onerror="alert(1)"></a><script>alert(2)</script> & "more"`
	// privateWord is in every name and title that is private.
	privateWord = "hushhush"
)

var companyNow = time.Date(2026, 5, 20, 15, 0, 0, 0, time.UTC)

// companyWorld has one public board, which also holds cards of private repositories.
func companyWorld() *world.World {
	w := sample.Company(1, companyNow, 400)
	for _, repository := range w.Repositories {
		title := markupTitle
		if repository.Private {
			repository.Name, title = privateWord+"-"+repository.Name, privateWord+" work"
		}
		for _, items := range [][]*world.Item{repository.Pulls, repository.Issues} {
			for _, item := range items {
				item.Title = title
			}
		}
	}
	w.Boards[0].Public, w.Boards[1].Title = true, privateWord+" board"
	return w
}

func clientOf(hub *fakehub.Hub) *github.Client {
	return github.New(github.Options{
		Endpoint:    github.Endpoint{REST: hub.URL, GraphQL: hub.URL + "/graphql", Host: "pages.invalid"},
		Credentials: github.StaticToken("test"), Concurrency: 4, Logger: slog.New(slog.DiscardHandler),
	})
}

func fillCompany(ctx context.Context, w *warehouse.Warehouse) error {
	project := config.Defaults()
	company := fakehub.Start(companyWorld(), fakehub.Options{})
	defer company.Close()
	everything := mirror.Request{Targets: []mirror.Name{"acme"}, Project: project, Choices: mirror.Choices{With: &[]string{"ci"}}}
	if _, err := mirror.Sync(ctx, clientOf(company), w, everything, progress.New()); err != nil {
		return err
	}
	strangers := fakehub.Start(sample.Catalog(1, companyNow, 60), fakehub.Options{})
	defer strangers.Close()
	query, err := scout.ParseQuery("stars:>=0")
	if err != nil {
		return err
	}
	request := scout.CrawlRequest{Crawl: config.Crawl{MaxEnrichments: 4}, Search: query, Weights: project.Scout.Weights}
	if _, err := scout.Crawl(ctx, clientOf(strangers), w, request, progress.New()); err != nil {
		return err
	}
	_, err = catalog.Score(ctx, w, project.Scout.Weights, companyNow)
	return err
}

// companyFile is a filled warehouse's bytes.
var companyFile = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "hubtally-pages")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "company.duckdb")
	if err := fillCompany(context.Background(), warehouse.New(warehouse.Options{Path: path})); err != nil {
		return nil, fmt.Errorf("fill the warehouse: %w", err)
	}
	return os.ReadFile(path)
})

func blankSite(t *testing.T) *Site {
	return &Site{Source: &source.Source{
		Warehouse: warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "hubtally.duckdb")}),
		Project:   config.Defaults, Now: func() time.Time { return companyNow }, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}}
}

func companySite(t *testing.T) *Site {
	t.Helper()
	site := blankSite(t)
	content, err := companyFile()
	if err == nil {
		err = os.WriteFile(site.Warehouse.Path(), content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return site
}

func pagesOf(site *Site) http.Handler {
	mux := http.NewServeMux()
	site.Routes(mux)
	return mux
}

func askFor(t *testing.T, handler http.Handler, address string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil))
	return response
}

func bodyAt(t *testing.T, handler http.Handler, address string) string {
	t.Helper()
	response := askFor(t, handler, address)
	if response.Code != http.StatusOK {
		t.Errorf("%s: status %d: %v", address, response.Code, matchesIn(response.Body.String(), `role="alert">(.*)`))
	}
	return response.Body.String()
}

// matchesIn gives each match's groups, unescaped.
func matchesIn(page, pattern string) (matches [][]string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		for i := range match {
			match[i] = html.UnescapeString(match[i])
		}
		matches = append(matches, match[1:])
	}
	return matches
}

// everyView lists the menu's pages, and one view of each kind that they lead to.
func everyView(t *testing.T, handler http.Handler) (addresses []string) {
	t.Helper()
	for _, p := range pages() {
		if !p.isHidden {
			addresses = append(addresses, p.path)
		}
	}
	for _, path := range []string{"/people", "/bots", "/scout"} {
		links := matchesIn(bodyAt(t, handler, path), `href="(`+path+`\?(?:login|show)=[^"]+)"`)
		if len(links) == 0 {
			t.Fatalf("%s leads to no view of its own", path)
		}
		addresses = append(addresses, links[0][0])
	}
	return append(addresses, "/boards?day=2026-03-05", "/rows?report=throughput&rows=merged")
}
