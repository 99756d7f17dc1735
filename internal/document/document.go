// Package document holds a page of prose in no format. Every text in it is plain: whoever prints it escapes it.
package document

import "strings"

// Document is one page.
type Document struct {
	Title string
	// Lead are the sentences under the title.
	Lead []string
	// Warnings say that the data is old or incomplete. They stand above the sections, and are never left out.
	Warnings []string
	Sections []Section
}

// Section is a heading with a list. Lead stands above the list, and More below it. Either may be empty.
type Section struct {
	Heading string
	Lead    string
	Entries []Entry
	// More counts what the list leaves out, as in "And 12 more."
	More string
}

// Entry is one item of a list: spans that follow each other with nothing between.
type Entry []Span

// Span is a run of text, which is a link if it has a URL.
type Span struct {
	Text, URL string
	IsStrong  bool
}

// Link gives a span that leads to a web address. Any other address gives plain text.
func Link(text, url string) Span {
	if !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") {
		url = ""
	}
	return Span{Text: text, URL: url}
}

// String gives the entry's text without its links.
func (e Entry) String() string {
	var text strings.Builder
	for _, span := range e {
		text.WriteString(span.Text)
	}
	return text.String()
}
