package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/report"
)

// page is a page of the manual, or one command's help.
type page struct {
	name     string
	examples []example
}

// example is a command as a reader would type it.
type example struct {
	words        []string
	input        string // what is piped in
	from, to     string // the files after < and >
	shown        string // the output that is printed below it
	needsMore    bool   // a comment says that the demo is not enough
	isInSentence bool
}

func (e example) String() string { return strings.Join(e.words, " ") }

var (
	blockOrSpan = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```|`(hubtally [^`]+)`")
	shellToken  = regexp.MustCompile(`#.*|\\\n|\n|(?:"[^"]*"|'[^']*'|[^\s"'])+`)
	quotedText  = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
)

func readManual(t *testing.T) (pages []page) {
	paths, _ := filepath.Glob("../../docs/*.md")
	for _, path := range append([]string{"../../README.md"}, paths...) {
		pages = append(pages, page{filepath.Base(path), examplesIn(readText(t, path))})
	}
	var addCommand func(*cobra.Command)
	addCommand = func(command *cobra.Command) {
		if command.Example != "" {
			pages = append(pages, page{name: command.CommandPath() + " --help", examples: splitShell(command.Example)})
		}
		for _, child := range command.Commands() {
			addCommand(child)
		}
	}
	addCommand(newRoot(&app{}))
	for _, r := range report.Reports() {
		_, examples, _ := strings.Cut(readText(t, "help/report_"+r.Name+".txt"), "Examples:\n")
		pages = append(pages, page{name: "hubtally report " + r.Name + " --help", examples: splitShell(examples)})
	}
	return pages
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func examplesIn(markdown string) (examples []example) {
	for _, match := range blockOrSpan.FindAllStringSubmatch(markdown, -1) {
		switch language, block, span := match[1], match[2], match[3]; {
		case span != "":
			inline := splitShell(strings.NewReplacer("\n", " ", `\|`, "\n").Replace(span))[0]
			inline.isInSentence = true
			examples = append(examples, inline)
		case language == "sh":
			examples = append(examples, splitShell(block)...)
		case language == "console":
			line, shown, _ := strings.Cut(strings.TrimPrefix(block, "$ "), "\n")
			examples = append(examples, example{words: splitShell(line)[0].words, shown: shown})
		case language == "sql" && !strings.HasPrefix(block, "CREATE"): // which is for a DuckDB client
			examples = append(examples, example{words: []string{"hubtally", "sql", "-"}, input: block})
		}
	}
	return examples
}

// splitShell knows as much of a shell as the manual uses. "# needs" speaks for its line, or for the lines below if it stands alone.
func splitShell(script string) (examples []example) {
	var next example
	var restNeedsMore bool
	for tokens := shellToken.FindAllString(script+"\n", -1); len(tokens) > 0; tokens = tokens[1:] {
		switch token := tokens[0]; {
		case strings.HasPrefix(strings.ToLower(token), "# needs "):
			next.needsMore, restNeedsMore = true, restNeedsMore || next.words == nil
		case token[0] == '#' || token == "\\\n":
		case token == "<":
			next.from, tokens = tokens[1], tokens[1:]
		case token == ">":
			next.to, tokens = tokens[1], tokens[1:]
		case token == "|" && next.words[0] == "echo":
			next.input, next.words = strings.Join(next.words[1:], " "), nil
		case token == "\n" || token == "&&" || token == "|":
			if next.words != nil {
				examples = append(examples, next)
			}
			next = example{needsMore: restNeedsMore}
		default:
			next.words = append(next.words, quotedText.ReplaceAllString(token, "$1$2"))
		}
	}
	return examples
}
