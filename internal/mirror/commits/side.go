package commits

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	// sideStream is the stream that side commits and their gaps belong to.
	sideStream = "deployments"
	// maxSideCommits is how many one sync asks for in a repository. The next goes on from there.
	maxSideCommits = 5000
	// pageGrowth widens the pages from round to round. They start at one commit, since most trails are that short.
	pageGrowth = 4
)

type sideRow struct {
	RepositoryID string    `db:"repository_id"`
	OID          string    `db:"oid"`
	ParentOIDs   []string  `db:"parent_oids,null"`
	CommittedAt  time.Time `db:"committed_at,null"`
}

// trail follows one repository's deployed and released commits back to its default branch.
type trail struct {
	env   *stream.Env
	repo  *stream.Repository
	asked int
	// isCut means that loose ends were left for the next sync.
	isCut bool
	err   error
}

func (t *trail) gapKey() stream.Key {
	return stream.Key{ID: t.repo.ID + " ancestry", Stream: sideStream}
}

// mayHaveEnds is false if GitHub has just counted no deployment and no release. The search costs a commit of its own.
func (t *trail) mayHaveEnds() bool {
	for _, source := range []string{sideStream, "releases"} {
		covered, seen := t.env.Coverage.Of(t.repo.Key(source))
		if seen.Total > 0 || !covered.To.Equal(t.env.StartedAt) {
			return true
		}
	}
	return t.env.Full || t.env.Gaps.Has(t.gapKey())
}

// followSideCommits works in rounds. Each asks for the history below the loose ends, which the stored rows tell.
func followSideCommits(env *stream.Env) error {
	trails := map[string]*trail{}
	for _, repo := range env.Repositories {
		// Without the default branch, a trail would meet nothing and run through the whole history.
		covered, _ := env.Coverage.Of(repo.Key(name))
		t := &trail{env: env, repo: repo}
		if repo.Wants(sideStream) && repo.Wants(name) && covered.To.Equal(env.StartedAt) && t.mayHaveEnds() {
			trails[repo.ID] = t
		}
	}
	if len(trails) == 0 {
		return nil
	}
	if env.Full && !env.Sink.DoubtsStored() {
		env.Sink.Write(func(c *stream.Changes) {
			c.Exec("DELETE FROM side_commits WHERE parent_oids IS NULL AND repository_id IN (SELECT unnest(?::VARCHAR[]))", slices.Collect(maps.Keys(trails)))
		})
	}
	for page, isFirst := 1, true; ; page, isFirst = min(batch.MaxPage, page*pageGrowth), false {
		env.Sink.Write(func(c *stream.Changes) { c.After = append(c.After, dropMergedSideCommits) })
		if err := env.Sink.Commit(); err != nil {
			return err
		}
		found, err := findLooseEnds(env, trails)
		if err != nil {
			return err
		}
		if isFirst {
			for id := range found.ends {
				env.Sink.Note(stream.Missing, trails[id].repo.Name, "side_commits")
			}
		}
		if !env.Sink.OfferFetch(nil) {
			return nil
		}
		asks := 0
		for id, ends := range found.ends {
			asks += trails[id].follow(ends, page)
		}
		if asks == 0 {
			for id, t := range trails {
				t.recordGaps(found.lost[id])
			}
			return nil
		}
		if err := env.Queue.Run(env.Ctx); err != nil {
			return err
		}
	}
}

// dropMergedSideCommits removes those that the default branch has: a page runs on into it, and branches get merged.
func dropMergedSideCommits(ctx context.Context, lease *warehouse.Lease, _ *stream.Tally) error {
	_, err := lease.Exec(ctx, `DELETE FROM side_commits side USING commits c
		WHERE c.repository_id = side.repository_id AND c.oid = side.oid AND c.parent_oids IS NOT NULL`)
	return err
}

// follow asks for a page below each end as far as the limit allows, and tells how many it asked for.
func (t *trail) follow(ends []string, page int) (asks int) {
	for _, oid := range ends {
		t.isCut = t.asked >= maxSideCommits
		if t.isCut || t.err != nil {
			break
		}
		t.asked += page
		asks++
		ask := stream.Ask(t.repo.ID, "SideHistory", page*commitWork)
		ask.First, ask.Args = page, []batch.Arg{batch.Text("tip", "GitObjectID!", oid)}
		stream.LookUp(t.env.Queue, ask, func(found *historyPage, err error) { t.take(oid, found, err) })
	}
	return asks
}

type historyPage struct {
	Object struct{ History batch.Page[Node] }
}

func (t *trail) take(oid string, found *historyPage, err error) {
	if err != nil {
		t.err = err
		return
	}
	var rows []sideRow
	for _, n := range found.Object.History.Nodes {
		if n != nil && n.Parents.IsWhole() {
			rows = append(rows, sideRow{t.repo.ID, n.OID, n.parentOIDs(), n.CommittedDate})
		}
	}
	// A row with no parents marks a commit that GitHub does not have, so that it is not asked for again.
	if !slices.ContainsFunc(rows, func(row sideRow) bool { return row.OID == oid }) {
		rows = append(rows, sideRow{RepositoryID: t.repo.ID, OID: oid})
	}
	t.env.Sink.Write(func(c *stream.Changes) {
		stream.Merge(c, stream.Scope("side_commits", "repository_id", "oid"), rows, func(row sideRow) []string { return []string{row.RepositoryID, row.OID} })
	})
}

func (t *trail) recordGaps(lost int) {
	var gaps []stream.Gap
	if lost > 0 {
		gaps = append(gaps, stream.Gap{
			Reason: fmt.Sprintf("GitHub does not have %s of the commits behind its deployments and releases, so what those shipped is unknown", termtext.Number(lost)),
			Remedy: "none, unless they are pushed again: `hubtally sync --full` asks again",
		})
	}
	if t.isCut {
		gaps = append(gaps, stream.Gap{
			Reason: fmt.Sprintf("its deployments and releases lie on long branches, of which one sync follows %s commits", termtext.Number(maxSideCommits)),
			Remedy: "none needed: each sync follows them further",
		})
	}
	if t.err != nil {
		gaps = append(gaps, stream.ListGap(t.repo.Name, t.repo.ID, fmt.Errorf("following a deployed commit: %w", t.err)))
	}
	for i := range gaps {
		gaps[i].Subject, gaps[i].RepositoryID, gaps[i].MissingFrom = t.repo.Name, t.repo.ID, []string{"side_commits"}
	}
	t.env.Gaps.Set(t.gapKey(), gaps...)
}
