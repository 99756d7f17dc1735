package deployments

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// storedDeployment is a stored row, with the keys of its statuses.
type storedDeployment struct {
	Row
	StatusKeys string `db:"status_keys"`
}

// storedSQL gives the deployments that meet a condition. Each status is written as statusRow.key writes it.
func storedSQL(condition string) string {
	return `WITH chosen AS (FROM deployments WHERE ` + condition + `)
		SELECT chosen.*, coalesce(status_keys, '') AS status_keys FROM chosen LEFT JOIN (
			SELECT deployment_id AS id, string_agg(concat('<', id, ' ', state, ' ', epoch(created_at)::BIGINT, '>'), '') AS status_keys
			FROM deployment_statuses WHERE deployment_id IN (SELECT id FROM chosen) GROUP BY deployment_id
		) USING (id)`
}

func (d storedDeployment) has(status statusRow) bool {
	return strings.Contains(d.StatusKeys, status.key())
}

func (d storedDeployment) isBehind(found *progress) bool {
	latest := found.LatestStatus.ID
	return d.State != found.State || (latest != "" && !strings.Contains(d.StatusKeys, "<"+latest+" "))
}

var unfinishedStates = []string{"PENDING", "QUEUED", "WAITING", "IN_PROGRESS"}

func (d Row) isUnfinished() bool { return slices.Contains(unfinishedStates, d.State) }

func (d Row) isLive() bool { return d.State == "ACTIVE" || d.State == "SUCCESS" }

// load reads what every sync needs. An unfinished deployment's age is taken at the last pass,
// so it gets one more look however long the pause was.
func (r *reader) load() error {
	r.unfinished, r.storedCounts = map[string][]storedDeployment{}, map[string]int{}
	isAwaited := `created_at + to_seconds(CASE WHEN state IN ('` + strings.Join(unfinishedStates, "', '") + `') THEN ?::DOUBLE
		WHEN state = 'ABANDONED' THEN ?::DOUBLE END) >= coalesce(
		(SELECT max(covered_to) FROM coverage WHERE stream = 'deployments' AND coverage.repository_id = deployments.repository_id), ?)`
	return r.env.Read(func(lease *warehouse.Lease) error {
		counts, err := warehouse.Select[stream.Mark](r.env.Ctx, lease, "SELECT repository_id, count(*) AS total FROM deployments GROUP BY ALL")
		if err != nil || len(counts) == 0 {
			return err
		}
		for _, count := range counts {
			r.storedCounts[count.RepositoryID] = count.Total
		}
		awaited, err := warehouse.Select[storedDeployment](r.env.Ctx, lease, storedSQL(isAwaited), schema.Retention.Seconds(), grace.Seconds(), r.env.StartedAt)
		for _, d := range awaited {
			r.unfinished[d.RepositoryID] = append(r.unfinished[d.RepositoryID], d)
		}
		return err
	})
}

// storedOf gives a repository's deployments by id.
func (r *reader) storedOf(repo *stream.Repository) (map[string]storedDeployment, error) {
	byID := map[string]storedDeployment{}
	if r.storedCounts[repo.ID] == 0 {
		return byID, nil
	}
	rows, err := stream.Select[storedDeployment](r.env, storedSQL("repository_id = ?"), repo.ID)
	for _, d := range rows {
		byID[d.ID] = d
	}
	return byID, err
}

// liveLookups bounds the look-ups for one environment, since in some no deployment is ever marked inactive.
const liveLookups = 20

// perhapsReplaced gives the live deployments that have a recent, later one in their environment.
func (p *pass) perhapsReplaced() (ids []string) {
	newestFirst := slices.SortedFunc(maps.Values(p.known), func(a, b storedDeployment) int {
		return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(b.ID, a.ID))
	})
	recent := p.covered.To.Add(-schema.Retention)
	hasLater, taken := map[string]bool{}, map[string]int{}
	for _, d := range newestFirst {
		if d.isLive() && hasLater[d.Environment] && taken[d.Environment] < liveLookups {
			ids = append(ids, d.ID)
			taken[d.Environment]++
		}
		hasLater[d.Environment] = hasLater[d.Environment] || d.CreatedAt.After(recent)
	}
	return ids
}
