-- The reviews that count, of a digest's peer_reviews. The digest has left out the author's own and those after
-- the merge, but not those by bots, since the config says who they are.
CREATE OR REPLACE MACRO counted_reviews(peer_reviews, bot_ids) AS
list_filter(peer_reviews, lambda r: review_counts(false, list_contains(bot_ids, r.author_id) IS TRUE, r.submitted_at, NULL));

-- Whether a label marks a bug when the config lists none: kind/bug does, and debug and not-a-bug do not.
CREATE OR REPLACE MACRO is_bug_label(name) AS
regexp_matches(lower(name), '(^|\PL)bugs?(\PL|$)') AND NOT regexp_matches(lower(name), '^no[tn]\PL');
