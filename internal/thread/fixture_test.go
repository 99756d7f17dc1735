package thread

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const fixtureFacts = `
CREATE TEMP MACRO on_day(d) AS TIMESTAMP '2026-02-28' + to_days(d);
INSERT INTO repositories (id, name) VALUES ('app', 'acme/app'), ('lib', 'acme/lib');
INSERT INTO coverage SELECT id, s, NULL, on_day(20), true FROM repositories, unnest(['pulls', 'issues', 'discussions']) t(s);
INSERT INTO gaps (subject, stream, reason, subject_id, repository_id, is_retryable) VALUES ('acme/lib#1', 'issues', 'timeout', 'l1', 'lib', true);
INSERT INTO actors (id, login, kind) VALUES ('otter', 'otter', 'User'), ('heron', 'heron', 'User'), ('ci', 'ci', 'Bot');
INSERT INTO pull_requests (id, repository_id, number, title, body, url, state, author_id, created_at, closed_at) VALUES
  ('p1', 'app', 1, 'Wallet crash on start', NULL, 'https://hub.invalid/acme/app/pull/1', 'MERGED', 'otter', on_day(1), on_day(9)),
  ('p2', 'app', 2, 'Tidy', 'The WALLET page.', NULL, 'OPEN', 'heron', on_day(2), NULL);
INSERT INTO issues (id, repository_id, number, title, body, state, author_id, created_at, closed_at) VALUES
  ('i3', 'app', 3, 'ÜBER ΟΔΟΣ', 'It''s a_b in C:\tmp {filters} $1?', 'CLOSED', NULL, on_day(3), on_day(4)),
  ('l1', 'lib', 1, 'Bump', 'wallet', 'OPEN', 'ci', on_day(4), NULL), ('l7', 'lib', 7, 'Whole', '', 'OPEN', 'ci', on_day(4), NULL);
INSERT INTO discussions (id, repository_id, number, title, url, state, labels, author_id, created_at, answer_id) VALUES
  ('d4', 'app', 4, 'How?', 'https://hub.invalid/orgs/acme/discussions/4', 'OPEN', ['help'], 'otter', on_day(5), 'e3');
UPDATE pull_requests SET author_association = if(id = 'p1', 'MEMBER', 'NONE');
UPDATE discussions SET author_association = 'NONE';
INSERT INTO item_labels VALUES ('p2', 'help');
INSERT INTO comments (id, item_id, author_id, created_at, body) VALUES
  ('c1', 'p2', 'otter', on_day(6), 'I saw a crash, 100% of the time'), ('c2', 'p1', NULL, on_day(3), '1000 rows');
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at, body) VALUES ('r1', 'p1', 'heron', 'CHANGES_REQUESTED', on_day(4), 'verdict'),
  ('r2', 'p1', 'otter', 'COMMENTED', on_day(7), ''), ('r3', 'p1', 'heron', 'APPROVED', on_day(6), ''), ('r4', 'p1', 'heron', 'PENDING', NULL, 'secret');
INSERT INTO review_comments (id, pull_request_id, review_id, reply_to_id, author_id, path, created_at, body) VALUES
  ('n1', 'p1', 'r1', NULL, 'heron', 'a.go', on_day(2), 'Could this crash?'), ('n2', 'p1', 'r2', 'n1', 'otter', 'a.go', on_day(7), 'Never'),
  ('n3', 'p1', 'r4', NULL, 'heron', 'a.go', on_day(8), 'secret');
INSERT INTO discussion_comments (id, discussion_id, reply_to_id, author_id, created_at, body) VALUES ('e1', 'd4', NULL, 'heron', on_day(6), 'A wallet'),
  ('e2', 'd4', NULL, 'otter', on_day(7), 'Anyone?'), ('e3', 'd4', 'e1', 'heron', on_day(8), 'The wallet will crash');`

var fixture *warehouse.Warehouse

func day(n int) time.Time { return time.Date(2026, 3, n, 0, 0, 0, 0, time.UTC) }

func filtered(name string, values ...string) metric.Options {
	return metric.Options{Filters: metric.Filters{name: values}}
}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "thread")
	if err != nil {
		log.Fatal(err)
	}
	fixture = warehouse.New(warehouse.Options{Path: filepath.Join(dir, "threads.duckdb")})
	err = fixture.Write(context.Background(), func(lease *warehouse.Lease) error {
		_, err := lease.Exec(context.Background(), fixtureFacts)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
	os.RemoveAll(dir)
}
