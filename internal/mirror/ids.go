package mirror

import (
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// sampleIDsSQL gives a stored id of each kind that rows hang from. The oldest objects are the ones that have ids in two forms.
const sampleIDsSQL = `SELECT id FROM (
	SELECT arg_min(id, created_at) AS id FROM repositories WHERE gone_at IS NULL
	UNION SELECT arg_min(owner_id, created_at) FROM repositories WHERE gone_at IS NULL
	UNION SELECT arg_min(id, created_at) FROM boards WHERE gone_at IS NULL
	UNION SELECT min(id) FROM actors WHERE kind = 'User' AND is_missing IS NOT TRUE
) WHERE id IS NOT NULL ORDER BY id`

func changedIDError(stored, present string) error {
	return fmt.Errorf("GitHub's ids have changed form (%.60q is now %.60q), so a sync would store everything twice: "+
		"if a proxy drops the header X-Github-Next-Global-ID, let it through; otherwise sync into a new file with --db, and keep this one to read",
		stored, present)
}

// checkSampleIDs ends the queue's next run if GitHub answers to a stored id with another. The questions share the sync's first request.
func (p *plan) checkSampleIDs() {
	for _, id := range p.sampleIDs {
		ask := stream.Ask(id, "NodeID", stream.LookupWork)
		ask.Done = func(answer batch.Answer) error {
			var node stream.Reference
			if _, err := answer.Decode(&node); err == nil && node.ID != "" && node.ID != id {
				return changedIDError(id, node.ID)
			}
			return nil
		}
		p.env.Queue.Add(ask)
	}
}

// checkRepositoryIDs fails if a repository is stored under another id. One that merely took a name was created at another time.
func (p *plan) checkRepositoryIDs(nodes ...*repositoryNode) error {
	for _, node := range nodes {
		if node == nil || p.storedRepositories[node.ID].ID != "" {
			continue
		}
		for _, row := range p.storedRepositories {
			if row.CreatedAt.Equal(node.CreatedAt) && strings.EqualFold(row.Name, node.NameWithOwner) {
				return changedIDError(row.ID, node.ID)
			}
		}
	}
	return nil
}
