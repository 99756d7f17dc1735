package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// Flags are those of the server's own settings that differ from a command's defaults.
type Flags struct{ DB, Config, APIURL, AsOf string }

var quotedCommand = regexp.MustCompile("`hubtally [^`]+`")

// CompleteCommands adds the server's flags to each command that stands in backticks.
func (s *Source) CompleteCommands(text string) string {
	return quotedCommand.ReplaceAllStringFunc(text, func(quoted string) string { return "`" + s.Command(strings.Trim(quoted, "`")) + "`" })
}

// Command adds the flags that a command line needs to act on what the server shows, unless it has them.
func (s *Source) Command(line string) string {
	isOneOf := func(commands ...string) bool {
		return slices.ContainsFunc(commands, func(command string) bool { return strings.HasPrefix(line, "hubtally "+command) })
	}
	add := func(flag, value string) {
		if value != "" && !strings.Contains(line, " "+flag) {
			line = strings.TrimSpace(line) + " " + flag + " " + termtext.ShellWord(value)
		}
	}
	if isOneOf("demo") { // it has a warehouse of its own
		return line
	}
	add("--db", s.Flags.DB)
	add("--config", s.Flags.Config)
	if isOneOf("sync", "verify", "doctor", "scout crawl", "scout poll") {
		add("--api-url", s.Flags.APIURL)
	} else if isOneOf("report") {
		add("--as-of", s.Flags.AsOf)
	}
	return line
}

// FirstSync is the command that fills an empty warehouse. It needs an owner only if the config names no target.
func (s *Source) FirstSync() string {
	if len(s.Project().Targets) > 0 {
		return "hubtally sync --since 365d"
	}
	return "hubtally sync OWNER --since 365d"
}
