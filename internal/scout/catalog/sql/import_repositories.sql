-- A search or poll sets the summary columns and an enrichment sets the details, so each group is merged by its own time.
-- The last statement gives the number of new repositories.
UPDATE scout.repositories r SET
    name = coalesce(n.name, r.name),
    owner = coalesce(n.owner, r.owner),
    owner_type = coalesce(n.owner_type, r.owner_type),
    description = coalesce(n.description, r.description),
    url = coalesce(n.url, r.url),
    homepage_url = coalesce(n.homepage_url, r.homepage_url),
    license = coalesce(n.license, r.license),
    size_kb = coalesce(n.size_kb, r.size_kb),
    stars = coalesce(n.stars, r.stars),
    forks = coalesce(n.forks, r.forks),
    open_issues = coalesce(n.open_issues, r.open_issues),
    primary_language = coalesce(n.primary_language, r.primary_language),
    is_archived = coalesce(n.is_archived, r.is_archived),
    is_fork = coalesce(n.is_fork, r.is_fork),
    is_template = coalesce(n.is_template, r.is_template),
    is_private = coalesce(n.is_private, r.is_private),
    created_at = coalesce(n.created_at, r.created_at),
    updated_at = coalesce(n.updated_at, r.updated_at),
    pushed_at = coalesce(n.pushed_at, r.pushed_at),
    checked_at = coalesce(n.checked_at, r.checked_at),
    gone_at = n.gone_at, etag = NULL
    FROM incoming n JOIN fresher f USING (id) WHERE r.id = n.id AND in_summary;
UPDATE scout.repositories r SET
    labels = coalesce(n.labels, r.labels),
    languages = coalesce(n.languages, r.languages),
    language_bytes = coalesce(n.language_bytes, r.language_bytes),
    topics = coalesce(n.topics, r.topics),
    readme_path = coalesce(n.readme_path, r.readme_path),
    readme_length = coalesce(n.readme_length, r.readme_length),
    readme_score = coalesce(n.readme_score, r.readme_score),
    releases = coalesce(n.releases, r.releases),
    latest_release = coalesce(n.latest_release, r.latest_release),
    latest_release_at = coalesce(n.latest_release_at, r.latest_release_at),
    commits = coalesce(n.commits, r.commits),
    last_commit_oid = coalesce(n.last_commit_oid, r.last_commit_oid),
    last_commit_at = coalesce(n.last_commit_at, r.last_commit_at),
    branches = coalesce(n.branches, r.branches),
    watchers = coalesce(n.watchers, r.watchers),
    issues = coalesce(n.issues, r.issues),
    pull_requests = coalesce(n.pull_requests, r.pull_requests),
    open_pull_requests = coalesce(n.open_pull_requests, r.open_pull_requests),
    contributors = coalesce(n.contributors, r.contributors),
    enriched_at = coalesce(n.enriched_at, r.enriched_at),
    needs_enrichment = n.needs_enrichment, needs_contributors = n.needs_contributors IS TRUE
    FROM incoming n JOIN fresher f USING (id) WHERE r.id = n.id AND in_details;
UPDATE scout.repositories r SET scraped_at = least(r.scraped_at, n.scraped_at), contributors = coalesce(r.contributors, n.contributors)
    FROM incoming n WHERE r.id = n.id;

DELETE FROM scout.readmes WHERE repository_id IN (SELECT id FROM fresher JOIN incoming USING (id) WHERE in_details AND enriched_at IS NOT NULL);
INSERT INTO scout.readmes SELECT DISTINCT ON (repository_id) * FROM new_readmes
    WHERE repository_id NOT IN (SELECT id FROM fresher WHERE NOT in_details) AND repository_id NOT IN (SELECT repository_id FROM scout.readmes);
MERGE INTO scout.sightings s
    USING (SELECT repository_id, query, min(first_found_at) AS earliest, max(last_found_at) AS latest FROM new_sightings GROUP BY ALL) n USING (repository_id, query)
    WHEN MATCHED THEN UPDATE SET first_found_at = least(s.first_found_at, earliest), last_found_at = greatest(s.last_found_at, latest)
    WHEN NOT MATCHED THEN INSERT VALUES (n.repository_id, n.query, earliest, latest);

INSERT INTO scout.repositories SELECT * REPLACE (coalesce(labels, []) AS labels, coalesce(languages, []) AS languages,
    coalesce(language_bytes, []) AS language_bytes, coalesce(topics, []) AS topics, coalesce(readme_length, 0) AS readme_length,
    coalesce(readme_score, 0) AS readme_score, needs_contributors IS TRUE AS needs_contributors)
    FROM incoming ANTI JOIN fresher USING (id);
