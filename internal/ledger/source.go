package ledger

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// ErrNotSynced means that --org names an owner that is no target of the warehouse.
var ErrNotSynced = errors.New("has not been synced whole")

// source is the counts that the warehouse has for the ring, and how far they can be trusted.
type source struct {
	weeks map[Week]Sheet
	// Every repository that counts is complete between from and to.
	from, to time.Time
	// unread, if set, says why no week can be trusted.
	unread string
}

// covers reports whether a week can be rewritten. The running one needs a sync inside it.
func (s *source) covers(w Week, now time.Time) bool {
	needed := w.End()
	if now.Before(needed) {
		needed = w.Start
	}
	return s.unread == "" && !w.Start.Before(s.from) && !s.to.Before(needed)
}

// counted selects the repositories that count. $1 is --org in lower case, and $2 --include-private.
const counted = "(FROM repositories WHERE $1 IN ('', lower(owner)) AND ($2 OR NOT is_private))"

//go:embed unread.sql
var unreadSQL string

func readSource(ctx context.Context, w *warehouse.Warehouse, options Options) (s *source, err error) {
	s = &source{}
	err = w.Under(warehouse.Settings{Project: options.Project, AsOf: options.Now}).Read(ctx, func(lease *warehouse.Lease) error {
		if err := checkOwner(ctx, lease, options.Org); err != nil {
			return err
		}
		if err := checkBotTeams(ctx, lease, options.Project.Bots.Teams); err != nil {
			return err
		}
		if err := s.readCoverage(ctx, lease, options); err != nil {
			return err
		}
		s.weeks, err = readWeeks(ctx, lease, options)
		return err
	})
	return s, err
}

// Tally counts each week of the ring from the warehouse, whether or not the week is covered.
func Tally(ctx context.Context, w *warehouse.Warehouse, options Options) (weeks map[Week]Sheet, err error) {
	err = w.Under(warehouse.Settings{Project: options.Project, AsOf: options.Now}).Read(ctx, func(lease *warehouse.Lease) error {
		weeks, err = readWeeks(ctx, lease, options)
		return err
	})
	return weeks, err
}

func readWeeks(ctx context.Context, lease *warehouse.Lease, options Options) (map[Week]Sheet, error) {
	type row struct {
		Monday time.Time `db:"monday"`
		Login  string    `db:"login"`
		Counts
	}
	weeks, all := map[Week]Sheet{}, ring(options.Now, options.Weeks)
	for _, week := range all {
		weeks[week] = Sheet{}
	}
	rows, err := warehouse.Select[row](ctx, lease, `
		SELECT date_trunc('week', credited_at)::TIMESTAMP AS monday, login, count(*) FILTER (kind = 'merged_pr') AS merged_prs,
			count(*) FILTER (kind = 'issue') AS issues, count(*) FILTER (kind = 'review') AS reviews, count(*) AS total
		FROM contributions WHERE repository_id IN (SELECT id FROM `+counted+`) AND credited_at >= $3 GROUP BY ALL`,
		strings.ToLower(options.Org), options.IncludePrivate, all[0].Start)
	for _, r := range rows {
		weeks[WeekOf(r.Monday)][r.Login] = r.Counts
	}
	return weeks, err
}

func checkOwner(ctx context.Context, lease *warehouse.Lease, org string) error {
	owners, err := warehouse.Select[string](ctx, lease, "SELECT name FROM targets WHERE kind <> 'Repository' ORDER BY 1")
	if err != nil || org == "" {
		return err
	}
	hint := "run `hubtally sync " + termtext.ShellWord(org) + "`"
	if nearest, ok := suggest.Nearest(org, owners); ok && strings.EqualFold(nearest, org) {
		return nil
	} else if ok {
		hint = fmt.Sprintf("did you mean %s? If not, %s", nearest, hint)
	}
	return fmt.Errorf("%.80s %w: %s", org, ErrNotSynced, hint)
}

// checkBotTeams refuses to count bots as people just because this token cannot see their team.
func checkBotTeams(ctx context.Context, lease *warehouse.Lease, teams []string) error {
	for _, team := range teams {
		found, err := warehouse.Select[string](ctx, lease, `SELECT id FROM teams WHERE lower(org || '/' || slug) = lower(?)
			AND NOT EXISTS (FROM gaps WHERE stream IN ('people', 'all') AND subject_id = org_id)`, strings.TrimPrefix(team, "@"))
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return fmt.Errorf("the bot team %.80s could not be read, so its members would count as people: check its name in the config, "+
				"and sync its organization with the people stream and a token that has read:org", team)
		}
	}
	return nil
}

func (s *source) readCoverage(ctx context.Context, lease *warehouse.Lease, options Options) error {
	type row struct {
		Name   string    `db:"name"`
		Stream string    `db:"stream"`
		From   time.Time `db:"covered_from"`
		To     time.Time `db:"covered_to"`
		IsGone bool      `db:"is_gone"`
	}
	org := strings.ToLower(options.Org)
	rows, err := warehouse.Select[row](ctx, lease, `SELECT r.name, s.stream, covered_from, covered_to, gone_at IS NOT NULL AS is_gone
		FROM `+counted+` r CROSS JOIN (VALUES ('pulls'), ('issues')) s(stream)
		LEFT JOIN coverage c ON c.repository_id = r.id AND c.stream = s.stream ORDER BY r.name, s.stream`, org, options.IncludePrivate)
	if err != nil {
		return err
	}
	for _, r := range rows {
		switch {
		case r.IsGone: // no sync can add to it
		case r.To.IsZero():
			s.unread = cmp.Or(s.unread, "no sync has finished the "+r.Stream+" of "+r.Name)
		default:
			if r.From.After(s.from) {
				s.from = r.From
			}
			if s.to.IsZero() || r.To.Before(s.to) {
				s.to = r.To
			}
		}
	}
	unread, err := warehouse.Select[string](ctx, lease, "WITH counted AS "+counted+unreadSQL, org, options.IncludePrivate)
	switch {
	case len(unread) > 0:
		s.unread = unread[0]
	case len(rows) == 0:
		s.unread = "the warehouse has no repository that counts (private ones need --include-private)"
	}
	return err
}
