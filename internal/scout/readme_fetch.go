package scout

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/github/batch"
)

const (
	readmeWork = 30
	// maxLinks is the longest chain of symbolic links that is followed. It also ends a loop.
	maxLinks = 8
)

func (e *enrichment) readReadme() {
	file, isLink := findReadme(e.node.DotGitHub, e.node.Root, e.node.Docs)
	switch file {
	case "":
	case usualReadme:
		e.takeReadme(file, e.node.UsualReadme.Text, isLink, 0)
	default:
		e.askForFile("Readme", []batch.Arg{atHead("expression", file)}, func(found fileNode) { e.takeReadme(file, found.File.Text, isLink, 0) })
	}
}

// takeReadme keeps a file, or follows a link. One that leads to no file of the repository leaves it without a README.
func (e *enrichment) takeReadme(file, text string, isLink bool, followed int) {
	if !isLink {
		e.readmePath, e.readme = file, text
		return
	}
	target := path.Join(path.Dir(file), text)
	if followed == maxLinks || path.IsAbs(text) || !fs.ValidPath(target) {
		return
	}
	folder, name := path.Split(target)
	args := []batch.Arg{atHead("expression", target), atHead("folder", strings.TrimSuffix(folder, "/"))}
	e.askForFile("LinkTarget", args, func(found fileNode) {
		entries := found.Folder.Entries
		if at := slices.IndexFunc(entries, func(entry treeEntry) bool { return entry.Name == name && entry.Type == "blob" }); at >= 0 {
			e.takeReadme(target, found.File.Text, entries[at].isLink(), followed+1)
		}
	})
}

type fileNode struct {
	File   blob
	Folder tree
}

func atHead(argument, file string) batch.Arg { return batch.Text(argument, "String!", "HEAD:"+file) }

func (e *enrichment) askForFile(fragment string, args []batch.Arg, take func(fileNode)) {
	e.unanswered++
	e.queue.Add(batch.Ask{ID: e.ID, Fragments: []string{fragment}, Args: args, Work: readmeWork, Urgent: true, Done: func(answer batch.Answer) error {
		var found fileNode
		_, err := answer.Decode(&found)
		if err == nil {
			take(found)
		}
		return e.answered(err)
	}})
}
