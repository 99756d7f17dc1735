SELECT subject, stream, reason, remedy, is_retryable, noticed_at
FROM gaps ORDER BY is_retryable DESC, subject, stream
