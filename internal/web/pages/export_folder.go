package pages

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
)

// manifestName is the file in which an export lists its own files, one to a line.
const manifestName = ".hubtally-files"

// downloadLink is how a page lists a CSV file as its own in a folder with no manifest.
var downloadLink = regexp.MustCompile(`<a class="csv" href="([a-z]+-\d+\.csv)" download>`)

// write replaces an earlier export in dir. The manifest goes first, so that one which is cut short leaves no file unlisted.
func (built staticSite) write(dir string, folderMode, fileMode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Join(dir, "assets"), folderMode); err != nil {
		return fmt.Errorf("cannot export to %s: name a folder that you can write to (%w)", dir, err)
	}
	if err := built.removeStale(dir); err != nil {
		return fmt.Errorf("cannot clear the earlier export in %s: remove its files, or name another folder (%w)", dir, err)
	}
	names := slices.Sorted(maps.Keys(built))
	if err := config.ReplaceFile(filepath.Join(dir, manifestName), []byte(strings.Join(names, "\n")+"\n"), fileMode); err != nil {
		return err
	}
	for _, name := range names {
		if err := config.ReplaceFile(filepath.Join(dir, name), built[name], fileMode); err != nil {
			return err
		}
	}
	return nil
}

// removeStale deletes the files of an earlier export that this one does not write, since they may hold private rows.
func (built staticSite) removeStale(dir string) error {
	folder, err := os.OpenRoot(dir) // no name in a manifest can lead out of it
	if err != nil {
		return err
	}
	defer folder.Close()
	earlier, err := exportedTo(folder)
	if err != nil {
		return err
	}
	for _, name := range earlier {
		if _, isCurrent := built[name]; isCurrent {
			continue
		}
		if err := folder.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// exportedTo lists what an earlier export calls its own: in its manifest, or by the links of its pages.
func exportedTo(folder *os.Root) (names []string, err error) {
	manifest, err := folder.ReadFile(manifestName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	names = strings.Fields(string(manifest))
	for _, p := range pages() {
		earlier, err := folder.ReadFile(fileName(p.path) + ".html")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, link := range downloadLink.FindAllStringSubmatch(string(earlier), -1) {
			names = append(names, link[1])
		}
	}
	return names, nil
}
