SELECT min(subject) || coalesce(' and ' || nullif(count(*) - 1, 0) || ' more', '') AS subject, stream, reason, remedy
FROM gaps GROUP BY stream, reason, remedy ORDER BY bool_or(is_retryable) DESC, count(*) DESC, 1, 2
