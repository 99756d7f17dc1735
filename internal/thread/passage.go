package thread

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A passage has about passageBytes, of which leadBytes come before its first match.
const (
	passageBytes = 180
	leadBytes    = 40
)

// passage gives, on one line, the first stretch of the text that holds the most different words.
func (f finder) passage(text string) string {
	first, last := densest(f.matches(text))
	start, end := 0, len(text)
	if len(text) > passageBytes {
		start = max(0, first-leadBytes)
		end = min(len(text), max(last, start+passageBytes))
	}
	// Cut at a space if there is one, and otherwise between characters.
	if space := strings.IndexFunc(text[start:first], unicode.IsSpace); start > 0 && space >= 0 {
		start += space
	}
	if space := strings.LastIndexFunc(text[last:end], unicode.IsSpace); end < len(text) && space >= 0 {
		end = last + space
	}
	for start < first && !utf8.RuneStart(text[start]) {
		start++
	}
	for end > last && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	passage := strings.Join(strings.Fields(text[start:end]), " ")
	if strings.TrimSpace(text[:start]) != "" {
		passage = "…" + passage
	}
	if strings.TrimSpace(text[end:]) != "" {
		passage += "…"
	}
	return passage
}

// densest gives the span of the first run of matches that fits a passage and has the most different words.
func densest(matches []match) (start, end int) {
	most := 0
	for i, first := range matches {
		seen, reach := uint(1)<<first.word, first.end
		for _, next := range matches[i+1:] {
			if next.end-first.start > passageBytes-leadBytes {
				break
			}
			seen, reach = seen|1<<next.word, max(reach, next.end)
		}
		if count := bits.OnesCount(seen); count > most {
			most, start, end = count, first.start, reach
		}
	}
	return start, end
}
