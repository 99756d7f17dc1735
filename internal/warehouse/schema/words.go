package schema

import (
	"strings"
	"sync"
)

// Words gives the keywords and names in SQL, in lower case, and the words in its text literals. It leaves comments out.
func Words(sql string) (words []string) {
	isLetter := func(c byte) bool { return c == '_' || 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
	var quote byte // of the literal or the name that is open
	for rest := strings.ToLower(sql); rest != ""; {
		length := 1
		switch c := rest[0]; {
		case isLetter(c):
			for length < len(rest) && isLetter(rest[length]) {
				length++
			}
			words = append(words, rest[:length])
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case strings.HasPrefix(rest, "--"):
			comment, _, _ := strings.Cut(rest, "\n")
			length = len(comment)
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest, "*/")
			length = len(comment)
		}
		rest = rest[length:]
	}
	return words
}

// definitions has the words of each view and macro of the models, by its name.
var definitions = sync.OnceValue(func() map[string][]string {
	found := map[string][]string{}
	for _, script := range modelSources {
		words, name := Words(script), ""
		for i, word := range words {
			if word == "create" {
				name = ""
			} else if i > 1 && words[i-2] == "replace" && (words[i-1] == "view" || words[i-1] == "macro") {
				name = word
			} else if name != "" {
				found[name] = append(found[name], word)
			}
		}
	}
	return found
})

// Mentioned gives the words of some SQL, and of all the views and macros behind it.
// They include the name of each table that it reads, and of each column that its result depends on.
func Mentioned(sql string) map[string]bool {
	mentioned := map[string]bool{}
	for waiting := Words(sql); len(waiting) > 0; {
		word := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		if !mentioned[word] {
			mentioned[word] = true
			waiting = append(waiting, definitions()[word]...)
		}
	}
	return mentioned
}
