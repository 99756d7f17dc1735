package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// ErrFileGone means that a config file which was read has been moved or deleted. Writing a new one would lose its settings.
var ErrFileGone = errors.New("is missing: put it back, or create an empty one to start afresh")

// Live is the settings of a long-running process, which follow the config file.
type Live struct {
	flags    Flags
	path     string
	onChange func(Settings)

	mu       sync.Mutex
	settings Settings
	stamp    string
	broken   error
}

// Follow starts from the settings that Load gave for flags. onChange is called each time the file has been read without error.
func Follow(settings Settings, flags Flags, onChange func(Settings)) *Live {
	return &Live{flags: flags, path: cmp.Or(settings.File, DefaultFile), settings: settings, onChange: onChange}
}

// Path is the config file, which need not exist yet.
func (l *Live) Path() string { return l.path }

// Current gives the last good settings, and what is wrong with the file now, if anything is.
func (l *Live) Current() (settings Settings, broken error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	stamp := "missing"
	if info, err := os.Stat(l.path); err == nil {
		stamp = fmt.Sprint(info.ModTime().UnixNano(), info.Size(), info.Mode())
	}
	if stamp != l.stamp {
		l.stamp = stamp
		settings, l.broken = Load(l.flags, l.settings.env.getenv)
		if stamp == "missing" && l.settings.File != "" {
			l.broken = fmt.Errorf("%s %w", l.path, ErrFileGone)
		}
		if l.broken == nil {
			l.settings = settings
			l.onChange(settings)
		}
	}
	return l.settings, l.broken
}

// Save writes the edits to the file, unless Load would refuse the result.
func (l *Live) Save(edits ...Edit) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	stronger := cmp.Or(given(l.flags.Concurrency, "--concurrency"), l.settings.env.lookup("GITHUB_MAX_CONCURRENCY"))
	if stronger.text != "" && slices.ContainsFunc(edits, func(e Edit) bool { return e.Key[0] == "concurrency" }) {
		return fmt.Errorf("%s outranks the config file: start the server without it to change concurrency here", stronger.source)
	}
	text, err := ReadTextFile(l.path, MaxTextBytes)
	switch isMissing := errors.Is(err, fs.ErrNotExist); {
	case isMissing && l.settings.File != "":
		return fmt.Errorf("%s %w", l.path, ErrFileGone)
	case err != nil && !isMissing:
		return fmt.Errorf("cannot read the config file %s: %w", l.path, err)
	}
	text, err = l.edited(text, edits)
	if err != nil {
		return err
	}
	if len(text) > MaxTextBytes {
		return fmt.Errorf("%s would pass its limit of %d MiB: shorten a list", l.path, MaxTextBytes>>20)
	}
	f, err := parseFile(l.path, text)
	if err != nil {
		return err
	}
	_, err = parseConcurrency(given(f.Concurrency, "concurrency"))
	if err := cmp.Or(err, f.validate(func(key string) string { return key })); err != nil {
		return err
	}
	target, mode := l.path, fs.FileMode(0o644)
	if info, err := os.Stat(l.path); err == nil {
		target, err = filepath.EvalSymlinks(l.path)
		if err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	original, _ := os.ReadFile(target) // a new file has no line ends to keep
	if err := ReplaceFile(target, encodedLike(original, text), mode); err != nil {
		return fmt.Errorf("cannot write %s: let the server write to its folder (%w)", l.path, err)
	}
	l.stamp = ""
	return nil
}
