package world

import (
	"fmt"
	"path"
)

// File is one that a pull request changes.
type File struct {
	Path, ChangeType     string
	Additions, Deletions int
}

// usualFolders hold the files of pull requests that name no paths. One that stands twice is twice as busy.
var usualFolders = []string{"src/core", "src/api", "docs", "src/core", "db/migrations", "src/ui", "tests", "src/api", "deploy", "src/ui", "tests"}

// Files gives a pull request's ChangedFiles files, which share its lines. The first have its Paths, and the rest lie beside the last of those.
func (it *Item) Files() []File {
	files := make([]File, it.ChangedFiles)
	share := func(lines, i int) int { return (lines + len(files) - 1 - i) / len(files) }
	for i := range files {
		files[i] = File{it.filePath(i), "MODIFIED", share(it.Additions, i), share(it.Deletions, i)}
		if files[i].Deletions == 0 {
			files[i].ChangeType = "ADDED"
		}
	}
	return files
}

func (it *Item) filePath(i int) string {
	if i < len(it.Paths) {
		return it.Paths[i]
	}
	folder := usualFolders[(it.Number+i/3)%len(usualFolders)]
	if len(it.Paths) > 0 {
		folder = path.Dir(it.Paths[len(it.Paths)-1])
	}
	return path.Join(folder, fmt.Sprintf("part_%d", it.Number%20+i))
}
