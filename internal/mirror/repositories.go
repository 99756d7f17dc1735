package mirror

import (
	"fmt"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const repositoryWork = 10

type repositoryNode struct {
	ID, NameWithOwner, URL, Description string
	StargazerCount                      int
	IsPrivate, IsArchived, IsFork       bool
	CreatedAt, PushedAt                 time.Time
	Owner                               struct{ ID, Login string }
	PrimaryLanguage                     named
}

type repositoryRow struct {
	ID              string    `db:"id"`
	Name            string    `db:"name"`
	Owner           string    `db:"owner"`
	OwnerID         string    `db:"owner_id"`
	URL             string    `db:"url"`
	Description     string    `db:"description,null"`
	PrimaryLanguage string    `db:"primary_language,null"`
	Stars           int       `db:"stars"`
	IsPrivate       bool      `db:"is_private"`
	IsArchived      bool      `db:"is_archived"`
	IsFork          bool      `db:"is_fork"`
	CreatedAt       time.Time `db:"created_at"`
	PushedAt        time.Time `db:"pushed_at,null"`
	GoneAt          time.Time `db:"gone_at,null"`
}

func (n *repositoryNode) row() repositoryRow {
	return repositoryRow{
		ID: n.ID, Name: n.NameWithOwner, Owner: n.Owner.Login, OwnerID: n.Owner.ID, URL: n.URL, Description: n.Description,
		PrimaryLanguage: n.PrimaryLanguage.Name, Stars: n.StargazerCount, IsPrivate: n.IsPrivate, IsArchived: n.IsArchived,
		IsFork: n.IsFork, CreatedAt: n.CreatedAt, PushedAt: n.PushedAt,
	}
}

var repositoryScope = scope("repositories", "id")

// repository is one that this sync reads, with what all its targets together want of it.
type repository struct {
	repositoryRow
	spans     map[string]span // by stream
	isTouched bool            // an item of it was written or deleted
	passes    map[*itemKind]*pass
}

func (repo *repository) wants(stream string) bool {
	_, wanted := repo.spans[stream]
	return wanted
}

// admit takes a repository into the sync if the target's options let it in. One that is
// already stored gets its row updated either way, so that it never passes for public wrongly.
func (r *run) admit(node *repositoryNode, t *target) bool {
	row := node.row()
	if r.stored.forgotten[row.ID] != "" && t.ID == row.ID {
		delete(r.stored.forgotten, row.ID)
		r.write(func(c *changes) { c.remove(scope("forgotten_repositories", "id"), row.ID) })
	}
	admitted := t.admits(row) && r.owns(row.ID) && r.stored.forgotten[row.ID] == ""
	if old, isStored := r.stored.repositories[row.ID]; isStored || admitted {
		if old.Name != row.Name {
			r.find(difference(isStored, true), row.Name, "repository")
		}
		r.saveRepository(row)
		r.setGaps(streamKey{row.ID, everyStream})
	}
	if !admitted {
		return false
	}
	repo := r.repositoryByID[row.ID]
	if repo == nil {
		repo = &repository{repositoryRow: row, spans: map[string]span{}, passes: map[*itemKind]*pass{}}
		r.repositoryByID[row.ID], r.repositories = repo, append(r.repositories, repo)
	}
	since, _ := parseSince(t.Since, r.startedAt) // checked when it was given
	for _, stream := range Streams() {
		wanted := span{since, !t.NoOpen}
		if repo.wants(stream) {
			wanted = wanted.join(repo.spans[stream])
		}
		if t.wants(stream) {
			repo.spans[stream] = wanted
		}
	}
	return true
}

func (r *run) saveRepository(row repositoryRow) {
	r.stored.repositories[row.ID] = row
	r.write(func(c *changes) { warehouse.Replace(&c.Batch, repositoryScope, []string{row.ID}, row) })
}

// listRepositories admits an owner's repositories.
func (r *run) listRepositories(t *target) {
	batch.Walk[repositoryNode]{
		Ask:  batch.Ask{ID: t.ID, Fragments: []string{"OwnedRepositories"}, Work: repositoryWork},
		Path: []string{"repositories"}, Optional: []string{"nodes"},
	}.Collect(r.queue, func(all *batch.Page[repositoryNode], _ []string, broke error) error {
		listing := &ownerListing{run: r, target: t}
		listed := map[string]bool{}
		for _, node := range all.Nodes {
			if node == nil {
				listing.withheld++
				continue
			}
			listed[node.ID], listing.seesPrivate = true, listing.seesPrivate || node.IsPrivate
			r.admit(node, t)
		}
		if broke != nil {
			r.setGaps(streamKey{t.ID, everyStream}, gapFor(t.Name, "", fmt.Errorf("listing its repositories: %w", broke)))
			return nil
		}
		listing.lookUpAbsent(listed)
		return nil
	})
}

// ownerListing settles what became of the stored repositories that an owner's list lacks.
type ownerListing struct {
	*run
	target      *target
	withheld    int // rows of the list that GitHub refused, less those since named
	seesPrivate bool
	notFound    []repositoryRow
}

func (l *ownerListing) lookUpAbsent(listed map[string]bool) {
	lookups := newCountdown(l.settle)
	for id, row := range l.stored.repositories {
		if row.OwnerID != l.target.ID || listed[id] || !row.GoneAt.IsZero() || !l.target.admits(row) {
			continue
		}
		lookups.add()
		l.queue.Add(batch.Ask{ID: id, Fragments: []string{"RepositoryByID"}, Work: repositoryWork, Done: func(answer batch.Answer) error {
			l.takeAbsent(row, answer)
			lookups.done()
			return nil
		}})
	}
	lookups.done()
}

func (l *ownerListing) takeAbsent(row repositoryRow, answer batch.Answer) {
	var node repositoryNode
	switch _, err := answer.Decode(&node); {
	case isNotFound(err):
		l.notFound = append(l.notFound, row)
	case err != nil:
		l.withheld--
		l.setGaps(streamKey{row.ID, everyStream}, gapFor(row.Name, row.ID, err))
	case node.Owner.ID == l.target.ID:
		l.admit(&node, l.target)
	default:
		l.saveRepository(node.row())
		l.tracker.Warn(fmt.Sprintf("%s has moved to %s: its rows stay, and `hubtally sync %[2]s` keeps them current", row.Name, node.NameWithOwner))
	}
}

func (l *ownerListing) settle() {
	// GitHub says the same of a deleted repository and a hidden one. Several private ones
	// that vanish at once, with none left in sight, point to the token.
	private := slices.DeleteFunc(slices.Clone(l.notFound), func(row repositoryRow) bool { return !row.IsPrivate })
	lostAccess := len(private) > 1 && !l.seesPrivate
	for _, row := range l.notFound {
		key := streamKey{row.ID, everyStream}
		if lostAccess && row.IsPrivate {
			l.setGaps(key, gapFor(row.Name, row.ID, batch.ErrNotFound))
			continue
		}
		row.GoneAt = l.startedAt
		l.saveRepository(row)
		l.setGaps(key)
		l.write(func(c *changes) {
			c.Exec("DELETE FROM gaps WHERE repository_id = ? AND is_retryable", row.ID)
			c.Exec("DELETE FROM pending_items WHERE repository_id = ?", row.ID)
			c.refetchNaming("SELECT id FROM pull_requests WHERE repository_id = $2 UNION ALL SELECT id FROM issues WHERE repository_id = $2", row.ID)
		})
		l.hasLostItems = true
		l.tracker.Warn(fmt.Sprintf("%s was deleted, or hidden from this token: its rows stay until `hubtally forget %[1]s`", row.Name))
	}
	var gaps []Gap
	if l.withheld > 0 {
		gaps = append(gaps, Gap{
			Subject: l.target.Name, Reason: fmt.Sprintf("GitHub withholds %d of its repositories from this token", l.withheld),
			Remedy: "authorize the token for the organization, then sync again", IsRetryable: true,
		})
	}
	l.setGaps(streamKey{l.target.ID, everyStream}, gaps...)
}
