package boards

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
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

// reader lists the targets' boards, and then sweeps them.
type reader struct {
	env    *stream.Env
	boards map[string]boardRow // as stored
	sweeps map[string]*sweep
	// lostCards has the ids of cards that were deleted by hand, whose history is still there.
	lostCards map[string]string
	// boardsOf has, for each target whose boards were listed, their ids.
	boardsOf map[string][]string
	// listedEmpty has the targets for which GitHub listed no board.
	listedEmpty []stream.Target
	// seesOwners has the repository targets whose owner shows boards to the token.
	seesOwners map[string]bool
	// bearsOnItems is set once a card has changed, or a board has gone or come back. Which items are due depends on those.
	bearsOnItems bool
}

func open(env *stream.Env) (stream.Reader, error) {
	if !env.Features.Has(boardsFeature) {
		return stream.Reader{}, nil
	}
	r := &reader{
		env: env, boards: map[string]boardRow{}, sweeps: map[string]*sweep{}, lostCards: map[string]string{},
		boardsOf: map[string][]string{}, seesOwners: map[string]bool{},
	}
	return stream.Reader{Target: r.listBoards, Finish: r.finish}, env.Read(func(lease *warehouse.Lease) error {
		return stream.Index(env.Ctx, lease, "FROM boards", r.boards, func(row boardRow) string { return row.ID })
	})
}

func (r *reader) finish() error {
	if err := r.settleEmptyLists(); err != nil {
		return err
	}
	if len(r.sweeps) > 0 {
		if err := r.sweepAll(); err != nil {
			return err
		}
	}
	for _, repo := range r.env.Repositories {
		repo.ReadAhead[Name] = repo.Wants(Name) && r.sweptAllOf(repo)
	}
	return nil
}

func (r *reader) sweepAll() error {
	if err := r.env.Read(r.loadCards); err != nil {
		return err
	}
	for _, s := range r.sweeps {
		s.work = stream.NewJob(r.env.Queue, s.finish)
		s.listFields()
		s.listCards()
	}
	if err := r.env.Queue.Run(r.env.Ctx); err != nil {
		return err
	}
	r.env.Tracker.Task(Name).Finish()
	if !r.bearsOnItems {
		return nil
	}
	return r.env.Sink.Commit()
}

// sweptAllOf reports whether all the boards that a repository's targets have were swept.
func (r *reader) sweptAllOf(repo *stream.Repository) bool {
	for _, target := range []string{repo.OwnerID, repo.ID} {
		if ids, isListed := r.boardsOf[target]; isListed {
			return !slices.ContainsFunc(ids, func(id string) bool { return r.sweeps[id] == nil || r.sweeps[id].work.Err != nil })
		}
	}
	return false
}

func listKey(t stream.Target) stream.Key { return stream.ListKey(t.ID, Name) }

func boardList(t stream.Target) batch.Walk[boardNode] {
	fragment := "OwnerBoards"
	if t.IsRepository {
		fragment = "RepositoryBoards"
	}
	return batch.Walk[boardNode]{
		Ask: stream.Ask(t.ID, fragment, boardWork), Path: []string{"projectsV2"}, Expected: typicalBoards, Optional: []string{"nodes"},
	}
}

func foresee(env *stream.Env, t stream.Target) {
	if !env.Features.IsExpected(boardsFeature) {
		return
	}
	boardList(t).Foresee(env.Queue)
	if ask, isNeeded := askAboutOwner(env, t); isNeeded {
		env.Queue.Foresee(ask)
	}
}

func (r *reader) listBoards(t stream.Target) {
	r.lookAtOwner(t)
	boardList(t).Collect(r.env.Queue, func(all *batch.Page[boardNode], _ []string, listErr error) error {
		key := listKey(t)
		if listErr != nil {
			r.env.Features.DisableOnScopeError(listErr)
			r.env.Gaps.SetAndWarn(key, Name, stream.ListGap(t.Name, "", listErr))
			return nil
		}
		holes := stream.FindHoles(all)
		if len(all.Nodes) == 0 && !holes.Any() {
			r.listedEmpty = append(r.listedEmpty, t)
			return nil
		}
		r.takeList(t, all.Nodes, holes)
		return nil
	})
}

// takeList admits a target's boards, and settles the stored ones that are not among them.
func (r *reader) takeList(t stream.Target, nodes []*boardNode, holes stream.Holes) {
	r.env.Gaps.Set(listKey(t))
	r.env.Gaps.Set(refusalKey(t.ID))
	if holes.Any() {
		r.env.Gaps.Set(listKey(t), holes.Gap(t.Name, "", Name))
	}
	r.boardsOf[t.ID] = []string{}
	for _, node := range nodes {
		if node != nil {
			r.admitBoard(node, t)
		}
	}
	for _, row := range r.boards {
		if row.OwnerID == t.ID && row.GoneAt.IsZero() && !slices.Contains(r.boardsOf[t.ID], row.ID) {
			r.lookUpBoard(row, t)
		}
	}
}

