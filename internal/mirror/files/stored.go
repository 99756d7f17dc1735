package files

import (
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// pull is a stored pull request, with what is known of its files.
type pull struct {
	ID           string    `db:"id"`
	RepositoryID string    `db:"repository_id"`
	Number       int       `db:"number"`
	ChangedFiles int       `db:"changed_files"`
	UpdatedAt    time.Time `db:"updated_at"`
	IsOpen       bool      `db:"is_open"`
	// Fingerprint is what its diff has now, and Listed what it had when the files were read.
	Fingerprint string `db:"fingerprint"`
	Listed      string `db:"listed"`

	repo *stream.Repository
}

func (p *pull) name() string { return fmt.Sprintf("%s#%d", p.repo.Name, p.Number) }

// pullsSQL gives the newest first. The counts are in the fingerprint since a moving base changes a diff and not its head.
const pullsSQL = `FROM (
		SELECT id, repository_id, number, changed_files, updated_at, state = 'OPEN' AS is_open, listing.fingerprint AS listed,
			concat_ws(' ', '` + version + `', head_oid, base_ref, changed_files, additions, deletions) AS fingerprint
		FROM pull_requests LEFT JOIN file_listings listing ON pull_request_id = id
	) WHERE $1 OR listed IS DISTINCT FROM fingerprint OR id IN (SELECT subject_id FROM gaps WHERE stream = '` + name + `' AND is_retryable)
	ORDER BY updated_at DESC, id`

// duePulls gives the pull requests whose files are to be read.
func duePulls(env *stream.Env, repositories map[string]*stream.Repository) ([]*pull, error) {
	stored, err := stream.Select[pull](env, pullsSQL, env.Refetch || env.Sink.DoubtsStored())
	due := make([]*pull, len(stored))
	for i := range stored {
		stored[i].repo = repositories[stored[i].RepositoryID]
		due[i] = &stored[i]
	}
	return slices.DeleteFunc(due, func(p *pull) bool { return p.repo == nil || !p.isWanted(wantedSpan(env, p.repo)) }), err
}

func (p *pull) isWanted(span stream.Span) bool {
	return p.Listed != "" || !p.UpdatedAt.Before(span.Since) || (span.Open && p.IsOpen)
}

func dropGapsOfDeleted(env *stream.Env) error {
	ids, err := stream.Select[string](env, "SELECT subject_id FROM gaps WHERE stream = ? AND subject_id NOT IN (SELECT id FROM pull_requests)", name)
	for _, id := range ids {
		env.Gaps.Set(stream.Key{ID: id, Stream: name})
	}
	return err
}
