package config

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

const dotEnvFile = ".env"

var (
	tokenNames   = []string{"GH_TOKEN", "GITHUB_TOKEN"}
	addressNames = []string{"GITHUB_API_URL", "GH_HOST"}
	dotEnvNames  = []string{
		"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN",
		"HUBTALLY_DB", "DB_PATH", "HUBTALLY_CONFIG", "GITHUB_MAX_CONCURRENCY", "LOG_LEVEL",
	}
	assignment = regexp.MustCompile(`^(?:export\s+)?(\w+)\s*[=:]`)
)

// environment is the process's variables, and beneath them hubtally's own from .env.
type environment struct {
	getenv  func(string) string
	dotEnv  map[string]value
	ignored []string
}

// readEnvironment parses only the lines of .env that set hubtally's names. The file is often shared with
// other programs, whose dialects must not stop this one.
func readEnvironment(getenv func(string) string) (environment, error) {
	env := environment{getenv: getenv, dotEnv: map[string]value{}}
	if info, err := os.Stat(dotEnvFile); err != nil || info.IsDir() { // Python users name virtual environments .env
		return env, nil
	}
	text, err := readTextFile(dotEnvFile)
	if err != nil {
		return env, fmt.Errorf("cannot read %s: %w", dotEnvFile, err)
	}
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		match := assignment.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		switch name := match[1]; {
		case slices.Contains(addressNames, name):
			env.ignored = append(env.ignored, name)
		case slices.Contains(dotEnvNames, name):
			source := fmt.Sprintf("%s:%d: %s", dotEnvFile, i+1, name)
			parsed, err := godotenv.Unmarshal(line)
			if err != nil { // the parser's message quotes the line, which may hold a token
				return env, fmt.Errorf("%s cannot be read: write it as %s=value on one line, and close any quotes", source, name)
			}
			env.dotEnv[name] = given(parsed[name], source)
		}
	}
	return env, nil
}

// lookup finds a setting by its names. Any of them in the process's environment beats all of them in .env.
func (e environment) lookup(names ...string) value {
	if v := e.inProcess(names...); v.text != "" {
		return v
	}
	for _, name := range names {
		if v := e.dotEnv[name]; v.text != "" {
			return v
		}
	}
	return value{}
}

func (e environment) inProcess(names ...string) value {
	for _, name := range names {
		if v := given(e.getenv(name), name); v.text != "" {
			return v
		}
	}
	return value{}
}

// Getenv is the environment in which to look for a token. It shows the tokens of .env only if the process
// has none, so that GH_TOKEN in the file cannot beat GITHUB_TOKEN in the shell.
func (s Settings) Getenv(name string) string {
	if s.env.inProcess(tokenNames...).text != "" {
		return s.env.inProcess(name).text
	}
	return s.env.lookup(name).text
}
