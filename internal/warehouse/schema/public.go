package schema

import "strings"

// Public says what of a table anyone may see. A table without it gives a public site nothing.
//
// In its SQL, "original" is the row at hand, a plain table name has the public rows copied so far, and source.NAME has all rows.
type Public struct {
	// Where, if set, narrows the rows whose parent is public.
	Where string
	// Replace gives new values to the columns that may name something private.
	Replace map[string]string
	// CountedIn are the parent's counts of these rows, as table.column. Each is lowered by the rows that are left out.
	CountedIn []string
}

// PublicCondition is true of the table's public rows.
func (t Table) PublicCondition() string {
	conditions := []string{"true"}
	if t.Parent.Owner != nil {
		conditions = append(conditions, t.Parent.Owner.has(t.Parent.Column))
	}
	if t.Public.Where != "" {
		conditions = append(conditions, "("+t.Public.Where+")")
	}
	return strings.Join(conditions, " AND ")
}

func (o *Owner) has(column string) string {
	return "original." + column + " IN (" + o.Select("id") + ")"
}

const (
	wasPublic = "NOT is_private AND gone_at IS NULL"
	// A repository that the last sync could not look at may have turned private.
	isPublicRepository = wasPublic + " AND id NOT IN (SELECT repository_id FROM source.gaps WHERE stream = 'all' AND subject_id = repository_id)"
	publicOwnerIDs     = "(SELECT owner_id FROM source.repositories WHERE " + isPublicRepository +
		" UNION SELECT owner_id FROM source.boards WHERE is_public AND gone_at IS NULL)"
	hiddenTeam = "'a team'"
	// A gap with no repository may be about a board, an owner or a feature, or about a target that GitHub never showed.
	gapHasPublicSubject = "(repository_id IN (SELECT id FROM repositories) OR subject_id IN (SELECT id FROM boards) OR subject_id IN " + publicOwnerIDs + ")"
)

var (
	// withParent is for rows that are as public as what they belong to, if they belong to anything.
	withParent = &Public{}

	// An owner with nothing stored stays, unnamed, so that the site can say that it was never listed.
	publicTargets = &Public{
		Where: `id IN (SELECT id FROM source.repositories WHERE ` + isPublicRepository + `) OR id IN ` + publicOwnerIDs + `
			OR (kind <> 'Repository' AND id IS NOT NULL AND NOT EXISTS (FROM source.repositories r WHERE r.owner_id = original.id))`,
		Replace: map[string]string{"name": "if(kind = 'Repository' OR id IN " + publicOwnerIDs + ", name, 'another owner')", "excludes": "[]"},
	}
	publicRepositories   = &Public{Where: isPublicRepository}
	publicReviews        = &Public{Where: "state IS DISTINCT FROM 'PENDING'", CountedIn: []string{"pull_requests.review_count"}}
	publicReviewComments = &Public{Where: "review_id IS NULL OR review_id IN (SELECT id FROM reviews)"}
	publicEvents         = &Public{
		Where: "board_id IS NULL OR board_id IN (SELECT id FROM source.boards WHERE is_public AND gone_at IS NULL)",
		Replace: map[string]string{
			"status": "if(board_id IS NULL, NULL, status)", "previous_status": "if(board_id IS NULL, NULL, previous_status)",
			"target_id": "if(target_name IS NULL OR type LIKE 'ReviewRequest%' OR " + Item.has("target_id") + ", target_id, NULL)",
			"target_name": "CASE WHEN " + Item.has("target_id") + " THEN target_name" +
				" WHEN type LIKE 'ReviewRequest%' AND target_name IS NOT NULL THEN " + hiddenTeam + " END",
		},
	}
	publicReviewRequests = &Public{Replace: map[string]string{"team": "if(team IS NULL, NULL, " + hiddenTeam + ")"}}
	publicReleases       = &Public{Where: "is_draft IS NOT TRUE"}
	publicBoards         = &Public{Where: "is_public AND gone_at IS NULL"}
	// A draft is as public as its board. The values of fields stay behind, as they may name private items, repositories and teams.
	publicCards = &Public{
		Where:   "type = 'DRAFT_ISSUE' OR " + Repository.has("repository_id"),
		Replace: map[string]string{"value_count": "0"}, CountedIn: []string{"boards.card_count"},
	}
	publicCardChanges = &Public{Where: "(change <> 'field' OR field = 'Status') AND (" + Card.has("card_id") + " OR " + Item.has("item_id") +
		" OR (item_id IS NULL AND card_id NOT IN (SELECT id FROM source.cards)))"}
	// The other end may be older than what is stored, so its repository's name vouches for it.
	publicLinks = &Public{
		Where: Item.has("target_id") + ` OR (split_part(target_name, '#', 1) IN (SELECT name FROM repositories)
			AND target_id NOT IN (SELECT id FROM source.issues UNION ALL SELECT id FROM source.pull_requests))`,
		CountedIn: []string{"pull_requests.link_count", "issues.link_count"},
	}
	// Every gap stays that could touch a public figure. Its reason may quote GitHub's error, which can name anything.
	publicGaps = &Public{
		Where: Repository.has("repository_id") + ` OR (stream = 'all' AND repository_id IN (SELECT id FROM source.repositories WHERE ` + wasPublic + `))
			OR (repository_id IS NULL AND stream <> 'people'
			AND NOT EXISTS (FROM source.boards b WHERE b.id = subject_id AND b.id NOT IN (SELECT id FROM boards)))`,
		Replace: map[string]string{
			"subject":       "if(" + gapHasPublicSubject + ", subject, 'an unnamed part')",
			"subject_id":    "if(" + gapHasPublicSubject + " OR subject_id IN (SELECT id FROM targets), subject_id, NULL)",
			"repository_id": "if(" + Repository.has("repository_id") + ", repository_id, NULL)",
			"reason":        "'GitHub would not give all of it'", "remedy": "'`hubtally status` has the cause and the remedy'",
		},
	}
	// What a run changed counts private work too.
	publicRuns = &Public{Replace: map[string]string{
		"targets": "(SELECT list(t.name) FROM targets t JOIN source.targets s USING (id) WHERE list_contains(original.targets, s.name))",
		"cause":   "if(cause IS NULL, NULL, 'not shown')", "new": "NULL", "changed": "NULL", "deleted": "NULL", "gaps": "NULL",
	}}
	publicDiscoveries = &Public{Where: wasPublic + " AND id NOT IN (SELECT id FROM source.repositories EXCEPT SELECT id FROM repositories)"}
	publicSnapshots   = &Public{Where: "repository_id IN (SELECT id FROM scout.repositories)"}
)
