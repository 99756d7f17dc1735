package mirror

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// ErrNotStored means that the warehouse holds nothing of that name.
var ErrNotStored = errors.New("nothing is stored under that name")

// Removal is the rows that forgetting takes from one table.
type Removal struct {
	Table string
	Rows  int
}

// Forgotten is what Forget did, or would do.
type Forgotten struct {
	Removals []Removal
	// ExcludedFrom names the owner target that would have brought a forgotten repository back.
	ExcludedFrom string
}

// Forget stops syncing an owner or a repository and deletes its rows, leaving no trace of
// their text in the file. Unless execute is set, it only counts them.
func Forget(ctx context.Context, w *warehouse.Warehouse, name Name, execute bool) (result *Forgotten, err error) {
	// The preview comes first either way, so that a wrong name rewrites nothing.
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		result, err = forget(ctx, lease, name, false)
		return err
	})
	if err != nil || !execute {
		return result, err
	}
	release, err := w.Claim("sync")
	if err != nil {
		return nil, err
	}
	defer release()
	err = w.Scrub(ctx, func(lease *warehouse.Lease) error {
		result, err = forget(ctx, lease, name, true)
		return err
	})
	return result, err
}

// doomedSQL gathers the ids of what a name stands for. $1 is the name in lower case.
var doomedSQL = []string{
	`CREATE OR REPLACE TEMP TABLE doomed_targets AS
		SELECT id, lower(name) AS name FROM targets WHERE lower(name) = $1 OR starts_with(lower(name), $1 || '/')`,
	`CREATE OR REPLACE TEMP TABLE doomed_repositories AS
		SELECT id FROM repositories
		WHERE $1 IN (lower(name), lower(owner)) OR owner_id IN (SELECT id FROM doomed_targets)`,
	// Where a deleted repository and a live one share the name, the deleted one goes first.
	`DELETE FROM doomed_repositories WHERE EXISTS (FROM repositories WHERE lower(name) = $1 AND gone_at IS NOT NULL)
		AND id IN (SELECT id FROM repositories WHERE gone_at IS NULL)`,
	`DELETE FROM doomed_targets WHERE name = $1 AND id IN (SELECT id FROM repositories) AND NOT id` + ofDoomedRepository,
	// A board goes with its owner, or with the last of that owner's repositories if the owner is no target.
	`CREATE OR REPLACE TEMP TABLE doomed_boards AS SELECT id FROM boards
		WHERE lower(owner) = $1 OR owner_id` + ofDoomedTarget + ` OR (owner_id IN (SELECT owner_id FROM repositories WHERE id` + ofDoomedRepository + `)
			AND owner_id NOT IN (SELECT owner_id FROM repositories WHERE NOT id` + ofDoomedRepository + `)
			AND owner_id NOT IN (SELECT id FROM targets WHERE id IS NOT NULL))`,
}

const (
	ofDoomedRepository = " IN (FROM doomed_repositories)"
	ofDoomedTarget     = " IN (SELECT id FROM doomed_targets)"
	ofDoomedItem       = " IN (SELECT id FROM pull_requests WHERE repository_id" + ofDoomedRepository +
		" UNION ALL SELECT id FROM issues WHERE repository_id" + ofDoomedRepository + ")"
)

// doomedRows gives each table's rows to delete, children before their parents.
func doomedRows() (tables [][2]string) {
	const ofDoomedBoard = " IN (FROM doomed_boards)"
	const ofDoomedCard = " IN (SELECT id FROM cards WHERE repository_id" + ofDoomedRepository + ")"
	tables = [][2]string{
		{"card_changes", "board_id" + ofDoomedBoard + " OR card_id" + ofDoomedCard + " OR item_id" + ofDoomedItem},
		{"card_values", "board_id" + ofDoomedBoard + " OR card_id" + ofDoomedCard},
		{"cards", "board_id" + ofDoomedBoard + " OR repository_id" + ofDoomedRepository},
		{"board_options", "board_id" + ofDoomedBoard}, {"board_fields", "board_id" + ofDoomedBoard}, {"boards", "id" + ofDoomedBoard},
	}
	for _, scope := range itemScopes {
		if scope != pendingScope {
			tables = append(tables, [2]string{scope.Table, scope.Key[0] + ofDoomedItem})
		}
	}
	for _, table := range []string{"commits", "releases", "labels", "coverage", "sync_marks", "pending_items"} {
		tables = append(tables, [2]string{table, "repository_id" + ofDoomedRepository})
	}
	for _, table := range []string{"team_members", "teams", "org_members"} {
		tables = append(tables, [2]string{table, "org_id" + ofDoomedTarget})
	}
	return append(tables,
		[2]string{"gaps", "repository_id" + ofDoomedRepository + " OR subject_id" + ofDoomedBoard +
			" OR split_part(subject_id, ' ', 1) IN (SELECT coalesce(id, name) FROM doomed_targets)"},
		[2]string{"repositories", "id" + ofDoomedRepository},
		[2]string{"targets", "coalesce(id, lower(name)) IN (SELECT coalesce(id, name) FROM doomed_targets)"},
	)
}

