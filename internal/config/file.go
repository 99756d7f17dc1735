package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// document is the shape of the config file.
type document struct {
	Project     `yaml:",inline"`
	DB          string `yaml:"db"`
	Concurrency string `yaml:"concurrency"`
	LogLevel    string `yaml:"log_level"`
}

// file is a config file that has been read.
type file struct {
	document
	path  string
	lines map[string]int // by dotted key
}

// readFile reads the named config file, or else the default one if it exists.
func readFile(named value) (file, error) {
	path := cmp.Or(named.text, DefaultFile)
	text, err := ReadTextFile(path, MaxTextBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist) && named.text == "":
		return file{document: document{Project: Defaults()}}, nil
	case errors.Is(err, fs.ErrNotExist):
		return file{}, fmt.Errorf("%s names the config file %s, which does not exist: correct the path or create the file", named.source, path)
	case err != nil:
		return file{}, fmt.Errorf("cannot read the config file %s: %w", path, err)
	}
	f, err := parseFile(path, text)
	if err != nil {
		return file{}, err
	}
	f.DB = f.resolve(f.DB)
	if f.App != nil {
		f.App.PrivateKeyPath = f.resolve(f.App.PrivateKeyPath)
	}
	return f, f.validate(f.locate)
}

func parseFile(path, text string) (file, error) {
	f := file{document: document{Project: Defaults()}, path: path, lines: map[string]int{}}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var root, second yaml.Node
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return f, nil
	} else if err != nil {
		return f, f.syntaxError(err)
	}
	if err := decoder.Decode(&second); err == nil && !isNull(second.Content[0]) {
		return f, fmt.Errorf("%s:%d: a second YAML document starts here: remove the ---", f.path, second.Line)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return f, f.syntaxError(err)
	}
	checker := shapeChecker{file: &f, seen: map[visit]bool{}}
	if err := checker.check(root.Content[0], reflect.TypeFor[document](), ""); err != nil {
		return f, err
	}
	if err := root.Decode(&f.document); err != nil {
		return f, f.syntaxError(err)
	}
	var err error
	f.SetSignals, err = signalsSetIn(&root)
	return f, err
}

func (f *file) syntaxError(err error) error {
	reason := strings.TrimPrefix(err.Error(), "yaml: ")
	// The parser's messages for the commonest mistakes do not say what to change.
	switch {
	case strings.Contains(reason, "cannot start any token"):
		reason += ": indent with spaces, not tabs; remove any ``` line; quote a value that starts with @"
	case strings.Contains(reason, "could not find expected ':'"):
		reason += ": follow each key with a colon and a plain space"
	}
	return fmt.Errorf("%s is not valid YAML: %s", f.path, reason)
}

// locate says where a dotted key stands, such as "hubtally.yaml:3: app.id".
func (f *file) locate(key string) string {
	if line, ok := f.lines[key]; ok {
		return fmt.Sprintf("%s:%d: %s", f.path, line, key)
	}
	return f.path + ": " + key
}

// resolve makes a path in the file mean the same from every working directory.
func (f *file) resolve(path string) string {
	path = expandHome(path)
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.path), path)
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
