package warehouse

import (
	"context"
	"fmt"
	"strings"
)

// Filtered runs fn while each of these tables shows only the rows that meet its condition, to the models too. It is for a read lease.
func (l *Lease) Filtered(ctx context.Context, conditions map[string]string, fn func() error) error {
	if len(conditions) == 0 {
		return fn()
	}
	var hide, show strings.Builder
	for name, condition := range conditions {
		fmt.Fprintf(&hide, "CREATE TEMP VIEW %s AS FROM %s WHERE %s;", quoteName(name), quoteTable(name), condition)
		fmt.Fprintf(&show, "DROP VIEW temp.main.%s;", quoteName(name))
	}
	if _, err := l.Exec(ctx, hide.String()); err != nil {
		return err
	}
	if err := fn(); err != nil {
		return err
	}
	_, err := l.Exec(ctx, show.String())
	return err
}
