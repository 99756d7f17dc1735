package config

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// CleanPath drops the spaces, dots and slashes that people write around a folder, as in ./db/.
func CleanPath(typed string) string {
	return strings.Trim(strings.TrimPrefix(strings.TrimSpace(typed), "./"), "/")
}

var wildcards = strings.NewReplacer(`\*\*/`, `(?:.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`)

// PathPattern gives the regular expression, in RE2, for the files that any of these folders, files or globs holds.
// Each starts at the repository's root, except a glob with no slash, such as *.sql, which matches at any depth.
// * and ? stay within one name, and ** crosses folders. Case matters, as it does to Git.
func PathPattern(paths ...string) string {
	var either []string
	for _, path := range paths {
		pattern := wildcards.Replace(regexp.QuoteMeta(CleanPath(path)))
		if strings.ContainsAny(path, "*?") && !strings.Contains(path, "/") {
			pattern = `(?:.*/)?` + pattern
		}
		either = append(either, pattern)
	}
	return `^(?:` + strings.Join(either, "|") + `)(?:/|$)`
}

// maxPathLength keeps a pattern within what the engines compile.
const maxPathLength = 500

// CheckPath refuses what cannot name a folder, a file or a glob.
func CheckPath(path string) error {
	if clean := CleanPath(path); clean == "" || clean == "." || len(clean) > maxPathLength || !utf8.ValidString(clean) {
		return fmt.Errorf("%.60q is not a path: write a folder or a glob of at most %d characters, such as db or '*.sql'", path, maxPathLength)
	}
	return nil
}
