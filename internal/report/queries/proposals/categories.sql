-- Usual kinds of work, each with the words that mark it. A label may have a prefix, as in kind/bug or "type: bug".
-- A title's prefix is that of a conventional commit: "fix:", "fix(api):" or "fix!:".
, kinds AS (
  FROM (VALUES
    (1, 'fixes', 'bugs?|bug ?fix(es)?|(hot)?fix(es)?|defects?|regressions?|crash(es)?'),
    (2, 'features', 'feat|features?|(new |feature )(feature|request)|enhancements?|story'),
    (3, 'docs', 'docs?|documentation'),
    (4, 'tests', 'tests?|testing|qa'),
    (5, 'dependencies', 'deps|dependency|dependencies'),
    (6, 'upkeep', 'chores?|refactor(ing)?|cleanup|maintenance|tech(nical)?[ -]debt|build|ci|style|lint|perf')
  ) v(place, name, words)
), items AS (
  SELECT id, title, issue_type FROM issues UNION ALL SELECT id, title, NULL FROM pull_requests
), prefixes AS (
  SELECT id, regexp_extract(lower(title), '^([a-z]+)(\(|!?:)') AS prefix, rtrim(prefix, '(!:') AS word FROM items WHERE prefix <> ''
  QUALIFY count(*) OVER (PARTITION BY word) >= 3
), marks AS (
  SELECT item_id AS id, 'label' AS sort, name AS entry,
    regexp_replace(lower(name), '^\PL*((kind|type|category|[ckt])\PL+)?|\PL+$', '', 'g') AS word FROM item_labels
  UNION ALL SELECT id, 'type', issue_type, lower(issue_type) FROM items WHERE issue_type IS NOT NULL
  UNION ALL SELECT id, 'title', prefix || '*', word FROM prefixes
), entries AS (
  SELECT sort, word, min(entry) AS spelling, list(id) AS ids FROM marks GROUP BY sort, word, lower(entry)
)
SELECT name, 'items that match: ' || list_unique(flatten(list(ids))) AS evidence,
  list(spelling ORDER BY spelling) FILTER (sort = 'label') AS labels,
  list(spelling ORDER BY spelling) FILTER (sort = 'type') AS types,
  list(spelling ORDER BY spelling) FILTER (sort = 'title') AS titles
FROM entries JOIN kinds ON regexp_full_match(word, words)
GROUP BY place, name ORDER BY place
