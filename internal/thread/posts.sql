-- Everything that was written under a thread. Only its author sees a pending review and its inline comments.
FROM (
  SELECT item_id AS thread_id, 'comment' AS kind, id, author_id, created_at, body,
    NULL AS state, NULL AS path, NULL AS reply_to_id, NULL AS review_id
  FROM comments
  UNION ALL
  SELECT pull_request_id, 'review', id, author_id, submitted_at, body, lower(state), NULL, NULL, NULL FROM reviews WHERE state <> 'PENDING'
  UNION ALL
  SELECT c.pull_request_id, 'inline_comment', c.id, c.author_id, c.created_at, c.body, NULL, path, reply_to_id, review_id
  FROM review_comments c ANTI JOIN (FROM reviews WHERE state = 'PENDING' OR submitted_at > as_of()) r ON r.id = c.review_id
  UNION ALL
  SELECT discussion_id, if(reply_to_id IS NULL, 'comment', 'reply'), id, author_id, created_at, body, NULL, NULL, reply_to_id, NULL FROM discussion_comments
)
WHERE created_at <= as_of()
