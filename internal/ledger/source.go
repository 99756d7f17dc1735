package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/health"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// ErrNotSynced means that --org names an owner that is no target of the warehouse.
var ErrNotSynced = errors.New("has not been synced whole")

// source is the counts that the warehouse has for the ring, and how far they can be trusted.
type source struct {
	weeks  map[Week]Sheet
	health health.Assessment
	// unread, if set, says why no week can be trusted.
	unread string
	// syncedAt is the warehouse's last sync.
	syncedAt time.Time
	// possibleMerges counts the pull requests that merged_by_commit cannot judge.
	possibleMerges int
}

// covers reports whether a week can be rewritten. The running one needs a sync inside it.
func (s *source) covers(w Week, now time.Time) bool {
	needed := w.End()
	if now.Before(needed) {
		needed = w.Start
	}
	return s.unread == "" && s.health.Complete.Holds(w.Start, needed)
}

// warnings say what the weeks that can be written may lack.
func (s *source) warnings(now time.Time) []string {
	if s.unread != "" {
		return nil
	}
	warnings := []string{s.health.ShardNote(), s.health.UnsyncedNote(), s.health.GapNote("the ledger"), health.PossibleMergesNote(s.possibleMerges)}
	if s.health.IsMisdated(now) {
		warnings = append(warnings, s.health.AgeNote(now))
	}
	if s.health.Synced > 0 && !s.covers(WeekOf(now), now) {
		warnings = append(warnings, "the running week was not rewritten, because no sync covers it for every repository: "+s.health.NextStep(now))
	}
	return slices.DeleteFunc(warnings, func(text string) bool { return text == "" })
}

// counted selects the repositories that count. $1 is --org in lower case, and $2 --include-private.
const counted = "(FROM repositories WHERE $1 IN ('', lower(owner)) AND ($2 OR NOT is_private))"

func readSource(ctx context.Context, w *warehouse.Warehouse, options Options) (s *source, err error) {
	s = &source{}
	err = w.Under(warehouse.Settings{Project: options.Project, AsOf: options.Now}).Read(ctx, func(lease *warehouse.Lease) error {
		if err := checkOwner(ctx, lease, options.Org); err != nil {
			return err
		}
		state, err := health.Read(ctx, w, lease)
		if err != nil {
			return err
		}
		if err := checkBotTeams(ctx, lease, state, options.Project.Bots.Teams); err != nil {
			return err
		}
		if err := s.assess(ctx, lease, state, options); err != nil {
			return err
		}
		s.possibleMerges, err = warehouse.First[int](ctx, lease,
			"SELECT count(*) FROM pull_request_flow WHERE may_be_merged AND repository_id IN (SELECT id FROM "+counted+") AND closed_at >= $3",
			strings.ToLower(options.Org), options.IncludePrivate, ring(options.Now, options.Weeks)[0].Start)
		if err != nil {
			return err
		}
		s.weeks, err = readWeeks(ctx, lease, options)
		return err
	})
	return s, err
}

// countsFrom follows the columns that a query groups by. $3 is the start of the ring.
const countsFrom = `count(*) FILTER (kind = 'merged_pr') AS merged_prs, count(*) FILTER (kind = 'issue') AS issues,
	count(*) FILTER (kind = 'review') AS reviews, count(*) AS total
	FROM contributions WHERE repository_id IN (SELECT id FROM ` + counted + `) AND credited_at >= $3 GROUP BY ALL`

// countsRow has a Monday only if the query groups by weeks.
type countsRow struct {
	Monday time.Time `db:"monday"`
	Login  string    `db:"login"`
	Counts
}

func readCounts(ctx context.Context, lease *warehouse.Lease, options Options, groups string) ([]countsRow, error) {
	return warehouse.Select[countsRow](ctx, lease, "SELECT "+groups+", "+countsFrom,
		strings.ToLower(options.Org), options.IncludePrivate, ring(options.Now, options.Weeks)[0].Start)
}

// Tally counts all weeks of the ring together from the warehouse, whether or not they are covered.
func Tally(ctx context.Context, w *warehouse.Warehouse, options Options) (Sheet, error) {
	sum := Sheet{}
	err := w.Under(warehouse.Settings{Project: options.Project, AsOf: options.Now}).Read(ctx, func(lease *warehouse.Lease) error {
		rows, err := readCounts(ctx, lease, options, "login")
		for _, r := range rows {
			sum[r.Login] = r.Counts
		}
		return err
	})
	return sum, err
}

func readWeeks(ctx context.Context, lease *warehouse.Lease, options Options) (map[Week]Sheet, error) {
	weeks := map[Week]Sheet{}
	for _, week := range ring(options.Now, options.Weeks) {
		weeks[week] = Sheet{}
	}
	rows, err := readCounts(ctx, lease, options, "date_trunc('week', credited_at)::TIMESTAMP AS monday, login")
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
func checkBotTeams(ctx context.Context, lease *warehouse.Lease, state *health.State, teams []string) error {
	for _, team := range teams {
		orgIDs, err := warehouse.Select[string](ctx, lease, "SELECT org_id FROM teams WHERE lower(org || '/' || slug) = lower(?)", strings.TrimPrefix(team, "@"))
		if err != nil {
			return err
		}
		if len(orgIDs) == 0 || state.HasGap(orgIDs[0], "people") {
			return fmt.Errorf("the bot team %.80s could not be read, so its members would count as people: check its name in the config, "+
				"and sync its organization with the people stream and a token that has read:org", team)
		}
	}
	return nil
}

// assess asks how complete the facts behind the contributions model are.
func (s *source) assess(ctx context.Context, lease *warehouse.Lease, state *health.State, options Options) error {
	org := strings.ToLower(options.Org)
	scope := health.Scope{Streams: []string{"pulls", "issues"}, Tables: []string{"pull_requests", "reviews", "issues"}}
	scope.Tables = append(scope.Tables, warehouse.TablesBehind(options.Project.Conventions, scope.Tables)...)
	if org != "" {
		scope.Owners = []string{org}
	}
	ids, err := warehouse.Select[string](ctx, lease, "SELECT id FROM "+counted+" ORDER BY name", org, options.IncludePrivate)
	for _, id := range ids {
		scope.Repositories = append(scope.Repositories, state.Find(id))
	}
	s.health, s.syncedAt = state.Assess(scope), state.SyncedAt()
	s.unread = s.health.Obstacle()
	if s.unread == "" && len(ids) == 0 {
		s.unread = "the warehouse has no repository that counts (private ones need --include-private)"
	}
	return err
}
