package commits

import (
	_ "embed"
	"errors"
	"regexp"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/shipping"
	"github.com/hubtally/hubtally/internal/warehouse"
)

//go:embed ends.sql
var looseEndsSQL string

// preview matches the environments that hosting services make for pull requests. Each has a branch of its own to follow.
var preview = regexp.MustCompile(`(?i)(^|[^a-z])(previews?|review|pr|pull)([^a-z]|$)`)

// looseEnds is where the stored ancestry stops, by repository.
type looseEnds struct {
	// ends has the commits to ask for, the newest first.
	ends map[string][]string
	// lost counts those that GitHub does not have.
	lost map[string]int
}

func findLooseEnds(env *stream.Env, trails map[string]*trail) (looseEnds, error) {
	found := looseEnds{map[string][]string{}, map[string]int{}}
	err := env.Read(func(lease *warehouse.Lease) error {
		skipped, previewsErr := skippedEnvironments(env, lease, trails)
		ends, endsErr := warehouse.Select[sideRow](env.Ctx, lease, looseEndsSQL, skipped)
		for _, end := range ends {
			if trails[end.RepositoryID] != nil {
				found.ends[end.RepositoryID] = append(found.ends[end.RepositoryID], end.OID)
			}
		}
		lost, lostErr := warehouse.Select[string](env.Ctx, lease, "SELECT repository_id FROM side_commits WHERE parent_oids IS NULL")
		for _, id := range lost {
			found.lost[id]++
		}
		return errors.Join(previewsErr, endsErr, lostErr)
	})
	return found, err
}

// skippedEnvironments gives the previews that no source names, each as a repository's id, a space and a name.
func skippedEnvironments(env *stream.Env, lease *warehouse.Lease, trails map[string]*trail) ([]string, error) {
	all, err := warehouse.Select[struct {
		RepositoryID string `db:"repository_id"`
		Name         string `db:"environment"`
	}](env.Ctx, lease, "SELECT DISTINCT repository_id, environment FROM deployments")
	skipped, rules := []string{}, shipping.NewRules(env.Project.Delivery)
	for _, one := range all {
		t := trails[one.RepositoryID]
		if t != nil && preview.MatchString(one.Name) && !isSource(rules, t.repo.Name, one.Name) {
			skipped = append(skipped, one.RepositoryID+" "+one.Name)
		}
	}
	return skipped, err
}

func isSource(rules shipping.Rules, repository, environment string) bool {
	return len(rules.Choose(repository, []shipping.Candidate{{Kind: config.FromEnvironments, Selector: environment}}).Chosen) > 0
}
