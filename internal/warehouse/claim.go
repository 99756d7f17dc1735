package warehouse

import (
	"encoding/json"
	"fmt"
	"os"
	"time"
)

// BusyError says that a job is already running on the warehouse.
type BusyError struct {
	Job, Path string
	PID       int
	Since     time.Time
}

func (e *BusyError) Error() string {
	holder := ""
	if e.PID != 0 {
		holder = fmt.Sprintf(" (process %d, since %s)", e.PID, e.Since.Format(time.RFC3339))
	}
	return fmt.Sprintf("another %s is already running on %s%s: wait for it to finish, or stop it", e.Job, e.Path, holder)
}

// claimNote is what the holder of a job's lock tells others.
type claimNote struct {
	PID           int       `json:"pid"`
	Since         time.Time `json:"since"`
	VersionBefore string    `json:"version_before"`
}

// Claim takes the lock of a job, such as "sync", until release is called or
// the process ends. It fails at once with a *BusyError if the job is taken.
func (w *Warehouse) Claim(job string) (release func(), err error) {
	file, err := w.writableFile()
	if err != nil {
		return nil, w.explain(err)
	}
	lock := newLock(jobFile(file, job, "lock"), os.O_CREATE|os.O_RDWR)
	// The holder's note is a file apart, because Windows bars reading a locked one.
	note := jobFile(file, job, "pid")
	for giveUp := time.Now().Add(5 * time.Second); ; time.Sleep(time.Millisecond) {
		locked, err := lock.TryLock()
		if err != nil {
			return nil, w.explain(err)
		}
		if locked {
			break
		}
		// Running takes the lock too, but shared and only for an instant.
		if isClaimed(lock.Path()) || time.Now().After(giveUp) {
			holder := readClaimNote(note)
			return nil, &BusyError{Job: job, Path: w.path, PID: holder.PID, Since: holder.Since}
		}
	}
	release = func() {
		if lock.Locked() {
			_ = os.Remove(note)
			_ = lock.Unlock()
		}
	}
	holder, err := json.Marshal(claimNote{os.Getpid(), time.Now().UTC(), w.Version()})
	if err == nil {
		err = os.WriteFile(note, holder, 0o600)
	}
	if err != nil {
		release()
		return nil, w.explain(err)
	}
	return release, nil
}

// readClaimNote gives an empty note if the holder has yet to write it.
func readClaimNote(path string) (note claimNote) {
	if text, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(text, &note)
	}
	return note
}

// Running reports whether some process has claimed job.
func (w *Warehouse) Running(job string) bool {
	file, err := w.file()
	return err == nil && isClaimed(jobFile(file, job, "lock"))
}

// Version changes with each write to the file.
func (w *Warehouse) Version() string {
	info, err := os.Stat(w.path)
	if err != nil {
		return "no file"
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}

// SettledVersion is Version, except that it stands still while job runs. It moves on as soon as a run has ended, even if another follows.
func (w *Warehouse) SettledVersion(job string) (version string, isRunning bool) {
	if file, err := w.file(); err == nil && isClaimed(jobFile(file, job, "lock")) {
		if note := readClaimNote(jobFile(file, job, "pid")); note.VersionBefore != "" {
			return note.VersionBefore, true
		}
	}
	return w.Version(), false
}

func isClaimed(path string) bool {
	lock := newLock(path, os.O_RDONLY)
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}

func jobFile(file, job, extension string) string { return file + "." + job + "." + extension }
