package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

const (
	dotEnvFile = ".env"
	// maxValueBytes keeps variables that refer to each other from multiplying.
	maxValueBytes = 4096
)

var (
	tokenNames           = []string{"GH_TOKEN", "GITHUB_TOKEN"}
	enterpriseTokenNames = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
	addressNames         = []string{"GITHUB_API_URL", "GH_HOST"}
	dotEnvNames          = slices.Concat(tokenNames, enterpriseTokenNames, crawlNames,
		[]string{"HUBTALLY_DB", "DB_PATH", "HUBTALLY_CONFIG", "GITHUB_MAX_CONCURRENCY", "LOG_LEVEL"})
	assignment = regexp.MustCompile(`^(?:export\s+)?(\w+)\s*[=:]`)
	// onlyComment is a value that godotenv would take for text. As in a shell, NAME=#text is none.
	onlyComment = regexp.MustCompile(`^[\s\pZ]+#|^#+([\s\pZ]|$)`)
)

// environment is the process's variables, with hubtally's own variables from .env as a fallback.
type environment struct {
	getenv  func(string) string
	dotEnv  map[string]value
	ignored []string
}

// readEnvironment takes only hubtally's names from .env. The file is often shared with other programs,
// so a line that only they can read is not an error.
func readEnvironment(getenv func(string) string) (environment, error) {
	env := environment{getenv: getenv, dotEnv: map[string]value{}}
	if info, err := os.Stat(dotEnvFile); err != nil || info.IsDir() { // Python users name virtual environments .env
		return env, nil
	}
	text, err := ReadTextFile(dotEnvFile, MaxTextBytes)
	if err != nil {
		return env, fmt.Errorf("cannot read %s: %w", dotEnvFile, err)
	}
	earlier := map[string]string{}
	variable := func(name string) string { return cmp.Or(getenv(name), earlier[name]) }
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		match := assignment.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		name := match[1]
		earlier[name], err = parseAssignment(name, line[len(match[0]):], variable)
		source := fmt.Sprintf("%s:%d: %s", dotEnvFile, i+1, name)
		switch {
		case slices.Contains(addressNames, name):
			env.ignored = append(env.ignored, name)
		case !slices.Contains(dotEnvNames, name), env.inProcess(name).text != "":
		case err != nil:
			return env, fmt.Errorf("%s %w", source, err)
		default:
			env.dotEnv[name] = given(earlier[name], source)
		}
	}
	return env, nil
}

// parseAssignment reads the text after "name=". It expands variables itself, as godotenv would make
// $HOME/x into /x. No error quotes the text, which may be a token.
func parseAssignment(name, text string, variable func(string) string) (string, error) {
	if onlyComment.MatchString(text) {
		return "", nil
	}
	const dollar = "\x00" // hides a dollar sign from godotenv
	parsed, err := godotenv.Unmarshal(name + "=" + strings.ReplaceAll(text, "$", dollar))
	if err != nil {
		return "", fmt.Errorf("cannot be read: write it as %s=value on one line, and close any quotes", name)
	}
	unquoted := strings.ReplaceAll(parsed[name], dollar, "$")
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), "'"):
		return unquoted, nil
	case strings.Contains(unquoted, "$("):
		return "", errors.New("runs a command, which only a shell can do: write the value out, or set it in the environment")
	}
	unset, length := "", 0
	expanded := os.Expand(unquoted, func(reference string) string {
		referred, fallback, hasFallback := strings.Cut(reference, ":-")
		found := cmp.Or(variable(referred), fallback)
		if found == "" && !hasFallback {
			unset = referred
		}
		length += len(found)
		if length > maxValueBytes {
			return ""
		}
		return found
	})
	switch {
	case length > maxValueBytes:
		return "", fmt.Errorf("expands to more than %d bytes: write the value out", maxValueBytes)
	case unset != "" && expanded != "": // a value that is wholly empty is simply not given
		return "", fmt.Errorf("uses $%.40s, which is not set: set it, or put the value in single quotes", unset)
	}
	return expandHome(expanded), nil
}

// lookup finds a setting by its names. Any of them in the process's environment beats all of them in .env.
func (e environment) lookup(names ...string) value {
	found := e.inProcess(names...)
	for _, name := range names {
		found = cmp.Or(found, e.dotEnv[name])
	}
	return found
}

func (e environment) inProcess(names ...string) (found value) {
	for _, name := range names {
		found = cmp.Or(found, given(e.getenv(name), name))
	}
	return found
}

// Getenv is the environment in which to look for a token. It shows the tokens of .env only if the process
// has none, so that GH_TOKEN in the file cannot beat GITHUB_TOKEN in the shell.
func (s Settings) Getenv(name string) string {
	rivals := tokenNames
	if slices.Contains(enterpriseTokenNames, name) {
		rivals = slices.Concat(tokenNames, enterpriseTokenNames)
	}
	if s.env.inProcess(rivals...).text != "" {
		return s.env.inProcess(name).text
	}
	return s.env.lookup(name).text
}
