package scout

import (
	"errors"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// summaryNode is what a search page or a poll says of a repository.
type summaryNode struct {
	ID, NameWithOwner, Description, URL, HomepageURL string
	DiskUsage, StargazerCount, ForkCount             int64
	IsArchived, IsFork, IsTemplate, IsPrivate        bool
	CreatedAt, UpdatedAt, PushedAt                   time.Time
	Owner                                            struct {
		Type  string `json:"__typename"`
		Login string
	}
	LicenseInfo     struct{ SpdxID string }
	PrimaryLanguage named
	OpenIssues      count
}

type summaryRow struct {
	ID              string    `db:"id"`
	Name            string    `db:"name"`
	Owner           string    `db:"owner"`
	OwnerType       string    `db:"owner_type"`
	Description     string    `db:"description,null"`
	URL             string    `db:"url"`
	HomepageURL     string    `db:"homepage_url,null"`
	License         string    `db:"license,null"`
	SizeKB          int64     `db:"size_kb"`
	Stars           int64     `db:"stars"`
	Forks           int64     `db:"forks"`
	OpenIssues      int64     `db:"open_issues"`
	PrimaryLanguage string    `db:"primary_language,null"`
	IsArchived      bool      `db:"is_archived"`
	IsFork          bool      `db:"is_fork"`
	IsTemplate      bool      `db:"is_template"`
	IsPrivate       bool      `db:"is_private"`
	CreatedAt       time.Time `db:"created_at"`
	UpdatedAt       time.Time `db:"updated_at"`
	PushedAt        time.Time `db:"pushed_at,null"`
}

func (n *summaryNode) row() summaryRow {
	return summaryRow{
		n.ID, n.NameWithOwner, n.Owner.Login, n.Owner.Type, n.Description, n.URL, n.HomepageURL, n.LicenseInfo.SpdxID, n.DiskUsage,
		n.StargazerCount, n.ForkCount, n.OpenIssues.TotalCount, n.PrimaryLanguage.Name, n.IsArchived, n.IsFork, n.IsTemplate, n.IsPrivate,
		n.CreatedAt, n.UpdatedAt, n.PushedAt,
	}
}

// checkRow is the times and flags that are updated whenever a repository has been looked at.
type checkRow struct {
	ID              string    `db:"id"`
	CheckedAt       time.Time `db:"checked_at"`
	SnapshotAt      time.Time `db:"snapshot_at,null"`
	GoneAt          time.Time `db:"gone_at,null"`
	NeedsEnrichment bool      `db:"needs_enrichment"`
	IsImported      bool      `db:"is_imported"`
}

type snapshotRow struct {
	RepositoryID string    `db:"repository_id"`
	TakenAt      time.Time `db:"taken_at"`
	Stars        int64     `db:"stars"`
	Forks        int64     `db:"forks"`
	OpenIssues   int64     `db:"open_issues"`
}

// storedRepository is what the warehouse has of a repository, to compare with GitHub's answer.
type storedRepository struct {
	checkRow
	Name       string    `db:"name"`
	Stars      int64     `db:"stars"`
	Forks      int64     `db:"forks"`
	OpenIssues int64     `db:"open_issues"`
	CreatedAt  time.Time `db:"created_at"`
	UpdatedAt  time.Time `db:"updated_at"`
	PushedAt   time.Time `db:"pushed_at"`
	EnrichedAt time.Time `db:"enriched_at"`
	ETag       string    `db:"etag"`

	isSeen bool // in this run
}

// selectRows runs one query in a lease of its own.
func selectRows[T any](j *job, query string, args ...any) (rows []T, err error) {
	err = j.warehouse.Read(j.ctx, func(lease *warehouse.Lease) error {
		rows, err = warehouse.Select[T](j.ctx, lease, query, args...)
		return err
	})
	return rows, err
}

// loadStored reads the stored repositories into j.known. clauses may filter and order them.
func (j *job) loadStored(clauses string) ([]storedRepository, error) {
	rows, err := selectRows[storedRepository](j, `SELECT id, checked_at, snapshot_at, gone_at, needs_enrichment, is_imported,
		name, stars, forks, open_issues, created_at, updated_at, pushed_at, enriched_at, etag FROM scout.repositories `+clauses)
	for i := range rows {
		j.known[rows[i].ID] = &rows[i]
		if rows[i].IsImported {
			name := strings.ToLower(rows[i].Name)
			j.imported[name] = append(j.imported[name], rows[i].ID)
		}
	}
	if errors.Is(err, warehouse.ErrMissing) {
		return nil, nil
	}
	return rows, err
}

// storeRules says how to store a repository that was just read.
type storeRules struct {
	snapshotTTL time.Duration
	// isStale tells whether a repository that was enriched before is due again. It is nil in a poll.
	isStale func(*storedRepository) bool
	// keepsID is set if the row has the stored id and not one from GitHub. An imported row then stays marked as imported.
	keepsID bool
}

// storeSummary stores a repository, and counts it as new, refreshed or skipped.
func (j *job) storeSummary(row summaryRow, how storeRules) {
	if !how.keepsID {
		j.adoptImported(row)
	}
	old, now, w := j.known[row.ID], j.client.Now(), j.write()
	isNew := old == nil
	if isNew {
		old = &storedRepository{checkRow: checkRow{ID: row.ID}}
		j.known[row.ID] = old
	}
	if old.isSeen {
		return
	}
	hasMoved := isNew || old.Stars != row.Stars || old.Forks != row.Forks || old.OpenIssues != row.OpenIssues ||
		!old.PushedAt.Equal(row.PushedAt) || !old.UpdatedAt.Equal(row.UpdatedAt)
	j.count(&j.Found, "found")
	switch {
	case isNew:
		j.count(&j.New, "new")
	case hasMoved || old.Name != row.Name || old.IsImported:
		j.count(&j.Refreshed, "refreshed")
		w.refreshed = append(w.refreshed, row)
	default:
		j.count(&j.Skipped, "skipped")
	}
	old.isSeen, old.Name, old.PushedAt, old.CheckedAt, old.GoneAt, old.IsImported = true, row.Name, row.PushedAt, now, time.Time{}, old.IsImported && how.keepsID
	old.Stars, old.Forks, old.OpenIssues, old.UpdatedAt = row.Stars, row.Forks, row.OpenIssues, row.UpdatedAt
	old.NeedsEnrichment = old.NeedsEnrichment || old.EnrichedAt.IsZero() || (how.isStale != nil && how.isStale(old))
	if hasMoved || now.Sub(old.SnapshotAt) >= how.snapshotTTL {
		j.snapshot(old)
	}
	if isNew {
		warehouse.Insert(&w.first, repositoriesTable, newRow{row, now, now, now, true})
	} else {
		w.checked = append(w.checked, old.checkRow)
	}
}

type newRow struct {
	summaryRow
	ScrapedAt       time.Time `db:"scraped_at"`
	CheckedAt       time.Time `db:"checked_at"`
	SnapshotAt      time.Time `db:"snapshot_at"`
	NeedsEnrichment bool      `db:"needs_enrichment"`
}

func (j *job) snapshot(s *storedRepository) {
	s.SnapshotAt = s.CheckedAt
	j.count(&j.Snapshots, "snapshots")
	warehouse.Insert(&j.write().last, "scout.repo_snapshots", snapshotRow{s.ID, s.CheckedAt, s.Stars, s.Forks, s.OpenIssues})
}

// isSameAs reports whether a repository found under this one's name is the same. Another creation day means that the name was taken over.
func (s *storedRepository) isSameAs(row summaryRow) bool {
	return s.CreatedAt.IsZero() || s.CreatedAt.Sub(row.CreatedAt).Abs() < 24*time.Hour
}

// adoptImported gives an imported row of the same name GitHub's present id, so that its history carries on.
func (j *job) adoptImported(row summaryRow) {
	for _, id := range j.imported[strings.ToLower(row.Name)] {
		if old := j.known[id]; old != nil && old.IsImported && old.isSameAs(row) {
			j.rekey(old, row.ID)
		}
	}
}

func (j *job) rekey(old *storedRepository, id string) {
	if old.ID == id {
		return
	}
	w := j.write()
	w.rekeyed = append(w.rekeyed, [2]string{old.ID, id})
	delete(j.known, old.ID)
	if j.known[id] == nil {
		old.ID, j.known[id] = id, old
	}
}
