package webhook

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/hubtally/hubtally/internal/document"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// maxText keeps a sentence within maxLine, even if each character is escaped.
const maxText = 550

// message is a document in one service's markup.
type message struct {
	service  *service
	title    string
	opening  []string
	sections []*section
}

type section struct {
	opening, entries []string
	more             string
	// length is that of the entries, and cut counts those that were taken out.
	length, cut int
}

func (s *service) draft(doc *document.Document) *message {
	m := &message{service: s, title: s.plain(doc.Title), opening: []string{s.span(document.Span{Text: doc.Title, IsStrong: true})}}
	for _, sentence := range doc.Lead {
		m.opening = append(m.opening, s.plain(sentence))
	}
	for _, warning := range doc.Warnings {
		m.opening = append(m.opening, "⚠ "+s.plain(warning))
	}
	for _, from := range doc.Sections {
		m.sections = append(m.sections, s.section(from))
	}
	return m
}

func (s *service) section(from document.Section) *section {
	drafted := &section{opening: []string{"", s.span(document.Span{Text: from.Heading, IsStrong: true})}, more: s.plain(from.More)}
	if from.Lead != "" {
		drafted.opening = append(drafted.opening, s.plain(from.Lead))
	}
	for _, entry := range from.Entries {
		line := s.bullet
		for _, span := range entry {
			line += s.span(span)
		}
		if lengthOf(line) > maxLine {
			drafted.cut++
			continue
		}
		drafted.entries = append(drafted.entries, line)
	}
	drafted.length = lengthOf(drafted.entries...)
	return drafted
}

// plainAddress has no character that could end a link or begin a mention.
var plainAddress = regexp.MustCompile(`^https?://[\w.~:/?#=&%+-]+$`)

func (s *service) span(span document.Span) string {
	text := s.plain(span.Text)
	if plainAddress.MatchString(span.URL) {
		text = fmt.Sprintf(s.link, s.label.Replace(oneLine(span.Text)), span.URL)
	}
	if span.IsStrong && text != "" {
		return s.strong + text + s.strong
	}
	return text
}

func (s *service) plain(text string) string { return s.text.Replace(oneLine(text)) }

func oneLine(text string) string {
	letters := []rune(termtext.Line(text))
	if len(letters) > maxText {
		return string(letters[:maxText]) + "…"
	}
	return string(letters)
}

// lengthOf counts lines with their breaks in UTF-16, the strictest way in which a service counts characters.
func lengthOf(lines ...string) int {
	return len(utf16.Encode([]rune(strings.Join(lines, "\n")))) + min(len(lines), 1)
}

// closing stands after an empty line, or Markdown would join it to the last entry.
func (m *message) closing(s *section) []string {
	text := s.more
	if s.cut > 0 {
		text = strings.TrimSpace(fmt.Sprintf("%s more cut to fit %s. %s", termtext.Number(s.cut), m.service.name, s.more))
	}
	if text == "" {
		return nil
	}
	return []string{"", text}
}

func (m *message) lines() []string {
	lines := slices.Clone(m.opening)
	for _, s := range m.sections {
		lines = slices.Concat(lines, s.opening, s.entries, m.closing(s))
	}
	return lines
}

func (m *message) length() int {
	length := lengthOf(m.opening...)
	for _, s := range m.sections {
		length += lengthOf(s.opening...) + s.length + lengthOf(m.closing(s)...)
	}
	return length
}

// fit cuts entries from the end of whichever section is longest, so that a long one cannot push out the others.
func (m *message) fit() error {
	for m.length() > m.service.limit {
		if !slices.ContainsFunc(m.sections, func(s *section) bool { return len(s.entries) > 0 }) {
			return fmt.Errorf("the headings and warnings alone are too long for %s: ask for fewer repositories or releases", m.service.name)
		}
		longest := slices.MaxFunc(m.sections, func(a, b *section) int { return cmp.Compare(a.length, b.length) })
		last := len(longest.entries) - 1
		longest.length -= lengthOf(longest.entries[last])
		longest.entries = longest.entries[:last]
		longest.cut++
	}
	return nil
}

func (m *message) cut() (count int) {
	for _, s := range m.sections {
		count += s.cut
	}
	return count
}
