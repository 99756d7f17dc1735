package warehouse

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
)

// Spool runs fn on one read-only snapshot that may also write files, in dir alone.
func (w *Warehouse) Spool(ctx context.Context, dir string, fn func(*Lease) error) error {
	return w.upgrading(ctx, func() error { return w.readApart(ctx, openForExport(dir), under(ctx, w.settings, fn)) })
}

var createdRelation = regexp.MustCompile(`CREATE (?:OR REPLACE )?(?:TABLE|VIEW) ([\w.]+) \(`)

// Shareable describes hubtally's own facts and models, without bookkeeping or a user's additions. It counts no rows.
func (l *Lease) Shareable(ctx context.Context) ([]Relation, error) {
	own := strings.Join(migrations, "")
	for _, m := range models {
		own += m.definition
	}
	var names []string
	for _, match := range createdRelation.FindAllStringSubmatch(own, -1) {
		names = append(names, match[1])
	}
	relations, err := l.describe(ctx)
	relations = slices.DeleteFunc(relations, func(r Relation) bool { return !slices.Contains(names, r.Name) || isBookkeeping(r.Comment) })
	for i, r := range relations {
		relations[i].Columns = slices.DeleteFunc(r.Columns, func(c table.Column) bool { return isBookkeeping(c.Comment) || c.Comment == "" })
	}
	return relations, err
}

func isBookkeeping(comment string) bool { return strings.HasPrefix(comment, "Bookkeeping") }
