// Package scratch makes private temporary folders, and removes those that killed processes left.
package scratch

import (
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"
)

const (
	prefix = ".hubtally-scratch-"
	// A folder gets its contents only once its lock is held, so contents with a free lock have no owner.
	lockName, contentsName = "lock", "files"
	// abandonedAfter is the age at which something without a lock is taken to have no owner.
	abandonedAfter = time.Hour
)

var (
	// Earlier releases wrote export folders and draft files, both without a lock.
	folderName = regexp.MustCompile(`^\.hubtally-(scratch|export)-\d+$`)
	draftName  = regexp.MustCompile(`^\.hubtally-\d{9,10}$`)
)

// Folder is a temporary folder that no Sweep removes while its process lives.
type Folder struct {
	// Path is absolute, and empty at first.
	Path string
	lock *flock.Flock
}

// New makes a folder inside parent.
func New(parent string) (*Folder, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	f := &Folder{Path: filepath.Join(root, contentsName), lock: flock.New(filepath.Join(root, lockName))}
	// On a file system without locks a sweep cannot lock either, and leaves the folder alone.
	_ = f.lock.Lock()
	if err := os.Mkdir(f.Path, 0o700); err != nil {
		f.Remove()
		return nil, err
	}
	return f, nil
}

// Remove deletes the folder with all that it holds.
func (f *Folder) Remove() {
	_ = f.lock.Unlock() // Windows cannot delete an open file
	removeFolder(filepath.Dir(f.Path))
}

// removeFolder deletes the lock last, so that a sweep can finish a removal that was killed.
func removeFolder(root string) {
	if err := os.RemoveAll(filepath.Join(root, contentsName)); err == nil {
		_ = os.RemoveAll(root)
	}
}

// Sweep removes what killed processes left in parent. What it may not remove stays.
func Sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		path := filepath.Join(parent, entry.Name())
		switch {
		case entry.IsDir() && folderName.MatchString(entry.Name()) && isAbandoned(path):
			removeFolder(path)
		case entry.Type().IsRegular() && draftName.MatchString(entry.Name()) && isOld(path):
			_ = os.Remove(path)
		}
	}
}

func isAbandoned(root string) bool {
	if _, err := os.Lstat(filepath.Join(root, contentsName)); err != nil {
		return isOld(root)
	}
	lock := flock.New(filepath.Join(root, lockName), flock.SetFlag(os.O_RDWR))
	isFree, _ := lock.TryLock()
	_ = lock.Unlock()
	return isFree
}

func isOld(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && time.Since(info.ModTime()) > abandonedAfter
}
