package schema

// ReviewCounts is when a submitted review counts: a human other than the author gave it, by the merge if there was one.
// It reads columns of pull_request_acts, in SQL that ClickHouse understands too. The models call it as review_counts.
const ReviewCounts = "NOT is_own AND NOT actor_is_bot AND acted_at <= coalesce(merged_at, acted_at)"

const reviewCountsMacro = "CREATE OR REPLACE MACRO review_counts(is_own, actor_is_bot, acted_at, merged_at) AS " + ReviewCounts + ";"
