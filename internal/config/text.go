package config

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxTextBytes is the most that ReadText accepts.
const MaxTextBytes = 1 << 20

// ReadText reads what a user saved or piped, in UTF-8 or, with a byte-order mark, UTF-16. Every line
// comes back ending in a line feed.
func ReadText(r io.Reader) (string, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, MaxTextBytes+1))
	if err != nil {
		return "", err
	}
	if len(text) > MaxTextBytes {
		return "", fmt.Errorf("it is larger than the limit of %d MiB", MaxTextBytes>>20)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}

func readTextFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return ReadText(file)
}
