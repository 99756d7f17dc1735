package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Kind says where a table's rows come from.
type Kind int

// The kinds of table.
const (
	Fact   Kind = iota // GitHub's data, as a sync copied it
	Record             // what hubtally notes about its own work
	Digest             // joins that no config can change, filled for each changed item by a query in digests/
	Model              // a view
	Scout              // the catalog of discovered repositories
)

// Table declares a table or a view.
type Table struct {
	Name string
	Kind Kind
	// Streams are those that write its rows.
	Streams []string
	// Key tells rows apart, in SQL. Nil means the whole row. ClickHouse stores rows under it, so a released key never changes.
	Key []string
	// Parent is what each row belongs to. The row is deleted with it, and is an orphan without it.
	Parent Reference
	// Subject lets a publish work out only the rows of the subjects that changed. A table that belongs to an item needs none.
	// A model may have one if each of its rows is the same whatever the other subjects' rows are.
	Subject Subject
	// ForgottenWith names further owners, which need not be stored. Forgetting one deletes the row.
	ForgottenWith []Reference
	// Accounts are the columns that may hold an id from actors.
	Accounts []string
	// AccountIf has, for each of those that also holds other ids, the condition under which it is an account.
	AccountIf map[string]string
	// FullName gives, in SQL, the name that other tables copy from a row.
	FullName string
	// NameCopy is a column that repeats the name of an item, a repository or a team, and must follow a rename.
	NameCopy NameCopy
	// HasPageURL is true if its url column starts with its repository's, and must follow a rename.
	HasPageURL bool
	// Personal are the columns that `export --no-personal` leaves out.
	Personal []string
	// Bookkeeping are the columns, and IsBookkeeping marks the tables, that only hubtally reads. They are not published.
	Bookkeeping   []string
	IsBookkeeping bool
	// Public says which rows a public site is built from. Nil means none.
	Public *Public
	// IsDetail keeps a fact out of the counts in `status`.
	IsDetail bool
}

// Reference is a column that holds an owner's id.
type Reference struct {
	Column string
	Owner  *Owner
}

// Subject is the kind of thing that each row is about, and the column that says which one.
type Subject struct{ Noun, Column string }

// NameCopy is a column with a name, and the column with the id of what it names.
type NameCopy struct{ Name, ID string }

// Owner is a kind of thing that rows belong to. Each of its tables has an id column.
type Owner struct {
	Noun   string
	Tables []string
}

// Select gives a query for these columns over all of the owner's tables.
func (o *Owner) Select(columns string) string {
	from := "SELECT " + columns + " FROM "
	return from + strings.Join(o.Tables, " UNION ALL "+from)
}

// Find looks a table up. It is false for one that the user made.
func Find(name string) (Table, bool) {
	at := slices.IndexFunc(Tables, func(t Table) bool { return t.Name == name })
	if at < 0 {
		return Table{}, false
	}
	return Tables[at], true
}

// OfStream lists the tables that a stream writes.
func OfStream(stream string) []Table {
	return slices.DeleteFunc(slices.Clone(Tables), func(t Table) bool { return !t.IsOfStream(stream) })
}

// IsOfStream reports whether a stream writes the table.
func (t Table) IsOfStream(stream string) bool { return slices.Contains(t.Streams, stream) }

// ItemColumn names the column that holds the item of each row, in a table of items or of their facts. Otherwise it is "".
func (t Table) ItemColumn() string {
	switch {
	case slices.Contains(Item.Tables, t.Name):
		return "id"
	case t.Parent.Owner == Item && t.Kind == Fact:
		return t.Parent.Column
	}
	return ""
}

// About gives the table's subject, or the zero value.
func (t Table) About() Subject {
	if t.Parent.Owner == Item || slices.Contains(Item.Tables, t.Name) {
		return aboutItem(cmp.Or(t.ItemColumn(), t.Parent.Column))
	}
	return t.Subject
}

func aboutItem(column string) Subject { return Subject{Item.Noun, column} }

// AccountUses gives a subquery with a row for each mention of an account: actor_id, and item_id if it is in an item.
func AccountUses() string {
	var uses []string
	for _, t := range Tables {
		for _, column := range t.Accounts {
			uses = append(uses, fmt.Sprintf("SELECT %s AS actor_id, %s AS item_id FROM %s WHERE %s",
				column, cmp.Or(t.ItemColumn(), "NULL"), t.Name, cmp.Or(t.AccountIf[column], "true")))
		}
	}
	return "(" + strings.Join(uses, " UNION ALL ") + ")"
}
