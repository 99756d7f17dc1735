package stream

import (
	"strings"
	"time"
)

// Actor is an account or, as a requested reviewer, perhaps a team.
type Actor struct {
	Kind                    string `json:"__typename"`
	ID, Login, CombinedSlug string
}

// IsTeam is false for nil.
func (n *Actor) IsTeam() bool { return n != nil && strings.HasSuffix(n.Kind, "Team") }

// Account is a row of the actors table.
type Account struct {
	ID        string    `db:"id"`
	Login     string    `db:"login"`
	Kind      string    `db:"kind"`
	CheckedAt time.Time `db:"checked_at"`
	IsMissing bool      `db:"is_missing"`
}

// Accounts keeps a row for each account that a stream names.
type Accounts struct {
	env  *Env
	ByID map[string]Account
}

// Record stores an account if it is new or has changed. It gives its id, or "" for a deleted one.
func (a *Accounts) Record(n *Actor) string {
	if n == nil || n.ID == "" || n.IsTeam() {
		return ""
	}
	old, isKnown := a.ByID[n.ID]
	row := Account{ID: n.ID, Login: n.Login, Kind: n.Kind, CheckedAt: a.env.StartedAt, IsMissing: old.IsMissing}
	// Fields typed as User, such as a commit's author, show bots and mannequins as users too.
	if login, isBot := strings.CutSuffix(n.Login, "[bot]"); isBot {
		row.Login, row.Kind = login, "Bot"
	} else if isKnown && n.Kind == "User" && old.Kind != "User" {
		return n.ID
	}
	if !isKnown || old.Login != row.Login || old.Kind != row.Kind {
		if isKnown {
			a.env.Sink.Note(Stale, row.Login, "account")
		}
		a.Save(row)
	}
	return n.ID
}

// Save stores a row as it is.
func (a *Accounts) Save(row Account) {
	a.ByID[row.ID] = row
	a.env.Sink.Write(func(c *Changes) { Put(c, Scope("actors", "id"), row.ID, row) })
}
