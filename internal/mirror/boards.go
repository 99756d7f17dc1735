package mirror

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	boardWork     = 5
	typicalBoards = 5
	typicalFields = 15
)

type boardNode struct {
	ID, Title, URL string
	Number         int
	Public, Closed bool
	CreatedAt      time.Time
	Owner          struct{ ID, Login string }
}

type boardRow struct {
	ID        string    `db:"id"`
	Owner     string    `db:"owner"`
	OwnerID   string    `db:"owner_id"`
	Number    int       `db:"number"`
	Title     string    `db:"title"`
	URL       string    `db:"url"`
	IsPublic  bool      `db:"is_public"`
	IsClosed  bool      `db:"is_closed"`
	CardCount int       `db:"card_count"`
	CreatedAt time.Time `db:"created_at"`
	SweptAt   time.Time `db:"swept_at,null"`
	GoneAt    time.Time `db:"gone_at,null"`
}

func (b *boardRow) name() string {
	return fmt.Sprintf("%s's board %d (%s)", b.Owner, b.Number, b.Title)
}

var (
	boardScope       = scope("boards", "id")
	boardFieldScope  = scope("board_fields", "board_id")
	boardOptionScope = scope("board_options", "board_id")
)

// boardSet is the boards that a sync reads.
type boardSet struct {
	sweeps map[string]*sweep
	// of has, for each target whose boards were listed, their ids.
	of map[string][]string
	// lostCards has the ids of cards that were deleted by hand, whose history is still there.
	lostCards map[string]string
}

// readFor reports whether all the boards that a repository's targets have were swept.
func (b *boardSet) readFor(repo *repository) bool {
	for _, target := range []string{repo.OwnerID, repo.ID} {
		if ids, isListed := b.of[target]; isListed {
			return !slices.ContainsFunc(ids, func(id string) bool { return b.sweeps[id] == nil || b.sweeps[id].broke != nil })
		}
	}
	return false
}

// syncBoards runs before the items, as it is the cards that tell which timelines are stale.
func (r *run) syncBoards(targets []*resolution) error {
	r.boards = boardSet{sweeps: map[string]*sweep{}, of: map[string][]string{}}
	for _, one := range targets {
		if one.reads(Boards) && r.has(boardsFeature) && (one.repository == nil || one.admits(one.repository.row())) {
			r.listBoards(one.target)
		}
	}
	if err := r.queue.Run(r.ctx); err != nil {
		return err
	}
	if len(r.boards.sweeps) == 0 {
		return nil
	}
	if err := r.loadCards(); err != nil {
		return err
	}
	for _, s := range r.boards.sweeps {
		s.start()
	}
	if err := r.queue.Run(r.ctx); err != nil {
		return err
	}
	r.tracker.Task(Boards).Finish()
	return r.store.commit(r.ctx)
}

func (r *run) listBoards(t *target) {
	fragment := "OwnerBoards"
	if t.Kind == repositoryKind {
		fragment = "RepositoryBoards"
	}
	batch.Walk[boardNode]{
		Ask: batch.Ask{ID: t.ID, Fragments: []string{fragment}, Work: boardWork}, Path: []string{"projectsV2"}, Expected: typicalBoards, Optional: []string{"nodes"},
	}.Collect(r.queue, func(all *batch.Page[boardNode], _ []string, broke error) error {
		key := streamKey{t.ID + " list", Boards}
		if broke != nil {
			r.explains(broke)
			gap := streamGap(t.Name, "", broke)
			if !gap.IsRetryable {
				r.warnOf(Boards, gap)
			}
			r.setGaps(key, gap)
			return nil
		}
		if r.setGaps(key); !all.IsWhole() {
			r.setGaps(key, Gap{Subject: t.Name, Reason: "GitHub withholds some of its boards from this token", Remedy: "let the token read the owner's projects"})
		}
		r.boards.of[t.ID] = []string{}
		for _, node := range all.Nodes {
			if node != nil {
				r.admitBoard(node, t)
			}
		}
		for _, row := range r.stored.boards {
			if row.OwnerID == t.ID && row.GoneAt.IsZero() && !slices.Contains(r.boards.of[t.ID], row.ID) {
				r.lookUpBoard(row, t)
			}
		}
		return nil
	})
}

