package mirror

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// ErrNotStored means that the warehouse holds nothing of that name.
var ErrNotStored = usage.Errorf("nothing is stored under that name")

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

//go:embed forget.sql
var doomedSQL string

const (
	ofDoomedRepository = " IN (FROM doomed_repositories)"
	ofDoomedTarget     = " IN (SELECT id FROM doomed_targets)"
	// A target that GitHub never showed goes by its name.
	ofDoomedTargetOrName = " IN (SELECT coalesce(id, name) FROM doomed_targets)"
)

// doomedIDs gives a query of an owner's ids that go.
func doomedIDs(f *stream.Forgetting, owner *schema.Owner) string {
	if ids, isRoot := f.IDs[owner]; isRoot {
		return ids
	}
	var queries []string
	for _, name := range owner.Tables {
		t, _ := schema.Find(name)
		queries = append(queries, "SELECT id FROM "+name+" WHERE "+doomedRows(f, t))
	}
	return strings.Join(queries, " UNION ALL ")
}

// doomedRows gives the condition on a table's rows that go, or "" if none can.
func doomedRows(f *stream.Forgetting, t schema.Table) string {
	var conditions []string
	switch t.Name {
	case "targets":
		return "coalesce(id, lower(name))" + ofDoomedTargetOrName
	case "gaps":
		conditions = append(conditions, "split_part(subject_id, ' ', 1)"+ofDoomedTargetOrName)
	}
	for owner, ids := range f.IDs {
		if slices.Contains(owner.Tables, t.Name) {
			return "id IN (" + ids + ")"
		}
	}
	for _, reference := range append([]schema.Reference{t.Parent}, t.ForgottenWith...) {
		// Digests are made again from what stays.
		if reference.Owner != nil && t.Kind != schema.Digest {
			conditions = append(conditions, reference.Column+" IN ("+doomedIDs(f, reference.Owner)+")")
		}
	}
	return strings.Join(conditions, " OR ")
}

// newForgetting clears the doomed names out of the rows that stay.
func newForgetting() *stream.Forgetting {
	f := &stream.Forgetting{
		Name: "FROM doomed_name",
		IDs:  map[*schema.Owner]string{schema.Repository: "FROM doomed_repositories", schema.Organization: "SELECT id FROM doomed_targets"},
	}
	for _, s := range streams {
		if s.Forget != nil {
			s.Forget(f)
		}
	}
	for _, t := range schema.Tables {
		if t.NameCopy.Name != "" {
			f.Exec(fmt.Sprintf("UPDATE %s SET %s = NULL WHERE %s%s OR %[3]s IN (%[5]s)", t.Name, t.NameCopy.Name, t.NameCopy.ID, ofDoomedRepository, doomedIDs(f, schema.Item)))
		}
	}
	return f
}

func forget(ctx context.Context, lease *warehouse.Lease, name Name, execute bool) (*Forgotten, error) {
	lower := strings.ToLower(string(name))
	var gather warehouse.Batch
	gather.Exec("CREATE OR REPLACE TEMP TABLE doomed_name AS SELECT $1::VARCHAR AS doomed", lower)
	gather.Exec(doomedSQL)
	if err := gather.Apply(ctx, lease); err != nil {
		return nil, err
	}
	owners, err := warehouse.Select[string](ctx, lease, `SELECT name FROM targets WHERE NOT id`+ofDoomedTarget+`
		AND id IN (SELECT owner_id FROM repositories WHERE gone_at IS NULL AND id`+ofDoomedRepository+`)`)
	if err != nil {
		return nil, err
	}
	result := &Forgotten{ExcludedFrom: strings.Join(owners, "")}
	deletions := newForgetting()
	deletions.Exec("DELETE FROM forgotten_repositories WHERE owner_id" + ofDoomedTarget)
	if result.ExcludedFrom != "" {
		deletions.Exec("INSERT INTO forgotten_repositories SELECT id, owner_id FROM repositories WHERE id" + ofDoomedRepository)
	}
	// Children go before the parents by which they are found.
	for _, t := range slices.Backward(schema.Tables) {
		condition := doomedRows(deletions, t)
		if condition == "" {
			continue
		}
		rows, err := warehouse.Select[int](ctx, lease, "SELECT count(*) FROM "+t.Name+" WHERE "+condition)
		if err != nil {
			return nil, err
		}
		if rows[0] > 0 {
			result.Removals = append(result.Removals, Removal{t.Name, rows[0]})
			deletions.Exec("DELETE FROM " + t.Name + " WHERE " + condition)
		}
	}
	if len(result.Removals) == 0 {
		return nil, notStored(ctx, lease, name)
	}
	slices.Reverse(result.Removals)
	if execute {
		deletions.Exec("UPDATE runs SET targets = list_filter(targets, lambda t: lower(t) <> $1 AND NOT starts_with(lower(t), $1 || '/'))", lower)
		deletions.Exec("UPDATE runs SET cause = '(forgotten)' WHERE contains(lower(cause), $1)", lower)
		deletions.Exec("DELETE FROM actors WHERE " + isUnnamedAccount)
		if err := deletions.Apply(ctx, lease); err != nil {
			return nil, err
		}
		if err := lease.RefreshAllItems(ctx); err != nil {
			return nil, err
		}
	}
	_, err = lease.Exec(ctx, "DROP TABLE doomed_targets; DROP TABLE doomed_repositories; DROP TABLE doomed_name")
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
