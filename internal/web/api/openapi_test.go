package api

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/source"
)

func smallAPI(t *testing.T) http.Handler {
	t.Helper()
	w := warehouse.New(warehouse.Options{Path: filepath.Join(t.TempDir(), "hubtally.duckdb")})
	err := w.Write(t.Context(), func(l *warehouse.Lease) error {
		_, err := l.Exec(t.Context(), `INSERT INTO repositories (id, name) VALUES ('R', 'acme/app');
			INSERT INTO actors (id, login, kind) VALUES ('A', 'otter', 'User');
			INSERT INTO pull_requests (id, repository_id, number, title, body, state, created_at, updated_at) VALUES ('P', 'R', 11, 'Tidy', '', 'OPEN', '2026-05-01', '2026-05-01');
			INSERT INTO file_listings (pull_request_id) VALUES ('P');
			INSERT INTO pull_request_files (pull_request_id, path) VALUES ('P', 'db/tidy.go');
			INSERT INTO boards (id, owner, number, title) VALUES ('B', 'acme', 1, 'Roadmap');
			INSERT INTO issues (id, repository_id, number, title, body, state, created_at, updated_at) VALUES
				('I', 'R', 12, 'A crash', '', 'OPEN', '2026-05-01', '2026-05-01'), ('J', 'R', 13, 'Slow', 'Another crash', 'CLOSED', '2026-05-02', '2026-05-02')`)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	project := config.Defaults()
	project.Teams = map[string]config.Team{"core": {Members: []string{"otter"}}}
	mux := http.NewServeMux()
	Routes(mux, &source.Source{
		Warehouse: w, Project: func() config.Project { return project }, Log: slog.New(slog.DiscardHandler),
		Now: func() time.Time { return time.Date(2026, 5, 20, 15, 0, 0, 0, time.UTC) },
	})
	return mux
}

func get(t *testing.T, api http.Handler, address string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	api.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil))
	return response
}

// offeredBy lists the values that a client's form would offer for a parameter.
func offeredBy(s *openapi3.Schema) []any {
	switch {
	case s.Items != nil:
		return offeredBy(s.Items.Value)
	case s.Type.Is("boolean"):
		return []any{true}
	case s.Min != nil:
		return []any{int(*s.Min), int(*s.Max)}
	}
	return slices.Concat(s.Enum, s.Examples)
}

func TestTheDescriptionIsValidAndAllThatItOffersWorks(t *testing.T) {
	api := smallAPI(t)
	description, err := openapi3.NewLoader().LoadFromData(get(t, api, openAPI).Body.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if err := description.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	for path, item := range description.Paths.Map() {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			tried := 0
			for _, p := range item.Get.Parameters {
				values := offeredBy(p.Value.Schema.Value)
				if p.Value.Name == "tz" {
					values = values[len(values)-1:] // no route treats one zone unlike another
				}
				for _, value := range values {
					query := url.Values{p.Value.Name: {fmt.Sprint(value)}}
					if item.Get.Parameters.GetByInAndName("query", "login") != nil {
						query.Set("login", "otter")
					}
					if path == searchAPI && !query.Has("q") {
						query.Set("q", "crash")
					}
					if p.Value.Name == "largest" { // as its description says
						query.Set("rows", "default")
					}
					if response := get(t, api, path+"?"+query.Encode()); response.Code != http.StatusOK {
						t.Errorf("%s: %d %s", query.Encode(), response.Code, response.Body)
					}
					tried++
				}
			}
			if tried == 0 {
				t.Error("it offers nothing")
			}
		})
	}
}