func forget(ctx context.Context, lease *warehouse.Lease, name Name, execute bool) (*Forgotten, error) {
	lower := strings.ToLower(string(name))
	for _, statement := range doomedSQL {
		if _, err := lease.Exec(ctx, statement, lower); err != nil {
			return nil, err
		}
	}
	owners, err := warehouse.Select[string](ctx, lease, `SELECT name FROM targets WHERE NOT id`+ofDoomedTarget+`
		AND id IN (SELECT owner_id FROM repositories WHERE gone_at IS NULL AND id`+ofDoomedRepository+`)`)
	if err != nil {
		return nil, err
	}
	result := &Forgotten{ExcludedFrom: strings.Join(owners, "")}
	var deletions warehouse.Batch
	deletions.Exec("DELETE FROM forgotten_repositories WHERE owner_id" + ofDoomedTarget)
	if result.ExcludedFrom != "" {
		deletions.Exec("INSERT INTO forgotten_repositories SELECT id, owner_id FROM repositories WHERE id" + ofDoomedRepository)
	}
	for _, table := range []string{"links", "events"} {
		deletions.Exec("UPDATE " + table + " SET target_name = NULL WHERE target_id" + ofDoomedRepository + " OR target_id" + ofDoomedItem)
	}
	// The cards that stay may list the repository's pull requests by name.
	const namesDoomed = "EXISTS (FROM repositories r WHERE r.id" + ofDoomedRepository + " AND contains(concat(' ', %s), ' ' || r.name || '#'))"
	const ofPullLists = " IN (SELECT board_id, name FROM board_fields WHERE data_type = 'LINKED_PULL_REQUESTS') AND "
	listed := "(board_id, field)" + ofPullLists + fmt.Sprintf(namesDoomed, "value")
	deletions.Exec("UPDATE cards SET value_count = value_count - n FROM (SELECT card_id, count(*) AS n FROM card_values WHERE " + listed + " GROUP BY 1) WHERE id = card_id")
	deletions.Exec("DELETE FROM card_values WHERE " + listed)
	deletions.Exec("DELETE FROM card_changes WHERE (board_id, field)" + ofPullLists + fmt.Sprintf(namesDoomed, "value, ' ', previous_value"))
	for _, doomed := range doomedRows() {
		rows, err := warehouse.Select[int](ctx, lease, "SELECT count(*) FROM "+doomed[0]+" WHERE "+doomed[1])
		if err != nil {
			return nil, err
		}
		if rows[0] > 0 {
			result.Removals = append(result.Removals, Removal{doomed[0], rows[0]})
			deletions.Exec("DELETE FROM " + doomed[0] + " WHERE " + doomed[1])
		}
	}
	if len(result.Removals) == 0 {
		return nil, notStored(ctx, lease, name)
	}
	slices.Reverse(result.Removals)
	if execute {
		deletions.Exec("UPDATE runs SET targets = list_filter(targets, lambda t: lower(t) <> $1 AND NOT starts_with(lower(t), $1 || '/'))", lower)
		deletions.Exec("DELETE FROM actors WHERE " + isUnnamedActor)
		if err := deletions.Apply(ctx, lease); err != nil {
			return nil, err
		}
		if err := lease.RefreshAllItems(ctx); err != nil {
			return nil, err
		}
	}
	_, err = lease.Exec(ctx, "DROP TABLE doomed_targets; DROP TABLE doomed_repositories; DROP TABLE doomed_boards")
	return result, err
}

func notStored(ctx context.Context, lease *warehouse.Lease, name Name) error {
	names, err := warehouse.Select[string](ctx, lease, "SELECT name FROM targets UNION SELECT name FROM repositories ORDER BY 1")
	if err != nil {
		return err
	}
	if nearest, ok := suggest.Nearest(string(name), names); ok {
		return fmt.Errorf("%s: %w: did you mean %s?", name, ErrNotStored, nearest)
	}
	return fmt.Errorf("%s: %w: `hubtally status` lists the targets", name, ErrNotStored)
}
