package mirror

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// accountsPerSync is how many logins a sync confirms: as many as fit in one request.
const accountsPerSync = 1000

// isUnnamedAccount is the condition on actors that no other row names.
var isUnnamedAccount = "NOT EXISTS (FROM " + schema.AccountUses() + " WHERE actor_id = actors.id)"

// accountCheck looks accounts up by id. A rename or a deleted account moves no item, so nothing else would show it.
type accountCheck struct {
	env      *stream.Env
	asked    map[string]bool
	vanished []string
}

func (a *accountCheck) lookUp(id string, take func(*stream.Actor, error)) {
	stream.LookUp(a.env.Queue, stream.Ask(id, "ActorByID", stream.LookupWork), take)
}

// restoreLost reads the accounts that rows name and that are not stored.
func (a *accountCheck) restoreLost() error {
	if !a.env.Sink.DoubtsStored() {
		return nil
	}
	lost, err := stream.Select[string](a.env, "SELECT DISTINCT actor_id FROM "+schema.AccountUses()+" WHERE actor_id IS NOT NULL AND actor_id NOT IN (SELECT id FROM actors)")
	for _, id := range lost {
		a.lookUp(id, func(node *stream.Actor, err error) {
			if err == nil {
				a.env.Sink.Note(stream.Missing, node.Login, "account")
				a.env.Accounts.Record(node)
			}
		})
	}
	return err
}

// recheckOldest confirms the logins that were checked longest ago.
func (a *accountCheck) recheckOldest() {
	if !a.env.Sink.OfferListing(nil) {
		return
	}
	// A check that a wrong clock dated in the future must not put off the next.
	age := func(row stream.Account) time.Duration { return a.env.StartedAt.Sub(row.CheckedAt).Abs() }
	rows := slices.SortedFunc(maps.Values(a.env.Accounts.ByID), func(x, y stream.Account) int { return cmp.Compare(age(y), age(x)) })
	if !a.env.Full {
		rows = rows[:min(len(rows), accountsPerSync)]
	}
	for _, row := range rows {
		a.recheck(row.ID)
	}
}

func (a *accountCheck) recheck(id string) {
	if a.asked[id] {
		return
	}
	a.asked[id] = true
	a.lookUp(id, func(node *stream.Actor, err error) {
		if err == nil {
			a.env.Accounts.Record(node)
		}
		row := a.env.Accounts.ByID[id]
		if stream.IsNotFound(err) && !row.IsMissing {
			a.vanished = append(a.vanished, id)
			a.env.Sink.Note(stream.Extra, row.Login, "account")
		}
		row.CheckedAt, row.IsMissing = a.env.StartedAt, row.IsMissing && err != nil
		a.env.Accounts.Save(row)
	})
}

// settle follows up on logins that two accounts hold, and on accounts that vanished.
func (a *accountCheck) settle(readers phase) error {
	if !a.env.Sink.OfferFetch(nil) {
		return nil
	}
	accounts, holders := a.env.Accounts.ByID, map[[2]string]stream.Account{}
	for _, row := range accounts {
		name := [2]string{row.Kind, strings.ToLower(row.Login)}
		if other, isTaken := holders[name]; isTaken && !row.IsMissing && !other.IsMissing {
			a.recheck(row.ID)
			a.recheck(other.ID)
		}
		holders[name] = row
	}
	if err := a.env.Queue.Run(a.env.Ctx); err != nil {
		return err
	}
	if len(a.vanished) > 0 {
		a.markVanished()
		if err := readers.fetchPending(a.env); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(accounts)), func(row stream.Account) bool { return row.IsMissing }) {
		a.env.Sink.Write(dropDeletedAccounts)
	}
	return nil
}

// markVanished has the items read again that name accounts which GitHub no longer finds. They may be
// deleted or only hidden, and each item's own answer is what counts.
func (a *accountCheck) markVanished() {
	for _, id := range a.vanished {
		row := a.env.Accounts.ByID[id]
		row.IsMissing = true
		a.env.Accounts.ByID[id] = row
	}
	a.env.Sink.Write(func(c *stream.Changes) {
		const isVanished = " IN (SELECT unnest(?::VARCHAR[]))"
		c.Exec("UPDATE actors SET is_missing = true WHERE id"+isVanished, a.vanished)
		stream.MarkPending(&c.Batch, "SELECT item_id FROM "+schema.AccountUses()+" WHERE actor_id"+isVanished, a.vanished)
	})
}

// dropDeletedAccounts takes deleted accounts out of the rows of a repository that no sync reads again.
func dropDeletedAccounts(c *stream.Changes) {
	// One that items still name is only hidden from lookups, as a suspended account may be.
	c.Exec(`CREATE OR REPLACE TEMP TABLE deleted_accounts AS
		SELECT id FROM actors WHERE is_missing AND NOT EXISTS (FROM ` + schema.AccountUses() + ` WHERE actor_id = actors.id
		AND item_id IN (SELECT id FROM ` + stream.Items + ` WHERE repository_id IN (SELECT id FROM repositories WHERE gone_at IS NULL)))`)
	for _, t := range schema.Tables {
		for _, column := range t.Accounts {
			if (t.Parent.Owner == schema.Repository || t.Parent.Owner == schema.Discussion) && t.ItemColumn() == "" {
				c.Exec(fmt.Sprintf("UPDATE %s SET %s = NULL WHERE %[2]s IN (FROM deleted_accounts)", t.Name, column))
			}
		}
	}
	c.Exec("DELETE FROM actors WHERE id IN (FROM deleted_accounts) AND " + isUnnamedAccount)
}
