package items

import (
	"time"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// listedDetails is what a stub has besides its fingerprint under --full and verify.
type listedDetails struct {
	Title, StateReason, BaseRefName    string
	ClosedAt, MergedAt                 time.Time
	Author, MergedBy                   stream.Reference
	IsDraft                            bool
	Additions, Deletions, ChangedFiles int
}

// details are the columns of an item that are cheap to compare, since they may change while its updatedAt does not.
type details struct {
	ID           string    `db:"id"`
	Title        string    `db:"title"`
	State        string    `db:"state"`
	StateReason  string    `db:"state_reason"`
	AuthorID     string    `db:"author_id"`
	MergedByID   string    `db:"merged_by_id"`
	BaseRef      string    `db:"base_ref"`
	CreatedAt    time.Time `db:"created_at"`
	ClosedAt     time.Time `db:"closed_at"`
	MergedAt     time.Time `db:"merged_at"`
	IsDraft      bool      `db:"is_draft"`
	Additions    int       `db:"additions"`
	Deletions    int       `db:"deletions"`
	ChangedFiles int       `db:"changed_files"`
	CommentCount int       `db:"comment_count"`
}

const storedDetailsSQL = `FROM (
	SELECT repository_id, id, title, state, author_id, created_at, closed_at, comment_count,
		merged_by_id, base_ref, merged_at, is_draft, additions, deletions, changed_files FROM pull_requests
	UNION ALL BY NAME
	SELECT repository_id, id, title, state, author_id, created_at, closed_at, comment_count, state_reason FROM issues
) SELECT * EXCLUDE (repository_id) WHERE repository_id IN (SELECT unnest(?::VARCHAR[]))`

func (r *reader) loadDetails(lease *warehouse.Lease) error {
	if !r.env.Full || r.env.Refetch {
		return nil
	}
	var ids []string
	for _, repo := range r.env.Repositories {
		ids = append(ids, repo.ID)
	}
	rows, err := warehouse.Select[details](r.env.Ctx, lease, storedDetailsSQL, ids)
	for i := range rows {
		r.details[rows[i].ID] = &rows[i]
	}
	return err
}

// stubFragment names a fragment that reads stubs, with their details if there are any to compare them with.
func (p *pass) stubFragment(name string) string {
	if len(p.details) > 0 {
		return p.kind.prefix + "Detailed" + name
	}
	return p.kind.prefix + name
}

// detailsDiffer is false in a sync that reads no details.
func (p *pass) detailsDiffer(s *stub) bool {
	stored := p.details[s.ID]
	if stored == nil {
		return false
	}
	listed := details{
		ID: s.ID, Title: warehouse.StorableText(s.Title), State: s.State, StateReason: s.StateReason,
		AuthorID: s.Author.ID, MergedByID: s.MergedBy.ID, BaseRef: warehouse.StorableText(s.BaseRefName),
		CreatedAt: s.CreatedAt.UTC(), ClosedAt: s.ClosedAt.UTC(), MergedAt: s.MergedAt.UTC(), IsDraft: s.IsDraft,
		Additions: s.Additions, Deletions: s.Deletions, ChangedFiles: s.ChangedFiles, CommentCount: s.CommentCount.TotalCount,
	}
	// A closed item that GitHub gives no time for is stored with that of its closing event.
	if s.State != openState && s.ClosedAt.IsZero() {
		listed.ClosedAt = stored.ClosedAt
	}
	return listed != *stored
}

// takeSilentChange counts an item whose fingerprint will not show that it changed. If its author was a mannequin
// that has been reclaimed, so have that account's comments and reviews, which no listing shows.
func (p *pass) takeSilentChange(s *stub) {
	p.env.Sink.Write(func(c *stream.Changes) { c.Tally.Count(stream.Stale) })
	former := p.env.Accounts.ByID[p.details[s.ID].AuthorID]
	if former.Kind != "Mannequin" || former.ID == s.Author.ID || p.reclaimed[former.ID] {
		return
	}
	p.reclaimed[former.ID], p.env.HasDeletions = true, true
	p.env.Sink.Write(func(c *stream.Changes) {
		stream.MarkPending(&c.Batch, "SELECT item_id FROM "+schema.AccountUses()+" WHERE actor_id = ?", former.ID)
	})
}
