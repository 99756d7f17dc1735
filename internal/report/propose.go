package report

import (
	"context"
	"fmt"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Propose finds what a first config file could say. It reads only facts, so the present config does not sway it.
func Propose(ctx context.Context, w *warehouse.Warehouse) (proposal config.Proposal, err error) {
	err = w.Read(ctx, func(lease *warehouse.Lease) (err error) {
		for _, list := range []struct {
			into  *[]config.Proposed
			query string
		}{
			{&proposal.Targets, proposedTargets}, {&proposal.BotLogins, proposedBotLogins},
			{&proposal.BotTeams, proposedBotTeams}, {&proposal.BugLabels, proposedBugLabels}, {&proposal.Columns, proposedColumns},
		} {
			*list.into, err = warehouse.Select[config.Proposed](ctx, lease, proposalBasis+list.query)
			if err != nil {
				return fmt.Errorf("proposing settings: %w", err)
			}
		}
		for _, query := range []string{proposedTeams, proposedGroups} {
			proposal.Teams, err = warehouse.Select[config.ProposedTeam](ctx, lease, proposalBasis+query)
			if err != nil {
				return fmt.Errorf("proposing teams: %w", err)
			}
			if len(proposal.Teams) > 0 {
				break
			}
		}
		return nil
	})
	return proposal, err
}

// proposalBasis opens every query. Bots are proposed switched on, so the patterns are narrow: talbot is a person,
// and so are the members of bot-platform. Work is that of the data's last year, which suits an old warehouse too.
const proposalBasis = `
WITH bot_teams AS (
  FROM teams WHERE regexp_matches(lower(slug), '(^|[-_])((ro)?bots|(bot|machine|service)[-_]?(users|accounts))$|^(ro)?bot$')
), first_comments AS (
  SELECT c.author_id, min(c.created_at) <= i.created_at + INTERVAL 1 MINUTE AS is_instant
  FROM comments c JOIN (SELECT id, author_id, created_at FROM pull_requests UNION ALL SELECT id, author_id, created_at FROM issues) i
    ON i.id = c.item_id AND i.author_id IS DISTINCT FROM c.author_id
  GROUP BY c.author_id, i.id, i.created_at
), instant_repliers AS (
  SELECT author_id AS id, count(*) FILTER (is_instant) AS instant, count(*) AS items
  FROM first_comments GROUP BY author_id HAVING instant >= 20 AND instant >= 0.8 * items
), machines AS (
  SELECT id, login, instant, items FROM actors LEFT JOIN instant_repliers USING (id)
  WHERE kind <> 'Bot' AND (instant IS NOT NULL OR regexp_matches(lower(login),
    '(^|[-_])((ro)?bot|automation|jenkins|buildkite|renovate|svc|(ci|build|deploy|release|merge)bot)\d*([-_]|$)|[-_]ci$'))
), people AS (
  SELECT id, login FROM actors
  WHERE kind <> 'Bot' AND id NOT IN (SELECT id FROM machines)
    AND id NOT IN (SELECT actor_id FROM team_members WHERE team_id IN (SELECT id FROM bot_teams))
), recent_work AS (
  SELECT a.id AS actor_id, a.login, r.name AS repository, count(*) AS pulls
  FROM pull_requests p JOIN people a ON a.id = p.author_id JOIN repositories r ON r.id = p.repository_id
  WHERE p.created_at >= (SELECT max(created_at) FROM pull_requests) - INTERVAL 1 YEAR
    AND r.is_archived IS NOT TRUE AND r.gone_at IS NULL
  GROUP BY ALL
)`

const proposedTargets = `
SELECT t.name, 'already synced; repositories stored: ' || count(r.id) AS evidence
FROM targets t LEFT JOIN repositories r ON lower(t.name) IN (lower(r.name), lower(split_part(r.name, '/', 1)))
GROUP BY t.name ORDER BY lower(t.name)`

const proposedBotLogins = `
SELECT login AS name,
  coalesce('commented within a minute of the opening on ' || instant || ' of ' || items || ' items', 'named like a machine')
  || concat('; pull requests: ' || nullif((SELECT count(*) FROM pull_requests WHERE author_id = m.id), 0),
    '; reviews: ' || nullif((SELECT count(*) FROM reviews WHERE author_id = m.id), 0),
    '; comments: ' || nullif((SELECT count(*) FROM comments WHERE author_id = m.id), 0),
    '; commits: ' || nullif((SELECT count(*) FROM commits WHERE author_id = m.id), 0),
    '; releases: ' || nullif((SELECT count(*) FROM releases WHERE author_id = m.id), 0)) AS evidence
FROM machines m ORDER BY lower(login)`

const proposedBotTeams = `
SELECT org || '/' || slug AS name,
  'named like a team of machines; members: ' || array_to_string(list(login ORDER BY login)[:10], ', ')
  || CASE WHEN count(*) > 10 THEN ' and ' || (count(*) - 10) || ' more' ELSE '' END AS evidence
FROM bot_teams t JOIN team_members m ON m.team_id = t.id JOIN actors a ON a.id = m.actor_id
GROUP BY org, slug ORDER BY org, slug`

// proposedBugLabels has unused labels too, because a list switches the default rule off. The other words must
// end the label: regression-tests and crash-reporting are areas of work.
const proposedBugLabels = `
SELECT min(label) AS name, 'issues with this label: ' || count(DISTINCT item_id) AS evidence
FROM (
  SELECT name AS label, item_id FROM item_labels WHERE item_id IN (SELECT id FROM issues)
  UNION ALL SELECT name, NULL FROM labels
)
GROUP BY lower(label)
HAVING is_bug_label(min(label))
  OR regexp_matches(lower(min(label)), '(^|\PL)(defects?|regressions?|crash(es)?|panics?|segfaults?)\PL*$')
    AND NOT regexp_matches(lower(min(label)), '(^|\PL)no[tn]?\PL')
ORDER BY count(DISTINCT item_id) DESC, lower(label)`

const proposedColumns = `
SELECT status AS name, default_category(status) AS evidence FROM status_columns() c JOIN boards b ON b.id = c.board_id
WHERE b.gone_at IS NULL GROUP BY status ORDER BY min(position), status LIMIT 200`

// proposedTeams has the busiest teams, each with the repositories that get a tenth or more of its pull requests.
// Its limits keep the file short enough to read, and to load.
const proposedTeams = `, rosters AS (
  SELECT t.id, org, slug, list(login ORDER BY lower(login)) AS members
  FROM teams t JOIN team_members m ON m.team_id = t.id JOIN people a ON a.id = m.actor_id
  GROUP BY t.id, org, slug HAVING count(*) <= 200
), shares AS (
  SELECT team_id AS id, repository, sum(pulls) AS here, sum(sum(pulls)) OVER (PARTITION BY team_id) AS total
  FROM team_members JOIN recent_work USING (actor_id) GROUP BY team_id, repository
), homes AS (
  SELECT id, list(repository ORDER BY here DESC, repository) AS repos, sum(here) AS here, max(total) AS total
  FROM shares WHERE here * 10 >= total GROUP BY id
)
SELECT CASE WHEN count(*) OVER (PARTITION BY lower(slug)) > 1 THEN org || '/' || slug ELSE slug END AS name,
  'the team ' || org || '/' || slug
  || coalesce('; these repos have ' || here || ' of its ' || total || ' pull requests in the latest year', '') AS evidence,
  members, coalesce(repos, []) AS repos
FROM rosters LEFT JOIN homes USING (id) ORDER BY total DESC NULLS LAST, org, slug LIMIT 50`

// proposedGroups stands in for teams: the regular authors of each busy repository.
const proposedGroups = `, regulars AS (
  SELECT repository, split_part(repository, '/', 2) AS short, sum(pulls) AS total, sum(pulls) FILTER (pulls >= 3) AS theirs,
    list(login ORDER BY lower(login)) FILTER (pulls >= 3) AS members
  FROM recent_work GROUP BY repository HAVING total >= 10 AND theirs > 0
)
SELECT CASE WHEN count(*) OVER (PARTITION BY lower(short)) > 1 THEN repository ELSE short END AS name,
  'authors of 3 or more pull requests here in the latest year: together ' || theirs || ' of ' || total AS evidence,
  members, [repository] AS repos
FROM regulars ORDER BY total DESC, repository LIMIT 10`
