package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/webhook"
)

func TestPostingTheDigest(t *testing.T) {
	t.Chdir(t.TempDir())
	err := warehouse.New(warehouse.Options{Path: "app.duckdb"}).Write(t.Context(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(t.Context(), "INSERT INTO repositories (id, name) VALUES ('R', 'acme/app')")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	posted := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posted <- string(body)
		if strings.HasSuffix(r.URL.Path, "gone") {
			http.Error(w, r.URL.Path, http.StatusNotFound)
		}
	}))
	defer server.Close()
	setting := webhook.Variable + "=" + server.URL + "/hooks/hushhush"
	if err := os.WriteFile(".env", []byte(setting), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args, setting string
		code, posts   int
		says          string
	}{
		{"digest --post", setting, 0, 1, "Posted the digest to Mattermost"},
		{"digest --post", setting + "gone", 1, 1, "404"},
		{"digest --post", "", 2, 0, "is not set"},
		{"digest --post --format json", setting, 2, 0, "--format"},
		{"flow --post", setting, 2, 0, "report digest"},
	} {
		var out, log strings.Builder
		code := Run(t.Context(), Process{
			Args: strings.Fields("report --db app.duckdb " + c.args), Environ: []string{c.setting, "LOG_LEVEL=debug"}, Out: &out, Err: &log, Now: time.Now,
		})
		if code != c.code || len(posted) != c.posts || out.Len() > 0 || !strings.Contains(log.String(), c.says) || strings.Contains(log.String(), "hushhush") {
			t.Errorf("%s: exit code %d after %d posts: %s%s", c.args, code, len(posted), &out, &log)
		}
		if len(posted) > 0 && !strings.Contains(strings.ToLower(<-posted), "digest") {
			t.Errorf("%s posted no digest", c.args)
		}
	}
}
