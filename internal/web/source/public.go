package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/scratch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// WithPublicCopy runs use on a temporary warehouse that holds only public rows, under a config with no teams.
// Whatever reads from it has nothing private to show.
func (s *Source) WithPublicCopy(ctx context.Context, use func(*Source) error) error {
	scratch.Sweep(os.TempDir())
	folder, err := scratch.New(os.TempDir())
	if err != nil {
		return err
	}
	defer folder.Remove()
	project := s.Project()
	public := &Source{
		Warehouse: warehouse.New(warehouse.Options{Path: filepath.Join(folder.Path, "public.duckdb")}),
		Project:   func() config.Project { return project },
		Now:       s.Now, AsOf: s.AsOf, Log: s.Log, IsPublic: true,
	}
	// The members of a team of bots stay bots, by their logins.
	bots, err := s.botLogins(ctx)
	if err == nil {
		err = s.Warehouse.CopyPublic(ctx, public.Warehouse)
	}
	if err != nil && !errors.Is(err, warehouse.ErrMissing) {
		return err
	}
	project.Teams, project.Bots = nil, config.Bots{Logins: append(bots, project.Bots.Logins...)}
	return use(public)
}

func (s *Source) botLogins(ctx context.Context) (logins []string, err error) {
	err = s.Warehouse.Under(warehouse.Settings{Project: s.Project()}).Read(ctx, func(lease *warehouse.Lease) error {
		logins, err = warehouse.Select[string](ctx, lease, "SELECT login FROM bots SEMI JOIN (FROM actors WHERE kind <> 'Bot') USING (id)")
		return err
	})
	return logins, err
}
