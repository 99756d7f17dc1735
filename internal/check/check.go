// Package check tests the warehouse offline. A check is one SQL file that returns the rows at fault.
package check

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hubtally/hubtally/internal/config"
)

// Severity says whether a check's findings fail the command.
type Severity string

// What only GitHub can repair, or may be right after all, is a Warning.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Kind says what a check reads.
type Kind string

// A Collection check reads the facts, and a Model check what is derived from them.
const (
	Collection Kind = "collection"
	Model      Kind = "model"
)

// Check is one file.
type Check struct {
	Name     string   `json:"name"`
	Title    string   `json:"title"`
	Severity Severity `json:"severity"`
	Kind     Kind     `json:"kind"`
	Remedy   string   `json:"remedy"`
	// File is the path of a user's check, and empty for a built-in one.
	File string `json:"file,omitempty"`

	query   string
	loadErr error
}

//go:embed checks/*.sql
var builtInFiles embed.FS

// BuiltIn returns hubtally's own checks, by name.
func BuiltIn() []Check {
	names, _ := fs.Glob(builtInFiles, "checks/*.sql") // fails only on a malformed pattern
	checks := make([]Check, len(names))
	for i, name := range names {
		checks[i] = load(builtInFiles, name)
	}
	return checks
}

// Load returns a check for each .sql file in a user's folder. A file that is no valid check
// is among them, so that its Result can say what is wrong with it.
func Load(dir string) ([]Check, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var checks []Check
	for _, entry := range entries {
		// Editors and macOS leave hidden files with the same ending beside the real ones.
		if name := entry.Name(); !entry.IsDir() && !strings.HasPrefix(name, ".") && strings.EqualFold(path.Ext(name), ".sql") {
			check := load(os.DirFS(dir), name)
			check.File = filepath.Join(dir, name)
			checks = append(checks, check)
		}
	}
	return checks, nil
}

func load(folder fs.FS, name string) Check {
	check := Check{Name: strings.TrimSuffix(path.Base(name), path.Ext(name)), Kind: Model}
	check.query, check.loadErr = readText(folder, name)
	if check.loadErr == nil {
		check.loadErr = check.readHeader()
	}
	return check
}

func readText(folder fs.FS, name string) (string, error) {
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return config.ReadText(file)
}

var headerLine = regexp.MustCompile(`(?i)^--[\s\pZ]*(title|severity|kind|remedy)[\s\pZ]*:(.*)`)

// readHeader reads the comments above the query. Those with no known key are the author's notes.
func (c *Check) readHeader() error {
	for line := range strings.Lines(c.query) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "--") {
			break
		}
		match := headerLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		switch value := strings.TrimSpace(match[2]); strings.ToLower(match[1]) {
		case "title":
			c.Title = value
		case "severity":
			c.Severity = Severity(strings.ToLower(value))
		case "kind":
			c.Kind = Kind(strings.ToLower(value))
		case "remedy":
			c.Remedy = value
		}
	}
	switch {
	case c.Title == "":
		return errors.New("it has no title: start it with the line `-- title: What is wrong`")
	case c.Severity != Error && c.Severity != Warning:
		return fmt.Errorf("its severity is %.40q: put `-- severity: error` or `-- severity: warning` above the query", c.Severity)
	case c.Kind != Collection && c.Kind != Model:
		return fmt.Errorf("its kind is %.40q: use collection or model", c.Kind)
	case c.Remedy == "":
		return errors.New("it has no remedy: put `-- remedy: What to do` above the query")
	}
	return nil
}
