package mcp

import (
	"context"
	"encoding/json"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web/source"
)

const facts = `
INSERT INTO repositories (id, name, url) VALUES ('app', 'acme/app', 'https://hub.invalid/acme/app');
INSERT INTO coverage SELECT 'app', s, NULL, '2026-03-29 12:00:00', true FROM unnest(['pulls', 'issues', 'discussions']) t(s);
INSERT INTO gaps (subject, stream, reason, is_retryable, repository_id) VALUES ('acme/app#7', 'pulls', 'timed out', true, 'app');
INSERT INTO actors (id, login, kind) SELECT a, a, 'User' FROM unnest(['otter', 'heron']) t(a);
INSERT INTO pull_requests (id, repository_id, number, title, body, author_id, state, created_at, updated_at, closed_at, merged_at)
SELECT 'p' || n, 'app', n, 'Tune cache ' || n, 'It is slow', if(n <= 2, 'heron', 'otter'), 'MERGED', '2026-03-02', '2026-03-03', '2026-03-03', '2026-03-03'
FROM range(1, 6) t(n);
INSERT INTO comments (id, item_id, author_id, created_at, body) VALUES
  ('c1', 'p1', 'otter', '2026-03-02 01:00:00', 'A dead lock"}]} here'), ('c2', 'p1', NULL, '2026-03-02 02:00:00', repeat(chr(27), 9000));`

var fixturePath string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "mcp")
	if err != nil {
		log.Fatal(err)
	}
	ctx, code := context.Background(), 1
	fixturePath = filepath.Join(dir, "test.duckdb")
	err = warehouse.New(warehouse.Options{Path: fixturePath}).Write(ctx, func(lease *warehouse.Lease) error {
		if _, err := lease.Exec(ctx, facts); err != nil {
			return err
		}
		return lease.RefreshAllItems(ctx)
	})
	if err != nil {
		log.Print(err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

type client struct {
	*sdk.ClientSession
	t *testing.T
}

func connect(t *testing.T, path string, middleware ...sdk.Middleware) client {
	t.Helper()
	server := NewServer(&source.Source{
		Warehouse: warehouse.New(warehouse.Options{Path: path}), Project: config.Defaults, Log: slog.New(slog.DiscardHandler),
		Now: func() time.Time { return time.Date(2026, 4, 1, 12, 0, 0, 0, time.UTC) },
	}, "test")
	server.AddReceivingMiddleware(middleware...)
	near, far := sdk.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return client{session, t}
}

func (c client) call(name, arguments string) (text string, isError bool) {
	c.t.Helper()
	got, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		c.t.Fatalf("%s %s: %v", name, arguments, err)
	}
	text = got.Content[0].(*sdk.TextContent).Text
	if len(text) > maxAnswerBytes || !got.IsError && !json.Valid([]byte(text)) {
		c.t.Errorf("%s %s gave %d bytes, which are too many or not JSON", name, arguments, len(text))
	}
	return text, got.IsError
}
