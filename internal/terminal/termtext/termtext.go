// Package termtext formats text, numbers and durations for a person at a terminal.
package termtext

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// IsUnsafe reports whether a terminal would act on r instead of showing it: a control character, which
// starts every escape sequence, a line separator, or a character that reorders the text around it.
func IsUnsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Line makes text safe to show on one line: breaks and tabs become spaces, other unsafe characters U+FFFD.
func Line(text string) string { return clean(text, "") }

// Block is like Line, but keeps line feeds and tabs.
func Block(text string) string { return clean(text, "\n\t") }

func clean(text, keep string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !IsUnsafe(r), strings.ContainsRune(keep, r):
			return r
		case unicode.IsSpace(r):
			return ' '
		default:
			return unicode.ReplacementChar
		}
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Number groups thousands: 12,345.
func Number(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Duration gives at most the two largest units: 45s, 3m05s, 2h10m, 4d3h.
func Duration(d time.Duration) string {
	const minute, hour, day = 60, 3600, 86400
	switch s := int64(max(d, 0).Round(time.Second) / time.Second); {
	case s < minute:
		return fmt.Sprintf("%ds", s)
	case s < hour:
		return fmt.Sprintf("%dm%02ds", s/minute, s%minute)
	case s < day:
		return fmt.Sprintf("%dh%02dm", s/hour, s%hour/minute)
	default:
		return fmt.Sprintf("%dd%dh", s/day, s%day/hour)
	}
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellWord quotes text, where needed, for a command that the user may paste into a shell.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
