// Package ledger keeps a rolling record of who contributed as JSON files, one for each week.
package ledger

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// How many weeks a ledger keeps by default, and at most. Those weeks are its ring.
const (
	DefaultWeeks = 52
	MaxWeeks     = 1040
)

// Options says which ledger to write, and from what.
type Options struct {
	Dir, Org string
	Weeks    int
	// HasWeeks is true if the user chose Weeks.
	HasWeeks              bool
	IncludePrivate, Force bool
	Project               config.Project
	Now                   time.Time
}

// Outcome is what an update did with each week.
type Outcome struct {
	Written, Unchanged []Week // covered by the warehouse
	Kept, Missing      []Week // not covered: Kept has a file, Missing has none
	Removed            []Week // older than the ring
	Repaired           []Week // those of Written that were corrupt
	// Unread, if set, says why no week could be rewritten.
	Unread string
	// NextStep is what to run, and when, to read what is missing.
	NextStep string
	// Warnings say how the counts may fall short.
	Warnings      []string
	People, Total int
}

// Update rewrites the weeks that the warehouse covers, and the summary. It checks everything
// before it writes anything.
func Update(ctx context.Context, w *warehouse.Warehouse, options Options) (*Outcome, error) {
	src, err := readSource(ctx, w, options)
	if err != nil {
		return nil, err
	}
	folder, err := readFolder(options.Dir)
	if err != nil {
		return nil, err
	}
	weeks := ring(options.Now, options.Weeks)
	outcome := &Outcome{Unread: src.unread, NextStep: src.health.NextStep(options.Now), Warnings: src.warnings(options.Now)}
	onDisk := len(folder.Weeks) + len(folder.corrupt)
	for _, week := range append(sortedWeeks(folder.Weeks), sortedWeeks(folder.corrupt)...) {
		if week.compare(weeks[0]) < 0 {
			outcome.Removed = append(outcome.Removed, week)
			delete(folder.Weeks, week)
			delete(folder.corrupt, week)
		}
	}
	if err := checkRemoval(outcome.Removed, onDisk, src.syncedAt, options); err != nil {
		return nil, err
	}
	var covered []Week
	var halved []string
	for _, week := range weeks {
		old, isOnDisk := folder.Weeks[week]
		switch fresh := src.weeks[week]; {
		case src.covers(week, options.Now):
			if old.total() > 0 && 2*fresh.total() <= old.total() {
				halved = append(halved, fmt.Sprintf("%s from %d to %d", week, old.total(), fresh.total()))
			}
			if folder.corrupt[week] != nil {
				outcome.Repaired = append(outcome.Repaired, week)
			}
			covered, folder.Weeks[week] = append(covered, week), fresh
			delete(folder.corrupt, week)
		case isOnDisk:
			outcome.Kept = append(outcome.Kept, week)
		default:
			outcome.Missing = append(outcome.Missing, week)
		}
	}
	if len(folder.corrupt) > 0 {
		week := sortedWeeks(folder.corrupt)[0]
		return nil, folder.corruption(week, "nothing was written. Restore it from git, or rebuild it after `"+SyncCommand(options.Org, week)+"`")
	}
	if len(halved) > 0 && !options.Force {
		return nil, fmt.Errorf("the total would fall by half or more (%s), so nothing was written: "+
			"check that the sync had all the repositories and that the bots are right, then use --force", strings.Join(halved[:min(len(halved), 5)], ", "))
	}
	if err := folder.write(covered, outcome); err != nil {
		return nil, fmt.Errorf("cannot write the ledger: correct this and run it again (%w)", err)
	}
	return outcome, nil
}

// checkRemoval refuses to remove most of a ledger. A chosen --weeks asks for the removal of what
// was too old at the last sync, but not of what only a later date makes so.
func checkRemoval(removed []Week, onDisk int, syncedAt time.Time, options Options) error {
	asked := 0
	if options.HasWeeks && !syncedAt.IsZero() {
		oldestWanted := ring(syncedAt, options.Weeks)[0]
		for _, week := range removed {
			if week.compare(oldestWanted) < 0 {
				asked++
			}
		}
	}
	if options.Force || 2*(len(removed)-asked) <= onDisk-asked {
		return nil
	}
	return fmt.Errorf("%d of the ledger's %d weeks would be removed, as older than the %d up to %s, so nothing was written: "+
		"check --as-of, the clock and --weeks, then use --force", len(removed), onDisk, options.Weeks, WeekOf(options.Now))
}

func (f *Folder) write(covered []Week, outcome *Outcome) error {
	f.clearDrafts()
	for _, week := range covered {
		changed, err := writeSheet(f.pathOf(week), f.Weeks[week])
		if err != nil {
			return err
		}
		if changed {
			outcome.Written = append(outcome.Written, week)
		} else {
			outcome.Unchanged = append(outcome.Unchanged, week)
		}
	}
	for _, week := range outcome.Removed {
		if err := os.Remove(f.pathOf(week)); err != nil {
			return err
		}
	}
	if len(f.Weeks)+len(outcome.Removed) == 0 {
		return nil
	}
	summary := Sum(f.Weeks)
	outcome.People, outcome.Total = len(summary), summary.total()
	_, err := writeSheet(f.summaryPath(), summary)
	return err
}

// SyncCommand is the sync that covers everything from a week on.
func SyncCommand(org string, from Week) string {
	return strings.Join(strings.Fields("hubtally sync "+org+" --since "+from.Start.Format(time.DateOnly)), " ")
}

// Members lists the humans in the synced organizations, or in one.
func Members(ctx context.Context, w *warehouse.Warehouse, options Options) (logins []string, err error) {
	err = w.Under(warehouse.Settings{Project: options.Project}).Read(ctx, func(lease *warehouse.Lease) error {
		if err := checkOwner(ctx, lease, options.Org); err != nil {
			return err
		}
		logins, err = warehouse.Select[string](ctx, lease,
			"SELECT DISTINCT login FROM org_members JOIN logins() ON id = actor_id WHERE NOT is_bot AND lower(?) IN ('', lower(org))", options.Org)
		return err
	})
	return logins, err
}
