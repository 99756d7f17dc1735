-- The reviews that count by a moment, of a digest's peer_reviews. The digest has left out the author's own and those after
-- GitHub's merge, but not those by bots, since the config says who they are.
CREATE OR REPLACE MACRO counted_reviews(peer_reviews, bot_ids, until) AS
list_filter(peer_reviews, lambda r: review_counts(false, list_contains(bot_ids, r.author_id) IS TRUE, r.submitted_at, until));

-- Whether a label marks a bug when the config lists none: kind/bug does, and debug and not-a-bug do not.
-- Each \PL takes milliseconds to compile, in every statement on issues, so it stands once.
CREATE OR REPLACE MACRO is_bug_label(name) AS
regexp_matches(regexp_replace(regexp_replace(lower(name), '\PL', ' ', 'g'), '^no[tn] .*', ''), '(^| )bugs?( |$)');

-- GitHub wraps each reply in a thread in a review of its own. These are such reviews on the given items.
CREATE OR REPLACE MACRO reply_reviews(items) AS TABLE
SELECT r.id FROM reviews r JOIN review_comments c ON c.review_id = r.id
WHERE r.pull_request_id IN (SELECT id FROM query_table(items)) AND r.state = 'COMMENTED' AND coalesce(r.body, '') = ''
GROUP BY r.id, r.comment_count
HAVING count(c.reply_to_id) = greatest(count(*), r.comment_count);

-- Whether a comment matches a pattern outside its quoted lines. ^ and $ hold on any line, however the lines end.
CREATE OR REPLACE MACRO comment_matches(body, pattern) AS
regexp_matches(regexp_replace(body, '(?m)^[ \t]*>.*|\r', '', 'g'), '(?m)' || pattern);

-- The part of the time between two moments that a pull request spent as a draft, given its digest's drafts.
CREATE OR REPLACE MACRO hours_as_draft(drafts, earlier, later) AS
coalesce(CASE WHEN drafts IS NOT NULL THEN list_sum(list_transform(drafts, lambda d: hours_between(
  greatest(earlier, least(d.started_at, later)), greatest(earlier, least(d.ended_at, later))))) END, 0);

CREATE OR REPLACE MACRO is_human_response(response, bot_ids) AS response['created_at'] <= as_of() AND list_contains(bot_ids, response['author_id']) IS NOT TRUE;

-- When a human first responded, of a digest's responses. The digest has left out the author's own.
-- Mostly it is the first, which costs far less to test than the list.
CREATE OR REPLACE MACRO first_human_response(responses, bot_ids) AS
CASE WHEN is_human_response(responses[1], bot_ids) THEN responses[1].created_at
  ELSE list_filter(responses, lambda r: is_human_response(r, bot_ids))[1].created_at END;
