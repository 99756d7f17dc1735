package pages

import (
	"embed"
	"io/fs"
	"slices"
)

// ContentPolicy lets a page load only the dashboard's own styles, scripts and images, and send data only to it.
const ContentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

//go:embed templates assets
var files embed.FS

func assetsNamed(pattern string) []string {
	names, _ := fs.Glob(files, "assets/"+pattern) // fails only on a malformed pattern
	return names
}

// styleSheets puts site.css first, since the others refine it.
func styleSheets() []string {
	const base = "assets/site.css"
	return append([]string{base}, slices.DeleteFunc(assetsNamed("*.css"), func(name string) bool { return name == base })...)
}
