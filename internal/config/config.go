// Package config merges flags, the environment, .env, the config file and the defaults, in that order of
// precedence, into one validated value.
package config

import (
	"cmp"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
)

// Defaults and bounds of the settings.
const (
	DefaultDB          = "hubtally.duckdb"
	DefaultFile        = "hubtally.yaml"
	DefaultConcurrency = 8
	MaxConcurrency     = 32
)

// Flags are the command line's settings as typed. An empty one was not given.
type Flags struct {
	DB, Config, APIURL, Concurrency, LogLevel string
}

// Settings is what a command runs with.
type Settings struct {
	Project
	DB          string
	File        string // the config file that was read, if any
	Concurrency int
	LogLevel    slog.Level

	// At most one of APIURL and Host is set, and neither ever comes from a file.
	APIURL, Host string
	// IgnoredAddresses names the address variables that .env tried to set.
	IgnoredAddresses []string

	env environment
}

// Load reads the settings. Every error is one for the user to correct, and names its source.
func Load(flags Flags, getenv func(string) string) (Settings, error) {
	env, err := readEnvironment(getenv)
	if err != nil {
		return Settings{}, err
	}
	file, err := readFile(cmp.Or(given(flags.Config, "--config"), env.lookup("HUBTALLY_CONFIG")))
	if err != nil {
		return Settings{}, err
	}
	settings := Settings{Project: file.Project, File: file.path, IgnoredAddresses: env.ignored, env: env}

	settings.DB = cmp.Or(flags.DB, env.lookup("HUBTALLY_DB", "DB_PATH").text, file.DB, DefaultDB)
	settings.APIURL = cmp.Or(flags.APIURL, env.lookup("GITHUB_API_URL").text)
	if settings.APIURL == "" {
		settings.Host = env.lookup("GH_HOST").text
	}
	settings.Concurrency, err = parseConcurrency(cmp.Or(given(flags.Concurrency, "--concurrency"),
		env.lookup("GITHUB_MAX_CONCURRENCY"), given(file.Concurrency, file.locate("concurrency"))))
	if err != nil {
		return Settings{}, err
	}
	settings.LogLevel, err = parseLogLevel(cmp.Or(given(flags.LogLevel, "--log-level"),
		env.lookup("LOG_LEVEL"), given(file.LogLevel, file.locate("log_level"))))
	if err != nil {
		return Settings{}, err
	}
	return settings, nil
}

// value is a setting's text and where it came from. The zero value means not given.
type value struct{ text, source string }

func given(text, source string) value {
	text = strings.TrimSpace(text)
	if text == "" {
		return value{}
	}
	return value{text, source}
}

func parseConcurrency(v value) (int, error) {
	if v.text == "" {
		return DefaultConcurrency, nil
	}
	n, err := strconv.Atoi(v.text)
	if err != nil || n < 1 || n > MaxConcurrency {
		return 0, fmt.Errorf("%s is %.40q: use a whole number from 1 to %d", v.source, v.text, MaxConcurrency)
	}
	return n, nil
}

var logLevels = map[string]slog.Level{
	"": slog.LevelInfo, "debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "warning": slog.LevelWarn, "error": slog.LevelError,
}

func parseLogLevel(v value) (slog.Level, error) {
	if level, isKnown := logLevels[strings.ToLower(v.text)]; isKnown {
		return level, nil
	}
	return 0, fmt.Errorf("%s is %.40q: use debug, info, warn or error", v.source, v.text)
}