func (r *run) admitBoard(n *boardNode, t *target) {
	old, isStored := r.stored.boards[n.ID]
	row := boardRow{n.ID, n.Owner.Login, n.Owner.ID, n.Number, n.Title, n.URL, n.Public, n.Closed, old.CardCount, n.CreatedAt, old.SweptAt, time.Time{}}
	admitted := n.Public || !t.PublicOnly
	if admitted || isStored {
		r.saveBoard(row)
	}
	if admitted {
		if !isStored {
			r.find(Missing, row.name(), Boards)
		}
		r.boards.of[t.ID] = append(r.boards.of[t.ID], n.ID)
		r.boards.sweeps[n.ID] = &sweep{run: r, board: row, stored: map[string]*card{}, seen: map[string]bool{}}
	}
}

func (r *run) saveBoard(row boardRow) {
	r.write(func(c *changes) { warehouse.Replace(&c.Batch, boardScope, []string{row.ID}, row) })
}

// lookUpBoard settles a stored board that its owner's list lacks. Its cards stay in any case:
// GitHub says the same of a deleted board and a hidden one, and their history cannot be read again.
func (r *run) lookUpBoard(row boardRow, t *target) {
	r.queue.Add(batch.Ask{ID: row.ID, Fragments: []string{"BoardByID"}, Work: boardWork, Done: func(answer batch.Answer) error {
		var node boardNode
		switch _, err := answer.Decode(&node); {
		case isNotFound(err):
			row.GoneAt = r.startedAt
			r.saveBoard(row)
			r.setGaps(streamKey{row.ID, Boards})
			r.tracker.Warn(row.name() + " was deleted, or hidden from this token: its cards and history stay")
		case err != nil:
			r.boards.of[t.ID] = append(r.boards.of[t.ID], row.ID)
			r.setGaps(streamKey{row.ID, Boards}, gapFor(row.name(), "", err))
		default:
			r.admitBoard(&node, t)
		}
		return nil
	}})
}

type optionNode struct {
	ID, Name, Title, StartDate string
	Duration                   int
}

type fieldNode struct {
	ID, Name, DataType          string
	Options, MultiSelectOptions []optionNode
	Configuration               struct{ CompletedIterations, Iterations []optionNode }
}

type boardFieldRow struct {
	ID       string `db:"id"`
	BoardID  string `db:"board_id"`
	Name     string `db:"name"`
	DataType string `db:"data_type"`
	Position int    `db:"position"`
}

type boardOptionRow struct {
	ID           string    `db:"id"`
	BoardID      string    `db:"board_id"`
	FieldID      string    `db:"field_id"`
	Name         string    `db:"name"`
	Position     int       `db:"position"`
	StartsOn     time.Time `db:"starts_on,null"`
	DurationDays int       `db:"duration_days,null"`
}

func (s *sweep) listFields() {
	s.work.add()
	batch.Walk[fieldNode]{
		Ask: batch.Ask{ID: s.board.ID, Fragments: []string{"BoardFields"}, Work: boardWork}, Path: []string{"fields"}, Expected: typicalFields,
	}.Collect(s.queue, func(all *batch.Page[fieldNode], _ []string, broke error) error {
		defer s.work.done()
		if broke != nil {
			s.broke = broke
			return nil
		}
		var fields []boardFieldRow
		var options []boardOptionRow
		var keys []string
		for i, f := range all.Nodes {
			fields, keys = append(fields, boardFieldRow{f.ID, s.board.ID, f.Name, f.DataType, i + 1}), append(keys, f.ID+f.Name)
			iterations := slices.Concat(f.Configuration.CompletedIterations, f.Configuration.Iterations)
			slices.SortStableFunc(iterations, func(a, b optionNode) int { return strings.Compare(a.StartDate, b.StartDate) })
			for at, o := range slices.Concat(f.Options, f.MultiSelectOptions, iterations) {
				start, _ := time.Parse(time.DateOnly, o.StartDate)
				options = append(options, boardOptionRow{o.ID, s.board.ID, f.ID, o.Name + o.Title, at + 1, start, o.Duration})
				keys = append(keys, o.ID+o.Name+o.Title)
			}
		}
		err := s.audit(s.board.name(), "fields", keys,
			"SELECT id || name FROM board_fields WHERE board_id = $1 UNION ALL SELECT id || name FROM board_options WHERE board_id = $1", s.board.ID)
		s.write(func(c *changes) {
			warehouse.Replace(&c.Batch, boardFieldScope, []string{s.board.ID}, fields...)
			warehouse.Replace(&c.Batch, boardOptionScope, []string{s.board.ID}, options...)
		})
		return err
	})
}
