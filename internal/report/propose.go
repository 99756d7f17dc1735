package report

import (
	"context"
	"fmt"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Propose finds what a first config file could say. It reads only facts, so the present config does not sway it.
func Propose(ctx context.Context, w *warehouse.Warehouse) (p config.Proposal, err error) {
	err = w.Read(ctx, func(lease *warehouse.Lease) (err error) {
		for name, into := range map[string]*[]config.Proposed{
			"targets": &p.Targets, "bot_logins": &p.BotLogins, "bot_teams": &p.BotTeams, "bug_labels": &p.BugLabels, "columns": &p.Columns,
		} {
			*into, err = warehouse.Select[config.Proposed](ctx, lease, proposalSQL(name))
			if err != nil {
				return fmt.Errorf("proposing settings: %w", err)
			}
		}
		p.Teams, err = warehouse.Select[config.ProposedTeam](ctx, lease, proposalSQL("teams"))
		if err == nil && len(p.Teams) == 0 {
			p.Teams, err = warehouse.Select[config.ProposedTeam](ctx, lease, proposalSQL("groups"))
		}
		if err != nil {
			return fmt.Errorf("proposing teams: %w", err)
		}
		return nil
	})
	return p, err
}

// proposalSQL gives an embedded query, after the basis that all of them share.
func proposalSQL(name string) string { return sqlOf("proposals/basis") + sqlOf("proposals/"+name) }
