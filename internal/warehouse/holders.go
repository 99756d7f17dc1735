package warehouse

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// holdersSuffix names the folder with a note for each lease in progress. A note is an empty file that its
// holder keeps locked. The details are in its name, because Windows bars reading a locked file.
const (
	holdersSuffix = ".holders"
	noteName      = "%d %d %s %s"
)

// holder is a command that has a lease.
type holder struct {
	command string
	pid     int
	since   time.Time
	note    string
}

func (h holder) String() string {
	return fmt.Sprintf("`%s` (process %d, since %s)", h.command, h.pid, h.since.UTC().Format(time.RFC3339))
}

// hasLeft is also true of one that was killed, and left its note behind.
func (h holder) hasLeft() bool { return !isClaimed(h.note) }

// leaveNote tells those who wait about a lease. Where it cannot, as on a full disk, they wait without knowing for whom.
func (w *Warehouse) leaveNote(file string) (remove func()) {
	dir := file + holdersSuffix
	name := fmt.Sprintf(noteName, os.Getpid(), time.Now().UnixMilli(), url.QueryEscape(w.command), rand.Text())
	note := newLock(filepath.Join(dir, name), os.O_CREATE|os.O_RDWR)
	// The last holder to leave removes the folder, and may do so between these two steps.
	for range 5 {
		_ = os.Mkdir(dir, 0o700)
		if err := note.Lock(); !errors.Is(err, os.ErrNotExist) {
			break
		}
	}
	return func() {
		_ = note.Unlock()
		_ = os.Remove(note.Path())
		_ = os.Remove(dir)
	}
}

// holdersOf lists those who have a lease, the earliest first.
func holdersOf(file string) (holders []holder) {
	dir := file + holdersSuffix
	notes, _ := os.ReadDir(dir)
	for _, note := range notes {
		h := holder{note: filepath.Join(dir, note.Name())}
		var milliseconds int64
		_, unreadable := fmt.Sscanf(note.Name(), noteName, &h.pid, &milliseconds, &h.command, new(string))
		command, badCommand := url.QueryUnescape(h.command)
		if cmp.Or(unreadable, badCommand) == nil && !h.hasLeft() {
			h.command, h.since = command, time.UnixMilli(milliseconds)
			holders = append(holders, h)
		}
	}
	slices.SortFunc(holders, func(a, b holder) int { return a.since.Compare(b.since) })
	return holders
}

func (w *Warehouse) isInUse() bool {
	file, err := w.file()
	return err == nil && len(holdersOf(file)) > 0
}

// describe names the first of the holders.
func (w *Warehouse) describe(holders []holder) string {
	switch {
	case len(holders) == 0:
		return "another hubtally command"
	case holders[0].pid == os.Getpid() && holders[0].command == w.command:
		return "another task of this process"
	default:
		return holders[0].String()
	}
}
