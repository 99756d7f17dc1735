-- A year of like pull requests, each with a label, two reviews, four comments, three commits and four events,
-- and a fifth as many issues. The benchmark defines pulls().
INSERT INTO repositories (id, name, owner, owner_id, url, is_private, is_archived, is_fork)
SELECT 'R_kgDO' || i, 'acme/app-' || i, 'acme', 'O_1', 'https://github.com/acme/app-' || i, false, false, false FROM range(200) t(i);
INSERT INTO actors (id, login, kind) SELECT 'U_kgDO' || i, 'user-' || i, if(i % 100 = 0, 'Bot', 'User') FROM range(2000) t(i);
CREATE TEMP TABLE seeds AS
SELECT i, 'PR_kwDO' || left(md5(i::VARCHAR), 12) AS id, TIMESTAMP '2026-06-01' - to_seconds(86400 * 4 + (i * 360 * 86400) // pulls()) AS opened,
  to_seconds(600 + hash(i) % 40000) AS step, i % 20 = 0 AS is_open, hash(i, 1) % 2000 AS person
FROM range(pulls()) t(i);
INSERT INTO pull_requests (id, repository_id, number, title, url, state, is_draft, base_ref, author_id, created_at, updated_at, closed_at, merged_at, additions, deletions, comment_count)
SELECT id, 'R_kgDO' || (person + i % 5) % 200, i, 'Change ' || i, 'https://github.com/acme/app/pull/' || i, if(is_open, 'OPEN', 'MERGED'), false, 'main', 'U_kgDO' || person,
  opened, opened + step * 5, if(is_open, NULL, opened + step * 5), if(is_open, NULL, opened + step * 5), hash(i, 2) % 900, hash(i, 3) % 300, 2 FROM seeds;
INSERT INTO item_labels SELECT id, 'label-' || i % 12 FROM seeds;
INSERT INTO reviews (id, pull_request_id, author_id, state, submitted_at)
SELECT 'PRR_' || n || id, id, 'U_kgDO' || (person + n) % 2000, if(n = 1, 'COMMENTED', 'APPROVED'), opened + step * (n + 1) FROM seeds, range(1, 3) t(n);
INSERT INTO review_comments (id, pull_request_id, review_id, author_id, created_at) SELECT 'C' || id, pull_request_id, id, author_id, submitted_at FROM reviews;
INSERT INTO comments (id, item_id, author_id, created_at) SELECT 'IC_' || n || id, id, 'U_kgDO' || (person + n) % 2000, opened + step * (n + 1) FROM seeds, range(2) t(n);
INSERT INTO pull_request_commits (pull_request_id, oid, authored_at) SELECT id, md5(id || n), opened - step * n FROM seeds, range(3) t(n);
INSERT INTO events (id, item_id, type, created_at, position, target_id)
SELECT 'E_' || n || id, id, ['ReviewRequestedEvent', if(i % 5 = 0, 'ReadyForReviewEvent', 'LabeledEvent'), 'MergedEvent', 'ClosedEvent'][n + 1], opened + step * [0, 1, 5, 5][n + 1], n, if(n = 0, 'U_kgDO' || (person + 1) % 2000, NULL)
FROM seeds, range(4) t(n);
INSERT INTO issues (id, repository_id, number, title, state, author_id, created_at, updated_at, closed_at)
SELECT 'I_' || id, 'R_kgDO' || i % 200, pulls() + i, 'Issue ' || i, if(is_open, 'OPEN', 'CLOSED'), 'U_kgDO' || person, opened, opened + step * 5, if(is_open, NULL, opened + step * 5)
FROM seeds WHERE i % 5 = 0;
INSERT INTO item_labels SELECT id, if(number % 3 = 0, 'bug', 'question') FROM issues;
INSERT INTO comments (id, item_id, author_id, created_at) SELECT 'IC_' || id, id, 'U_kgDO' || number % 2000, updated_at FROM issues;
INSERT INTO commits (repository_id, oid, author_id, committed_at, coauthor_emails)
SELECT repository_id, md5(id), author_id, merged_at, [] FROM pull_requests WHERE merged_at IS NOT NULL;
INSERT INTO releases (id, repository_id, tag, is_draft, is_prerelease, published_at) SELECT id, repository_id, 'v' || number, false, false, created_at FROM issues WHERE number % 100 = 0;
INSERT INTO coverage SELECT id, unnest(['pulls', 'issues', 'commits', 'releases']), NULL, TIMESTAMP '2026-06-01', true FROM repositories;
