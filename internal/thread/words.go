package thread

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hubtally/hubtally/internal/usage"
)

// Each word costs a pass over all text.
const (
	maxWords      = 16
	maxWordLength = 256
)

var typedWord = regexp.MustCompile(`["“„]([^"“”]*)["“”]|([^\s\pZ]+)`)

// SplitWords cuts the text of a search box at spaces, and keeps what stands in double quotes together.
func SplitWords(text string) (words []string) {
	for _, match := range typedWord.FindAllStringSubmatch(text, -1) {
		if word := match[1] + match[2]; strings.TrimSpace(word) != "" {
			words = append(words, word)
		}
	}
	return words
}

func checkWords(words []string) error {
	switch {
	case len(words) == 0:
		return usage.Errorf("there is nothing to search for: give a word or a phrase")
	case len(words) > maxWords:
		return usage.Errorf("a search takes at most %d words, and this has %d: keep the rarest, or put a phrase in quotes", maxWords, len(words))
	}
	for _, word := range words {
		switch {
		case strings.TrimSpace(word) == "":
			return usage.Errorf("one of the words is empty: give it some text, or leave it out")
		case utf8.RuneCountInString(word) > maxWordLength:
			return usage.Errorf("%.40q... is over %d characters long: search for a part of it", word, maxWordLength)
		case !utf8.ValidString(word) || strings.ContainsRune(word, 0):
			return usage.Errorf("%.40q is not UTF-8 text: check the encoding of the terminal or the file that it came from", word)
		}
	}
	return nil
}

// pattern matches a word in any case. Go and DuckDB read it alike, so both find the same places.
func pattern(word string) string { return "(?i)" + regexp.QuoteMeta(word) }

// finder has a pattern for each word.
type finder []*regexp.Regexp

func newFinder(words []string) (f finder) {
	for _, word := range words {
		if word != "" && utf8.ValidString(word) {
			f = append(f, regexp.MustCompile(pattern(word)))
		}
	}
	return f
}

// match is where the word at some position in a finder occurs, in bytes.
type match struct{ word, start, end int }

// matches lists the occurrences in order. Those of different words may overlap.
func (f finder) matches(text string) (all []match) {
	for word, compiled := range f {
		for _, span := range compiled.FindAllStringIndex(text, -1) {
			all = append(all, match{word, span[0], span[1]})
		}
	}
	slices.SortStableFunc(all, func(a, b match) int { return a.start - b.start })
	return all
}

// Piece is a part of a text.
type Piece struct {
	Text    string
	IsMatch bool
}

// Mark cuts a text into the pieces that match a word and those between them.
func Mark(text string, words []string) (pieces []Piece) {
	done := 0
	for _, m := range newFinder(words).matches(text) {
		if m.start > done {
			pieces = append(pieces, Piece{Text: text[done:m.start]})
		}
		if m.end > done {
			pieces = append(pieces, Piece{Text: text[max(done, m.start):m.end], IsMatch: true})
			done = m.end
		}
	}
	if done < len(text) {
		pieces = append(pieces, Piece{Text: text[done:]})
	}
	return pieces
}
