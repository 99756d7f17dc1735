package boards

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const statusField = "Status"

type cardNode struct {
	ID, Type             string
	IsArchived           bool
	CreatedAt, UpdatedAt time.Time
	Content              *struct {
		stream.Linked
		Title, Body string
		UpdatedAt   time.Time
	}
	FieldValues batch.Page[valueNode]
}

// isEmptied reports whether GitHub withheld the card's item or any of its values.
func (n *cardNode) isEmptied() bool { return n.Content == nil || !n.FieldValues.IsWhole() }

// plainValue has the fields of every type of value that is no connection.
type plainValue struct {
	Text, Date, Name, Title string
	Number                  *float64
	Options                 []stream.Named
	Milestone               struct{ Title string }
	Repository              struct{ NameWithOwner string }
}

func (v *plainValue) texts() (texts []string) {
	if v.Number != nil {
		return []string{strconv.FormatFloat(*v.Number, 'f', -1, 64)}
	}
	for _, option := range v.Options {
		texts = append(texts, option.Name)
	}
	if text := cmp.Or(v.Text, v.Date, v.Name, v.Title, v.Milestone.Title, v.Repository.NameWithOwner); text != "" {
		texts = append(texts, text)
	}
	return texts
}

type valueNode struct {
	plainValue
	Field                                  struct{ ID, Name string }
	UpdatedAt                              time.Time
	IssueFieldValue                        *plainValue
	Labels, Users, Reviewers, PullRequests stream.Count
}

// list names the fragment that reads a value which is a connection, and gives its length.
func (v *valueNode) list() (fragment string, size int) {
	if v != nil {
		for fragment, c := range map[string]stream.Count{"CardLabels": v.Labels, "CardUsers": v.Users, "CardReviewers": v.Reviewers, "CardPulls": v.PullRequests} {
			if c.TotalCount > 0 {
				return fragment, c.TotalCount
			}
		}
	}
	return "", 0
}

// entryNode is a label, an account, a team or a pull request in such a connection.
type entryNode struct {
	stream.Linked
	Name, Login, CombinedSlug string
}

func (e *entryNode) text() string {
	if e == nil {
		return ""
	}
	return cmp.Or(e.Name, e.Login, e.CombinedSlug, e.FullName())
}

type cardRow struct {
	ID              string    `db:"id"`
	BoardID         string    `db:"board_id"`
	ItemID          string    `db:"item_id,null"`
	Type            string    `db:"type"`
	Status          string    `db:"status,null"`
	StatusUpdatedAt time.Time `db:"status_updated_at,null"`
	IsArchived      bool      `db:"is_archived"`
	Title           string    `db:"title,null"`
	Body            string    `db:"body,null"`
	RepositoryID    string    `db:"repository_id,null"`
	Number          int       `db:"number,null"`
	ItemName        string    `db:"item_name,null"`
	CreatedAt       time.Time `db:"created_at"`
	UpdatedAt       time.Time `db:"updated_at"`
	ValueCount      int       `db:"value_count"`
	Fingerprint     string    `db:"fingerprint"`
}

type cardValueRow struct {
	CardID    string    `db:"card_id"`
	BoardID   string    `db:"board_id"`
	FieldID   string    `db:"field_id"`
	Field     string    `db:"field"`
	Value     string    `db:"value"`
	Number    *float64  `db:"number"`
	UpdatedAt time.Time `db:"updated_at,null"`
}

type cardChangeRow struct {
	CardID        string    `db:"card_id"`
	BoardID       string    `db:"board_id"`
	ItemID        string    `db:"item_id,null"`
	Change        string    `db:"change"`
	Field         string    `db:"field,null"`
	PreviousValue string    `db:"previous_value,null"`
	Value         string    `db:"value,null"`
	ChangedAt     time.Time `db:"changed_at"`
	NoticedAt     time.Time `db:"noticed_at"`
}

var (
	cardScope      = stream.Scope("cards", "id")
	cardValueScope = stream.Scope("card_values", "card_id")
)

type card struct {
	cardRow
	values []cardValueRow
}

// card gives the card without the values that are connections. Its fingerprint has their
// lengths and the item's updatedAt, which moves when they change.
func (n *cardNode) card(boardID string) *card {
	c := &card{cardRow: cardRow{ID: n.ID, BoardID: boardID, Type: n.Type, IsArchived: n.IsArchived, CreatedAt: n.CreatedAt, UpdatedAt: n.UpdatedAt}}
	var more strings.Builder
	if item := n.Content; item != nil {
		c.Title, c.Body = item.Title, item.Body
		if item.Number > 0 {
			c.ItemID, c.RepositoryID, c.Number, c.ItemName = item.ID, item.Repository.ID, item.Number, item.FullName()
		}
		fmt.Fprint(&more, item.UpdatedAt.Unix())
	}
	for _, v := range n.FieldValues.Nodes {
		if v == nil {
			continue
		}
		plain := cmp.Or(v.IssueFieldValue, &v.plainValue)
		_, size := v.list()
		fmt.Fprint(&more, v.Field, size, plain.texts(), v.UpdatedAt.Unix())
		for _, text := range plain.texts() {
			c.values = append(c.values, cardValueRow{n.ID, boardID, v.Field.ID, v.Field.Name, text, plain.Number, v.UpdatedAt})
		}
		if v.Field.Name == statusField {
			c.Status, c.StatusUpdatedAt = v.Name, v.UpdatedAt
		}
	}
	c.Fingerprint = version + " " + stream.Digest(fmt.Sprint(c.cardRow)+more.String())
	return c
}