func (r *reader) admitBoard(n *boardNode, t stream.Target) {
	old, isStored := r.boards[n.ID]
	row := boardRow{n.ID, n.Owner.Login, n.Owner.ID, n.Number, n.Title, n.URL, n.Public, n.Closed, old.CardCount, n.CreatedAt, old.SweptAt, time.Time{}}
	r.bearsOnItems = r.bearsOnItems || !old.GoneAt.IsZero()
	admitted := n.Public || !t.PublicOnly
	if admitted || isStored {
		row.save(r.env.Sink)
	}
	if admitted {
		if !isStored {
			r.env.Sink.Note(stream.Missing, row.name(), Name)
		}
		r.boardsOf[t.ID] = append(r.boardsOf[t.ID], n.ID)
		r.sweeps[n.ID] = &sweep{reader: r, board: row, stored: map[string]*card{}, seen: map[string]bool{}}
	}
}

func (b *boardRow) save(sink stream.Sink) {
	sink.Write(func(c *stream.Changes) { stream.Put(c, stream.Scope("boards", "id"), b.ID, *b) })
}

// lookUpBoard settles a stored board that its owner's list lacks. Its cards stay in any case:
// GitHub says the same of a deleted board and a hidden one, and their history cannot be read again.
func (r *reader) lookUpBoard(row boardRow, t stream.Target) {
	stream.LookUp(r.env.Queue, stream.Ask(row.ID, "BoardByID", boardWork), func(node *boardNode, err error) {
		switch {
		case stream.IsNotFound(err):
			row.GoneAt, r.bearsOnItems = r.env.StartedAt, true
			row.save(r.env.Sink)
			r.env.Gaps.Set(stream.Key{ID: row.ID, Stream: Name})
			r.env.Tracker.Warn(row.name() + " was deleted, or hidden from this token: its cards and history stay")
		case err != nil:
			r.boardsOf[t.ID] = append(r.boardsOf[t.ID], row.ID)
			r.env.Gaps.Set(stream.Key{ID: row.ID, Stream: Name}, stream.GapFor(row.name(), "", err))
		default:
			r.admitBoard(node, t)
		}
	})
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
	walk := batch.Walk[fieldNode]{Ask: stream.Ask(s.board.ID, "BoardFields", boardWork), Path: []string{"fields"}, Expected: typicalFields}
	stream.CollectRest(s.work, walk, func(nodes []*fieldNode, holes stream.Holes) {
		s.fieldHoles = holes
		var fields []boardFieldRow
		var options []boardOptionRow
		var keys []string
		for i, f := range nodes {
			if f == nil {
				continue
			}
			fields, keys = append(fields, boardFieldRow{f.ID, s.board.ID, f.Name, f.DataType, i + 1}), append(keys, f.ID+f.Name)
			iterations := slices.Concat(f.Configuration.CompletedIterations, f.Configuration.Iterations)
			slices.SortStableFunc(iterations, func(a, b optionNode) int { return strings.Compare(a.StartDate, b.StartDate) })
			for at, o := range slices.Concat(f.Options, f.MultiSelectOptions, iterations) {
				start, _ := time.Parse(time.DateOnly, o.StartDate)
				options = append(options, boardOptionRow{o.ID, s.board.ID, f.ID, o.Name + o.Title, at + 1, start, o.Duration})
				keys = append(keys, o.ID+o.Name+o.Title)
			}
		}
		if holes.Any() {
			s.env.Sink.Write(func(c *stream.Changes) {
				s.noteRenames(c, nodes)
				stream.Merge(c, stream.Scope("board_fields", "id"), fields, func(f boardFieldRow) []string { return []string{f.ID} })
				stream.Merge(c, stream.Scope("board_options", "field_id", "id"), options, func(o boardOptionRow) []string { return []string{o.FieldID, o.ID} })
			})
			return
		}
		s.env.Sink.Compare(s.board.name(), "fields", keys,
			"SELECT board_id, id || name FROM board_fields UNION ALL SELECT board_id, id || name FROM board_options", s.board.ID)
		s.env.Sink.Write(func(c *stream.Changes) {
			s.noteRenames(c, nodes)
			stream.Put(c, stream.Scope("board_fields", "board_id"), s.board.ID, fields...)
			stream.Put(c, stream.Scope("board_options", "board_id"), s.board.ID, options...)
		})
	})
}
