-- It follows the definitions of threads and posts. `words` has a bit for each word that occurs in a text.
, texts AS NOT MATERIALIZED (
  SELECT id AS thread_id, 'title' AS place, title AS text, 0 AS preference FROM threads
  UNION ALL
  SELECT id, 'body', body, 1e11::BIGINT FROM threads
  UNION ALL
  SELECT thread_id, kind, body, 1e11::BIGINT - epoch(created_at)::BIGINT FROM posts
), hits AS (
  -- The best text has the most words. Among equals it is the body, then the earliest post, and last the title, which the row shows anyway.
  SELECT *, bit_count(words) * 1e12::BIGINT + preference AS merit
  -- Without unnest, DuckDB would match each word twice: once to filter, and once to select.
  FROM (SELECT *, unnest([{words_in_text}]) AS words FROM texts WHERE {candidates}) WHERE words > 0
), found AS (
  SELECT thread_id, max(if(place = 'title', bit_count(words), 0)) AS words_in_title, max(bit_count(words)) AS words_together,
    arg_max(place, merit) AS found_in, arg_max(text, merit) AS text
  FROM hits GROUP BY thread_id HAVING bit_or(words) = {all_words}
)
SELECT repository, number, kind, title, state, author, created_at, url, found_in, text, count(*) OVER () AS total
FROM threads JOIN found ON thread_id = id
WHERE {filters}
ORDER BY words_in_title DESC, words_together DESC, created_at DESC, repository, number
