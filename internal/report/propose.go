package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/shipping"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// usualApprovals start a line, so that "Concept ACK" and "not LGTM" do not match. Nor does "/lgtm cancel".
var usualApprovals = []string{
	`^(?i:re-?|ut|t|cr|tested |code review )*ACK\b`,
	`^(?i:LGTM)\b`,
	`^/lgtm *$`,
	`^/approve *$`,
	`^(@[\w-]+|bors):? r[+=]`,
}

// Propose finds what a first config file could say. It reads only facts, so the present config does not sway it.
func Propose(ctx context.Context, w *warehouse.Warehouse) (p config.Proposal, err error) {
	err = w.Read(ctx, func(lease *warehouse.Lease) (err error) {
		for name, into := range map[string]*[]config.Proposed{
			"targets": &p.Targets, "bot_logins": &p.BotLogins, "bot_teams": &p.BotTeams, "bug_labels": &p.BugLabels, "columns": &p.Columns,
			"approval_comments": &p.ApprovalComments, "merged_labels": &p.MergedLabels,
		} {
			*into, err = warehouse.Select[config.Proposed](ctx, lease, proposalSQL(name))
			if err != nil {
				return fmt.Errorf("proposing settings: %w", err)
			}
		}
		p.MergedByCommit, err = warehouse.First[string](ctx, lease, proposalSQL("merged_by_commit"))
		if err != nil {
			return fmt.Errorf("proposing conventions: %w", err)
		}
		p.Sources, err = proposeSources(ctx, lease)
		if err != nil {
			return fmt.Errorf("proposing sources of deployments: %w", err)
		}
		p.Categories, err = warehouse.Select[config.ProposedCategory](ctx, lease, proposalSQL("categories"))
		if err != nil {
			return fmt.Errorf("proposing categories: %w", err)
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

func proposeSources(ctx context.Context, lease *warehouse.Lease) (sources []config.ProposedSource, err error) {
	byRepository, err := lease.SourceCandidates(ctx, shipping.AllKinds)
	for _, candidates := range byRepository {
		if source, isFound := shipping.Propose(candidates); isFound {
			sources = append(sources, source)
		}
	}
	slices.SortFunc(sources, func(a, b config.ProposedSource) int { return strings.Compare(a.Repository, b.Repository) })
	return sources, err
}

// proposalSQL gives an embedded query, after the basis that all of them share.
func proposalSQL(name string) string {
	// Each pattern is written out, because DuckDB compiles one that comes from a column again for every row.
	var matched []string
	for _, pattern := range usualApprovals {
		matched = append(matched, fmt.Sprintf("if(comment_matches(c.body, %s), %[1]s, NULL)", warehouse.QuoteText(pattern)))
	}
	return sqlOf("proposals/basis") + sqlOf("proposals/"+name, "$matched_patterns", strings.Join(matched, ", "))
}
