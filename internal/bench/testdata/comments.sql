-- A million comments on the pull requests of year.sql, a third of them inline. Their lengths are skewed as real ones are:
-- half are under 190 characters, the mean is about 350, and the longest have 4,500.
CREATE TEMP TABLE prose AS
SELECT n, string_agg(CASE
  WHEN hash(n, i) % 3 = 0 THEN ['the', 'This', 'is', 'to', 'and', 'should', 'test', 'I', 'not', 'with'][1 + (hash(i, n, 1) % 10)::INTEGER]
  ELSE translate(left(md5((hash(i, n, 2) % 20000)::VARCHAR), 3 + (hash(i, n, 3) % 7)::INTEGER), '0123456789', 'stnrioulhm')
END, ' ' ORDER BY i) AS text
FROM range(500) t(n), range(1500) w(i) GROUP BY n;

CREATE TEMP TABLE stored AS SELECT row_number() OVER (ORDER BY id) - 1 AS position, id, author_id, created_at FROM pull_requests;
CREATE TEMP VIEW written AS
SELECT 'text-' || i AS id, s.id AS item_id, author_id, created_at, i % 3 = 0 AS is_inline,
  substring(text, 1 + i % 2003, (8 + 4500 * pow(0.04, pow(hash(i) % 1000 / 1000, 0.4) / pow(0.5, 0.4)))::INTEGER)
    || if(i % 9973 = 0, ' A Wallet crash in Zürich.', '') AS body
FROM range(1000000) t(i) JOIN prose ON n = i % 500 JOIN stored s ON position = i * pulls() // 1000000;

DELETE FROM comments;
DELETE FROM review_comments;
INSERT INTO comments BY NAME SELECT * EXCLUDE (is_inline) FROM written WHERE NOT is_inline;
INSERT INTO review_comments BY NAME SELECT * EXCLUDE (is_inline) RENAME (item_id AS pull_request_id) FROM written WHERE is_inline;
