-- title: Discussions hold fewer comments than GitHub counts, or lack their answer
-- severity: warning
-- kind: collection
-- remedy: run `hubtally verify --repair`
-- A comment may be deleted on GitHub between the count and its page, so this is no error. One with no fingerprint has a gap.
SELECT concat(repository.name, '#', discussion.number) AS subject, repository.id AS repository_id,
  if(count(comment.id) FILTER (comment.reply_to_id IS NULL) < discussion.comment_count,
    concat(count(comment.id) FILTER (comment.reply_to_id IS NULL), ' of ', discussion.comment_count, ' comments are stored'),
    'its answer is not stored') AS detail
FROM discussions discussion
JOIN checked_repositories repository ON repository.id = discussion.repository_id
LEFT JOIN discussion_comments comment ON comment.discussion_id = discussion.id
WHERE discussion.fingerprint IS NOT NULL
GROUP BY repository.id, repository.name, discussion.id, discussion.number, discussion.comment_count, discussion.answer_id
HAVING count(comment.id) FILTER (comment.reply_to_id IS NULL) < discussion.comment_count
  OR (discussion.answer_id IS NOT NULL AND count(*) FILTER (comment.id = discussion.answer_id) = 0)
