package render

import (
	"bufio"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// PrintDocument writes prose as Markdown, or else as text for a terminal.
func (p Printer) PrintDocument(page *document.Document) error {
	out := bufio.NewWriter(p.Out)
	if p.Format == Markdown {
		out.WriteString(strings.Join(markdownBlocks(page), "\n\n") + "\n")
	} else {
		out.WriteString(strings.Join(p.textBlocks(page), "\n\n") + "\n")
	}
	return out.Flush()
}

// PrintCommands writes a sentence and commands below other output. None is wrapped, so that each can be copied.
func (p Printer) PrintCommands(sentence string, commands []string) error {
	opening, indent, closing := "\n", "  ", ""
	if p.Format == Markdown {
		opening, indent, closing = "\n\n```sh\n", "", "```\n"
	}
	out := bufio.NewWriter(p.Out)
	out.WriteString("\n" + sentence + opening)
	for _, command := range commands {
		out.WriteString(indent + termtext.Line(command) + "\n")
	}
	out.WriteString(closing)
	return out.Flush()
}

func (p Printer) textBlocks(page *document.Document) []string {
	top := []string{p.title(page.Title)}
	for _, sentence := range page.Lead {
		top = append(top, p.hanging("", sentence))
	}
	for _, warning := range page.Warnings {
		top = append(top, p.hanging("Note: ", warning))
	}
	blocks := []string{strings.Join(top, "\n")}
	for _, section := range page.Sections {
		lines := []string{p.title(section.Heading)}
		if section.Lead != "" {
			lines = append(lines, p.hanging("", section.Lead))
		}
		for _, entry := range section.Entries {
			lines = append(lines, p.hanging("  - ", entry.String()))
		}
		if section.More != "" {
			lines = append(lines, p.note(section.More))
		}
		blocks = append(blocks, strings.Join(lines, "\n"))
	}
	return blocks
}

// hanging wraps text after a prefix, and indents its other lines as far.
func (p Printer) hanging(prefix, text string) string {
	wrapped := ansi.Wrap(termtext.Line(text), max(0, p.Width-len(prefix)), "")
	return prefix + strings.ReplaceAll(wrapped, "\n", "\n"+strings.Repeat(" ", len(prefix)))
}

func markdownBlocks(page *document.Document) []string {
	blocks := []string{"# " + EscapeMarkdown(page.Title)}
	addParagraph := func(text string) {
		if text != "" {
			blocks = append(blocks, withoutBlockMarkup(EscapeMarkdown(text)))
		}
	}
	addParagraph(strings.Join(page.Lead, " "))
	for _, warning := range page.Warnings {
		blocks = append(blocks, "> **Note:** "+escapedCommand.ReplaceAllString(EscapeMarkdown(warning), "`$1`"))
	}
	for _, section := range page.Sections {
		blocks = append(blocks, "## "+EscapeMarkdown(section.Heading))
		addParagraph(section.Lead)
		var items []string
		for _, entry := range section.Entries {
			items = append(items, "- "+withoutBlockMarkup(markdownEntry(entry)))
		}
		if items != nil {
			blocks = append(blocks, strings.Join(items, "\n"))
		}
		addParagraph(section.More)
	}
	return blocks
}

var (
	// escapedCommand finds a command in backticks, which a warning names as the next step.
	escapedCommand = regexp.MustCompile("\\\\`(hubtally [\\w -]+)\\\\`")
	// blockMarkup would start a heading or a list at the beginning of a line.
	blockMarkup = regexp.MustCompile(`^(?:([#+-])|(\d+)([.)] ))`)
	// linkEscapes keep an address from ending its link.
	linkEscapes = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60")
)

func withoutBlockMarkup(line string) string {
	return blockMarkup.ReplaceAllString(strings.TrimSpace(line), `$2\$1$3`)
}

func markdownEntry(entry document.Entry) string {
	var line strings.Builder
	for _, span := range entry {
		text := EscapeMarkdown(span.Text)
		if span.URL != "" {
			text = "[" + text + "](" + linkEscapes.Replace(termtext.Line(span.URL)) + ")"
		}
		if span.IsStrong {
			text = "**" + text + "**"
		}
		line.WriteString(text)
	}
	return line.String()
}
