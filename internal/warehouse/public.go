package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// CopyPublic fills a new warehouse with the rows that the registry declares public, and the accounts that those name.
func (w *Warehouse) CopyPublic(ctx context.Context, to *Warehouse) error {
	// A read brings an older file to the format of the copy.
	if err := w.Read(ctx, func(*Lease) error { return nil }); err != nil {
		return err
	}
	file, err := w.existingFile()
	if err != nil {
		return err
	}
	unlock, err := w.lockShared(ctx, file)
	if err != nil {
		return err
	}
	defer unlock()
	return to.WriteFrom(ctx, file, func(l *Lease) error {
		for _, t := range schema.Tables {
			if t.Public == nil {
				continue
			}
			if err := l.copyPublicRows(ctx, t); err != nil {
				return fmt.Errorf("copy the public rows of %s: %w", t.Name, err)
			}
		}
		accounts := schema.Table{Name: "actors", Public: &schema.Public{Where: "id IN (SELECT actor_id FROM " + schema.AccountUses() + ")"}}
		if err := l.copyPublicRows(ctx, accounts); err != nil {
			return err
		}
		_, err := l.Exec(ctx, "CREATE OR REPLACE TEMP TABLE changed_items AS "+schema.Item.Select("id")+";"+schema.RefreshDigests)
		return err
	})
}

// copyPublicRows takes its columns from the copy, which lacks any that a user added.
func (l *Lease) copyPublicRows(ctx context.Context, t schema.Table) error {
	values, err := Select[string](ctx, l, "SELECT column_name FROM (DESCRIBE "+t.Name+")")
	if err != nil {
		return err
	}
	for i, column := range values {
		values[i] = cmp.Or(t.Public.Replace[column], quoteName(column))
	}
	script := fmt.Sprintf("DELETE FROM %s; INSERT INTO %[1]s SELECT %s FROM source.%[1]s original WHERE %[3]s;",
		t.Name, strings.Join(values, ", "), t.PublicCondition())
	for _, count := range t.Public.CountedIn {
		parent, column, _ := strings.Cut(count, ".")
		script += fmt.Sprintf(`UPDATE %s SET %s = %[2]s - left_out FROM (SELECT parent_id, count(*) AS left_out
			FROM (SELECT %[3]s AS parent_id FROM source.%[4]s EXCEPT ALL SELECT %[3]s FROM %[4]s) GROUP BY ALL) WHERE id = parent_id;`,
			parent, column, t.Parent.Column, t.Name)
	}
	_, err = l.Exec(ctx, script)
	return err
}
