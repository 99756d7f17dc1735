package config

import (
	"bytes"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The YAML library keeps comments but not empty lines, so these pass through it as a comment.
const blankMark = "#hubtally:blank"

var (
	blankLine   = regexp.MustCompile(`(?m)^[ \t]*\n`)
	markedLine  = regexp.MustCompile(`(?m)^[ \t]*` + blankMark + `$`)
	emojiEscape = regexp.MustCompile(`\\U0001[0-9A-F]{4}`)
)

func markBlankLines(text string) string {
	return ifSameMeaning(text, blankLine.ReplaceAllString(text, blankMark+"\n"))
}

// restoreBlankLines also drops the empty lines that the library adds.
func restoreBlankLines(text string) string {
	return markedLine.ReplaceAllString(ifSameMeaning(text, blankLine.ReplaceAllString(text, "")), "")
}

// unescapeEmoji undoes the library's spelling of them, which nobody could read in a label.
func unescapeEmoji(text string) string {
	return ifSameMeaning(text, emojiEscape.ReplaceAllStringFunc(text, func(escape string) string {
		emoji, _ := strconv.Unquote(`"` + escape + `"`) // the pattern admits only valid escapes
		return emoji
	}))
}

// ifSameMeaning gives the restyled text, unless the change reached into a value, such as one of several lines.
func ifSameMeaning(text, restyled string) string {
	var before, after any
	if yaml.Unmarshal([]byte(text), &before) != nil || yaml.Unmarshal([]byte(restyled), &after) != nil || !reflect.DeepEqual(before, after) {
		return text
	}
	return restyled
}

// encodedLike gives text the line ends of a file, and its UTF-8 byte-order mark, so that a diff shows only the change.
func encodedLike(original []byte, text string) []byte {
	const byteOrderMark = "\ufeff"
	if bytes.Contains(original, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(original, []byte(byteOrderMark)) {
		text = byteOrderMark + text
	}
	return []byte(text)
}
