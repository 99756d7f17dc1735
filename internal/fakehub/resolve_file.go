package fakehub

import "github.com/hubtally/hubtally/internal/fakehub/world"

// maxPullFiles is how many of a pull request's files GitHub lists.
const maxPullFiles = 3000

func listFiles(c *call, it *world.Item) any {
	files := it.Files()
	return amend(byPosition(c, files[:min(len(files), maxPullFiles)]), func(p *connection) { p.total = len(files) })
}

func defineFiles(r registry) {
	define(r, "PullRequestChangedFile", fields[world.File]{
		"path":       func(_ *call, f world.File) any { return f.Path },
		"changeType": func(_ *call, f world.File) any { return f.ChangeType },
		"additions":  func(_ *call, f world.File) any { return f.Additions },
		"deletions":  func(_ *call, f world.File) any { return f.Deletions },
	})
}
