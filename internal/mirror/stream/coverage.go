package stream

import (
	"time"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// Key names one stream of one repository, or of another subject of a gap.
type Key struct {
	ID     string `db:"id"`
	Stream string `db:"stream"`
}

// ListKey is that of the gap for rows that a listing did not give, such as those that came as null.
// It is apart from the stream's own key, so it outlasts catch-ups, which do not pass those rows again.
func ListKey(id, stream string) Key { return Key{ID: id + " list", Stream: stream} }

// Covered is a row of the coverage table. The zero value means that no pass has finished.
type Covered struct {
	RepositoryID string    `db:"repository_id"`
	Stream       string    `db:"stream"`
	From         time.Time `db:"covered_from,null"`
	To           time.Time `db:"covered_to"`
	IncludesOpen bool      `db:"includes_open"`
}

// Reaches reports whether the coverage goes back as far as since.
func (c Covered) Reaches(since time.Time) bool { return !c.To.IsZero() && !since.Before(c.From) }

// Widened gives where the coverage starts once it also goes back to since.
func (c Covered) Widened(since time.Time) time.Time {
	if c.Reaches(since) {
		return c.From
	}
	return since
}

// Mark is a row of the sync_marks table: what a pass saw, so that the next can tell what moved.
type Mark struct {
	RepositoryID  string    `db:"repository_id"`
	Stream        string    `db:"stream"`
	Fingerprint   string    `db:"fingerprint,null"`
	Total         int       `db:"total"`
	HighestNumber int       `db:"highest_number"`
	ResumeOID     string    `db:"resume_oid,null"`
	ResumeCursor  string    `db:"resume_cursor,null"`
	ResumeFrom    time.Time `db:"resume_from,null"`
	NewestUpdate  time.Time `db:"newest_update,null"`
	Unstored      int       `db:"unstored"`
	IsAtCap       bool      `db:"is_at_cap"`
	Upgrades      int       `db:"upgrades"`
	ExpiredBefore time.Time `db:"expired_before,null"`
	DefaultBranch string    `db:"default_branch,null"`
}

// Coverage records how far each stream has been read, in the warehouse and on the progress display.
type Coverage struct {
	env        *Env
	covered    map[Key]Covered
	marks      map[Key]Mark
	unfinished map[string]map[string]bool // by stream, the repositories or organizations still being read
}

// Of gives what is covered so far, and what the last pass saw.
func (c *Coverage) Of(key Key) (Covered, Mark) { return c.covered[key], c.marks[key] }

// UpgradesKnown gives, for each repository that was synced before, how many upgrades its last sync knew.
func (c *Coverage) UpgradesKnown() map[string]int {
	known := map[string]int{}
	for key, mark := range c.marks {
		known[key.ID] = max(known[key.ID], mark.Upgrades)
	}
	return known
}

// Cover records that a stream was read to its end. It counts as complete up to the moment the sync began.
func (c *Coverage) Cover(key Key, from time.Time, includesOpen bool, seen Mark) {
	c.env.Gaps.Set(key)
	c.End(key)
	c.covered[key] = Covered{key.ID, key.Stream, from, c.env.StartedAt, includesOpen || from.IsZero()}
	c.env.Sink.Write(func(changes *Changes) {
		warehouse.Replace(&changes.Batch, Scope("coverage", "repository_id", "stream"), []string{key.ID, key.Stream}, c.covered[key])
		c.SetMark(changes, key, seen)
	})
}

// SetMark stores a mark in the same commit as the rows that it stands for.
func (c *Coverage) SetMark(changes *Changes, key Key, seen Mark) {
	seen.RepositoryID, seen.Stream, seen.Upgrades = key.ID, key.Stream, c.env.Upgrades
	c.marks[key] = seen
	warehouse.Replace(&changes.Batch, Scope("sync_marks", "repository_id", "stream"), []string{key.ID, key.Stream}, seen)
}

// Fail records that a stream of a repository could not be read.
func (c *Coverage) Fail(repo *Repository, stream string, cause error) {
	c.env.Gaps.SetAndWarn(repo.Key(stream), stream, ListGap(repo.Name, repo.ID, cause))
	c.End(repo.Key(stream))
}

// Begin shows a stream as running until it has ended for all these ids.
func (c *Coverage) Begin(stream string, ids map[string]bool) {
	c.env.Tracker.Task(stream)
	c.unfinished[stream] = ids
}

// End takes a subject off the progress display. Cover and Fail call it.
func (c *Coverage) End(key Key) {
	ids, isShown := c.unfinished[key.Stream]
	delete(ids, key.ID)
	if isShown && len(ids) == 0 {
		c.env.Tracker.Task(key.Stream).Finish()
	}
}

// EndAll shows every stream as finished.
func (c *Coverage) EndAll() {
	for stream := range c.unfinished {
		c.env.Tracker.Task(stream).Finish()
	}
}