// fieldValue is all of one field's entries as text.
type fieldValue struct {
	id, name, text string
	updatedAt      time.Time
}

func (c *card) fields() (fields []fieldValue) {
	values := slices.SortedFunc(slices.Values(c.values), func(a, b cardValueRow) int {
		return cmp.Or(cmp.Compare(a.FieldID, b.FieldID), cmp.Compare(a.Value, b.Value))
	})
	for _, v := range values {
		if last := len(fields) - 1; last >= 0 && fields[last].id == v.FieldID {
			fields[last].text += ", " + v.Value
		} else {
			fields = append(fields, fieldValue{v.FieldID, v.Field, v.Value, v.UpdatedAt})
		}
	}
	return fields
}

// changesBetween lists what happened to a card. old is nil for a new one, and fresh for a removed one.
func changesBetween(old, fresh *card, now time.Time) (changes []cardChangeRow) {
	c := cmp.Or(fresh, old)
	add := func(change, field, previous, value string, at time.Time) {
		changes = append(changes, cardChangeRow{c.ID, c.BoardID, c.ItemID, change, field, previous, value, cmp.Or(at, now), now})
	}
	switch {
	case fresh == nil:
		add("removed", "", "", "", now)
	case old == nil:
		add("added", "", "", "", c.CreatedAt)
		if c.Status != "" {
			add("field", statusField, "", c.Status, c.StatusUpdatedAt)
		}
	default:
		if fresh.IsArchived && !old.IsArchived {
			add("archived", "", "", "", now)
		} else if old.IsArchived && !fresh.IsArchived {
			add("unarchived", "", "", "", now)
		}
		left := old.fields()
		for _, f := range fresh.fields() {
			var before fieldValue
			if at := slices.IndexFunc(left, func(other fieldValue) bool { return other.id == f.id }); at >= 0 {
				before = left[at]
				left = slices.Delete(left, at, at+1)
			}
			// A value that changed with no new time, as when its option is renamed, is dated by this sync.
			if !f.updatedAt.After(before.updatedAt) {
				f.updatedAt = now
			}
			if before.text != f.text {
				add("field", f.name, before.text, f.text, f.updatedAt)
			}
		}
		for _, cleared := range left {
			add("field", cleared.name, cleared.text, "", now)
		}
	}
	return changes
}

// save writes a card with its changes, and in the same commit marks its item's timeline as
// stale, since moving a card leaves no sign on the item.
func (s *sweep) save(old, fresh *card) {
	c := cmp.Or(fresh, old)
	history := changesBetween(old, fresh, s.env.StartedAt)
	// Restoring rows that were deleted by hand is no change on GitHub.
	if s.lostCards[c.ID] != "" {
		history = nil
	} else if old != nil && len(old.values) < old.ValueCount {
		history = slices.DeleteFunc(history, func(h cardChangeRow) bool {
			return h.Change == "field" && (old.Fingerprint == c.Fingerprint || h.PreviousValue == "")
		})
	}
	isTouched := old == nil || fresh == nil || old.ItemID != fresh.ItemID || old.Status != fresh.Status || old.IsArchived != fresh.IsArchived ||
		!old.UpdatedAt.Equal(fresh.UpdatedAt) || !old.StatusUpdatedAt.Equal(fresh.StatusUpdatedAt)
	s.env.Sink.Note(stream.Difference(old != nil, fresh != nil), cmp.Or(c.ItemName, c.ID)+" on "+s.board.name(), Name)
	c.ValueCount, s.bearsOnItems = len(c.values), true
	s.env.Sink.Write(func(w *stream.Changes) {
		if fresh == nil {
			w.Remove(cardScope, c.ID)
			w.Remove(cardValueScope, c.ID)
		} else {
			stream.Put(w, cardScope, c.ID, c.cardRow)
			stream.Put(w, cardValueScope, c.ID, c.values...)
		}
		warehouse.Insert(&w.Batch, "card_changes", history...)
		if isTouched && c.ItemID != "" {
			stale := stream.HookOf[staleTimelines](w)
			stale.itemIDs = append(stale.itemIDs, c.ItemID)
		}
		if len(history) > 0 {
			w.Tally.Count(stream.Difference(old != nil, fresh != nil))
		}
	})
}

// staleTimelines is the items whose card changes in one commit.
type staleTimelines struct{ itemIDs []string }

func (s *staleTimelines) Steps() (before, after []stream.Step) {
	var marks warehouse.Batch
	stream.MarkPending(&marks, "SELECT unnest(?::VARCHAR[])", s.itemIDs)
	return nil, []stream.Step{stream.StepOf(&marks)}
}
