package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/scratch"
)

// maxFileBytes holds about half a million people.
const maxFileBytes = 64 << 20

// Folder is a ledger's week files as they are on disk.
type Folder struct {
	dir     string
	Weeks   map[Week]Sheet
	corrupt map[Week]error
}

func (f *Folder) pathOf(w Week) string { return filepath.Join(f.dir, "activity", w.fileName()) }

func (f *Folder) summaryPath() string { return filepath.Join(f.dir, "activity_summary.json") }

func readFolder(dir string) (*Folder, error) {
	f := &Folder{dir: dir, Weeks: map[Week]Sheet{}, corrupt: map[Week]error{}}
	entries, err := os.ReadDir(filepath.Join(dir, "activity"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the ledger: name its folder with --dir (%w)", err)
	}
	for _, entry := range entries {
		if week, ok := weekOfFile(entry.Name()); ok {
			if sheet, err := readSheet(f.pathOf(week)); err != nil {
				f.corrupt[week] = err
			} else {
				f.Weeks[week] = sheet
			}
		}
	}
	return f, nil
}

// Read gives a ledger whose week files are all sound.
func Read(dir string) (*Folder, error) {
	f, err := readFolder(dir)
	switch {
	case err != nil:
		return nil, err
	case len(f.corrupt) > 0:
		return nil, f.corruption(sortedWeeks(f.corrupt)[0], "restore it from git")
	case len(f.Weeks) == 0:
		return nil, fmt.Errorf("%s has no week files under activity/: name the ledger's folder with --dir, or run `hubtally ledger` to write one", dir)
	}
	return f, nil
}

func (f *Folder) corruption(w Week, remedy string) error {
	return fmt.Errorf("%s is corrupt: %w; %s", f.pathOf(w), f.corrupt[w], remedy)
}

func sortedWeeks[T any](weeks map[Week]T) []Week {
	return slices.SortedFunc(maps.Keys(weeks), Week.compare)
}

// SortedWeeks lists the weeks on disk, the oldest first.
func (f *Folder) SortedWeeks() []Week { return sortedWeeks(f.Weeks) }

func readSheet(path string) (Sheet, error) {
	text, err := config.ReadTextFile(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return decodeSheet(text)
}

// clearDrafts removes what a killed update left, even if this one changes no file.
func (f *Folder) clearDrafts() {
	scratch.Sweep(f.dir)
	scratch.Sweep(filepath.Join(f.dir, "activity"))
}

// writeSheet replaces a file in one step, unless it has those bytes already.
func writeSheet(path string, sheet Sheet) (changed bool, err error) {
	text := sheet.encode()
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, text) {
		return false, nil
	}
	// The files are made to be published, unlike the warehouse.
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return false, err
	}
	return true, config.ReplaceFile(path, text, 0o644)
}

// Problem is one thing that is wrong in a ledger's folder.
type Problem struct{ File, Problem string }

// Check verifies a folder without a warehouse, and writes nothing.
func Check(dir string) (problems []Problem, weeks int, err error) {
	f, err := readFolder(dir)
	if err != nil {
		return nil, 0, err
	}
	if len(f.Weeks)+len(f.corrupt) == 0 {
		return []Problem{{dir, "it has no week files under activity/"}}, 0, nil
	}
	for _, week := range sortedWeeks(f.corrupt) {
		problems = append(problems, Problem{f.pathOf(week), f.corrupt[week].Error()})
	}
	summary, err := readSheet(f.summaryPath())
	switch sum := Sum(f.Weeks); {
	case errors.Is(err, fs.ErrNotExist):
		problems = append(problems, Problem{f.summaryPath(), "it is missing"})
	case err != nil:
		problems = append(problems, Problem{f.summaryPath(), err.Error()})
	case len(problems) == 0: // the sum is known only if every week could be read
		everyone := maps.Clone(sum)
		maps.Copy(everyone, summary)
		for _, login := range slices.Sorted(maps.Keys(everyone)) {
			if summary[login] != sum[login] {
				problems = append(problems, Problem{f.summaryPath(), fmt.Sprintf("%s has %s, but the weeks add up to %s", login, summary[login], sum[login])})
			}
		}
	}
	return problems, len(f.Weeks), nil
}

func (c Counts) String() string {
	return fmt.Sprintf("%d merged, %d issues and %d reviews", c.MergedPRs, c.Issues, c.Reviews)
}
