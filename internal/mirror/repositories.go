package mirror

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

const repositoryWork = 10

type repositoryNode struct {
	ID, NameWithOwner, URL, Description string
	StargazerCount                      int
	IsPrivate, IsArchived, IsFork       bool
	CreatedAt, PushedAt                 time.Time
	Owner                               struct{ ID, Login string }
	PrimaryLanguage                     stream.Named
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

// findRepositories fills env.Repositories from the targets.
func (p *plan) findRepositories() error {
	defer p.saveUnsynced() // even if it stops early, since the targets' options are stored already
	task := p.env.Tracker.Task("repositories")
	for _, one := range p.targets {
		switch {
		case one.err != nil:
		case one.repository == nil:
			p.listRepositories(one.target)
		default:
			p.admit(one.repository, one.target)
			if !one.admits(one.repository.row()) && p.env.Share.Owns(one.ID) {
				p.env.Tracker.Warn(one.Name + " is left out by its own --public, --skip-archived or --exclude")
			}
		}
	}
	if err := p.env.Queue.Run(p.env.Ctx); err != nil {
		return err
	}
	for _, one := range p.targets {
		// Its owner's sync may have found that it was deleted, which is no failure.
		if one.err == nil || (one.Kind == repositoryKind && one.ID != "" && !p.env.Share.Owns(one.ID)) || !p.storedRepositories[one.ID].GoneAt.IsZero() {
			continue
		}
		key, gap := everyStreamOf(one.ID), stream.GapFor(one.Name, "", one.err)
		if one.ID == "" {
			key.ID = strings.ToLower(one.Name)
		} else if one.Kind == repositoryKind {
			gap.RepositoryID = one.ID
		}
		p.env.Gaps.Set(key, gap)
	}
	// The busiest first, so that reports are of use early in a long sync.
	slices.SortStableFunc(p.env.Repositories, func(a, b *stream.Repository) int { return b.PushedAt.Compare(a.PushedAt) })
	p.result.Repositories = len(p.env.Repositories)
	task.AddTotal(len(p.env.Repositories))
	task.Advance(len(p.env.Repositories))
	task.Finish()
	return nil
}

// admit takes a repository into the sync if the target's options let it in. One that is
// already stored gets its row updated either way, so that it never passes for public wrongly.
func (p *plan) admit(node *repositoryNode, t *target) {
	row := node.row()
	if p.env.Forgotten[row.ID] && t.ID == row.ID {
		delete(p.env.Forgotten, row.ID)
		p.env.Sink.Write(func(c *stream.Changes) { c.Remove(stream.Scope("forgotten_repositories", "id"), row.ID) })
	}
	admitted := t.admits(row) && p.env.Share.Owns(row.ID) && !p.env.Forgotten[row.ID]
	if old, isStored := p.storedRepositories[row.ID]; isStored || admitted {
		if old.Name != row.Name {
			p.env.Sink.Note(stream.Difference(isStored, true), row.Name, "repository")
		}
		p.saveRepository(row)
		p.env.Gaps.Set(everyStreamOf(row.ID))
	}
	if !admitted {
		return
	}
	repo := p.admitted[row.ID]
	if repo == nil {
		repo = &stream.Repository{ID: row.ID, Name: row.Name, OwnerID: row.OwnerID, CreatedAt: row.CreatedAt, PushedAt: row.PushedAt, Spans: map[string]stream.Span{}, ReadAhead: map[string]bool{}}
		p.admitted[row.ID], p.env.Repositories = repo, append(p.env.Repositories, repo)
	}
	since, _ := parseSince(t.Since, p.env.StartedAt) // checked when it was given
	for _, s := range streams {
		span := repo.Spans[s.Name]
		if !repo.Wants(s.Name) || since.Before(span.Since) {
			span.Since = since
		}
		span.Open = span.Open || !t.NoOpen
		if t.wants(s) {
			repo.Spans[s.Name] = span
		}
	}
}

func (p *plan) saveRepository(row repositoryRow) {
	p.storedRepositories[row.ID] = row
	p.env.Sink.Write(func(c *stream.Changes) { stream.Put(c, stream.Scope("repositories", "id"), row.ID, row) })
}

func ownedRepositories(t *target) batch.Walk[repositoryNode] {
	return batch.Walk[repositoryNode]{Ask: stream.Ask(t.ID, "OwnedRepositories", repositoryWork), Path: []string{"repositories"}, Optional: []string{"nodes"}}
}

// listRepositories admits an owner's repositories.
func (p *plan) listRepositories(t *target) {
	ownedRepositories(t).Collect(p.env.Queue, func(all *batch.Page[repositoryNode], _ []string, listErr error) error {
		if err := p.checkRepositoryIDs(all.Nodes...); err != nil {
			return err
		}
		listing := &ownerListing{plan: p, target: t}
		listed, nulls := map[string]bool{}, 0
		for _, node := range all.Nodes {
			if node == nil {
				nulls++
				continue
			}
			listed[node.ID], listing.seesPrivate = true, listing.seesPrivate || node.IsPrivate
			p.admit(node, t)
		}
		if listErr != nil {
			p.env.Gaps.Set(everyStreamOf(t.ID), stream.GapFor(t.Name, "", fmt.Errorf("listing its repositories: %w", listErr)))
			return nil
		}
		listing.blanks, listing.withheld = all.Blanks, nulls-all.Blanks
		listing.lookUpAbsent(listed)
		return nil
	})
}

// ownerListing settles what became of the stored repositories that an owner's list lacks.
type ownerListing struct {
	*plan
	target      *target
	withheld    int // rows of the list that GitHub refused, less those since named
	blanks      int // rows that are null with no error, less those since read by id
	seesPrivate bool
	notFound    []repositoryRow
}

func (l *ownerListing) lookUpAbsent(listed map[string]bool) {
	lookups := stream.NewJob(l.env.Queue, l.settle)
	for id, row := range l.storedRepositories {
		if row.OwnerID == l.target.ID && !listed[id] && row.GoneAt.IsZero() && l.target.admits(row) {
			stream.LookUpFor(lookups, stream.Ask(id, "RepositoryByID", repositoryWork), func(node *repositoryNode, err error) { l.takeAbsent(row, node, err) })
		}
	}
	lookups.Done()
}

func (l *ownerListing) takeAbsent(row repositoryRow, node *repositoryNode, err error) {
	switch {
	case stream.IsNotFound(err):
		l.notFound = append(l.notFound, row)
	case err != nil:
		l.withheld--
		l.env.Gaps.Set(everyStreamOf(row.ID), stream.GapFor(row.Name, row.ID, err))
	case node.Owner.ID == l.target.ID:
		l.blanks--
		l.admit(node, l.target)
	default:
		l.saveRepository(node.row())
		l.env.Tracker.Warn(fmt.Sprintf("%s has moved to %s: its rows stay, and `hubtally sync %[2]s` keeps them current", row.Name, node.NameWithOwner))
	}
}

func (l *ownerListing) settle() {
	// GitHub says the same of a deleted repository and a hidden one. Several private ones
	// that vanish at once, with none left in sight, point to the token.
	private := slices.DeleteFunc(slices.Clone(l.notFound), func(row repositoryRow) bool { return !row.IsPrivate })
	lostAccess := len(private) > 1 && !l.seesPrivate
	for _, row := range l.notFound {
		key := everyStreamOf(row.ID)
		if lostAccess && row.IsPrivate {
			l.env.Gaps.Set(key, stream.GapFor(row.Name, row.ID, batch.ErrNotFound))
			continue
		}
		row.GoneAt = l.env.StartedAt
		l.saveRepository(row)
		l.env.Gaps.Set(key)
		l.env.Sink.Write(func(c *stream.Changes) {
			c.Exec("DELETE FROM gaps WHERE repository_id = ? AND is_retryable", row.ID)
			// The others still tell what the stored rows lack, but nothing can fill them any more.
			c.Exec("UPDATE gaps SET remedy = ? WHERE repository_id = ?", "none: the repository was deleted, or is hidden from the token", row.ID)
			for _, s := range streams {
				if s.RepositoryGone != nil {
					s.RepositoryGone(c, row.ID)
				}
			}
		})
		l.env.HasDeletions = true
		l.env.Tracker.Warn(fmt.Sprintf("%s was deleted, or hidden from this token: its rows stay until `hubtally forget %[1]s`", row.Name))
	}
	var gaps []Gap
	if l.withheld > 0 {
		gaps = append(gaps, Gap{
			Subject: l.target.Name, Reason: fmt.Sprintf("GitHub withholds %d of its repositories from this token", l.withheld),
			Remedy: "authorize the token for the organization, then sync again", IsRetryable: true,
		})
	}
	if l.blanks > 0 {
		gaps = append(gaps, stream.Holes{Rows: l.blanks}.Gap(l.target.Name, "", "repositories"))
	}
	l.env.Gaps.Set(everyStreamOf(l.target.ID), gaps...)
}
