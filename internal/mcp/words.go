package mcp

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

var (
	// Quoted text and whole commands are matched first, so that a flag inside one is not taken alone.
	commandWords = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"|`hubtally [^`]+`|'hubtally [^']+'|`--[^`]+`|--[a-z][a-z-]*")
	toolCommand  = regexp.MustCompile(`^hubtally (status|sql|search|show)\b`)
)

// inToolWords turns the command line's flags into arguments, and its commands into tools where there are such.
func inToolWords(text string) string {
	return commandWords.ReplaceAllStringFunc(text, func(found string) string {
		bare := strings.Trim(found, "`'")
		if command := toolCommand.FindStringSubmatch(bare); command != nil {
			return "the " + command[1] + " tool"
		}
		argument, isFlag := strings.CutPrefix(bare, "--")
		name, _, _ := strings.Cut(strings.ReplaceAll(argument, "=", " "), " ")
		if isFlag && (metric.Find(name) != nil || name == "state") {
			return "`" + argument + "`"
		}
		return found
	})
}

// reword makes a message fit for an assistant. A command that is left in it is for the user, and gets the server's flags.
func (s server) reword(text string) string {
	return clip(s.CompleteCommands(inToolWords(text)), usualCellBytes)
}

func (s server) explain(err error) string {
	switch {
	case errors.Is(err, warehouse.ErrMissing):
		return "There is no warehouse at " + s.Warehouse.Path() + ", and these tools never collect. Ask the user to run `" +
			s.Command(s.FirstSync()) + "`, or to register this server with the whole path of a warehouse after --db."
	case errors.Is(err, context.DeadlineExceeded):
		return "This passed the time limit and was stopped. Ask for less, or try again in a moment if a sync is writing."
	case errors.Is(err, warehouse.ErrNotReadOnly):
		return strings.Replace(err.Error(), "hubtally sql", "the sql tool", 1)
	case strings.Contains(err.Error(), "Out of Memory Error"):
		return "This passed the memory limit and was stopped. Ask for fewer rows or shorter values."
	case usage.Is(err):
		return s.reword(err.Error())
	}
	return clip(err.Error(), usualCellBytes)
}
